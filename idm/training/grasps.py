"""Random grasps for the close-ups that the finger network learns from.

The object is drawn first and the opening second, so that an object between the fingers says nothing of whether they
are closed. A network that learned otherwise would close the hand too early, and for a video that only looks right.
"""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from idm.training.backgrounds import pick
from idm.training.clutter import random_objects
from idm.training.poses import TOOL_DOWN
from wmbench.core.geometry import Array, rotation_about_z, rotation_from_vector, transform
from wmbench.core.scene.scene import Model
from wmbench.core.scene.shapes import Vessel

LINED = "lined"  # starts the name of a cup whose second part is its inside and lip
_KINDS = {"": 0.1, LINED: 0.14, "cup": 0.12, "block": 0.22, "rod": 0.1, "sheet": 0.07, "crate": 0.05}
_KINDS |= {"ball": 0.11, "can": 0.09}
_SOLID = ("block", "sheet", "ball", "can")


class Grasps:
    def __init__(self, rng: Generator, widest: float) -> None:
        self.objects, self._widest = random_objects(rng, widest), widest
        for name, model in list(self.objects.items()):
            if name.startswith("cup") and isinstance(cup := model.parts[0], Vessel):
                lining = cup.model_copy(update={"radii": tuple(r - 0.0004 for r in cup.radii), "at": (0, 0, 0.004)})
                self.objects[LINED + name] = Model(parts=(cup, lining), mass=0.1)
        self._bounds = {name: model.bounds() for name, model in self.objects.items()}

    def draw(self, rng: Generator, tool: Array) -> tuple[float, dict[str, Array]]:
        """Draw an opening, and poses for an object at the fingers and perhaps one behind them."""
        poses = {}
        if rng.random() < 0.4:
            name = pick(rng, list(self.objects))
            spot = tool[:3, 3] + rng.normal(0, (0.1, 0.1, 0))
            spot[2] -= self._bounds[name][1, 2] + rng.uniform(0.01, 0.1)
            poses[name] = transform(spot, rotation_about_z(rng.uniform(0, 2 * np.pi)))
        kind = str(rng.choice(list(_KINDS), p=list(_KINDS.values())))
        if not kind:
            return _opening(rng, 0.0, self._widest), poses
        name = pick(rng, [name for name in self.objects if name.startswith(kind)])
        _, half_width, height = self._bounds[name][1]
        if kind == "rod":
            width, to_grip = height, 0.0
        elif kind in _SOLID or (2 * half_width < 0.94 * self._widest and rng.random() < 0.25):
            width, to_grip = 2 * half_width, 0.0
        else:  # by its wall
            width, to_grip = 0.003, rng.choice([-1, 1]) * (half_width * 0.95 - 0.001)
        opening = _opening(rng, width, self._widest)
        gap = opening - width
        sideways = to_grip + gap * np.clip(rng.normal(0, 0.2), -0.5, 0.5)
        down = height * rng.uniform(0.3, 0.6) if kind == "ball" else rng.uniform(0.0, min(0.04, 0.75 * height))
        shift = np.array([rng.normal(0, 0.007), sideways, height - down])
        if rng.random() < 0.2:
            shift += rng.normal((0, 0, 0.02), 0.018)  # about to be grasped, just dropped, or missed
        poses[name] = tool @ transform(shift, rotation_from_vector(rng.normal(0, 0.07, 3)) @ TOOL_DOWN)
        return opening, poses


def _opening(rng: Generator, width: float, widest: float) -> float:
    return float(rng.choice([widest, width, rng.uniform(width, widest)], p=[0.42, 0.36, 0.22]))
