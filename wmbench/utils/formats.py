"""The one check of a stored file's format version."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import read_text


class NewerFormatError(WmbenchError):
    """A file is sound, but of a later release. Its one argument names the file."""

    def __str__(self) -> str:
        return f"{self.args[0]} was written by a newer wmbench. Upgrade to read it."


def check_format(source: Path | str, version: Any, newest: int) -> None:
    """Raise if the format `version` that `source` states is above the `newest` that this release reads."""
    if version > newest:
        raise NewerFormatError(source)


def read_versioned_json(path: Path, newest: int, damaged: str) -> dict[str, Any]:
    """Read a JSON object that has a `format_version`. If it is none, the error is the path followed by `damaged`."""
    try:
        content = json.loads(read_text(path))
        check_format(path, content["format_version"], newest)
    except (ValueError, KeyError, TypeError) as error:
        raise WmbenchError(f"{path} {damaged}") from error
    return content
