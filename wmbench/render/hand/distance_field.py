"""The shape of the hand and forearm: tapered rods that melt into one another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wmbench.core.geometry import Array, apply
from wmbench.render.hand.skeleton import INDEX, LENGTHS, MM, RADII, SCULPTED, THUMB, locate_joints, pose_bones

PALM = 15  # the number of its bone; those of the digits come before it
BARE_ARM = 0.14  # m from the wrist to where the skin ends, inside the sleeve
WEB = 7 * MM  # over which a finger melts into the palm


class Rod(NamedTuple):
    start: Array
    end: Array
    radii: Array  # (2,) at the start and the end
    melt: float  # m over which it joins the rods before it
    bone: int

    def distance(self, x: Array, y: Array, z: Array) -> Array:
        (ax, ay, az), (first, last) = (self.end - self.start).tolist(), self.radii.tolist()
        x, y, z = (value - origin for value, origin in zip((x, y, z), self.start.tolist(), strict=True))
        along, square = x * ax + y * ay + z * az, ax * ax + ay * ay + az * az
        share = np.clip(along / square, 0, 1)
        apart = np.sqrt(np.abs(x * x + y * y + z * z - share * (2 * along - share * square)))
        return np.asarray(apart - (first + share * (last - first)))


def signed_distance(x: Array, y: Array, z: Array) -> Array:
    """Estimate how far outside the skin points are. The coordinates broadcast."""
    palm, *fingers = (_melt_rods(rods, x, y, z) for rods in _group_rods())
    return np.asarray(_smooth_minimum(palm, reduce(np.minimum, fingers), WEB))


def find_nearest_bones(points: Array) -> Array:
    rods = [rod for part in _group_rods() for rod in part]
    return np.array([rod.bone for rod in rods])[np.argmin([rod.distance(*points.T) for rod in rods], axis=0)]


@cache
def _group_rods() -> list[list[Rod]]:
    """Group the rods: the palm with the arm and thumb, then each finger, which must not melt into the next."""
    thumb, *fingers = (list(_model_digit(digit)) for digit in range(len(RADII)))
    return [[*_model_palm(), *_model_thenar(), *thumb], *fingers]


def _melt_rods(rods: Sequence[Rod], x: Array, y: Array, z: Array) -> Array:
    result = rods[0].distance(x, y, z)
    for rod in rods[1:]:
        result = _smooth_minimum(result, rod.distance(x, y, z), rod.melt)
    return result


def _smooth_minimum(a: Array, b: Array, width: float) -> Array:
    return np.asarray(np.minimum(a, b) - np.maximum(width - np.abs(a - b), 0) ** 2 / (4 * width))


def _make_rod(start: Sequence[float] | Array, end: Sequence[float] | Array, *sizes: float, bone: int = PALM) -> Rod:
    """Make a rod from its ends, their two radii and its melt, all in millimetres."""
    return Rod(MM * np.array(start), MM * np.array(end), MM * np.array(sizes[:2]), MM * sizes[2], bone)


def _model_palm() -> Iterator[Rod]:
    back = -BARE_ARM / MM - 20
    yield _make_rod((back, -9, -3), (2, -11, -2), 30, 14, 1)  # radius
    yield _make_rod((back, 11, -4), (2, 10, -2), 28, 13, 12)  # ulna
    yield _make_rod((-22, 16, 5), (-14, 16, 5), 8, 8, 6)  # its head
    for number, (knuckle, radius) in enumerate(
        zip(locate_joints(SCULPTED)[1:, 0] / MM, RADII[1:, 0] / MM, strict=True)
    ):
        yield _make_rod((20, 9.5 * number - 14, -1), knuckle - [2, 0, 1], 13, radius - 1, 7)
    yield _make_rod((14, 15, -11), (58, 31, -11), 13.5, 10, 9)  # the heel of the hand
    yield _make_rod((87, -23, -8), (76, 31, -12), 8.5, 8, 7)  # the pads under the knuckles
    webs = (locate_joints(SCULPTED)[1:, :2] * [[0.68], [0.32]]).sum(axis=1) / MM - [0, 0, 2]
    for number, (one, other) in enumerate(pairwise(webs), 1):
        yield _make_rod(one, (one + other) / 2, 7, 5.5, 8, bone=3 * number)
        yield _make_rod(other, (one + other) / 2, 7, 5.5, 1, bone=3 * number + 3)
    for number, knuckle in enumerate(locate_joints(SCULPTED)[1:, 0] / MM):
        behind, top, tendon = knuckle + np.array([[-2, 0, 4], [2, 0, 4], [-2, 0, 6.5]])
        yield _make_rod(behind, top, 7.5, 7.5, 3)
        yield _make_rod((22, 7 * number - 10, 11), tendon, 1.2, 2, 3.5)


def _model_thenar() -> Iterator[Rod]:
    thumb, index = locate_joints(SCULPTED)[[THUMB, INDEX]] / MM
    yield _make_rod((17, -6, -13), thumb[1] + [-8, 9, 1], 14, 12, 9, bone=0)
    between = (thumb[1] + index[0]) / 2 - [5, 0, 0]
    yield _make_rod((30, -22, -3), between, 12, 9.5, 11)
    yield _make_rod(index[0] - [6, 1, 5], between, 7, 6, 8)
    yield _make_rod(thumb[1], between, 8, 6, 8, bone=0)


def _model_digit(digit: int) -> Iterator[Rod]:
    points, radii = locate_joints(SCULPTED)[digit] / MM, RADII[digit] / MM
    for number, hand_from_bone in enumerate(pose_bones(SCULPTED)[digit]):
        bone, (first, last) = 3 * digit + number, radii[number : number + 2]
        yield _make_rod(points[number], points[number + 1], first - 0.5, last - 0.4, 1.2 if bone else 9, bone=bone)
        length, under = LENGTHS[digit, number], -0.24 * last * MM
        pad = apply(hand_from_bone, [[0.4 * length, 0, under], [(0.85 if number == 2 else 0.68) * length, 0, under]])
        yield _make_rod(pad[0] / MM, pad[1] / MM, 0.84 * first, 0.9 * last, 2, bone=bone)
