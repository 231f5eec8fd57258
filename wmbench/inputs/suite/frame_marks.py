"""The mark in a rendered first frame that says where things stood, so that a later change of its scene is noticed."""

from __future__ import annotations

import re
import shlex
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from wmbench.core.geometry import Array
from wmbench.inputs.suite.look import PLAIN
from wmbench.inputs.suite.suite import Episode, Suite
from wmbench.utils.errors import WmbenchError

TOLERANCE = 0.002  # m, rad, or of the picture's sides; a pixel or two


def make_mark(episode: Episode) -> str:
    """Return the text for the EXIF description of the episode's first frame."""
    return _head(episode) + "".join(f" {value:.4f}" for value in _layout(episode)) + ";"


def check_mark(path: Path, suite: Suite, episode: Episode) -> None:
    """Refuse a frame that was rendered before its scene changed. A photo has no mark, and passes."""
    head = re.escape(_head(episode).encode())
    if found := re.search(head + rb"((?: -?\d+\.\d+)+);", path.read_bytes()):  # all three formats keep EXIF unpacked
        then, now = np.array(found[1].split(), float), _layout(episode)
        if then.shape != now.shape or np.abs(then - now).max() > TOLERANCE:
            cause = f"{path} was rendered before its objects, arm, camera or `look` were changed."
            command = f"wmbench frames --suite {shlex.quote(str(suite.folder))}"
            raise WmbenchError(f"{cause} Undo that, or delete the frames of the changed episodes and run: {command}")


def _head(episode: Episode) -> str:
    shared = episode.entry.pictured_as if episode.entry else None
    return f"wmbench layout 1 of {(episode if shared is None else replace(episode, number=shared)).stem}:"


def _layout(episode: Episode) -> Array:
    camera, scene = episode.camera, episode.scene
    parts = [camera.matrix[:2] / [[camera.width], [camera.height]], camera.world_from_camera[:3]]
    parts += [part for body in scene.bodies.values() for part in (body.pose()[:3], body.model.bounds())]
    parts += [cloth.points().reshape(-1, 3)[[0, -1]] for cloth in scene.cloths.values()]
    parts += [robot.joints for robot in scene.robots]
    if episode.look != PLAIN:
        parts.append(np.array([zlib.crc32(episode.look.model_dump_json(exclude_defaults=True).encode())]))
    return np.concatenate(parts, axis=None)
