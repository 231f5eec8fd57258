"""An episode's folder, in a run or in the shared cache: its files, and a record of what they were made from."""

from __future__ import annotations

import hashlib
import json
import shutil
from dataclasses import asdict, dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from wmbench.scoring.pipeline.extraction import Companions, Files, Reading
from wmbench.scoring.results.episode_folder import ACTIONS, RECORD, TRACE
from wmbench.scoring.results.row import Row

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Record:
    reading_key: str  # of all that decides the actions, but for the companions
    companions: Companions
    reading: Reading | None  # None if the file was rejected before it gave any
    verdict_key: str | None = None
    row: Row | None = None
    named: str | None = None  # the hash of the path, if the row's message names it
    source_sha256: str | None = None  # of the video or log
    format_version: int = FORMAT_VERSION
    files: dict[str, str] = field(default_factory=dict)  # by name, the sha256 of each that `write_record` put beside it


_PARSER = TypeAdapter(Record)


def read_record(folder: Path) -> tuple[Record, Files] | None:
    """Read an episode's record with its files, or return None unless all are whole and belong together."""
    try:
        record = _PARSER.validate_python(json.loads((folder / RECORD).read_bytes()))
        names = [name for name in record.files if Path(name).name == name]
        files = {name: (folder / name).read_bytes() for name in names}
    except (OSError, ValueError):
        return None
    if _hashes(files) != record.files or (record.reading and ACTIONS not in files):
        return None
    return (record, files) if record.format_version == FORMAT_VERSION else None


def write_record(folder: Path, record: Record | None, files: Files, trace: str | None = None) -> None:
    """Write an episode's folder. The record appears last and by a rename, so it counts whole or not at all."""
    shutil.rmtree(folder, ignore_errors=True)
    if not (record or files or trace):
        return
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    if trace:
        (folder / TRACE).write_text(trace, encoding="utf-8", errors="backslashreplace")
    if record:
        temporary = folder / f".{RECORD}"
        temporary.write_text(json.dumps(asdict(record) | {"files": _hashes(files)}) + "\n", encoding="utf-8")
        temporary.replace(folder / RECORD)


def _hashes(files: Files) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in sorted(files.items())}
