"""One episode, simulated a step at a time by the code that scoring uses."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from wmbench.closed_loop.waypoints import Waypoints
from wmbench.core.actions import Actions
from wmbench.core.geometry import Array
from wmbench.core.judge.condition import Condition
from wmbench.core.judge.rules import All
from wmbench.core.judge.verdict import Verdict, judge
from wmbench.core.retiming import schedule
from wmbench.core.rollout import SAMPLE_TIME, Rollout
from wmbench.inputs.suite.suite import Episode
from wmbench.sim.mujoco.execution import Execution
from wmbench.utils.errors import WmbenchError

RATE = 20.0  # steps a second, unless another is given
RATES = (1.0, 100.0)
GOAL_INTERVAL = 0.1  # s at least between two looks at the goal, each of which reads the whole rollout
GOAL_SHARE = 0.02  # of the time so far, if that is longer; it keeps a long episode's steps as quick as a short one's


class State(NamedTuple):
    """The true state of a scene, as `Rollout.state` has it."""

    joints: Array  # (arms, dof) rad
    openings: Array  # (arms,) m
    world_from_body: dict[str, Array]  # (4, 4) of each rigid object
    points: dict[str, Array]  # of each cloth and liquid


class LiveEpisode:
    """An episode that goes on as it is given targets. Executing its `actions` gives its `finish`, to the bit.

    The arms follow their targets about 0.09 s late, since the controller rounds each corner of their path.
    """

    def __init__(self, episode: Episode, rate: float = RATE) -> None:
        check_rate(rate)
        self.episode, self.rate, self.steps = episode, rate, 0
        self._waypoints = Waypoints(episode.scene.robots, rate)
        self._execution = Execution(episode.scene)
        self.warning: str | None = None  # a player's remark, for the episode's row
        self._finished: Rollout | None = None
        self._next_look, self._done = 0.0, False
        self._unmet: list[Condition] = list(goal.all) if isinstance(goal := episode.task.goal, All) else [goal]
        scene, poses = episode.scene, {name: body.pose() for name, body in episode.scene.bodies.items()}
        self.state = State(*self.targets, poses, scene.points())
        if scene.liquids:  # they settle before the clock starts
            self.state = self.state._replace(points=self._execution.recorder.state()[3])

    @property
    def time(self) -> float:
        """The seconds that the steps have taken, on the clock of `actions` and of a verdict."""
        return float(self._waypoints.plan.video_time[-1])

    @property
    def targets(self) -> tuple[Array, Array]:
        """The joints (arms, dof) and openings (arms,) of the last waypoint."""
        return self._waypoints.plan.joints[-1].copy(), self._waypoints.plan.gripper[-1].copy()

    @property
    def actions(self) -> Actions:
        """The motion so far, brought to rest."""
        return replace(self._waypoints.at_rest(), warnings=(self.warning,) if self.warning else ())

    def step(self, joints: ArrayLike, openings: ArrayLike) -> None:
        """Move on a straight ramp to `joints` (arms, dof) in rad and `openings` (arms,) in m, and update `state`."""
        now = self.targets
        joints, openings = (
            np.asarray(new, float).reshape(old.shape) for new, old in zip((joints, openings), now, strict=True)
        )
        if not (np.isfinite(joints).all() and np.isfinite(openings).all()):
            raise ValueError("targets must be finite")
        self._waypoints.add(joints, openings)
        self._catch_up()
        self.steps += 1
        self.state = State(*self._execution.recorder.state())

    def rollout(self) -> Rollout:
        """Return what has happened so far, without waiting for it to settle. It needs a step to have been taken."""
        self._catch_up()
        return self._execution.rollout(self._waypoints.plan)

    def finish(self) -> Rollout:
        """Return the rollout that scoring makes of `actions`: the arms stop, and the scene settles.

        The episode can go on as if this had not been asked, but must then first be simulated again.
        """
        if self._finished is None:
            plan = schedule(self.actions, self.episode.scene.robots)
            self._finished = self._execution.finish(plan, self.episode.task.settle)
        return self._finished

    def verdict(self) -> Verdict:
        """Judge the episode as if it ended now."""
        return judge(self.finish(), self.episode.task)

    def is_done(self) -> bool:
        """Tell whether the goal has held for its hold time, and still holds if the arms stop now."""
        if self.steps and self.time >= self._next_look:
            wait, goal = self._time_to_goal(self.rollout()), self.episode.task.goal
            self._done = not wait and (self._done or self.verdict().success)
            self._next_look = self.time + max(wait or goal.hold, GOAL_INTERVAL, GOAL_SHARE * self.time) - 1e-9
        return self._done

    def _time_to_goal(self, rollout: Rollout) -> float:
        """Return the seconds before which the goal cannot have held for its hold time, or 0 if it has."""
        goal, since = self.episode.task.goal, 0.0
        for part in self._unmet:
            if not (true := part.held(rollout) if part is not goal else goal.now(rollout))[-1]:
                self._unmet.sort(key=lambda other: other is not part)  # it will most likely fail next time too
                return goal.hold + SAMPLE_TIME
            since = max(since, rollout.time[np.flatnonzero(~true)[-1] + 1] if not true.all() else 0.0)
        return left if (left := float(goal.hold - (rollout.time[-1] - since))) > 1e-9 else 0.0

    def _catch_up(self) -> None:
        if self._finished is not None:
            self._execution, self._finished = Execution(self.episode.scene), None
        self._execution.advance(self._waypoints.plan)


def check_rate(rate: float) -> None:
    if not RATES[0] <= rate <= RATES[1]:
        raise WmbenchError(f"The rate must be from {RATES[0]:g} to {RATES[1]:g} steps a second, not {rate:g}.")
