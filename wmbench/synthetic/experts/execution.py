"""The execution of a plan, with the arms and the physics that score every video."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from wmbench.core.actions import Actions
from wmbench.core.geometry import Array, invert
from wmbench.core.judge.verdict import Verdict, judge
from wmbench.core.robot.ik import POSITION_FIRST, IKConfig, solve_path
from wmbench.core.robot.model import FULL_POSE
from wmbench.core.robot.robot import Robot
from wmbench.core.rollout import Rollout
from wmbench.core.scene.scene import Scene
from wmbench.inputs import plugins
from wmbench.inputs.suite.suite import Episode
from wmbench.synthetic.experts.arm_state import PlanningError
from wmbench.synthetic.experts.planning import make_plans
from wmbench.synthetic.experts.script import Plan
from wmbench.utils.errors import WmbenchError

RATE = 20  # Hz
EXACT_IK = IKConfig(iterations=12)  # each pose is near the one before
# Pouring away from the base bends the wrist back through its straight pose, where its two twisting joints share an
# axis. Following the tool exactly would spin both by half a turn and wind up the shoulder. So the tool is let turn
# a little off its path, by taking few steps for each pose, and the joints that twist the arm are drawn back.
NEARLY_STRAIGHT = np.pi - 2.9  # rad between those two axes
UNTWISTED_IK = IKConfig(rotation_weight=0.025, damping=1.2e-4, iterations=3, tolerance=0)
FOREARM_HOMING, UPPER_ARM_HOMING = 0.3, 0.08  # only an arm with a joint to spare twists its upper arm
BLOCKED = 0.02  # m from a grip's planned place; fingers that pinch a cloth are stopped 1 cm short on purpose
FAR_OUT_OF_REACH = 2.0  # m from the base; such a plan would take minutes to fail


class NoExpertError(WmbenchError):
    """An episode's task has no expert, or its skills cannot be planned."""


@dataclass(frozen=True, eq=False)
class Execution:
    """Actions, and what came of them."""

    actions: Actions
    rollout: Rollout
    verdict: Verdict


@dataclass(frozen=True, eq=False)
class Performance(Execution):
    plan: Plan  # its clock is the rollout's `video_time`

    def ends(self, arm: int, name: str) -> list[int]:
        """Return the samples of the rollout at which an arm's moves of this name end."""
        script, clock = self.plan[arm], self.rollout.video_time
        times = np.cumsum([move.seconds for move in script.moves])[np.array(script.names) == name]
        return [int(np.abs(clock - time).argmin()) for time in times]

    @property
    def blocked(self) -> bool:
        """Whether something kept a gripper from a place where it was to close."""
        for arm, script in enumerate(self.plan):
            planned = [move.pose[:3, 3] for move in script.moves if move.name == "close"]
            reached = self.rollout.scene.tool_poses(self.rollout.joints[self.ends(arm, "close")])[:, arm, :3, 3]
            if planned and np.linalg.norm(reached - planned, axis=1).max() > BLOCKED:
                return True
        return False


def plan_to_actions(scene: Scene, plan: Plan) -> Actions:
    times = np.arange(0, max(script.seconds for script in plan) + 1 / RATE, 1 / RATE)
    poses, openings, _ = zip(*(script.sample(times) for script in plan), strict=True)
    joints = [_solve_joints(robot, path) for robot, path in zip(scene.robots, poses, strict=True)]
    return Actions(times, np.stack(joints, axis=1), np.stack(openings, axis=1), robot=scene.robot_model.name)


def perform(episode: Episode, plan: Plan, engine: plugins.Engine | None = None) -> Performance:
    actions = plan_to_actions(episode.scene, plan)
    rollout = (engine or plugins.load("engine", "mujoco")()).execute(episode.scene, actions, episode.task.settle)
    return Performance(actions, rollout, judge(rollout, episode.task), plan)


def solve(episode: Episode, engine: plugins.Engine | None = None) -> Performance:
    """Perform the expert's plans, and return the one that `choose_performance` takes."""
    if not episode.expert:
        raise NoExpertError(f"The task {episode.task.name} has no `expert`. Name its skills in the task file.")

    def attempt(plan: Plan) -> Performance:
        _check_reach(episode.scene, plan)
        return perform(episode, plan, engine)

    try:
        return choose_performance(map(attempt, make_plans(episode.scene, episode.expert)))
    except PlanningError as error:
        raise NoExpertError(f"The expert of {episode.stem} has no plan: {error}.") from error


def choose_performance(attempts: Iterable[Performance]) -> Performance:
    """Take the first attempt that succeeds as planned, or else the first that succeeds by luck, or else the first."""
    others = []
    for performance in attempts:
        if performance.verdict.success and not performance.blocked:
            return performance
        others.append(performance)
    return max(others, key=lambda performance: performance.verdict.success)


def _check_reach(scene: Scene, plan: Plan) -> None:
    for robot, script in zip(scene.robots, plan, strict=True):
        for move in script.moves:
            if (away := np.linalg.norm((move.pose - robot.world_from_base)[:3, 3])) > FAR_OUT_OF_REACH:
                raise PlanningError(f"its `{move.name}` ends {away:.0f} m from the arm. Lengths are in metres")


def solve_untwisted(robot: Robot, base_from_tool: Array) -> Array:
    """Find joints (T, dof) near poses (T, 4, 4) that take the wrist through its straight pose."""
    homing = np.zeros(robot.model.dof)
    homing[-3], homing[-5] = FOREARM_HOMING, UPPER_ARM_HOMING * (robot.model.dof > FULL_POSE)
    return solve_path(robot.model, base_from_tool, robot.joints, replace(UNTWISTED_IK, homing=tuple(homing)))


def _solve_joints(robot: Robot, world_from_tool: Array) -> Array:
    model, poses = robot.model, invert(robot.world_from_base) @ world_from_tool
    if model.dof < FULL_POSE:
        return solve_path(model, poses, robot.joints, POSITION_FIRST)
    exact = solve_path(model, poses, robot.joints, EXACT_IK)
    axes = model.link_poses(exact)[:, :, :3, 2]
    aligned = np.abs(np.sum(axes[:, model.dof - 2] * axes[:, model.dof], axis=1)).max() > np.cos(NEARLY_STRAIGHT)
    return solve_untwisted(robot, poses) if aligned else exact
