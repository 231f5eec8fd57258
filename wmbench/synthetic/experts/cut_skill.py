"""The skill of cutting with a knife that is held."""

from __future__ import annotations

import math

import numpy as np
from scipy.spatial.transform import Rotation

from wmbench.core.geometry import Array, apply, rotation_about_z, transform
from wmbench.core.scene.cutting import blade_of, face_of
from wmbench.inputs.suite import skills
from wmbench.synthetic.experts.arm_state import HOVER, UP, ArmState
from wmbench.synthetic.experts.expected_state import outline_points

HEEL = 0.025  # m between the food and the end of the blade at the fingers; further out, the knife twists in them
PAST = 0.004  # m below the food's underside that the edge aims at, since a compliant arm lags
CUT_TIME, PAUSE = 0.9, 0.3  # s
CLASH_COST = 10.0  # rad of turning that are better than striking something


def cut(arm: ArmState, skill: skills.Cut) -> None:
    """Bring the blade square across the object's middle, from the side that is clear and needs the least turn."""
    world, bodies = arm.world, arm.world.scene.bodies
    face, blade, knife = face_of(bodies[skill.cut]), blade_of(bodies[skill.knife]), world.poses[skill.knife]
    long = int(np.argmax(blade.size[:2]))
    middle, along = apply(knife, blade.at), knife[:3, long]
    along = along if along @ (middle - arm.at) >= 0 else -along
    edge = middle - max(blade.size[long] / 2 - face.radius - HEEL, 0) * along
    across = np.cross(UP, world.poses[skill.cut][:3, :3] @ face.normal)
    target = apply(world.poses[skill.cut], face.centre) - face.radius * UP
    turns = (rotation_about_z(math.atan2(np.cross(along, way)[2], along @ way)) for way in (across, -across))
    poses = [transform(target + turn @ (arm.at - edge), turn @ arm.rotation) for turn in turns]
    pose = arm.choose(sorted(poses, key=lambda pose: _cost(arm, pose, [skill.knife, skill.cut])))
    down, top = pose[:3, 3], pose[:3, 3] + 2 * face.radius * UP
    arm.hover("carry", down, rotation=pose[:3, :3])
    arm.go("lower", top + PAST * UP, flows=True)
    arm.go("cut", down - PAST * UP, seconds=CUT_TIME)
    arm.go("hold", seconds=PAUSE)
    arm.go("leave", top + HOVER * UP)


def _cost(arm: ArmState, pose: Array, without: list[str]) -> float:
    load = apply(arm.tool_from_held, outline_points(arm.world.model(without[0]))[0])
    centres, radii = arm.world.gripper.outline(arm.grip.width)
    points, radii = apply(pose, np.vstack([load, centres])) + PAST * UP, np.append(np.zeros(len(load)), radii)
    clashes = np.any(arm.world.clearance(points, without) < radii)
    turns = Rotation.from_matrix(pose[:3, :3].T @ np.array([arm.home[:3, :3], arm.rotation])).magnitude()
    return float(CLASH_COST * clashes + 2 * turns[0] + turns[1])
