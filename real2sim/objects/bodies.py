"""A fitted shape as a model that an engine can take: it stands still, and has a mass."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import cv2
import numpy as np
import trimesh

from real2sim.objects.convex_cover import signed_distance
from wmbench.core.geometry import Array
from wmbench.core.scene.scene import Model
from wmbench.core.scene.shapes import Part, Vessel
from wmbench.inputs.objects.skins import enclosed_volume
from wmbench.render.mesh import Mesh, vertex_normals

SOLID, WALLS = 700.0, 1100.0  # kg/m^3: between wood and fruit, and plastic
MASSES = (0.01, 2.0)  # kg
SINKING = 0.0005  # m by which more of an underside is flattened at a time
STEADY = 0.006  # m by which the centre of mass lies within what carries it
SLIDES, LOW = 0.6, 0.012  # of its height, the same, as far as the underside within so many metres of the table allows
DIGITS = 4  # of metres


def build_model(parts: Sequence[Part], colour: Array, surface: Mesh | None = None) -> Model:
    """Make a model of fitted parts. It is weighed by its `surface`, if it has one."""
    rgb = np.clip(colour, 0, 1).astype(float).round(2).tolist()
    model = Model(parts=tuple(map(_finish, parts)), mass=1.0, colour=rgb)
    low, high = model.bounds()
    inside = signed_distance(model.parts, np.random.default_rng(0).uniform(low, high, (20_000, 3))) < 0
    volume = enclosed_volume(surface.triangles) if surface else inside.mean() * (high - low).prod()
    mass = volume * (WALLS if model.hollows() else SOLID)
    return model.model_copy(update={"mass": round(float(np.clip(mass, *MASSES)), 3)})


def _finish(part: Part) -> Part:
    content = part.model_dump(exclude_defaults=True)
    if isinstance(part, Vessel):  # the fit measures a wall level, and an engine across it
        slope = np.arctan2(part.height, abs(part.radii[-1] - part.radii[0]))
        content["wall"] = max(part.wall * np.sin(slope), 0.002)
    return type(part)(**{key: _round(value) for key, value in content.items()})


def _round(value: Any) -> Any:
    return value if isinstance(value, str) else np.round(value, DIGITS).tolist()


def flatten_underside(mesh: Mesh) -> Mesh:
    """Lower a closed surface's underside onto the table until it lies still, as the real thing does.

    No photo shows that side.
    """
    heights, downward = mesh.vertices[:, 2], vertex_normals(mesh)[:, 2] < 0
    for depth in np.arange(SINKING, max(heights.max() / 2, 2 * SINKING), SINKING):
        lowered = np.minimum(heights, 2 * (heights - depth).clip(min=0))  # by `depth`, fading out over as much again
        vertices = np.column_stack([mesh.vertices[:, :2], np.where(downward, lowered, heights).clip(min=0)])
        flat, sole = replace(mesh, vertices=vertices), vertices[vertices[:, 2] == 0, :2].astype(np.float32)
        centre = trimesh.triangles.mass_properties(flat.triangles, skip_inertia=True).center_mass
        margin = cv2.pointPolygonTest(cv2.convexHull(sole), centre[:2].tolist(), True) if len(sole) else -np.inf
        if margin >= (max(STEADY, SLIDES * centre[2]) if depth < LOW else min(STEADY, centre[2] / 4)):
            break
    return flat
