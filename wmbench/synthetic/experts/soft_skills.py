"""The skills for liquid and cloth."""

from __future__ import annotations

import numpy as np

from wmbench.core.geometry import Array, apply, invert, rotation_from_vector, transform
from wmbench.core.scene.shapes import Vessel
from wmbench.inputs.suite import skills
from wmbench.synthetic.experts.arm_state import UP, ArmState
from wmbench.synthetic.experts.carry_skills import find_mouth
from wmbench.synthetic.experts.expected_state import outline_points
from wmbench.synthetic.experts.grasps import Grip, find_grips, pointing_down

PAST_LEVEL = np.radians(25)  # by which the vessel's wall slopes down to its lip in the end
LEANS = (0.0, np.radians(45), np.radians(25))  # of the gripper at the grasp, which spares the wrist at the end
POUR_GAP = 0.025  # m that the gripper and the vessel keep from everything
SHORT_OF_MIDDLE = 0.25  # of the target's width, since a stream goes forward as it falls
POUR_TIME, DRAIN_TIME = 1.6, 0.6  # s
TILT_STEPS = 4

PINCH_INSET = (0.025, 0.035, 0.045)  # m from the cloth's edge
CORNER_INSET = 0.03  # m from its side, for each of two hands
PINCH_HEIGHT, FOLD_HEIGHT, DROP_HEIGHT = 0.002, 0.35, 0.035  # m; a share of the cloth's length; m


def pour(arm: ArmState, skill: skills.Pour) -> None:
    world, name = arm.world, skill.pour
    vessel = next(part for part in world.model(name).parts if isinstance(part, Vessel))
    rim = apply(world.poses[name], np.add(vessel.at, vessel.height * UP))
    target = np.append(find_mouth(world, skill.into)[:2], world.span(skill.into)[1])
    way = (target - rim) * (1, 1, 0) / np.linalg.norm((target - rim)[:2])
    axis = np.cross(UP, way)
    # Without a handle the fingers close along the axis of the tilt, where they are out of the stream's way.
    like = arm.home[:3, :3] if skill.part else pointing_down(axis, arm.home[:3, :3])
    grip = arm.choose(find_grips(world, name, skill.part, like)[:1], f"no part of '{name}' fits between the fingers")
    pose = transform(grip.pose[:3, 3], rotation_from_vector(-arm.choose(LEANS) * axis) @ grip.pose[:3, :3])
    arm.take(name, Grip(pose, grip.width, grip.opening))

    flare = np.arctan2(np.diff(vessel.radii), np.diff(vessel.heights)).min()
    tilts = np.linspace(0, np.pi / 2 - flare + PAST_LEVEL, TILT_STEPS + 1)
    turns = rotation_from_vector(np.outer(tilts, axis)) @ pose[:3, :3]
    spout = target - SHORT_OF_MIDDLE * np.ptp(world.model(skill.into).bounds(), axis=0)[:2].min() * way
    path = _raise_clear(arm, name, transform(spout - turns @ apply(invert(pose), rim + vessel.radii[-1] * way), turns))
    arm.go("lift", np.append(arm.at[:2], path[0, 2, 3]))
    arm.go("carry", path[0, :3, 3])
    for step, tilted in enumerate(path[1:], 1):
        arm.go("tilt", tilted[:3, 3], rotation=tilted[:3, :3], seconds=POUR_TIME / TILT_STEPS, flows=step < TILT_STEPS)
    arm.go("hold", seconds=DRAIN_TIME)
    arm.go("return", np.append(pose[:2, 3], path[:, 2, 3].max()), rotation=pose[:3, :3])
    arm.go("lower", pose[:3, 3])
    arm.let_go(grip.opening)


def _raise_clear(arm: ArmState, name: str, path: Array) -> Array:
    """Raise each of the tool's poses (N, 4, 4) until the gripper and its load are clear of everything."""
    load = apply(arm.tool_from_held, outline_points(arm.world.model(name))[0])
    points = apply(path[:, None], np.concatenate([load, arm.world.gripper.outline(arm.grip.width)[0]]))
    raised = np.zeros(len(path))
    while (near := arm.world.clearance(points + raised[:, None, None] * UP, [name]).min(axis=1) < POUR_GAP).any():
        raised += near * POUR_GAP / 3
    return transform(np.outer(raised, UP)) @ path


def fold(arm: ArmState, skill: skills.Fold) -> None:
    """Pinch the short edge that is nearer to the tool, or a shirt's hem, and lay it on the other.

    Two arms each take the corner on their own side.
    """
    cloth = arm.world.scene.cloths[skill.fold]
    middle, along, length = cloth.world_from_body[:3, 3], cloth.world_from_body[:3, 0], cloth.size[0]
    homes = [one.home[:3, 3] for one in (arm, arm.other) if one and arm.shares]
    along = along if cloth.is_shirt or along @ (middle - np.mean(homes or [arm.at], axis=0)) >= 0 else -along
    inset = arm.choose(PINCH_INSET)
    edge, way = middle - (length / 2 - inset) * along + PINCH_HEIGHT * UP, (length - 2 * inset) * along
    if homes:
        across = cloth.world_from_body[:3, 1]
        edge += np.sign(across @ (homes[0] - homes[1])) * (cloth.widths[0] / 2 - CORNER_INSET) * across
    arm.take(skill.fold, Grip(transform(edge, pointing_down(along, arm.home[:3, :3])), 0.0, arm.script.widest))
    arm.go("lift", edge + 0.3 * way + FOLD_HEIGHT * length * UP, seconds=0.9, flows=True)
    arm.go("carry", edge + 0.85 * way + FOLD_HEIGHT * length * UP, seconds=0.7, flows=True)
    arm.go("lower", edge + way + DROP_HEIGHT * UP, seconds=0.6)
    arm.let_go(arm.script.widest)
