"""Storing paths in a run folder so that it can be shared, and finding them again.

A path near the run is stored relative to it. Any other is stored as an alias such as `<3fa9c2d1e0b4>/videos`, whose
hash stands for the folder above. Only the user's own machine keeps the list that turns aliases back into paths.
"""

from __future__ import annotations

import hashlib
import os
import re
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any

import platformdirs

from wmbench.inputs.plugins import PATH_OPTIONS
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import replacing

PATH_SETTINGS = ("input", *PATH_OPTIONS)
_PATH_FIELDS = ("splats", "reexecuted")  # of run.json, outside its settings
_ALIASES = "aliases"  # the field of run.json that has each path's alias, for when the run has moved without them
_ALIAS = re.compile(r"<([0-9a-f]{12})>/(.*)", re.DOTALL)
_FOLDERS = re.compile(r"""(?<![^\s'"(\[=])(?:(?:~|\.\.)?/|[A-Za-z]:\\)(?:[^\s/\\'"]+[/\\])+(?=[^\s/\\])""")


def portable(path: Path, base: Path) -> str:
    """Name `path` relative to the folder `base`, or by its alias if the way there leads above the users' homes."""
    path, base = _real(path), base.resolve()
    common = next((above for above in (base, *base.parents) if path.is_relative_to(above)), None)
    if common is None or common == common.parent or common in _home().resolve().parents:
        return _alias(path)
    return Path(os.path.relpath(path, base)).as_posix()


def is_alias(text: str) -> bool:
    return bool(_ALIAS.fullmatch(text))


def locate(text: str, base: Path) -> Path:
    """Find what `portable` has named. An alias that this machine does not know gives a path that does not exist."""
    if found := _ALIAS.fullmatch(text):
        with suppress(OSError):
            return Path(os.fsdecode((_register() / found[1]).read_bytes()), found[2])
    return base / text


def remember(paths: Iterable[Path]) -> None:
    """Let this machine locate the aliases of `paths`. If it cannot keep them, they must be given as options."""
    for folder in {_real(path).parent for path in paths}:
        entry = _register() / _hash(folder)
        with suppress(OSError, WmbenchError):
            if not entry.exists():
                with replacing(entry) as temporary:
                    temporary.write_bytes(os.fsencode(folder))


def without_paths(info: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """Turn the description of the run in `folder` into what is stored of it."""
    paths = {key: Path(text) for key, text in _paths(info).items() if Path(text).is_absolute()}
    remember(paths.values())
    stored = _with(info, {key: portable(path, folder) for key, path in paths.items()})
    return stored | {_ALIASES: {key: _alias(path) for key, path in paths.items()}}


def with_paths(stored: Mapping[str, Any], folder: Path, given: Mapping[str, Any]) -> dict[str, Any]:
    """Undo `without_paths`. A setting that is `given` is taken if it is the stored one, from here or from before."""
    aliases, found = dict(stored.get(_ALIASES) or {}), {}
    for key, text in _paths(stored).items():
        if key in aliases and not Path(text).is_absolute():
            near, first = os.path.normpath(locate(text, folder.resolve())), locate(aliases[key], folder)
            if given.get(key) and (given[key] == near or _alias(Path(given[key])) == aliases[key]):
                found[key] = given[key]
            else:
                found[key] = str(first) if os.path.lexists(first) else near
    return {key: value for key, value in _with(stored, found).items() if key != _ALIASES}


def without_folders(text: str, known: Iterable[PurePath] = ()) -> str:
    """Cut from the paths in `text` the `known` folders and those above, and from other absolute ones all folders."""
    if "/" not in text and "\\" not in text:
        return text
    own = (_home(), PurePath(sys.prefix), Path(__file__).parents[3])
    paths = [path for path in (*known, *own) if path.is_absolute()]
    folders = {str(above) for path in paths for above in (path, *path.parents) if len(above.parts) > 1}
    # Only a folder that is known can be told from the words around it if its name has spaces.
    longest_first = "|".join(map(re.escape, sorted(folders, key=len, reverse=True)))
    return _FOLDERS.sub("", re.sub(rf"(?<![\w./\\])(?:{longest_first})[/\\]", "", text))


def _paths(info: Mapping[str, Any]) -> dict[str, str]:
    found = {key: info["settings"].get(key) for key in PATH_SETTINGS} | {key: info.get(key) for key in _PATH_FIELDS}
    return {key: text for key, text in found.items() if isinstance(text, str)}


def _with(info: Mapping[str, Any], texts: Mapping[str, str]) -> dict[str, Any]:
    settings = dict(info["settings"]) | {key: texts[key] for key in PATH_SETTINGS if key in texts}
    return {**info, "settings": settings} | {key: texts[key] for key in _PATH_FIELDS if key in texts}


def _home() -> Path:
    return Path(os.path.expanduser("~"))  # noqa: PTH111 (Path.home raises for a user without one, as in containers)


def _real(path: Path) -> Path:
    return path.parent.resolve() / path.name


def _alias(path: Path) -> str:
    return f"<{_hash(_real(path).parent)}>/{path.name}"


def _hash(folder: Path) -> str:
    return hashlib.sha256(os.fsencode(folder)).hexdigest()[:12]


def _register() -> Path:
    return platformdirs.user_state_path("wmbench") / "folders"
