"""The space that a task's objects take up while they are moved as its goal asks."""

from __future__ import annotations

from itertools import combinations

import numpy as np

from wmbench.core.geometry import Array
from wmbench.core.judge.condition import Condition
from wmbench.core.judge.placement import Moved
from wmbench.core.scene.scene import Scene, Table
from wmbench.inputs.suite.instructions import simple_rules
from wmbench.inputs.suite.vary.visibility import Box, bound_objects

RUN_UP, OVERSHOOT = 0.06, 0.1  # m behind an object that is slid, for the fingers; and beyond where it must get
EDGE = 0.03  # m that objects keep from the table's edges
JOINT_STEPS = 5


def sweep_objects(scene: Scene, goals: list[Condition]) -> dict[str, Array]:
    """Return points (N, 3) around each object's way: over its joint's range, and wherever a goal slides it."""
    swept = {name: box.corners for name, box in bound_objects(scene).items()}
    for name, body in scene.bodies.items():
        if joint := body.model.joint:
            poses = map(body.pose, np.linspace(*joint.range, JOINT_STEPS))
            swept[name] = np.vstack([Box(pose, body.model.bounds()).corners for pose in poses])
    for rule in (rule for goal in goals for rule in simple_rules(goal) if isinstance(rule, Moved)):
        rule.check(scene)
        way, points = np.divide(rule.along, np.linalg.norm(rule.along)), swept[rule.moved]
        swept[rule.moved] = np.vstack([points - RUN_UP * way, points + (rule.by + OVERSHOOT) * way])
    return swept


def is_on_table(points: Array, table: Table) -> bool:
    low, high = np.transpose([table.x, table.y]) + np.array([[EDGE], [-EDGE]])
    return bool(np.all((low <= points[:, :2]) & (points[:, :2] <= high)))


def measure_gap(one: Array, other: Array) -> float:
    """Measure how far apart two sets of points (N, 3) are from above, along the world's axes and their diagonals."""
    axes = np.array([(1, 0), (0, 1), (0.5**0.5, 0.5**0.5), (0.5**0.5, -(0.5**0.5))]).T
    first, second = one[:, :2] @ axes, other[:, :2] @ axes
    return float(np.maximum(first.min(axis=0) - second.max(axis=0), second.min(axis=0) - first.max(axis=0)).max())


def are_apart(swept: dict[str, Array], groups: dict[str, str], gap: float) -> bool:
    """Tell whether the ways of any two objects of different `groups` keep a gap."""
    pairs = combinations(swept, 2)
    return all(groups[a] == groups[b] or measure_gap(swept[a], swept[b]) >= gap for a, b in pairs)
