"""The one way to keep a result for later: a key from its inputs and code, an atomic write, and a lookup.

    key = digest(code_digest(Path(__file__)), settings, inputs)
    if (result := lookup(path, key)) is None:
        result, files = make()
        store(path, key, result, files)

Work that stores each of its parts in this way resumes where it stopped.
"""

from __future__ import annotations

import json
import os
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from wmbench.utils.digests import Digests, digest, files_below
from wmbench.utils.files import sha256, write_json

FORMAT_VERSION = 1
CACHE_VARIABLE, NO_CACHE = "WMBENCH_CACHE", "off"

_PROCESS = uuid.uuid4().hex
_FIRST_SEEN: dict[Path, str] = {}
_SOURCES = Digests()


def store(path: Path, key: str, value: Any, files: Iterable[Path] = ()) -> None:
    """Write a JSON `value` to `path` atomically, with its `key` and the hashes of the `files` that belong to it."""
    hashes = {os.path.relpath(file, path.parent): sha256(file) for file in files}
    write_json(path, {"format_version": FORMAT_VERSION, "key": key, "value": value, "files": hashes})


def lookup(path: Path, key: str) -> Any:
    """Return the value stored at `path`, or None if it is absent, damaged, of another key, or its files changed."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        entry = json.loads(path.read_bytes())
        if (entry["format_version"], entry["key"]) == (FORMAT_VERSION, key) and all(
            sha256(path.parent / name) == content for name, content in entry["files"].items()
        ):
            return entry["value"]
    return None


def code_digest(path: Path) -> str:
    """Hash a source file or folder, for a key. A missing one raises, since its hash would never change.

    After an edit, this process may run the old code or the new, so from then on its hash matches no other process's.
    """
    if not path.exists():
        raise FileNotFoundError(f"A fingerprint names {path}, which does not exist.")
    now = digest([(file.relative_to(path), content) for file, content in _SOURCES.of_all(files_below(path)).items()])
    return now if _FIRST_SEEN.setdefault(path, now) == now else now + _PROCESS


def shared_cache(choice: Path | str | bool) -> Path | None:
    """Return the folder of the cache that runs share. True stands for the environment's, or else the user's."""
    if choice is True:
        choice = os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_path("wmbench") / "actions"
    return None if not choice or choice == NO_CACHE else Path(choice).expanduser()
