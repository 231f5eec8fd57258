"""Finding the files that a manifest lists, though it was written on another system."""

from __future__ import annotations

import os
import re
import unicodedata
from pathlib import Path

from wmbench.utils.errors import WmbenchError

_URL = re.compile(r"[a-z][a-z0-9+.-]+://|file:/", re.IGNORECASE)
_ON_WINDOWS = re.compile(r"[a-z]:[\\/]|\\\\", re.IGNORECASE)


class ListedPaths:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._contents: dict[Path, dict[str, list[Path]]] = {}

    def find(self, text: str) -> tuple[Path, bool]:
        """Return the path that `text` means, and whether it exists. A dangling link does, so that it is rejected."""
        if _URL.match(text):
            raise WmbenchError(f"{text} is a URL, and none is ever opened. Download it, and list the file.")
        if _ON_WINDOWS.match(text) and os.name != "nt":
            raise WmbenchError(f"{text} is a path on a Windows machine. Write it relative to the manifest.")
        if os.path.lexists(self._folder / text):
            return self._folder / text, True
        path = self._folder
        for part in Path(text.replace("\\", "/")).parts:
            path = path / part if os.path.lexists(path / part) else self._spelt_otherwise(path, part)
        return path, os.path.lexists(path)

    def _spelt_otherwise(self, folder: Path, name: str) -> Path:
        """Find a name as macOS and Windows would, which ignore letter case, and macOS also how an accent is encoded."""
        if folder not in self._contents:
            self._contents[folder] = _by_folded_name(folder)
        alike = self._contents[folder].get(_folded(name), [])
        if len(alike) > 1:
            raise WmbenchError(f"{name} may be {alike[0]} or {alike[1]}. Spell it exactly.")
        return alike[0] if alike else folder / name


def _by_folded_name(folder: Path) -> dict[str, list[Path]]:
    contents: dict[str, list[Path]] = {}
    try:
        for path in sorted(folder.iterdir()):
            name = os.fsencode(path.name).decode(errors="replace")  # as UTF-8, whatever the locale
            contents.setdefault(_folded(name), []).append(path)
    except PermissionError as error:
        raise WmbenchError(f"Cannot read the folder {folder}: {error.strerror}.") from error
    except (OSError, ValueError):  # there is no such folder, so the file is missing
        pass
    return contents


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
