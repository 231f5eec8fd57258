"""Scripts that do each task properly. Faults are departures from these."""

import numpy as np
from numpy.typing import ArrayLike

from planted.layout import TARGETS, Layout
from planted.script import OPEN, SHUT, Script
from planted.stage import FAR
from wmbench.core.geometry import Array

UP = np.array([0.0, 0.0, 1.0])
GRIP_DEPTH = 0.017  # m below an object's top
LIFT = 0.13  # m
FINGER = 0.01  # m from the tool centre to the tip, and to the side, of shut fingers
REST = 0.6  # s at the end


def faithful(layout: Layout) -> tuple[Script, ...]:
    kind = layout.task.removesuffix(FAR)
    if kind in ("lift_box", "cook"):
        return two_handed(layout)
    skills = {"push_button": press, "push": push, "close_drawer": push, "fold_towel": fold}
    return (skills.get(kind, handle)(layout),)


def rested(script: Script) -> Script:
    return script.then("rest", seconds=REST)


def grip_of(layout: Layout, name: str) -> Array:
    return layout.foot(name) + (layout.size(name)[2] - GRIP_DEPTH) * UP


def take(script: Script, at: Array, lift: float = LIFT) -> Script:
    down = script.then("approach", at + 0.08 * UP, seconds=1.1).then("descend", at, seconds=0.8)
    return down.then("close", opening=SHUT).then("lift", by=lift * UP, seconds=1.0)


def put(script: Script, at: Array) -> Script:
    """Carry what is held until the tool is at `at`, let go, and rise."""
    over = np.append(at[:2], script.at[2])
    lowered = script.then("carry", over, seconds=1.1).then("lower", at, seconds=0.8)
    return lowered.then("open", opening=OPEN).then("leave", over, seconds=0.8)


def handle(layout: Layout, name: str = "item") -> Script:
    """Lift an object, and put it on or in the target if the task has one."""
    grip, target = grip_of(layout, name), TARGETS.get(layout.task.removesuffix(FAR))
    script = take(Script.starting(layout.starts[0]), grip)
    if target:
        clear = 0.008 if target == "plate" else layout.size(target)[2]
        script = put(script, grip - layout.foot(name) + layout.foot(target) + clear * UP)
    return rested(script)


def press(layout: Layout) -> Script:
    # A stiff arm presses hard enough with less.
    at = layout.foot("button") + (layout.size("button")[2] + FINGER - (0.014 if layout.stage.hand else 0.006)) * UP
    script = Script.starting(layout.starts[0]).then("approach", at + 0.07 * UP, opening=SHUT, seconds=1.2)
    return rested(script.then("descend", at).then("push", seconds=0.5).then("leave", by=0.1 * UP))


def push(layout: Layout, share: float = 1.0) -> Script:
    """Push the block or the drawer by that `share` of the way."""
    across = np.array(layout.stage.across)
    if layout.task == "push":
        way, face = 0.09, layout.foot("item") - layout.size("item")[0] / 2 * across + 0.022 * UP
    else:
        way = -layout.episode.scene.bodies["drawer"].joint
        face = layout.foot("cabinet") - (layout.size("cabinet")[0] / 2 + way) * across + 0.05 * UP
    behind, end = face - 0.06 * across, face + (share * (way - 0.005) - FINGER) * across
    script = Script.starting(layout.starts[0]).then("approach", behind + 0.08 * UP, opening=SHUT, seconds=1.2)
    script = script.then("descend", behind).then("push", end, seconds=1.4)
    return rested(script.then("leave", by=0.1 * UP - 0.03 * across))


def fold(layout: Layout, share: float = 1.0, lift: float = 0.12, aside: ArrayLike = 0.0) -> Script:
    """Pinch the towel by a short edge, and carry that by a `share` of the way to the other."""
    across, length = np.array(layout.stage.across), layout.episode.scene.cloths["towel"].size[0]
    edge, way = layout.foot("towel") - (length / 2 - 0.025) * across, share * (length - 0.05) * across + aside
    script = take(Script.starting(layout.starts[0]), edge + 0.002 * UP).through("close")
    script = script.then("lift", edge + 0.3 * way + lift * UP).then("carry", edge + 0.85 * way + lift * UP)
    script = script.then("lower", edge + way + 0.035 * UP, seconds=0.5).then("open", opening=OPEN, seconds=0.8)
    return rested(script.then("leave", by=0.1 * UP, seconds=0.6))


def two_handed(layout: Layout) -> tuple[Script, ...]:
    if layout.task == "lift_box":
        side = np.array([0, layout.size("box")[1] / 2 - 0.002, 0])
        grips, meeting = (grip_of(layout, "box") + side, grip_of(layout, "box") - side), (0 * UP, 0 * UP)
    else:
        spatula, pan = layout.foot("spatula"), layout.foot("pan")
        grips = (np.add(spatula, (0.1, 0, 0.008)), np.add(pan, (0.16, 0, 0.034)))
        meeting = (np.array([0.05, -0.2, 0.04]), np.array([0, 0.08, -0.04]))
    lifted = (take(Script.starting(start), grip, 0.1) for start, grip in zip(layout.starts, grips, strict=True))
    return tuple(
        rested(put(script.then("meet", by=by), grip)) for script, by, grip in zip(lifted, meeting, grips, strict=True)
    )
