"""The condition that something has been cut."""

from __future__ import annotations

import numpy as np

from wmbench.core.geometry import Array, apply
from wmbench.core.judge.condition import RIGID, Condition
from wmbench.core.rollout import Rollout
from wmbench.core.scene.cutting import blade_of, face_of, list_knives, measure_cut
from wmbench.core.scene.scene import Scene
from wmbench.utils.schema import Name

PARTED = 0.004  # m between the halves' faces; a blade leaves twice that, and no arm stretches their join so far


class Cut(Condition):
    """The halves of a `cuttable` object have come apart, which only a blade's edge pressed through it brings about."""

    kinds = (RIGID,)
    cut: Name

    def now(self, rollout: Rollout) -> Array:
        body = rollout.scene.bodies[self.cut]
        first, second = (rollout.world_from_body[str(name)] for name in (self.cut, body.joined))
        centre = face_of(body).centre
        return np.logical_or.accumulate(np.linalg.norm(apply(first, centre) - apply(second, centre), axis=1) > PARTED)

    def depths(self, rollout: Rollout) -> dict[str, Array]:
        """Measure the share (T,) of its thickness that each knife's edge is past, while that is across its middle."""
        bodies, poses = rollout.scene.bodies, rollout.world_from_body
        return {
            name: measure_cut(blade_of(bodies[name]), poses[name], face_of(bodies[self.cut]), poses[self.cut])
            for name in list_knives(rollout.scene)
        }

    def check(self, scene: Scene) -> None:
        super().check(scene)
        if not scene.bodies[self.cut].joined:
            raise ValueError(f"'{self.cut}' cannot be cut: its model is not `cuttable`")
        if not list_knives(scene):
            raise ValueError(f"nothing can cut '{self.cut}': no object has a `blade`")

    def __str__(self) -> str:
        return f"{self.cut} cut in two"
