"""The words for what can be wrong with a video in any format."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wmbench.utils.errors import RejectedError
from wmbench.utils.resource_errors import check_memory

NO_END_MARK = "The file does not say how long it is, so a cut between two frames would not show. Check its length."


def truncated(path: Path, evidence: str) -> RejectedError:
    return RejectedError(f"{path} is truncated: {evidence}. Copy or export it again.")


def short_of(path: Path, size: int, needed: int) -> RejectedError:
    return truncated(path, f"it ends after {size:,} of at least {needed:,} bytes")


def damaged(path: Path, evidence: str) -> RejectedError:
    """Blame the file, or raise `MemoryError` if a lack of memory may be what stopped its decoder."""
    check_memory()
    return RejectedError(f"{path} is damaged: {evidence}. Copy or export it again.")


def one_frame(path: Path) -> RejectedError:
    return RejectedError(f"{path} has only one frame, so it shows no motion. Export the whole video.")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns the system's refusal to read `path` into a rejection."""
    try:
        yield
    except OSError as error:
        raise RejectedError(f"Cannot read {path}: {error.strerror}. Check the file and its permissions.") from error
