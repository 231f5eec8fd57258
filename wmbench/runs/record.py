"""An episode's folder, in a run or in the shared cache: its actions, and a record of what they were made from."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
from dataclasses import asdict, dataclass
from pathlib import Path

import platformdirs
from pydantic import TypeAdapter

from wmbench.runs.reading import Companions, Reading
from wmbench.runs.row import Row

FORMAT_VERSION = 1
RECORD, ACTIONS, TRACE = "record.json", "actions.npz", "error.txt"
CACHE_VARIABLE, NO_CACHE = "WMBENCH_CACHE", "off"


@dataclass(frozen=True)
class Record:
    reading_key: str  # of all that decides the actions, but for the companions
    companions: Companions
    reading: Reading | None  # None if the file was rejected before it gave any
    verdict_key: str | None = None
    row: Row | None = None
    named: str | None = None  # the path, if the row's message names it
    format_version: int = FORMAT_VERSION


_PARSER = TypeAdapter(Record)


def shared_cache(choice: Path | str | bool) -> Path | None:
    """The folder of the actions that runs share. True stands for the environment's, or else the user's."""
    if choice is True:
        choice = os.environ.get(CACHE_VARIABLE) or platformdirs.user_cache_path("wmbench") / "actions"
    return None if not choice or choice == NO_CACHE else Path(choice).expanduser()


def read_record(folder: Path) -> tuple[Record, bytes | None] | None:
    """With the content of its actions. None unless both are whole, and belong together."""
    try:
        record = _PARSER.validate_python(json.loads((folder / RECORD).read_bytes()))
        actions = (folder / ACTIONS).read_bytes() if record.reading else None
    except (OSError, ValueError):
        return None
    if record.reading and hashlib.sha256(actions or b"").hexdigest() != record.reading.actions_sha256:
        return None
    return (record, actions) if record.format_version == FORMAT_VERSION else None


def write_record(folder: Path, record: Record | None, actions: bytes | None, trace: str | None = None) -> None:
    """The record appears last, and by a rename: an episode counts either whole or not at all."""
    shutil.rmtree(folder, ignore_errors=True)
    if not (record or actions or trace):
        return
    folder.mkdir(parents=True, exist_ok=True)
    if actions:
        (folder / ACTIONS).write_bytes(actions)
    if trace:
        (folder / TRACE).write_text(trace, encoding="utf-8", errors="backslashreplace")
    if record:
        temporary = folder / f".{RECORD}"
        temporary.write_text(json.dumps(asdict(record)) + "\n", encoding="utf-8")
        temporary.replace(folder / RECORD)
