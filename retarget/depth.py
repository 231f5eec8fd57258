"""A hand's size over time, and so its distance. A size slides every keypoint along its own line of sight."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from retarget.config import FIT, HAND
from retarget.hand import Hand
from wmbench.core.geometry import Array
from wmbench.core.viterbi import viterbi


@dataclass(frozen=True)
class SizePrior:
    """What is believed of the hand's size, beside an adult's."""

    size: float = 1.0
    sigma: float = HAND.size_sigma  # of its logarithm

    def cost(self, sizes: Array) -> Array:
        return (np.log(sizes / self.size) / self.sigma) ** 2


def prior_at(hand: Hand, anchors: Sequence[tuple[int, float]], frame: int) -> SizePrior:
    """Carry the nearest of the `anchors`, each a frame and the size there, over to `frame`."""
    if not anchors:
        return SizePrior()
    travel, size = min((abs(hand.travel[frame] - hand.travel[at]), size) for at, size in anchors)
    return SizePrior(size, float(np.sqrt(HAND.known_sigma**2 + HAND.drift**2 * travel)))


def start_size(hand: Hand, start: Array) -> float | None:
    """Find the size at which the first frame's pinch is at the place `start` (3,), if any is."""
    ray, way = hand.pinch[0], start - hand.eye
    size = float(way @ ray / (ray @ ray))
    there = hand.seen[0] and np.linalg.norm(size * ray - way) < HAND.at_start
    return size if there and HAND.sizes[0] <= size <= HAND.sizes[1] else None


def sizes_near(ray: Array, eye: Array, points: Array) -> Array:
    """List the sizes (N,) to try, which bring the end of `ray` (3,) to about the distance of some `points` (K, 3)."""
    length = np.linalg.norm(ray)
    along = (points - eye) @ ray / length
    aside = np.linalg.norm(np.cross(points - eye, ray / length), axis=1)
    along = along[aside < aside.min() + 0.04]
    sizes = np.arange(along.min() - 0.04, along.max() + 0.04, FIT.step) / length
    return sizes[(sizes >= HAND.sizes[0]) & (sizes <= HAND.sizes[1])]


def steps_of(travel: Array) -> Array:
    """Measure the metres (T,) of `travel` (T,) that each frame stands for. One at rest stands for a little."""
    return np.diff(travel, prepend=travel[0]) + HAND.pace / 5


def best_sizes(
    rays: Array, travel: Array, first: float, last: float | None, cost: Callable[[Array], Array], free: bool = False
) -> Array:
    """Find the sizes (T,) during a contact that drift least and cost least, by the Viterbi algorithm.

    Args:
        rays: (T, 3) from the camera to the tool, for an adult's hand.
        travel: (T,) m that the hand has gone.
        first: The size in the first frame.
        last: The size in the last frame, if a contact tells it.
        cost: Gives the costs (T, N) of the tool's being at the ends of rays (T, N, 3), for each 1 cm of travel.
        free: Whether nothing guides the tool. It then keeps its level distance from the camera as far as it can, since
            the further off a hand is, the more metres a misread size makes.
    """
    share = (travel - travel[0]) / max(travel[-1] - travel[0], 1e-9)
    trend = first * ((last or first) / first) ** share
    reach = round(FIT.deviation / FIT.step * np.linalg.norm(rays[0]) * first)
    deviations = np.linspace(-FIT.deviation, FIT.deviation, 2 * reach + 1)
    sizes = trend[:, None] * np.exp(deviations)
    steps = steps_of(travel)
    costs = (cost(sizes[..., None] * rays[:, None]) + (deviations / FIT.deviation) ** 2) * steps[:, None] / HAND.pace
    ranges = sizes * np.linalg.norm(rays[:, :2], axis=1, keepdims=True)
    ranges -= share[:, None] * (ranges[-1, reach] - ranges[0, reach]) * (last is not None)
    resized = (deviations[:, None] - deviations) ** 2 / HAND.drift**2
    strayed = (free * (after[:, None] - before) ** 2 / FIT.straying**2 for before, after in pairwise(ranges))
    drifts = ((resized + one) / step for one, step in zip(strayed, steps[1:], strict=True))
    return sizes[np.arange(len(sizes)), viterbi(costs[1:], drifts, reach, reach if last else None)]
