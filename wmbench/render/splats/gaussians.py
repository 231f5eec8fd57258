"""A set of 3D Gaussians."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from wmbench.core.geometry import Array, apply, quat_from_rotation
from wmbench.render.splats import harmonics


@dataclass(frozen=True, eq=False)
class Splats:
    means: Array  # (N, 3)
    scales: Array  # (N, 3) standard deviations along its own axes
    quats: Array  # (N, 4) of length 1
    opacities: Array  # (N,) from 0 to 1
    sh: Array  # (N, K, 3) coefficients of `harmonics`

    @classmethod
    def plain(cls, means: Array, scales: ArrayLike, colours: ArrayLike, opacity: float = 1.0) -> Splats:
        """Make upright Gaussians that look alike from all sides. Colours run from 0 to 1."""
        sh = (np.broadcast_to(colours, means.shape)[:, None] - 0.5) / harmonics.CONSTANT
        quats = np.tile([1.0, 0, 0, 0], (len(means), 1))
        return cls(means, np.broadcast_to(scales, means.shape).copy(), quats, np.full(len(means), opacity), sh)

    def __len__(self) -> int:
        return len(self.means)

    def __getitem__(self, chosen: Array | slice) -> Splats:
        return Splats(**{name: values[chosen] for name, values in vars(self).items()})

    @property
    def colours(self) -> Array:
        """Average each colour (N, 3) over all directions."""
        return 0.5 + harmonics.CONSTANT * self.sh[:, 0]

    def moved(self, new_from_old: Array, scale: float = 1.0) -> Splats:
        """Scale the Gaussians about the origin, and then transform them."""
        rotation = new_from_old[:3, :3]
        means, sh = apply(new_from_old, self.means * scale), harmonics.rotate(self.sh, rotation)
        return Splats(means, self.scales * scale, self.quats @ quat_product(rotation).T, self.opacities, sh)

    def with_harmonics(self, count: int) -> Splats:
        """Give each colour that many coefficients, cut off or filled with zeros."""
        return replace(self, sh=np.pad(self.sh[:, :count], ((0, 0), (0, max(count - self.sh.shape[1], 0)), (0, 0))))


def quat_product(rotation: Array) -> Array:
    """Make the (4, 4) matrix that turns a quaternion by `rotation`."""
    w, x, y, z = quat_from_rotation(rotation)
    return np.array([[w, -x, -y, -z], [x, w, -z, y], [y, z, w, -x], [z, -y, x, w]])


def join_splats(parts: Sequence[Splats]) -> Splats:
    parts = [part.with_harmonics(max(one.sh.shape[1] for one in parts)) for part in parts]
    return Splats(**{name: np.concatenate([getattr(part, name) for part in parts]) for name in vars(parts[0])})


def complete_quats(three: Array, missing: Array | int) -> Array:
    """Make unit quaternions (N, 4) of three components (N, 3), and the place (N, 1) of the positive fourth."""
    quats = np.empty((len(three), 4))
    fourth = np.broadcast_to(np.arange(4) == missing, quats.shape)
    quats[~fourth], quats[fourth] = three.ravel(), np.sqrt(np.maximum(1 - (three**2).sum(axis=1), 0))
    return quats
