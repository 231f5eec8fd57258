"""The skills for liquid and cloth."""

from __future__ import annotations

import numpy as np

from wmbench.experts import skills
from wmbench.experts.carrying import mouth
from wmbench.experts.grips import Grip, grips, pointing_down
from wmbench.experts.limb import UP, Limb
from wmbench.geometry import apply, invert, rotation_from_vector, transform
from wmbench.robot.franka import MAX_OPENING

TILT = np.radians(110)
LEANS = np.radians([0, 45, 25])  # of the gripper away from the target at the grasp, which spares the wrist at the end
POUR_GAP = (0.055, 0.03, 0.04)  # m from the target's rim up to the lip, for each lean; a level wrist needs most
SHORT_OF_MIDDLE = 0.25  # of the target's width, since a stream goes forward as it falls
POUR_TIME, DRAIN_TIME = 1.6, 0.6  # s
TILT_STEPS = 4

PINCH_INSET = (0.025, 0.035, 0.045)  # m from the cloth's edge
PINCH_HEIGHT, FOLD_HEIGHT, DROP_HEIGHT = 0.002, 0.35, 0.035  # m; a share of the cloth's length; m


def pour(limb: Limb, skill: skills.Pour) -> None:
    world, name = limb.world, skill.pour
    target = np.append(mouth(world, skill.into)[:2], world.span(skill.into)[1])
    way = (target - world.centre(name)) * (1, 1, 0)
    way /= np.linalg.norm(way)
    axis = np.cross(UP, way)
    lean, gap = limb.choose(list(zip(LEANS, POUR_GAP, strict=True)))
    level = grips(world, name, None, pointing_down(axis, limb.home[:3, :3]))[:1]
    grip = limb.choose(level, f"no part of '{name}' fits between the fingers")
    pose = transform(grip.pose[:3, 3], rotation_from_vector(-lean * axis) @ grip.pose[:3, :3])
    limb.take(name, Grip(pose, grip.width, grip.opening))

    own, other = (np.ptp(world.model(one).bounds(), axis=0) for one in (name, skill.into))
    lip = np.append(world.centre(name)[:2], world.span(name)[1]) + own[:2].min() / 2 * way
    tool_lip, spout = apply(invert(pose), lip), target - SHORT_OF_MIDDLE * other[:2].min() * way + gap * UP
    shares = np.linspace(0, 1, TILT_STEPS + 1)
    turns = [rotation_from_vector(share * TILT * axis) @ pose[:3, :3] for share in shares]
    # The lip starts higher, since the vessel's foot must clear the target while it is upright.
    places = [
        spout + max(own[2] - gap / 2, 0) * (1 - share) ** 2 * UP - turn @ tool_lip
        for share, turn in zip(shares, turns, strict=True)
    ]
    limb.go("lift", np.append(limb.at[:2], places[0][2]))
    limb.go("carry", places[0])
    for turn, place in zip(turns[1:], places[1:], strict=True):
        limb.go("tilt", place, rotation=turn, seconds=POUR_TIME / TILT_STEPS, flows=turn is not turns[-1])
    limb.go("hold", seconds=DRAIN_TIME)
    limb.go("return", np.append(pose[:2, 3], places[0][2]), rotation=pose[:3, :3])
    limb.go("lower", pose[:3, 3])
    limb.let_go(grip.opening)


def fold(limb: Limb, skill: skills.Fold) -> None:
    """Pinch the short edge that is nearer to the tool, and lay it on the other."""
    cloth = limb.world.scene.cloths[skill.fold]
    middle, along, length = cloth.world_from_body[:3, 3], cloth.world_from_body[:3, 0], cloth.size[0]
    along = along if along @ (middle - limb.at) >= 0 else -along
    inset = limb.choose(PINCH_INSET)
    edge, way = middle - (length / 2 - inset) * along + PINCH_HEIGHT * UP, (length - 2 * inset) * along
    limb.take(skill.fold, Grip(transform(edge, pointing_down(along, limb.home[:3, :3])), 0.0, MAX_OPENING))
    limb.go("lift", edge + 0.3 * way + FOLD_HEIGHT * length * UP, seconds=0.9, flows=True)
    limb.go("carry", edge + 0.85 * way + FOLD_HEIGHT * length * UP, seconds=0.7, flows=True)
    limb.go("lower", edge + way + DROP_HEIGHT * UP, seconds=0.6)
    limb.let_go(MAX_OPENING)
