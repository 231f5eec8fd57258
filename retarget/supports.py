"""How far along its line of sight a hand must be, to leave what it holds where the video shows it at rest."""

from __future__ import annotations

import numpy as np

from retarget.config import FIT
from retarget.depth import SizePrior
from retarget.grasps import LEVEL, UP
from retarget.hand import unit
from retarget.heights import Layout
from wmbench.core.geometry import Array

ASIDE = np.linspace(-0.012, 0.012, 7)  # m across the line of sight, for what the twin and the video disagree by
BEARING = 0.004  # m; points of the underside that are this near to a surface bear the object
REACH = 3.5  # sigmas of the hand's size, as far as a resting place is looked for


def fit_release(
    eye: Array, ray: Array, held: Array, sight: Array | None, falls: bool, others: Layout, prior: SizePrior
) -> tuple[float, float]:
    """Find the hand's size as it lets go, and how many metres the object then falls.

    Args:
        eye: (3,) where the camera is.
        ray: (3,) from there to the tool, for an adult's hand.
        held: (K, 3) points of the object, from the tool. The first is its centre.
        sight: (3,) the direction in which the video shows that centre afterwards, or None if it does not.
        falls: Whether the video leaves it open that the object falls after the release.
        others: What the object can come to rest on.
        prior: The hand's size, as earlier contacts tell it.
    """
    spread = min(REACH * prior.sigma, 2 * FIT.deviation)
    sizes = prior.size * np.exp(np.arange(-spread, spread, FIT.step / np.linalg.norm(ray) / prior.size))
    centres, shape = eye + sizes[:, None] * ray + held[0], held[1:] - held[0]
    side = unit(np.cross(UP, ray))
    # Resting places are sought under the object's own line of sight, which is surer than the fingers'.
    line = centres if sight is None else eye + sight * np.linalg.norm(centres - eye, axis=1, keepdims=True)
    places = line[:, None] + ASIDE[:, None] * side
    gaps = places[..., None, 2] + shape[:, 2] - others.height(places[..., None, :] + shape)
    rests = places - gaps.min(axis=-1)[..., None] * UP
    cost = FIT.toppling * _topples(shape, gaps - gaps.min(axis=-1, keepdims=True) < BEARING)
    if sight is None:
        cost = cost + (ASIDE / FIT.sight_sigma) ** 2
    else:
        cost = cost + (np.linalg.norm(np.cross(rests - eye, sight), axis=-1) / FIT.sight_sigma) ** 2
    rests, cost = rests.reshape(-1, 3), cost.ravel()
    # For each size and each resting place: the object hangs over that place, and not below it.
    off = centres[:, None] - rests
    misfit = np.sum((off * LEVEL) ** 2, axis=-1) / FIT.over_sigma**2
    high = (off[..., 2] / FIT.rest_sigma) ** 2
    misfit += np.where(falls & (off[..., 2] > 0), np.minimum(high / 9, FIT.toppling / 2), high)
    total = cost + misfit + prior.cost(sizes)[:, None]
    at, rest = np.unravel_index(total.argmin(), total.shape)
    return float(sizes[at]), float(centres[at, 2] - rests[rest, 2])


def _topples(shape: Array, bearing: Array) -> Array:
    """Tell whether (...) the points of `shape` (K, 3) that are `bearing` (..., K) all lie to one side of its centre."""
    angles = np.linspace(0, 2 * np.pi, 8, endpoint=False)
    outward = shape[:, :2] @ np.array([np.cos(angles), np.sin(angles)]) > -BEARING
    return ~(bearing.astype(np.float32) @ outward.astype(np.float32) > 0).all(axis=-1)
