"""The checks. Their bounds come from mechanics and from the settings in docs/simulation.md, and are alike for all.

An arm that is too weak for a load gets a lighter one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from wmbench.core.geometry import apply, rotation_from_vector, transform
from wmbench.core.rollout import LEFT_FINGER, RIGHT_FINGER, arm_part
from wmbench.core.scene.liquid import Liquid, LiquidModel, fill
from wmbench.core.scene.scene import Body, Model
from wmbench.core.scene.shapes import Vessel
from wmbench.sim.conformance.scenes import Rig, block, force, settled, tool_path

GRAVITY = 9.81  # m/s^2
PAD_FORCE = 20.0  # N of each finger at most; with a friction of 1, two of them hold 4.1 kg
FINGERS = (arm_part(0, LEFT_FINGER), arm_part(0, RIGHT_FINGER))
EFFORT = 0.6  # the share of its strength that an arm is asked for
MM = 1000

Measure = tuple[str, float, float, float]  # what it is, its value, and the lowest and highest that are allowed


def joint_tracking(rig: Rig) -> Iterator[Measure]:
    actions = rig.moves((0, (0.4, -0.1, 0.3), 0.08), (1.0, (0.55, 0.1, 0.15), 0.03))
    rollout = rig.run(actions, {})
    yield "error of the joints at rest, mrad", MM * np.abs(rollout.joints[-1] - actions.joints[-1]).max(), 0, 2
    yield "error of the opening, mm", MM * abs(rollout.opening[-1, 0] - 0.03), 0, 1.5
    wanted = rig.robot.tool_pose(actions.joints[:, 0])[:, :3, 3]
    for compliant, low, high in ((False, 0.04, 0.06), (True, -0.005, 0.005)):  # a servo's damping over its stiffness
        rollout = rig.run(actions, {}, compliant=True) if compliant else rollout
        halfway = np.interp(0.0, tool_path(rollout)[:, 1], rollout.video_time)
        lag = halfway - np.interp(0.0, wanted[:, 1], actions.time)
        yield f"lag of a {'compliant' if compliant else 'stiff'} arm, s", lag, low, high


def free_fall(rig: Rig) -> Iterator[Measure]:
    rollout = rig.run(rig.still(), {"item": block((0.7, 0.3, 0.25), (0.04, 0.04, 0.04), 0.1)}, settle=0.6)
    height = rollout.centre("item")[:, 2]
    yield "acceleration, m/s²", -2 * np.polyfit(rollout.time[:10], height[:10], 2)[0], 0.99 * GRAVITY, 1.01 * GRAVITY
    yield "gap to the table afterwards, mm", MM * (height[-1] - 0.02), -0.5, 0.5


def resting_force(rig: Rig) -> Iterator[Measure]:
    stack = {"low": block((0.7, 0.3, 0), (0.08, 0.08, 0.04), 0.5), "top": block((0.7, 0.3, 0.04), (0.04,) * 3, 0.2)}
    rollout = rig.run(rig.still(), stack, settle=0.5)
    for on, by, mass in (("top", "low", 0.2), ("low", "top", -0.2), ("low", "table", 0.7)):
        yield f"on {on} by {by}, over the weight", settled(force(rollout, on, by))[2] / (mass * GRAVITY), 0.98, 1.02
    yield "drift, mm", MM * np.ptp(rollout.centre("top"), axis=0).max(), 0, 0.5
    sunk = rig.run(rig.still(), {"item": block((0.7, 0.3, -0.002), (0.04,) * 3, 0.05)})
    yield "hop after starting 2 mm in the table, mm", MM * (sunk.centre("item")[:, 2].max() - 0.02), -0.5, 2


def sliding_friction(rig: Rig) -> Iterator[Measure]:
    """Check that the larger of two surfaces' frictions holds."""
    item = block((0.5, 0, 0), (0.1, 0.1, 0.03), 1.0, friction=0.2)
    rollout = rig.run(rig.moves((0, (0.435, 0, 0.02), 0.0), (1.0, (0.535, 0, 0.02), 0.0)), {"item": item})
    drag, _, support = force(rollout, "item", "table")[(rollout.time > 0.5) & (rollout.time < 0.8)].mean(axis=0)
    yield "drag over the table's support", -drag / support, 0.45, 0.55


def grasp_and_slip(rig: Rig) -> Iterator[Measure]:
    at, up = ((0.5, rig.beside(0.04), z) for z in (0.03, 0.11))
    actions = rig.moves((0, at, 0.06), (0.7, at, 0.0), (0.8, up, 0.0))
    mass = min(3, round(EFFORT * rig.strength(actions) / GRAVITY, 1))
    held, heavy = (rig.run(actions, {"item": block((0.5, 0, 0), (0.04,) * 3, kg)}, settle=0.5) for kg in (mass, 5.5))
    yield (
        "lift of the fingers, over the weight",
        settled(force(held, "item", *FINGERS))[2] / (mass * GRAVITY),
        0.98,
        1.02,
    )
    yield f"slip of {mass:g} kg, mm", MM * np.ptp((tool_path(held) - held.centre("item"))[:, 2]), 0, 3
    yield "rise of 5.5 kg, mm", MM * np.ptp(heavy.centre("item")[:, 2]), 0, 3
    off = min(0.012, (rig.robot.gripper.max_opening - 0.044) / 2)
    aside = rig.run(rig.moves((0, at, 0.08), (1.0, at, 0.0)), {"item": block((0.5, off, 0), (0.04,) * 3, 0.5)})
    pads = np.abs([settled(force(aside, "item", finger))[1] for finger in FINGERS])  # a load would tighten a linkage
    most = min(PAD_FORCE, rig.robot.gripper.force)
    # A pad on a curved path rubs along the block, and that friction takes some of its force.
    _, across, along = np.ptp(rig.robot.gripper.pads([0.038, 0.042]), axis=0).max(axis=0)
    yield "force of each pad, N", pads.mean(), round((most - 3) / (1 + along / across), 1), most + 2
    yield "offset after closing beside it, mm", MM * abs(aside.centre("item")[-1, 1]), 0, 1


def squeeze(rig: Rig) -> Iterator[Measure]:
    """Press with a compliant arm's whole grip on a thing that weighs about a thousandth of that."""
    at = (0.5, rig.beside(0.02), 0.02)
    actions = rig.moves((0, at, 0.035), (0.5, at, 0.0))
    rollout = rig.run(actions, {"item": block((0.5, 0, 0), (0.04, 0.02, 0.03), 0.002)}, compliant=True)
    yield "opening around 20 mm that weigh 2 g, mm", MM * rollout.opening[-1, 0], 18, 20.5


def drawer(rig: Rig) -> Iterator[Measure]:
    slide = {"axis": (-1, 0, 0), "range": (0, 0.1), "friction": 4.0}
    bodies = {"drawer": block((0.55, 0, 0), (0.04,) * 3, 0.5, slide=slide)}
    at, out, beyond = ((x, rig.beside(0.04), 0.03) for x in (0.55, 0.49, 0.43))
    rollout = rig.run(rig.moves((0, at, 0.05), (0.6, at, 0.0), (1.0, out, 0.0), (0.6, out, 0.05)), bodies)
    yield "travel when pulled 60 mm and let go, mm", MM * rollout.slides["drawer"][-1], 58, 62
    pulling = np.abs(rollout.video_time - 1.15) < 0.15
    yield "pull against a friction of 4 N, N", -force(rollout, "drawer", *FINGERS)[pulling, 0].mean(), 3.6, 4.4
    rollout = rig.run(rig.moves((0, at, 0.05), (0.6, at, 0.0), (0.8, beyond, 0.0)), bodies, compliant=True)
    yield "travel when pulled beyond its 100 mm, mm", MM * rollout.slides["drawer"][-1], 99, 101.5


def hinge(rig: Rig) -> Iterator[Measure]:
    """Push a lever 0.1 m from its pivot, until it meets its stop."""
    part = {"shape": "box", "size": (0.02, 0.16, 0.04), "at": (0, 0.07, 0)}
    model = Model.model_validate({"parts": [part], "mass": 0.2, "hinge": {"range": (-0.3, 1), "friction": 0.2}})
    actions = rig.moves((0, (0.47, 0, 0.03), 0.0), (1.0, (0.53, 0, 0.03), 0.0))
    rollout = rig.run(actions, {"lever": Body(model, transform((0.5, -0.1, 0)))}, compliant=True)
    yield "angle at its stop, rad", rollout.slides["lever"][-1], -0.32, -0.29


def door(rig: Rig) -> Iterator[Measure]:
    """Let go of a flap that leans from a level hinge, which is off its origin."""
    axle = {"range": (0, 1.2), "friction": 0.005, "axis": (0, -1, 0), "pivot": (0.05, 0, 0.02)}
    part = {"shape": "box", "size": (0.01, 0.1, 0.1), "at": (0.05, 0, 0.02)}
    flap = Body(Model.model_validate({"parts": [part], "mass": 0.2, "hinge": axle}), transform((0.7, 0.3, 0)), 0.3)
    rollout = rig.run(rig.still(), {"flap": flap}, settle=1.0)
    yield "angle at its stop, rad", rollout.slides["flap"][-1], 1.18, 1.22
    astray = np.abs(rollout.world_from_body["flap"][-1] - flap.pose(rollout.slides["flap"][-1]))[:3, 3].max()
    yield "distance from its axle, mm", MM * astray, 0, 0.5


def ball(rig: Rig) -> Iterator[Measure]:
    """Let a ball roll off a ramp, from 1 mm above the table."""
    model = Model.model_validate({"parts": [{"shape": "sphere", "radius": 0.02}], "mass": 0.03})
    slope = transform((0.5, 0.3, 0), rotation_from_vector((0, 0.1, 0)))
    ramp = Body(block((0, 0, 0), (0.1, 0.1, 0.02), 1, fixed=True).model, slope @ transform((0, 0, -0.02)))
    rollout = rig.run(rig.still(), {"ramp": ramp, "ball": Body(model, slope @ transform((-0.01, 0, 0)))}, settle=4.0)
    path = apply(rollout.world_from_body["ball"], (0, 0, 0.02))
    yield "distance rolled, mm", MM * np.linalg.norm(path[-1] - path[0]), 30, 180
    yield "speed after 4 s, mm/s", MM * np.linalg.norm(path[-1] - path[-2]) / np.diff(rollout.time)[-1], 0, 5


def compliance(rig: Rig) -> Iterator[Measure]:
    """Press the table with the fingertips, on a spring of 1,200 N/m."""
    over, tip = (0, (0.5, 0, 0.03), 0.0), rig.robot.gripper.finger_tip
    depth = min(0.019, round(EFFORT * rig.strength(rig.moves(over)) / 1200, 3))
    rollout = rig.run(rig.moves(over, (0.5, (0.5, 0, tip - depth), 0.0)), {}, settle=0.5, compliant=True)
    press, expected = -settled(force(rollout, "table", *FINGERS))[2], round(1200 * depth)
    yield f"press when aimed {MM * depth:g} mm into the table, N", press, expected - 2, expected + 2


def graze(rig: Rig) -> Iterator[Measure]:
    """Aim the fingertips 2 mm into the table, and slide them along it while they close."""
    start, end = ((x, y, rig.robot.gripper.finger_tip - 0.002) for x, y in ((0.6, 0), (0.7, -0.1)))
    actions = rig.moves((0, (0.6, 0, 0.03), 0.08), (0.3, start, 0.08), (1.0, end, 0.0))
    rollout = rig.run(actions, {}, compliant=True)
    yield "shortfall after 141 mm along the table, mm", MM * np.linalg.norm((tool_path(rollout)[-1] - end)[:2]), 0, 5
    yield "opening afterwards, mm", MM * rollout.opening[-1, 0], -0.5, 1


def spring(rig: Rig) -> Iterator[Measure]:
    """Press a cap that rests 45 mm above the table, starts to move at 5 N, gains 200 N/m, and stops 8 mm down."""
    base = {"shape": "cylinder", "radius": 0.04, "height": 0.02}
    parts = [base, base | {"name": "cap", "radius": 0.03, "at": (0, 0, 0.02)}]
    sprung = {"parts": parts, "mass": 0.2, "spring": {"part": "cap", "travel": (-0.003, 0.005), "force": 5}}
    cases = (False, 0.0425, 45.0, 3.0), (True, 0.036, 40.8, 5.8), (False, 0.02, 37.0, 20.4)
    tip = rig.robot.gripper.finger_tip
    for fixed, aim, height, newtons in cases:
        button = Body(Model.model_validate(sprung | {"fixed": fixed}), transform((0.5, 0, 0)))
        actions = rig.moves((0, (0.5, 0, 0.06), 0.0), (0.4, (0.5, 0, aim + tip), 0.0))
        if newtons > EFFORT * rig.strength(actions):
            continue
        rollout = rig.run(actions, {"button": button}, settle=0.6, compliant=True)
        tips, press = MM * (tool_path(rollout)[-1, 2] - tip), -settled(force(rollout, "button", *FINGERS))[2]
        yield f"height of fingertips aimed at {MM * aim:g} mm, mm", tips, height - 0.7, height + 0.7
        yield f"press of fingertips aimed at {MM * aim:g} mm, N", press, newtons - 0.8, newtons + 0.8


def liquid(rig: Rig) -> Iterator[Measure]:
    vessel, place = Vessel(height=0.07, radii=(0.025, 0.035), wall=0.001, floor=0.002), transform((0.7, 0.3, 0))
    model = LiquidModel.model_validate({"liquid": {"particles": 20}, "mass": 0.04})
    water = {"water": Liquid(model, "cup", fill(model, vessel, place))}
    rollout = rig.run(rig.still(), {"cup": Body(Model(parts=(vessel,), mass=0.03), place)}, settle=0.5, liquids=water)
    yield "share that stays in its cup", vessel.holds(rollout.points["water"][-1] - place[:3, 3]).mean(), 1, 1
    load = -settled(force(rollout, "cup", "water"))[2]
    yield "its force on the cup, over its weight", load / (0.04 * GRAVITY), 0.95, 1.05


def repeatability(rig: Rig) -> Iterator[Measure]:
    """Topple a tower twice, which magnifies any difference. A scene between shows what an engine carries over."""
    tower = block((0.5, 0.004, 0), (0.02, 0.02, 0.12), 0.05)
    actions = rig.moves((0, (0.47, 0, 0.1), 0.0), (0.5, (0.55, 0, 0.1), 0.0))
    first = rig.run(actions, {"item": tower}, settle=0.5)
    rig.run(rig.still(), {"other": replace(tower, world_from_body=transform((0.7, 0.3, 0.05)))})
    again = rig.run(actions, {"item": tower}, settle=0.5)
    yield "fall of a toppled tower, mm", MM * (first.centre("item")[0, 2] - first.centre("item")[-1, 2]), 49, 51
    poses = np.abs(first.world_from_body["item"] - again.world_from_body["item"]).max()
    yield "difference between two executions", max(poses, np.abs(first.joints - again.joints).max()), 0, 0


CHECKS: dict[str, Callable[[Rig], Iterator[Measure]]] = {
    check.__name__.replace("_", " "): check
    for check in (
        *(joint_tracking, free_fall, resting_force, sliding_friction, grasp_and_slip),
        *(squeeze, drawer, hinge, door, ball, compliance, graze, spring, liquid, repeatability),
    )
}
