"""Each episode's clip: reused from an earlier report, made from the video, or absent for a reason."""

from __future__ import annotations

import json
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from wmbench.analysis.report import transcode
from wmbench.analysis.report.output_folder import key_of
from wmbench.scoring.results.episode_folder import SETUP, StoredEpisode
from wmbench.scoring.results.row import Row
from wmbench.scoring.results.run_folder import Run
from wmbench.scoring.results.source_video import find_video
from wmbench.utils import cache
from wmbench.utils.errors import RejectedError, WmbenchError
from wmbench.utils.resource_errors import shortage_of

SUFFIXES = (".mp4", ".jpg", ".json")  # the clip, its thumbnail, and their entry in the cache
NAMING = 1  # part of every name; with another, the clips of videos that are gone would be lost
GONE = "The video was not found where it was scored. Give its folder with --videos."
CHANGED = "The video has changed since it was scored, so it is not shown."
UNREADABLE = "The video can no longer be read."
UNKNOWN = f"Its {SETUP} cannot be read, so the video that was scored cannot be recognised."
LOST = (GONE, CHANGED, UNREADABLE, UNKNOWN)

_MAKING: dict[str, threading.Lock] = {}  # by clip, since two rows may have the same video


@dataclass(frozen=True)
class Preview:
    name: str | None = None  # of its files, without their suffixes
    remark: str | None = None


def make_clip(run: Run, row: Row, stored: StoredEpisode, elsewhere: Sequence[Path], folder: Path) -> Preview:
    """Make a row's clip and thumbnail in `folder`, unless they are there. It is safe to call from several threads."""
    if not (scored := _read_hash_and_fps(stored)):
        return Preview(remark=UNKNOWN)
    (sha256, fps), code = scored, cache.code_digest(Path(transcode.__file__))
    name = _name(row, sha256, fps)
    clip, thumbnail, record = (folder / f"{name}{suffix}" for suffix in SUFFIXES)
    with _MAKING.setdefault(name, threading.Lock()):
        if cache.lookup(record, code):
            return Preview(name)
        if path := find_video(run, row, sha256, elsewhere):
            try:
                transcode.write_clip(_source(path, fps, row, stored), clip, thumbnail)
            except RejectedError as error:
                if shortage_of(error):
                    raise
                return Preview(remark=UNREADABLE)
        elif not (clip.is_file() and thumbnail.is_file()):  # one that other code made is better than none
            return Preview(remark=CHANGED if find_video(run, row, None, elsewhere) else GONE)
        cache.store(record, code, name, [clip, thumbnail])
    return Preview(name)


def last_copy(run: Run, row: Row, stored: StoredEpisode, folder: Path) -> str | None:
    """Return the name of the row's clip, if that was made and its video is no longer where it was scored."""
    if not (scored := _read_hash_and_fps(stored)):
        return None
    name = _name(row, *scored)
    return name if (folder / f"{name}.mp4").is_file() and not find_video(run, row, scored[0]) else None


def _name(row: Row, sha256: str, fps: float | None) -> str:
    return key_of(NAMING, sha256, fps, *(row.notes[name] for name in ("panel", "reversed_at") if name in row.notes))


def _read_hash_and_fps(stored: StoredEpisode) -> tuple[str, float | None] | None:
    """Read the video's hash and rate alone. Building the whole scene for them would be most of a repeat's time."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        setup = json.loads((stored.folder / SETUP).read_bytes())
        return str(setup["source_sha256"]), setup["fps"] and float(setup["fps"])
    return None


def _source(path: Path, fps: float | None, row: Row, stored: StoredEpisode) -> transcode.Source:
    with suppress(WmbenchError):
        if evidence := stored.evidence:
            still = row.notes.get("camera_drift") == 0
            return transcode.Source(path, fps, evidence.time if still else None, evidence.panel)
    return transcode.Source(path, fps, None)
