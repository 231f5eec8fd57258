"""Conditions on cloth and liquid."""

from __future__ import annotations

import cv2
import numpy as np
from pydantic import Field

from wmbench.core.geometry import Array, apply, invert
from wmbench.core.judge.condition import CLOTH, LIQUID, Condition, model_of, require
from wmbench.core.rollout import Rollout
from wmbench.core.scene.cloth import cell_areas
from wmbench.core.scene.scene import Scene
from wmbench.utils.schema import Name, Positive

# What tells a fold from a heap whose ends happen to meet. A perfect fold has 0.5, 0.5 and 1 for the three shares.
TURNED_OVER = 0.25  # share of the cloth that lies face down, and face up; one pinch leaves a flap that lowers it to 0.3
COVERED = 0.3  # share of its flat area that its outline still covers; folded twice it covers 0.25
SPREAD = 0.7  # share of its width that each half spans, where that half is widest
LOW_HEIGHT, LOW_SHARE = 0.05, 0.9  # m above the table, and the share of points below that; a pinch may leave a peak


class Poured(Condition):
    """At least `share` of the liquid's particles are in a hollow of the object, and no longer in their own vessel."""

    poured: tuple[Name, Name]
    share: float = Field(gt=0, le=1)

    def shares(self, rollout: Rollout) -> Array:
        """Return the share (T,) of the liquid that is in the target."""
        liquid, target = self.poured
        there, source = _held(rollout, liquid, target), rollout.scene.liquids[liquid].container
        return (there if source == target else there & ~_held(rollout, liquid, source)).mean(axis=1)

    def now(self, rollout: Rollout) -> Array:
        return self.shares(rollout) >= self.share

    def check(self, scene: Scene) -> None:
        liquid, target = self.poured
        require(scene, liquid, [LIQUID])
        if not model_of(scene, target).hollows():
            raise ValueError(f"nothing can be poured into '{target}': it has no vessel or crate")

    def __str__(self) -> str:
        return f"{100 * self.share:g}% of {self.poured[0]} in {self.poured[1]}"


class EdgesMeet(Condition):
    """Each point of one short edge of the cloth is near its counterpart on the other, whatever the rest does."""

    kinds = (CLOTH,)
    edges_meet: Name
    within: Positive  # m

    def now(self, rollout: Rollout) -> Array:
        return edge_gaps(rollout.points[self.edges_meet]).max(axis=-1) <= self.within

    def __str__(self) -> str:
        return f"the short edges of {self.edges_meet} within {100 * self.within:g} cm of each other"


class Folded(Condition):
    """All of one short edge is near the other, and the cloth lies doubled over, spread out and low on the table."""

    kinds = (CLOTH,)
    folded: Name
    within: Positive  # m

    def now(self, rollout: Rollout) -> Array:
        points, cloth = rollout.points[self.folded], rollout.scene.cloths[self.folded]
        areas = cell_areas(points)
        doubled = np.minimum(areas.clip(min=0).sum(axis=(1, 2)), -areas.clip(max=0).sum(axis=(1, 2)))
        outlines = [cv2.convexHull(frame[..., :2].reshape(-1, 2).astype(np.float32)) for frame in points]
        spans, half = np.linalg.norm(points[:, :, 0] - points[:, :, -1], axis=-1) / cloth.widths, points.shape[1] // 2
        # One pinch gathers the carried edge and slides its corners inwards, so points are not paired up.
        apart = np.linalg.norm(points[:, 0, :, None] - points[:, -1, None], axis=-1)
        gap = np.minimum(apart.min(axis=1).max(axis=1), apart.min(axis=2).max(axis=1))
        low = np.abs(points[..., 2] - rollout.scene.table.height) < LOW_HEIGHT
        return (
            (gap <= self.within)
            & (doubled >= TURNED_OVER * cloth.area)
            & (np.array([cv2.contourArea(outline) for outline in outlines]) >= COVERED * cloth.area)
            & (np.minimum(spans[:, :half].max(axis=1), spans[:, -half:].max(axis=1)) >= SPREAD)
            & (low.mean(axis=(1, 2)) >= LOW_SHARE)
        )

    def __str__(self) -> str:
        return f"{self.folded} folded flat in half, with its short edges within {100 * self.within:g} cm"


def _held(rollout: Rollout, liquid: str, name: str) -> Array:
    """Tell which particles (T, N) are in a hollow of the object."""
    local = apply(invert(rollout.world_from_body[name])[:, None], rollout.points[liquid])
    return np.any([part.holds(local) for part in model_of(rollout.scene, name).hollows()], axis=0)


def edge_gaps(points: Array) -> Array:
    """Return the distances (..., across) between the short edges of a cloth's points (..., along, across, 3)."""
    return np.linalg.norm(points[..., 0, :, :] - points[..., -1, :, :], axis=-1)
