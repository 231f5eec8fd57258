"""The pictures by which a user checks a scene."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

import cv2
import numpy as np

from real2sim.capture.views import View
from wmbench.core.geometry import Array, apply
from wmbench.core.scene.scene import Body
from wmbench.inputs.video.encode import encode_png
from wmbench.render.mesh import area_normals, join, normalise
from wmbench.render.primitives import mesh_parts
from wmbench.render.raster import rasterise
from wmbench.utils.files import write_bytes

SIDE = 800  # px
TINT, COVER = np.array([60, 200, 255]), 0.6


def write_picture(path: Path, picture: Array) -> Path:
    write_bytes(path, encode_png(picture))
    return path


def write_labelled(path: Path, views: Sequence[View], bodies: Mapping[str, Body]) -> None:
    """Write two photos from opposite sides, each with the collision shapes laid over it."""
    corners = join(mesh_parts(body.model.parts).moved(body.world_from_body) for body in bodies.values()).triangles
    shown = [view.camera.contains(view.camera.project(corners[:, 0])).mean() for view in views]
    good = [view.fitted(SIDE) for view, share in zip(views, shown, strict=True) if share >= np.median(shown)]
    opposite = max(good, key=lambda view: float(np.linalg.norm(view.camera.position - good[0].camera.position)))
    panels = [_label(view, corners, bodies) for view in (good[0], opposite)]
    height = max(map(len, panels))
    write_picture(path, np.hstack([np.pad(panel, ((0, height - len(panel)), (0, 0), (0, 0))) for panel in panels]))


def _label(view: View, corners: Array, bodies: Mapping[str, Body]) -> Array:
    camera, picture = view.camera, view.picture.copy()
    local = (corners - camera.position) @ camera.rotation
    seen, _ = rasterise(local, camera)
    light = 0.3 + 0.7 * np.abs(normalise(area_normals(local)) @ normalise(np.array([1, 2, 3.0])))
    picture[seen >= 0] = (1 - COVER) * picture[seen >= 0] + COVER * TINT * light[seen[seen >= 0], None]
    for name, body in bodies.items():
        x, y = camera.project(apply(body.world_from_body, body.model.bounds().mean(axis=0))).astype(int).tolist()
        (width, height), _ = cv2.getTextSize(name, cv2.FONT_HERSHEY_SIMPLEX, 0.5, 1)
        cv2.rectangle(picture, (x - width // 2 - 3, y - height - 2), (x + width // 2 + 3, y + 5), (0, 0, 0), -1)
        cv2.putText(picture, name, (x - width // 2, y), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255, 255, 255), 1, cv2.LINE_AA)
    return picture
