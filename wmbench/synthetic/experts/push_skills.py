"""The skills that move an object where it stands: pressing, pushing and dragging."""

from __future__ import annotations

import numpy as np

from wmbench.core.geometry import Array, apply, invert, transform
from wmbench.inputs.suite import skills
from wmbench.synthetic.experts.arm_state import HOVER, UP, ArmState, PlanningError
from wmbench.synthetic.experts.expected_state import ExpectedState, centre_of_mass, outline_points
from wmbench.synthetic.experts.grasps import DEPTH, find_grips, pointing_down

# m past the point of contact. A compliant arm needs the distance to build up its force; a stiff one would break things.
PRESS_DEPTH = {True: 0.012, False: 0.003}
PRESS_TIME = 0.3  # s
SPEED = 0.12  # m/s, of what is pushed or dragged
RUN_UP, BACK_OFF = 0.035, 0.025  # m between the fingers and the object, before and after a push
UNDER_BODY = 0.028  # m from the tool centre up to the highest top that the gripper's body still clears
LEVER_SHARE = 0.7  # of a lever's length, at which it is pushed
ARC_STEPS = 6
STRAIGHT_ATTEMPTS = 2  # at pushing an object just the way that is asked, one for each turn of the tool


def press(arm: ArmState, skill: skills.Press) -> None:
    world, body = arm.world, arm.world.scene.bodies[skill.press]
    ends = [body.pose(value)[2, 3] for value in body.model.slide.range] if body.model.slide else [body.pose()[2, 3]]
    travel = world.poses[skill.press][2, 3] - min(ends)
    height = world.span(skill.press, skill.part)[1] + world.gripper.finger_tip
    top = np.append(world.centre(skill.press, skill.part)[:2], height)
    arm.hover("approach", top, opening=0.0, pointing=True)
    arm.go("descend", top + DEPTH / 2 * UP, flows=True)
    arm.go("push", top - (travel + PRESS_DEPTH[arm.compliant]) * UP)
    arm.go("hold", seconds=PRESS_TIME)
    arm.go("leave", top + HOVER * UP)


def push(arm: ArmState, skill: skills.Push) -> None:
    world, name = arm.world, skill.push
    poses, inside = _object_path(world, skill), _pushed_point(world, name)
    if skill.by is not None and arm.attempt >= STRAIGHT_ATTEMPTS:
        poses = _square_to_face(poses)
    way = apply(poses[1], inside) - apply(poses[0], inside)
    way /= np.linalg.norm(way)
    rotation = arm.choose([arm.home[:3, :3], pointing_down(np.cross(UP, way), arm.home[:3, :3])])
    touching = _find_contact(world, name, transform(apply(poses[0], inside), rotation), way)
    arm.hover("approach", touching - RUN_UP * way, rotation=rotation, opening=0.0, pointing=True)
    arm.go("descend", touching - RUN_UP * way)
    path = apply(poses, apply(invert(poses[0]), touching))[1:]
    for number, point in enumerate(path, 1):
        arm.go("push", point, seconds=float(np.linalg.norm(point - arm.at)) / SPEED, flows=number < len(path))
    world.poses[name] = poses[-1]
    arm.go("leave", by=HOVER * UP - BACK_OFF * way)


def drag(arm: ArmState, skill: skills.Drag) -> None:
    world, name = arm.world, skill.drag
    poses = _object_path(world, skill)
    ahead = None if world.model(name).loose else world.centre(name) + 2 * (poses[-1] - poses[0])[:3, 3]
    found = find_grips(world, name, skill.part, arm.home[:3, :3], ahead)
    arm.take(name, arm.choose(found, f"no part of '{name}' fits between the fingers"))
    path = poses[1:] @ invert(arm.tool_from_held)
    for number, pose in enumerate(path, 1):
        seconds = max(float(np.linalg.norm(pose[:3, 3] - arm.at)) / SPEED, PRESS_TIME)
        arm.go("drag", pose[:3, 3], rotation=pose[:3, :3], seconds=seconds, flows=number < len(path))
    arm.let_go(arm.grip.opening)


def _object_path(world: ExpectedState, skill: skills.Push | skills.Drag) -> Array:
    """Return the object's poses (N, 4, 4), from where it is to where it is to go."""
    body, now = world.scene.bodies[skill.subject], world.poses[skill.subject]
    if skill.by is not None:
        return np.array([now, transform([*skill.by, 0]) @ now])
    assert skill.to is not None
    if np.allclose(now, body.pose(skill.to)):
        raise PlanningError(f"'{skill.subject}' is already at {skill.to:g}")
    if not body.model.hinge:
        return np.array([now, body.pose(skill.to)])
    turned = invert(body.world_from_body) @ now
    start = body.joint if np.allclose(now, body.pose()) else float(body.model.hinge.angle(turned))
    return np.array([body.pose(value) for value in np.linspace(start, skill.to, ARC_STEPS + 1)])


def _square_to_face(poses: Array) -> Array:
    """Turn a straight path (2, 4, 4) onto the object's nearest own axis. Fingers slip off a face that slants."""
    way, axes = (poses[1] - poses[0])[:3, 3], poses[0, :3, :2].T
    along = axes[np.abs(axes @ way).argmax()]
    return np.array([poses[0], transform(np.sign(along @ way) * np.linalg.norm(way) * along) @ poses[0]])


def _pushed_point(world: ExpectedState, name: str) -> Array:
    """Return the point (3,) in the object's frame that the fingers aim at: low, so that it does not tip."""
    model = world.model(name)
    (_, _, low), (_, _, top) = model.bounds()
    point = centre_of_mass(model)
    if model.hinge:
        centres, _ = outline_points(model)
        reach = model.hinge.reach(centres)
        tip, pivot = centres[reach > LEVER_SHARE * reach.max()].mean(axis=0), np.array(model.hinge.pivot)
        axle = pivot + (tip - pivot) @ model.hinge.direction * model.hinge.direction
        point = LEVER_SHARE * tip + (1 - LEVER_SHARE) * axle
    bulk = top if 2 * point[2] > top - DEPTH else 2 * point[2]  # a thin stalk is nothing to push at
    height = max(world.over_table + 0.004, bulk - UNDER_BODY) if model.loose else max(top - DEPTH, (low + top) / 2)
    return np.append(point[:2], height)


def _find_contact(world: ExpectedState, name: str, inside: Array, way: Array) -> Array:
    """Find the tool's position (3,) at which shut fingers, coming along `way` to `inside`, meet the object."""
    backs = np.arange(np.linalg.norm(np.ptp(world.model(name).bounds(), axis=0)), 0, -0.001)
    points = apply(inside, world.gripper.outline(0.0)[0]) - backs[:, None, None] * way
    clear = world.clearance(points, without=set(world.poses) - {name}).min(axis=1) > 0
    return inside[:3, 3] - backs[np.argmin(clear) if not clear.all() else -1] * way
