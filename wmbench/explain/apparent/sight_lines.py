"""Lines of sight. A picture tells which one an object is on, and not how far along it."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from wmbench.core.geometry import Array


@dataclass(frozen=True, eq=False)
class SightLine:
    eye: Array  # (3,) m, the camera's position
    ray: Array  # (3,) of length 1 along the optical axis

    def at_depth(self, depth: float) -> Array:
        return self.eye + float(np.clip(depth, 0.05, 5.0)) * self.ray

    def at_height(self, height: float) -> Array | None:
        """Find its point (3,) at a height, or None if that would be behind the camera."""
        drop = height - self.eye[2]
        return self.at_depth(drop / self.ray[2]) if drop * self.ray[2] > 0 else None

    def at_range_of(self, point: Array) -> Array:
        """Find its point (3,) that is as far from the camera as `point` (3,) is, in plan view."""
        level = (point - self.eye) * (1, 1, 0)
        return self.at_depth(level @ level / max(level @ self.ray, 1e-6))

    def nearest(self, point: Array) -> Array:
        return self.at_depth((point - self.eye) @ self.ray / (self.ray @ self.ray))

    def distance(self, point: Array) -> float:
        return float(np.linalg.norm(self.nearest(point) - point))
