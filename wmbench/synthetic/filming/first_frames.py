"""The first frames that a suite lacks."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from PIL import ExifTags, Image

from wmbench.inputs.suite.frame_marks import check_mark, make_mark
from wmbench.inputs.suite.suite import Episode, Suite
from wmbench.render.cycles.program import Quality
from wmbench.synthetic.filming.film import first_frame
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import replacing

SUFFIXES = (".webp", ".png", ".jpg", ".jpeg")
QUALITY = 92  # of WebP and JPEG; below 90 they smear the grain of the table
DRAFT_QUALITY = 86  # more would keep little but the sensor's noise


def write_frames(
    suite: Suite,
    tasks: Sequence[str] = (),
    progress: Callable[[int, int], None] | None = None,
    trace: Quality | None = None,
) -> list[Path]:
    """Render or `trace` the first frames of `tasks`, or of all, that do not exist yet. Returns their paths."""
    missing: dict[Path, Episode] = {}
    for episode in suite.select(tasks):
        if (path := frame_path(suite, episode)).is_file():
            check_mark(path, suite, episode)
        elif not os.path.lexists(path):
            missing.setdefault(path, episode)
    for done, episode in enumerate(missing.values(), start=1):
        write_frame(suite, episode, trace=trace)
        if progress:
            progress(done, len(missing))
    return list(missing)


def write_frame(
    suite: Suite, episode: Episode, *, hands: bool = True, trace: Quality | None = None, again: bool = False
) -> Path:
    """Render an episode's first frame if it is absent or wanted `again`, and return its path.

    An old one stays until it is replaced, since two episodes may share it and be filmed at once.
    """
    path = frame_path(suite, episode)
    if again or not os.path.lexists(path):
        if path.suffix.lower() not in SUFFIXES:
            raise WmbenchError(f"Cannot render {path}: a first frame's name must end in {', '.join(SUFFIXES)}.")
        picture, exif = Image.fromarray(first_frame(episode, suite.actor, hands=hands, trace=trace)), Image.Exif()
        exif[ExifTags.Base.ImageDescription] = make_mark(episode)
        with replacing(path) as temporary:
            picture.save(temporary, quality=DRAFT_QUALITY if trace == "draft" else QUALITY, exif=exif)
    return path


def frame_path(suite: Suite, episode: Episode) -> Path:
    if suite.needs_clone:
        raise WmbenchError(
            f"The first frames of {suite.name} are photos: `wmbench fetch` gets them. "
            "For rendered ones of its scenes, use `wmbench generate`."
        )
    if episode.first_frame is None:
        raise WmbenchError(
            f"{episode.stem} of {suite.name} has no `first_frame` to write. Add `frames: frames` to {suite.file}."
        )
    return suite.folder / episode.first_frame
