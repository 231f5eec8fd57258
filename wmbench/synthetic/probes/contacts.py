"""Which objects a motion takes hold of or pushes, and where."""

from __future__ import annotations

import numpy as np

from wmbench.core.geometry import apply
from wmbench.core.robot.kinematics import arm
from wmbench.core.rollout import LEFT_FINGER, RIGHT_FINGER, Rollout, arm_part

WORKED = 0.008  # m that an object moves while the fingers are on it; less is a brush

Touch = tuple[str, tuple[float, float, float]]  # the object, and where the tool was in the world


def first_touches(rollout: Rollout) -> tuple[Touch, ...]:
    """One for each arm and each object that its fingers move, as that begins. In order of time."""
    found = []
    for index, robot in enumerate(rollout.scene.robots):
        fingers = {arm_part(index, part) for part in (LEFT_FINGER, RIGHT_FINGER)}
        for name in (*rollout.scene.bodies, *rollout.scene.cloths):
            samples = np.unique(rollout.contacts.sample[rollout.contacts.between({name}, fingers)])
            path = rollout.centre(name)[samples]
            if len(moved := np.flatnonzero(np.linalg.norm(path - path[:1], axis=1) > WORKED)):
                sample = samples[moved[0]]
                tool = apply(robot.world_from_base, arm().tool_pose(rollout.joints[sample, index])[:3, 3])
                x, y, z = (tool - path[moved[0]] + rollout.centre(name)[0]).round(4).tolist()
                found.append((sample, (name, (x, y, z))))
    return tuple(touch for _, touch in sorted(found))
