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
from wmbench.utils.digests import Digests
from wmbench.utils.errors import RejectedError, WmbenchError
from wmbench.utils.resource_errors import shortage_of

GONE = "The video was not found where it was scored. Give its folder with --videos."
CHANGED = "The video has changed since it was scored, so it is not shown."
UNREADABLE = "The video can no longer be read."
LOST = (GONE, CHANGED, UNREADABLE)
UNCHECKED = "The run does not record whether this is still the video that was scored."

_MAKING: dict[str, threading.Lock] = {}  # by clip, since two rows may have the same video


@dataclass(frozen=True)
class Footage:
    key: str | None = None  # of its clip and thumbnail
    remark: str | None = None


def footage(run: Run, row: Row, stored: StoredEpisode, elsewhere: Sequence[Path], folder: Path) -> Footage:
    """Safe to call from several threads."""
    sha256, fps = _scored_as(run, stored)
    remark = None if sha256 else UNCHECKED
    if sha256 and _is_made(folder, key := _key(row, sha256, fps)):
        return Footage(key)
    path = find_video(run, row, sha256, elsewhere)
    if path is None:
        return Footage(remark=CHANGED if find_video(run, row, None, elsewhere) else GONE)
    if not (sha256 := sha256 or Digests().of(path)):
        return Footage(remark=UNREADABLE)
    key = _key(row, sha256, fps)
    with _MAKING.setdefault(key, threading.Lock()):
        try:
            if not _is_made(folder, key):
                transcode.write_clip(_source(path, fps, row, stored), folder / f"{key}.mp4", folder / f"{key}.jpg")
        except RejectedError as error:
            if shortage_of(error):
                raise
            return Footage(remark=UNREADABLE)
    return Footage(key, remark)


def last_copy(run: Run, row: Row, stored: StoredEpisode, folder: Path) -> str | None:
    """The key of the row's clip, if that was made and its video is no longer where it was scored."""
    sha256, fps = _scored_as(run, stored)
    key = _key(row, sha256, fps)
    return key if sha256 and _is_made(folder, key) and not find_video(run, row, sha256) else None


def _key(row: Row, sha256: str | None, fps: float | None) -> str:
    return key_of(
        transcode.VERSION, sha256, fps, *(row.notes[name] for name in ("panel", "reversed_at") if name in row.notes)
    )


def _is_made(folder: Path, key: str) -> bool:
    return all((folder / f"{key}{suffix}").is_file() for suffix in (".mp4", ".jpg"))


def _scored_as(run: Run, stored: StoredEpisode) -> tuple[str | None, float | None]:
    """The video's hash and rate. Building the whole scene for them would be most of a repeat's time."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        setup = json.loads((stored.folder / SETUP).read_bytes())
        return setup["source_sha256"], setup["fps"] and float(setup["fps"])
    return None, run.info["settings"].get("fps")


def _source(path: Path, fps: float | None, row: Row, stored: StoredEpisode) -> transcode.Source:
    with suppress(WmbenchError):
        if evidence := stored.evidence:
            return transcode.Source(
                path, fps, evidence.time if row.notes.get("camera_drift") == 0 else None, evidence.panel
            )
    return transcode.Source(path, fps, None)
