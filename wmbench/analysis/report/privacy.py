"""Keeping the paths of the user's machine out of a page that is sent to others."""

from __future__ import annotations

import os
from pathlib import Path, PurePath, PureWindowsPath

from wmbench.scoring.results.portable_paths import is_alias, without_folders
from wmbench.scoring.results.run_folder import Run

_PATH_SETTINGS = ("input", "suite", "weights", "hand_models")


def escape_bytes(text: str) -> str:
    """Spell out the bytes that are not UTF-8, which names from the file system may hold."""
    return text.encode(errors="backslashreplace").decode()


def short_source(source: str) -> str:
    """Shorten a row's file to its name if it lies outside the scored folder."""
    path = PureWindowsPath(source)
    return escape_bytes(path.name if path.anchor or is_alias(source) or ".." in path.parts else source)


class PathRedactor:
    """A rewriter of a run's messages, so that they name files without the folders above them."""

    def __init__(self, run: Run) -> None:
        given = [PurePath(str(run.info["settings"].get(name) or "")) for name in _PATH_SETTINGS]
        self._input = given[0]
        self._known = [*given, run.folder.absolute()]

    def __call__(self, text: str | None, source: str | None = None) -> str | None:
        if not text or not ("/" in text or "\\" in text):
            return text and escape_bytes(text)
        if source:
            text = self._as_typed(text, source).replace(source, short_source(source))
        return escape_bytes(without_folders(text, self._known))

    def _as_typed(self, text: str, source: str) -> str:
        """Remove the scored folder, which a message may give relative to where the command ran."""
        for folder in (self._input, self._input.parent):
            for start in range(len(folder.parts)):
                if (typed := str(PurePath(*folder.parts[start:], source))) in text:
                    return text.replace(typed, source).replace(f"..{os.sep}", "")
        return text


def name_of(folder: Path) -> str:
    return escape_bytes(folder.resolve().name)


def seen_from(page_folder: Path, run_folder: Path) -> str | None:
    """Return the run's path from the page, if that names no folder above both."""
    here, there = page_folder.resolve(), run_folder.resolve()
    if there.is_relative_to(here):
        return escape_bytes(there.relative_to(here).as_posix())
    return f"../{name_of(there)}" if there.parent == here.parent else None
