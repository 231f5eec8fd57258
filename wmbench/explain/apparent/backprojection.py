"""From an object's pixels to its place in the world.

The picture gives the line of sight. The distance along it comes from a hand that the object moves with, or from the
surface that it stands on.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, rotation_from_vector
from wmbench.core.robot.franka import LETTING_GO, SQUEEZING_BELOW
from wmbench.core.scene.scene import Body
from wmbench.explain.apparent.hand_hints import Hands
from wmbench.explain.apparent.rigid import Sightings
from wmbench.explain.apparent.silhouettes import start_centre
from wmbench.explain.apparent.supports import MARGIN, Support

NEAR = 0.08  # m from the fingertips to an object, within which the hand appears to move it
ALONG_SIGHT = 0.4  # what a distance along the line of sight counts for, since a viewer hardly sees it
RISEN = 0.02  # m; until a hand has risen by this much, the object slides
NOTICED = 0.015  # m that it must then have moved as well; a little more than the grid that it is followed on
SLIPPING = 0.04  # m that a hand can go without the object, and still appear to hold it
SET_DOWN, LEFT_DOWN = 0.04, 0.1  # m of doubt about its height, when the hand lets go and once it has left
WAVERING = 0.03  # m by which a standing object may seem to shift, as a leaving hand uncovers it
STEEP = 2  # slope in the picture, above which an object that no hand moves is rising and not sliding away
STRAY = 0.25  # m from where it went from sight; what turns up further off, and in no hand, may be something else
NOBODY = -1


@dataclass(frozen=True, eq=False)
class Carriage:
    centres: Array  # (N, 3) m
    holder: Array  # (N,) the arm whose hand it moves with, or NOBODY
    turn: Array  # (N, 3, 3) its rotation in the world since the start, as that hand's
    seen: Array  # (N,)
    known: Array  # (N,) it is seen, or its being hidden is explained


@dataclass
class _Grip:
    arm: int
    began: int  # the frame
    offset: Array  # (3,) m from the tool to the centre, when it began
    narrowest: float  # m of opening
    last_move: int  # the frame
    slid: Array  # (3,) m, its last centre while the hand was low
    lifting: bool = False


def carry(sightings: Sightings, camera: Camera, body: Body, hands: Hands, supports: list[Support]) -> Carriage:
    carrier = _Carrier(sightings, camera, body, hands, supports)
    return Carriage(*map(np.array, zip(*map(carrier.step, range(len(sightings.seen))), strict=True)))


def apparent_gap(camera: Camera, body: Body, centre: Array, points: Array) -> Array:
    """How far (...) `points` (..., 3) look to be from the bounding box of an object that has its centre at `centre`."""
    rotation, (low, high) = body.pose()[:3, :3], body.model.bounds()
    local = (points - centre) @ rotation
    gap = (local - local.clip((low - high) / 2, (high - low) / 2)) @ rotation.T
    sight = (points - camera.position) / np.linalg.norm(points - camera.position, axis=-1, keepdims=True)
    return np.linalg.norm(gap - (1 - ALONG_SIGHT) * np.sum(gap * sight, axis=-1, keepdims=True) * sight, axis=-1)


class _Carrier:
    def __init__(self, sightings: Sightings, camera: Camera, body: Body, hands: Hands, supports: list[Support]) -> None:
        self.sightings, self.camera, self.body, self.supports = sightings, camera, body, supports
        self.tools, self.opening, self.rotations = hands.tools, hands.opening, hands.rotations
        self.rays = camera.rays(sightings.pixels)
        self.centre = self.start = start_centre(body)
        self.stature = float(np.ptp(body.model.bounds()[:, 2])) / 2
        self.pixel, self.last_seen = sightings.pixels[0], 0
        self.grip: _Grip | None = None
        self.hollow: Support | None = None
        self.rest = self.start  # where it last stood
        self.strayed = False

    def step(self, now: int) -> tuple[Array, int, Array, bool, bool]:
        pixel, before, was_unseen = self.sightings.pixels[now], self.centre, self.last_seen < now - 1
        seen = self._ride(now, self.hollow) if self.hollow else bool(self.sightings.seen[now])
        shifted = np.any(pixel != self.pixel) and not self.hollow and not self._wavers(now)
        if seen and (shifted or (self.grip and self._recedes(now, self.grip))):
            self._move(now)
        elif not seen and self.grip:
            self._go_along(now, self.grip)
        if self.grip:
            self._let_go(now, self.grip)
        if seen and not (self.grip or self.hollow or shifted) and self.centre[2] > self.rest[2] + RISEN:
            self._land(now)
        if seen:
            self.pixel, self.last_seen = pixel, now
        elif not self.grip and not self.hollow and self.centre[2] > self.rest[2] + RISEN:
            self._drop_in(now, np.inf)
        stayed = not self.sightings.lost[now] and (self.grip is not None or bool(np.all(pixel == self.pixel)))
        if seen and was_unseen and not (self.grip or self.hollow):
            self.strayed |= bool(np.linalg.norm(self.centre - before) > STRAY)
        seen, known = seen and not self.strayed, (seen or self.hollow is not None or stayed) and not self.strayed
        if not self.grip:
            return self.centre, NOBODY, self._toppling(now), seen, known
        turn = self.rotations[now, self.grip.arm] @ self.rotations[self.grip.began, self.grip.arm].T
        return self.centre, self.grip.arm, turn, seen, known

    def _toppling(self, now: int) -> Array:
        """A quarter turn about the level line of sight if it is seen lying, and else none."""
        if not self.sightings.lying[now] or self.hollow:
            return np.eye(3)
        level = self.rays[now] * (1, 1, 0)
        return rotation_from_vector(np.pi / 2 * level / max(float(np.linalg.norm(level)), 1e-6))

    def _wavers(self, now: int) -> bool:
        """Whether it has been set down, and is seen only a little beside that place."""
        set_down = self.grip is None and self.centre is self.rest and self.rest is not self.start
        return set_down and self._aside(now, self.rest) < max(WAVERING, self.stature)

    def _recedes(self, now: int, grip: _Grip) -> bool:
        """Whether the hand takes it down along the line of sight, which the picture hardly shows."""
        expected = self.tools[now, grip.arm] + grip.offset
        held = grip.lifting and not self._opened(now, grip) and self._aside(now, expected) < SLIPPING
        return bool(held and self._nearest(now, expected)[2] < self.centre[2])

    def _move(self, now: int) -> None:
        self.grip = self.grip or self._take(now)
        if self.grip:
            self.grip.last_move = now
            expected = self.tools[now, self.grip.arm] + self.grip.offset
            self.centre = self._nearest(now, expected)
            high = expected[2] > self.rest[2] + RISEN or self.centre[2] > self.rest[2] + SET_DOWN
            self.grip.slid = self.grip.slid if high else self.centre
            self.grip.lifting |= high and self._aside(now, self.grip.slid) > NOTICED
            slides = not self.grip.lifting
        else:
            # With no hand to go by, it keeps its distance if it goes up or down the picture, or is in the air.
            level = self.centre - self.camera.position
            level[2] = 0
            risen = self._along(now, level @ level / max(level @ self.rays[now], 1e-6))
            way = risen - self.rest
            slides = self.centre[2] < self.rest[2] + RISEN and way[2] < STEEP * np.linalg.norm(way[:2])
            self.centre = risen
        if slides or self.centre[2] < self.start[2]:
            standing = self._on_level(now, (self.rest if slides else self.start)[2])
            self.centre = self.centre if standing is None else standing
        if not self.grip and self.rest is not self.start:
            self._settle(now)

    def _take(self, now: int) -> _Grip | None:
        """The hand that was beside it since it was last seen, and is beside it now."""
        before = apparent_gap(self.camera, self.body, self.centre, self.tools[self.last_seen : now + 1])
        for arm in np.argsort(before.min(axis=0)).tolist():
            began = self.last_seen + int(np.argmax(before[:, arm] <= before[:, arm].min() + NOTICED / 3))
            offset = self.centre - self.tools[began, arm]
            tool = self.tools[now, arm]
            after = apparent_gap(self.camera, self.body, self._nearest(now, tool + offset), tool)
            if max(before[:, arm].min(), after) < NEAR:
                return _Grip(arm, began, offset, self.opening[now, arm], now, self.centre)
        return None

    def _go_along(self, now: int, grip: _Grip) -> None:
        """Hidden, it stays in a hand that stays closed, unless it was seen to stay behind."""
        if not self._opened(now, grip) and np.any(self.sightings.pixels[now] != self.sightings.pixels[now - 1]):
            self.centre = self.centre + self.tools[now, grip.arm] - self.tools[now - 1, grip.arm]
            self.centre[2] = max(self.centre[2], self.start[2])
            grip.last_move = now

    def _opened(self, now: int, grip: _Grip) -> bool:
        return bool(self.opening[now, grip.arm] > grip.narrowest + LETTING_GO)

    def _let_go(self, now: int, grip: _Grip) -> None:
        tool, opening, seen = self.tools[now, grip.arm], self.opening[now, grip.arm], self.sightings.seen[now]
        grip.narrowest = min(grip.narrowest, opening)
        left = bool(apparent_gap(self.camera, self.body, self.centre, tool) > NEAR)
        loose = self._opened(now, grip) or np.linalg.norm(tool - self.tools[grip.last_move, grip.arm]) > SLIPPING
        if not seen:
            if (left or loose or opening > SQUEEZING_BELOW) and (self._drop_in(now, np.inf) or left):
                self.grip = None
        elif (left or loose) and (self._settle(now, left, self._opened(now, grip)) or left):
            self.grip = None

    def _settle(self, now: int, left: bool = False, opened: bool = False) -> bool:
        """Put it on the surface that it appears to stand on, if there is one.

        Its height is trusted less once the hand has `left`, or has `opened` over another object.
        """
        doubt = LEFT_DOWN if left or opened else SET_DOWN
        if self._drop_in(now, 0.0):
            return True
        for support in sorted(self.supports, key=lambda support: -support.at(now)[2]):
            level = support.at(now)[2] + self.stature
            for point in (self._on_level(now, level), np.append(self.centre[:2], level)):
                if point is not None and abs(level - self.centre[2]) < doubt and support.spans(now, point):
                    self.centre = self.rest = point
                    self.hollow = support if support.depth > self.stature else None
                    return True
        point = self._on_level(now, self.start[2])
        if point is not None and self.centre[2] - point[2] < (LEFT_DOWN if left else SET_DOWN):
            self.centre = self.rest = point
            return True
        return False

    def _land(self, now: int) -> None:
        """Put an object that seems to hang still in the air on the highest object that it is seen against.

        Its distance came from a hand, which may have been misread by any amount.
        """
        for support in sorted(self.supports, key=lambda support: -support.at(now)[2]):
            point = self._on_level(now, support.at(now)[2] + self.stature)
            if point is not None and support.spans(now, point):
                self.centre = self.rest = point
                self.hollow = support if support.depth > self.stature else None
                return

    def _drop_in(self, now: int, fall: float) -> bool:
        """Put it into a hollow that it is over, if it is no more than `fall` from reaching into that."""
        for support in self.supports:
            floor = support.at(now)[2]
            reaches = self.centre[2] - self.stature < floor + support.depth + fall
            if support.depth > self.stature and reaches and support.spans(now, self.centre, MARGIN):
                self.centre = self.rest = np.append(support.within(now, self.centre)[:2], floor + self.stature)
                self.hollow = support
                return True
        return False

    def _ride(self, now: int, hollow: Support) -> bool:
        """It goes where its container goes, until it is seen to leave. Returns whether it is seen."""
        self.centre = self.rest = self.centre + hollow.travel[now] - hollow.travel[now - 1]
        levels = hollow.at(now)[2] + np.linspace(0, hollow.depth + self.stature, 8)
        points = (self._on_level(now, level) for level in levels)
        if not self.sightings.seen[now] or any(p is not None and hollow.spans(now, p, MARGIN) for p in points):
            return bool(self.sightings.seen[now])
        # What turns up elsewhere after it has gone from sight is something else.
        self.hollow = None if self.last_seen == now - 1 else hollow
        return self.hollow is None

    def _along(self, now: int, depth: float) -> Array:
        return self.camera.position + float(np.clip(depth, 0.05, 5.0)) * self.rays[now]

    def _nearest(self, now: int, point: Array) -> Array:
        ray = self.rays[now]
        return self._along(now, (point - self.camera.position) @ ray / (ray @ ray))

    def _aside(self, now: int, point: Array) -> float:
        """How far `point` is from the line of sight on which the object is seen."""
        return float(np.linalg.norm(self._nearest(now, point) - point))

    def _on_level(self, now: int, height: float) -> Array | None:
        drop, fall = height - self.camera.position[2], self.rays[now, 2]
        return self._along(now, drop / fall) if drop * fall > 0 else None
