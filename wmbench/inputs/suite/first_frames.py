"""A suite's first frames, with where their objects are, for telling which of them a video starts on."""

from __future__ import annotations

from functools import lru_cache

import cv2
import numpy as np

from wmbench.core.geometry import Array
from wmbench.core.scene.scene import Body, Model, Scene
from wmbench.core.scene.shapes import Primitive
from wmbench.core.scene.surfaces import solids_of
from wmbench.inputs.suite.assets import Assets
from wmbench.inputs.suite.suite import Episode
from wmbench.inputs.video.first_frames import Start

_CORNERS = np.indices((2, 2, 2)).reshape(3, -1).T


def list_starts(assets: Assets) -> dict[Episode, Start]:
    """Describe the first frame of each episode that names one."""
    return {
        episode: Start(
            f"{episode.task.name} episode {episode.number}",
            assets.folder / episode.first_frame,
            episode.camera,
            _outlines(episode),
        )
        for episode in assets.suite.episodes
        if episode.first_frame
    }


def _outlines(episode: Episode) -> tuple[Array, ...]:
    camera = episode.camera
    shares = ((camera.project(points) + 0.5) / [camera.width, camera.height] for points in _corners(episode.scene))
    return tuple(cv2.convexHull(points.clip(-1, 2).astype(np.float32))[:, 0] for points in shares)


def _corners(scene: Scene) -> list[Array]:
    """List the world points (N, 3) that enclose each object."""
    bodies = [_bounds(body)[:, _CORNERS, range(3)].reshape(-1, 3) for body in scene.bodies.values()]
    return bodies + [cloth.points().reshape(-1, 3) for cloth in scene.cloths.values()]


def _bounds(body: Body) -> Array:
    """Find the lowest and highest world corner (N, 2, 3) of each of a body's solids."""
    return np.array([solid.moved(body.world_from_body).bounds() for solid in _solids(body.model, body.joint)])


@lru_cache(maxsize=256)
def _solids(model: Model, joint: float) -> list[Primitive]:
    """List a model's solids in its own frame. A cup has dozens, and stands in many episodes."""
    return solids_of(Body(model, np.eye(4), joint))
