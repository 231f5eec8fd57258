"""A twin as the lines and figures that the page shows."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from real2sim.photo.goal_templates import centre
from real2sim.photo.twin import Twin
from wmbench.core.camera import NEAREST_DEPTH
from wmbench.core.geometry import Array

GRID_STEP = 0.1  # m


def describe_twin(twin: Twin) -> dict[str, Any]:
    objects = {
        name: {
            "shape": one.shape,
            "size": [float(side) for side in one.size],
            "on": one.on,
            "positionSigma": float(one.position_sigma),
            "sizeSigma": float(one.size_sigma),
            "doubtful": bool(one.doubtful),
            "lines": round_lines(one.lines),
        }
        for name, one in twin.objects.items()
    }
    return {
        "objects": objects,
        "source": twin.camera_source,
        "warnings": twin.warnings,
        "notes": " ".join(twin.notes),
        "dots": round_lines(twin.camera_outline[:, None]),
        "fieldOfView": float(np.degrees(2 * np.arctan(twin.camera.width / 2 / twin.camera.fx))),
        "grid": round_lines(_table_grid(twin)),
        "gridStep": GRID_STEP,
    }


def round_lines(lines: Iterable[Array]) -> list[list[list[float]]]:
    return [np.round(np.asarray(line, float), 1).tolist() for line in lines if len(line)]


def _table_grid(twin: Twin) -> list[Array]:
    """Project a grid on the table around the objects, by which the eye can check the camera and the scale."""
    places = np.array([centre(body)[:2] for body in twin.scene.bodies.values()]).reshape(-1, 2) / GRID_STEP
    if not len(places):
        return []
    low, high = np.floor(places.min(axis=0) - 0.75), np.ceil(places.max(axis=0) + 0.75)
    xs, ys = (GRID_STEP * np.arange(first, last + 1) for first, last in zip(low, high, strict=True))
    nodes = np.stack(np.meshgrid(xs, ys, twin.scene.table.height), axis=-1)[:, :, 0]
    camera, lines = twin.camera, (*nodes, *nodes.swapaxes(0, 1))
    return [camera.project(line[(line - camera.position) @ camera.rotation[:, 2] > NEAREST_DEPTH]) for line in lines]
