"""Work that explains a verdict. If it breaks, the verdict stands, and the row says what is missing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from wmbench.utils.errors import RejectedError
from wmbench.utils.resource_errors import shortage_of


@contextmanager
def warn_on_error(what: str, warnings: list[str]) -> Iterator[None]:
    """Turn an error in the block into a warning, unless it is a file's or the machine's fault."""
    try:
        yield
    except (RejectedError, OSError):
        raise
    except Exception as error:  # our fault, which must not cost the user a verdict
        if shortage_of(error):
            raise
        warnings.append(f"{what} failed, which is wmbench's fault and changes no verdict: {error!r}.")
