"""Measurements in words."""

from __future__ import annotations

import re

import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.core.scene.scene import Scene
from wmbench.core.scene.shapes import Vessel

WIDEST_CUP = 0.06  # m of radius
_ROLES = ("item", "target", "object", "other", "bystander", "distractor")
_VESSELS = re.compile("cup|mug|glass|bottle|jar|can|bin|bowl|pot|vase|tape|plate")


def length(metres: float) -> str:
    if abs(metres) < 0.0005:
        return "under 1 mm"
    return f"{1000 * metres:.0f} mm" if abs(metres) < 0.0195 else f"{100 * metres:.0f} cm"


def angle(radians: float) -> str:
    degrees = round(abs(float(np.degrees(radians))))
    return f"{degrees} degrees" if degrees > 1 else "1 degree" if degrees else "under 1 degree"


def short_of(done: float, needed: float) -> str:
    """Word a shortfall, as in "2 cm of the 5 cm needed". Millimetres are used where centimetres would be equal."""
    if length(done) == length(needed) or done < 0.0005:
        return f"{int(1000 * done)} mm of the {1000 * needed:.0f} mm needed"
    return f"{length(done)} of the {length(needed)} needed"


def the(scene: Scene, name: str) -> str:
    """Name an object as the task does, or by its kind if that name is only a role or the kind's first word."""
    kind = scene.bodies[name].kind if name in scene.bodies else None
    kind = kind if kind and (name in _ROLES or kind.startswith(f"{name}_")) else None
    twins = kind not in (None, name) and sum(body.kind == kind for body in scene.bodies.values()) > 1
    noun = " cup" if kind and not _VESSELS.search(kind) and _is_cup(scene, name) else ""
    return f"the {(kind or name).replace('_', ' ')}{noun}" + (f" '{name}'" if twins else "")


def _is_cup(scene: Scene, name: str) -> bool:
    first, *others = scene.bodies[name].model.parts
    return not others and isinstance(first, Vessel) and max(first.radii) < min(first.height, WIDEST_CUP)


def apart(offset: Array, camera: Camera | None) -> str:
    """Word an `offset` (3,) from what is named next as the camera sees it, as in "4 cm left of"."""
    level = offset * [1, 1, 0]
    if abs(offset[2]) > np.linalg.norm(level):
        side = "above" if offset[2] > 0 else "below"
    elif camera is None:
        side = "beside"
    else:
        right = camera.rotation[:, 0]
        across, away = level @ right, level @ np.cross([0, 0, 1], right)
        sideways, in_depth = "right of" if across > 0 else "left of", "behind" if away > 0 else "in front of"
        side = sideways if abs(across) >= abs(away) else in_depth
    return f"{length(float(np.linalg.norm(offset)))} {side}"
