"""Finding a row's video again, and reading it as it was scored."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from wmbench.inputs.video.decode import open_video
from wmbench.inputs.video.first_shot import Shot, find_first_shot, find_opening
from wmbench.inputs.video.panels import Panel, crop_video
from wmbench.scoring.results.episode_folder import StoredEpisode
from wmbench.scoring.results.portable_paths import is_alias, locate
from wmbench.scoring.results.row import Row
from wmbench.scoring.results.run_folder import Run
from wmbench.utils.digests import Digests


def stored_episode(run: Run, row: Row) -> StoredEpisode | None:
    """Open a row's episode, or return None unless it was scored. A path that leads out of the run is not followed."""
    path = Path(row.actions or "")
    inside = row.actions and not path.anchor and ".." not in path.parts
    return StoredEpisode(run.folder / path.parent) if inside else None


def find_video(run: Run, row: Row, sha256: str | None, elsewhere: Sequence[Path] = ()) -> Path | None:
    """Find a row's video where it was scored, or `elsewhere`. With its `sha256`, a changed file is not taken."""
    if not row.source or not run.has_videos:
        return None
    scored = run.folder if run.is_of_policy else Path(str(run.info["settings"].get("input")))
    places = [locate(row.source, base) for base in (*elsewhere, scored, scored.parent)]
    for path in (*places, *(folder / Path(row.source).name for folder in elsewhere if is_alias(row.source))):
        if os.path.lexists(path) and (sha256 is None or Digests().of(path) == sha256):
            return path
    return None


def read_shot(path: Path, fps: float | None, panel: Panel | None) -> Shot:
    """Read the scored frames, stabilised so that the evidence's camera fits them, or raise `RejectedError`."""
    video = open_video(path, fps, keep=True)
    return find_first_shot(crop_video(video, panel), find_opening(video)[0])
