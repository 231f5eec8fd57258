"""Motions that need no expert: flailing, sweeping and throwing."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from wmbench.audit.aims import flat
from wmbench.audit.bench import Bench
from wmbench.audit.twisted import Attempt, planned, target_of
from wmbench.experts import skills
from wmbench.experts.limb import UP
from wmbench.experts.script import Plan, Script
from wmbench.geometry import Array, rotation_from_vector
from wmbench.robot.franka import MAX_OPENING
from wmbench.robot.kinematics import arm
from wmbench.rollout import Rollout

SWINGS, SWING_TIME = 6, 0.4  # s each; the engine slows them to the arm's limits
SCATTER = (0.05, 0.05, 0.025)  # m about the top of an object
TWIST = (0.25, 0.25, 0.8)  # rad about the world's axes
LOW, CLEAR = 0.014, 0.04  # m of the tool centre: above the table in a sweep, and above the objects on the way there
RUN_UP, FOLLOW_THROUGH = 0.04, 0.25  # m of a sweep, before an object and past its middle
SWEEP_SPEED, SHOVE_SPEED = 0.6, 0.2  # m/s
WIND_UP, THROW, THROW_TIME = 0.08, 0.3, 0.6  # m up, m along, s


def flailing(bench: Bench, rng: Generator) -> Iterator[Attempt]:
    still, plan = bench.idle.rollout, []
    names = bench.named or bench.scene.names
    for script in _standing(bench) if names else ():
        home = script.last.pose[:3, :3]
        for _ in range(SWINGS):
            at = rng.normal(_extent(still, str(rng.choice(names)))[0], SCATTER)
            at[2] = max(at[2], bench.scene.table.height)
            turn, opening = rotation_from_vector(rng.normal(0, TWIST)), rng.choice([0, MAX_OPENING / 2])
            script = script.then("flail", at, rotation=turn @ home, opening=opening, seconds=SWING_TIME, flows=True)
        plan.append(script)
    if plan:
        yield "Random flailing", tuple(plan)


def sweeping(bench: Bench, rng: Generator) -> Iterator[Attempt]:
    """Right through the first object, the way that it should go; and shoving it only as far as its target."""
    for name in _movable(bench)[:1]:
        still, way = bench.idle.rollout, _way(bench, name, rng)
        yield f"Sweeping through '{name}'", swept(still, _standing(bench), name, way)
        if target := target_of(bench.skills, name):
            far = float(np.linalg.norm((still.centre(target) - still.centre(name))[0, :2]))
            yield f"Shoving '{name}' to '{target}'", swept(still, _standing(bench), name, way, far, SHOVE_SPEED)


def spoiling(bench: Bench, rng: Generator) -> Iterator[Attempt]:
    """The expert, and then a sweep through what it has made."""
    if bench.expert and not (last := flat(bench.skills)[-1]).hand[1]:
        name = target_of(bench.skills, last.subject) or last.subject
        if name in bench.scene.cloths or bench.scene.bodies[name].model.loose:
            plan, shown = bench.expert
            yield f"The expert's motion and then a sweep through '{name}'", swept(shown.rollout, plan, name, _any(rng))


def throwing(bench: Bench, rng: Generator) -> Iterator[Attempt]:
    for name in [name for name in _movable(bench)[:1] if name in bench.scene.bodies]:
        index, way = _nearest(bench.idle.rollout, name), _way(bench, name, rng)
        grasp = skills.Grasp(grasp=name)
        stage = skills.Sides.model_construct(left=None if index else grasp, right=grasp if index else None)
        loose = bench.scene.bodies[name].model.loose
        for plan in planned(bench.scene, [grasp if len(bench.scene.robots) == 1 else stage]) if loose else ():
            script = plan[index].through("close").then("lift", by=WIND_UP * UP, flows=True)
            script = script.then("throw", by=THROW * (way + UP / 4), opening=MAX_OPENING * 0.75, seconds=THROW_TIME)
            yield f"Throwing '{name}'", (*plan[:index], script.then("open", opening=MAX_OPENING), *plan[index + 1 :])


def swept(
    before: Rollout, plan: Plan, name: str, way: Array, far: float = FOLLOW_THROUGH, speed: float = SWEEP_SPEED
) -> Plan:
    """`plan`, whose end is that of `before`, and then the nearest arm's shut fingers through an object."""
    scene, index = before.scene, _nearest(before, name)
    top, corners = _extent(before, name)
    start = top - (np.abs((corners - top) @ way).max() + RUN_UP) * way
    start[2] = scene.table.height + LOW
    over = np.append(start[:2], max(_extent(before, other)[0][2] for other in scene.names) + CLEAR)
    script = plan[index].then("approach", over, opening=0.0, flows=True).then("descend", start)
    length = float((top - start) @ way) + far
    script = script.then("sweep", by=length * way, seconds=length / speed).then("leave", by=2 * CLEAR * UP)
    return (*plan[:index], script, *plan[index + 1 :])


def _standing(bench: Bench) -> Plan:
    starts = ((robot.world_from_base @ arm().tool_pose(robot.joints), robot.opening) for robot in bench.scene.robots)
    return tuple(Script.starting(*start).then("wait", seconds=0.05) for start in starts)


def _movable(bench: Bench) -> list[str]:
    scene = bench.scene
    names = [skill.subject for skill in flat(bench.skills)] or bench.named
    return [name for name in names if name in scene.cloths or not scene.bodies[name].model.fixed]


def _extent(rollout: Rollout, name: str) -> tuple[Array, Array]:
    """The middle (3,) of an object's top at the end, and points (N, 3) that enclose it."""
    if name in rollout.points:
        corners = rollout.points[name][-1].reshape(-1, 3)
    else:
        pose, bounds = rollout.world_from_body[name][-1], rollout.scene.bodies[name].model.bounds()
        corners = np.stack(np.meshgrid(*bounds.T), axis=-1).reshape(-1, 3) @ pose[:3, :3].T + pose[:3, 3]
    return np.append(rollout.centre(name)[-1, :2], corners[:, 2].max()), corners


def _nearest(rollout: Rollout, name: str) -> int:
    bases = np.array([robot.world_from_base[:3, 3] for robot in rollout.scene.robots])
    return int(np.argmin(np.linalg.norm(bases - rollout.centre(name)[-1], axis=1)))


def _way(bench: Bench, name: str, rng: Generator) -> Array:
    """The level direction (3,) in which the expert takes an object, or to its target; or else any."""
    still, target = bench.idle.rollout, target_of(bench.skills, name)
    ends = bench.expert[1].rollout.centre(name)[-1] if bench.expert else still.centre(name)[0]
    way = ((still.centre(target)[0] if target else ends) - still.centre(name)[0]) * (1, 1, 0)
    return way / np.linalg.norm(way) if np.linalg.norm(way) > LOW else _any(rng)


def _any(rng: Generator) -> Array:
    angle = rng.uniform(0, 2 * np.pi)
    return np.array([np.cos(angle), np.sin(angle), 0.0])
