"""Turning targets that come one at a time into a motion that the arms can do, without knowing the next."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from wmbench.core.actions import Actions
from wmbench.core.geometry import Array
from wmbench.core.retiming import LEAD_IN, Schedule
from wmbench.core.robot.robot import Robot

MARGIN = 1 + 1e-6  # keeps rounding from taking a motion over a limit
STRETCH = 1.03  # by which a step grows until the arm can change its speed in it
BRAKING = 0.7  # of the arm's acceleration, with which it plans to stop at a far target


class Waypoints:
    """The waypoints of an episode so far. `schedule` leaves them as they are, so any engine can execute them again.

    A step takes `1 / rate` seconds. As in scoring, it takes longer if the fingers have further to go than they can, or
    if the joints' speed must change faster than it can. A target that the joints cannot reach in a step even at full
    speed is approached at the arm's limits, over the steps that follow.
    """

    def __init__(self, robots: Sequence[Robot], rate: float) -> None:
        self._model, self._period = robots[0].model, 1 / rate
        joints, gripper = (
            np.array([[one.joints for one in robots]] * 2),
            np.array([[one.opening for one in robots]] * 2),
        )
        self.plan = Schedule(np.array([0.0, LEAD_IN]), np.zeros(2), joints.astype(float), gripper.astype(float))
        self._lagging = False  # whether the last waypoint fell short of its target

    def add(self, joints: Array, openings: Array) -> None:
        """Add the waypoint of one step towards `joints` (arms, dof) and `openings` (arms,)."""
        model, last, fingers = self._model, self.plan.joints[-1], self.plan.gripper[-1]
        joints, openings = np.clip(joints, model.lower, model.upper), np.clip(openings, 0, model.gripper.max_opening)
        if self._lagging or (np.abs(joints - last) > model.max_speed * self._period).any():
            move, stroke = self._approach(joints - last), model.gripper.speed * self._period / MARGIN**2
            if lagging := not np.allclose(move, joints - last, rtol=0, atol=1e-9):
                joints = np.clip(last + move, model.lower, model.upper)
                openings = np.clip(openings, fingers - stroke, fingers + stroke)
            self._lagging = lagging
        self.plan = self._extended(joints, openings)

    def at_rest(self) -> Actions:
        """Return the motion so far, with one more waypoint if it takes one to stop."""
        plan = self._extended(self.plan.joints[-1], self.plan.gripper[-1]) if self._speed().any() else self.plan
        return Actions(plan.video_time[1:], plan.joints[1:], plan.gripper[1:], robot=self._model.name)

    def _speed(self) -> Array:
        return (self.plan.joints[-1] - self.plan.joints[-2]) / (self.plan.time[-1] - self.plan.time[-2])

    def _approach(self, way: Array) -> Array:
        """Return the move (arms, dof) of one step along `way`, from which each arm can still stop at its end."""
        period, most = self._period, self._model.max_acceleration / MARGIN**2
        far, braking = np.abs(way).max(axis=1, keepdims=True), BRAKING * most * period
        stoppable = np.maximum(np.sqrt(braking**2 / 4 + 2 * BRAKING * most * far) - braking / 2, braking)
        wanted = _shortened(way / period, np.minimum(self._model.max_speed / MARGIN**2, stoppable))
        return (self._speed() + _shortened(wanted - self._speed(), most * period)) * period

    def _extended(self, joints: Array, openings: Array) -> Schedule:
        plan, model = self.plan, self._model
        move, speed, before = joints - plan.joints[-1], self._speed(), plan.time[-1] - plan.time[-2]
        stroke = np.abs(openings - plan.gripper[-1]).max()
        duration = max(self._period, MARGIN * max((np.abs(move) / model.max_speed).max(), stroke / model.gripper.speed))
        while MARGIN * np.abs(move / duration - speed).max() > model.max_acceleration * (before + duration) / 2:
            duration *= STRETCH
        shown = plan.video_time[-1] + duration
        # The sum is rounded as `schedule` rounds it.
        time = np.append(plan.time, plan.time[-1] + (shown - plan.video_time[-1]))
        joints, openings = np.concatenate([plan.joints, [joints]]), np.concatenate([plan.gripper, [openings]])
        return Schedule(time, np.append(plan.video_time, shown), joints, openings)


def _shortened(values: Array, most: Array | float) -> Array:
    """Scale each arm's `values` (arms, dof) down together, until none is larger than `most`."""
    return values / np.maximum((np.abs(values) / most).max(axis=1, keepdims=True), 1)
