"""The skills that take hold of a rigid object and bring it somewhere."""

from __future__ import annotations

import math
from itertools import product

import numpy as np

from wmbench.core.geometry import Array, apply, rotation_about_z, transform
from wmbench.core.robot.franka import MAX_OPENING
from wmbench.core.robot.gripper import gripper_outline
from wmbench.inputs.suite import skills
from wmbench.synthetic.experts.arm_state import UP, Limb
from wmbench.synthetic.experts.expected_state import World, outline
from wmbench.synthetic.experts.grasps import grips

HOLD_GAP = 0.025  # m between an object and the one that it is held over
HOLD_TURNS = (0.0, 0.7, -0.7, 1.4, -1.4)  # rad; it is turned if the two grippers would meet
HOLD_TURN_COST = 0.3  # m of travel that each radian must spare
APART = 0.2  # m between two tools, at which their bodies are clear of each other
PAUSE = 0.3  # s
STEP, SET_DOWN_GAP = 0.003, 0.0035  # m; the way down is tried in steps that no thin wall slips between
TURNS = (0.0, np.pi / 2, -np.pi / 2)  # rad; a long object may fit only crosswise
TURN_COST, NARROW_COST = 0.02, 0.015  # m of depth that each radian must gain, and that opening only a little must
LET_GO = 0.025  # m by which the fingers open where there is no room for more


def grasp(limb: Limb, skill: skills.Grasp) -> None:
    # Two arms that take one object each take the end on their own side.
    other = limb.other if limb.shares else None
    near = limb.world.centre(skill.grasp) + (limb.home - other.home)[:3, 3] if other else None
    found = grips(limb.world, skill.grasp, skill.part, limb.home[:3, :3], near)
    limb.take(skill.grasp, limb.choose(found, f"no part of '{skill.grasp}' fits between the fingers"))


def lift(limb: Limb, skill: skills.Lift) -> None:
    limb.go("lift", by=skill.by * UP)


def hold_over(limb: Limb, skill: skills.HoldOver) -> None:
    world = limb.world
    goal, offset = mouth(world, skill.over), limb.at - world.centre(skill.hold, skill.part)
    height = limb.at[2] + world.span(skill.over)[1] + HOLD_GAP - world.span(skill.hold)[0]
    places = {turn: np.append((goal + rotation_about_z(turn) @ offset)[:2], height) for turn in HOLD_TURNS}
    apart = {turn: math.dist(at[:2], limb.other.at[:2]) if limb.other else APART for turn, at in places.items()}
    turn = limb.choose(sorted(places, key=lambda turn: (-min(apart[turn], APART), _effort(limb, places[turn], turn))))
    if height > limb.at[2]:
        limb.go("lift", np.append(limb.at[:2], height))
    limb.go("carry", places[turn], rotation=rotation_about_z(turn) @ limb.rotation)
    limb.go("hold", seconds=PAUSE)


def put(limb: Limb, skill: skills.Put) -> None:
    world, height = limb.world, max(limb.safe_height(), limb.at[2])
    options = []
    for turn, opening in product(TURNS, (MAX_OPENING, min(limb.grip.width + LET_GO, MAX_OPENING))):
        offset = rotation_about_z(turn) @ (limb.at - world.centre(skill.put))
        over = transform(
            np.append((mouth(world, skill.to) + offset)[:2], height), rotation_about_z(turn) @ limb.rotation
        )
        down = _way_down(limb, skill.put, over, opening)
        options.append((TURN_COST * abs(turn) + NARROW_COST * (opening < MAX_OPENING) - down, down, over, opening))
    options.sort(key=lambda option: option[0])
    _, down, over, opening = options[limb.attempt // 2]
    limb.hover("carry", over[:3, 3] - down * UP, rotation=over[:3, :3])
    limb.go("lower", over[:3, 3] - down * UP)
    limb.let_go(opening)
    world.poses[skill.put] = transform(-SET_DOWN_GAP * UP) @ world.poses[skill.put]


def put_back(limb: Limb, _: skills.PutBack) -> None:
    pose = limb.grip.pose
    over = np.append(pose[:2, 3], limb.at[2])
    if not np.allclose(over, limb.at):
        limb.go("carry", over, rotation=pose[:3, :3])
    limb.go("lower", pose[:3, 3], rotation=pose[:3, :3])
    limb.let_go(limb.grip.opening)


def _effort(limb: Limb, at: Array, turn: float) -> float:
    return math.dist(limb.at, at) + HOLD_TURN_COST * abs(turn)


def mouth(world: World, name: str) -> Array:
    """The middle (3,) of an object's hollow, or else of the object. Of a drawer, that of the stretch which is out."""
    body, hollows = world.scene.bodies[name], world.model(name).hollows()
    if not hollows:
        return world.centre(name)
    middle = apply(world.poses[name], hollows[0].at)
    out = (world.poses[name] - body.world_from_body)[:3, 3]
    if not body.model.slide or not out.any():
        return middle
    way = out / np.linalg.norm(out)
    length = np.ptp(body.model.bounds(), axis=0) @ np.abs(way @ body.world_from_body[:3, :3])
    return middle + (length * way - out) / 2


def _way_down(limb: Limb, name: str, over: Array, opening: float) -> float:
    """How far the tool can sink from the pose `over`, until it or its load nearly touches something."""
    centres, radii = outline(limb.world.model(name))
    outlines = (apply(limb.tool_from_held, centres), radii), gripper_outline(opening), gripper_outline(limb.grip.width)
    centres, radii = map(np.concatenate, zip(*outlines, strict=True))
    points, down = apply(over, centres), 0.0
    while (room := (limb.world.room(points - down * UP, without=[name]) - radii).min()) > SET_DOWN_GAP:
        down += max(STEP, room - SET_DOWN_GAP)
    return down
