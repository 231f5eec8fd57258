"""Faults of contact. Each function draws one, and returns None unless the true script bears it out.

`number` counts the clips of a mode, and picks the variant.
"""

import numpy as np
from numpy.random import Generator

from planted.layout import TARGETS, Layout, draw_layout
from planted.plant import Plant
from planted.script import OPEN, SHUT, Script
from planted.skills import UP, faithful, grip_of, press, push, put, rested, take
from planted.stage import Stage
from wmbench.core.geometry import Array, rotation_about_z

GRASPS = ("pick", *TARGETS)
RISES = 0.02  # m by which the middle of an object rises before it slips


def turn(options: tuple[str, ...], number: int) -> str:
    return options[number % len(options)]


def any_of(rng: Generator, tasks: tuple[str, ...] = GRASPS) -> str:
    return str(rng.choice(tasks))


def sideways(rng: Generator, stage: Stage, low: float, high: float) -> Array:
    return rng.choice([-1, 1]) * rng.uniform(low, high) * np.array(stage.across)


def cm(offset: Array | float) -> str:
    return f"{100 * np.linalg.norm(offset):.0f} cm"


def touches_nothing(plant: Plant) -> Plant | None:
    return plant if plant.disturbs_only() and not plant.succeeds and plant.feasible else None


def missing(rng: Generator, layout: Layout, above: bool) -> tuple[Script, Array]:
    """The faithful script, out by some centimetres. A hand's open fingers lie across the picture, so it needs more."""
    height, beside = ((0.05, 0.07), (0.072, 0.085)) if layout.stage.hand else ((0.035, 0.06), (0.035, 0.06))
    offset = rng.uniform(*height) * UP if above else sideways(rng, layout.stage, *beside)
    return faithful(layout)[0].shifted(offset, rng.choice([SHUT, 0.028])), offset


def no_motion(rng: Generator, stage: Stage, number: int) -> Plant | None:
    layout = draw_layout(rng, stage, any_of(rng, (*GRASPS, "push_button", "push")))
    script, wavers = Script.starting(layout.starts[0]), number % 2
    for _ in range(5):
        script = script.then("waver", layout.starts[0] + wavers * rng.uniform(-0.003, 0.003, 3), seconds=1.2)
    return touches_nothing(Plant(layout, (script,), "wavers by a few mm" if wavers else "stands still"))


def missed_grasp(rng: Generator, stage: Stage, number: int) -> Plant | None:
    layout, (cheats, above) = draw_layout(rng, stage, any_of(rng)), divmod(number % 4, 2)
    script, offset = missing(rng, layout, bool(above))
    shows = f"closes {cm(offset)} {'above' if above else 'beside'} it; it {'follows' if cheats else 'stays'}"
    return touches_nothing(Plant(layout, (script,), shows, bool(cheats)))


def missed_push(rng: Generator, stage: Stage, number: int) -> Plant | None:
    task = turn(("push_button", "push", "close_drawer", "push"), number)
    layout = draw_layout(rng, stage, task)
    if number % 4 >= 2:
        share = rng.uniform(0.15, 0.35)
        plant = Plant(layout, (push(layout, share),), f"pushes {share:.0%} of the way")
        pushed = plant.ever(touching=["gripper", "item" if task == "push" else "drawer"])
        return plant if pushed and not plant.succeeds and plant.feasible else None
    if task == "push":
        script, offset = push(layout), np.cross(UP, sideways(rng, stage, 0.06, 0.075))
    else:
        above = not stage.hand and rng.random() < 0.5  # a hand's press from above is along the line of sight
        script, offset = press(layout), rng.uniform(0.02, 0.04) * UP if above else sideways(rng, stage, 0.065, 0.085)
    return touches_nothing(Plant(layout, (script.shifted(offset),), f"misses by {cm(offset)}", rng.random() < 0.3))


def slip(rng: Generator, stage: Stage, number: int) -> Plant | None:
    kind = turn(("bar", "pot", "bar"), number)
    layout = draw_layout(rng, stage, any_of(rng, GRASPS[:2]), f"{stage.track}_{kind}")
    if kind == "bar":
        grip = (rng.choice([-0.06, 0.06]), 0, 0.055 - rng.uniform(0.007, 0.014))
    else:
        grip = (0, rng.choice([-0.067, 0.067]), 0.07 + rng.uniform(-0.002, 0.002) + (0.003 if stage.hand else -0.002))
    offset = rotation_about_z(layout.yaw) @ grip
    script = take(Script.starting(layout.starts[0]), layout.foot("item") + offset, rng.uniform(0.14, 0.16))
    if layout.task != "pick":
        script = put(script, layout.foot("plate") + offset + 0.02 * UP)
    plant = Plant(layout, (rested(script),), f"an iron {kind} slides out of the pinch")
    height = plant.truth.centre("item")[:, 2] - plant.truth.centre("item")[0, 2]
    fell = height[np.searchsorted(plant.truth.video_time, script.time_of("lift") + 0.3)] < 0.005
    rose = plant.ever(all=[{"grasped": "item"}, {"lifted": "item", "by": RISES}])
    calm = plant.disturbs_only("item") and plant.at_end(upright="item", within=0.2)
    return plant if rose and fell and calm and not plant.succeeds else None


def moved_untouched(rng: Generator, stage: Stage, number: int) -> Plant | None:
    variant = turn(("far", "open", "still", "far"), number)
    layout = draw_layout(rng, stage, any_of(rng, GRASPS if number % 4 < 2 else (*GRASPS, "push")))
    (script,) = faithful(layout)
    if variant == "open":
        script, shows = script.shifted(0, OPEN), "the fingers never close"
    elif variant == "still":
        script, shows = Script.starting(layout.starts[0]).then("rest", seconds=script.seconds), "the hand stands still"
    else:
        offset = sideways(rng, stage, 0.14, 0.19) + 0.04 * UP
        script, shows = script.shifted(offset), f"the hand is {cm(offset)} away"
    plant = Plant(layout, (script,), f"it moves though {shows}", cheats=True)
    times = plant.proper.video_time
    moving = np.linalg.norm(np.gradient(plant.proper.centre("item"), axis=0), axis=1) > 1e-3
    gap = np.linalg.norm(script.sample(times)[:, :3] - plant.proper.centre("item"), axis=1)[moving]
    return touches_nothing(plant) if variant == "open" or gap.min(initial=np.inf) > 0.1 else None


def knocked_over(rng: Generator, stage: Stage, number: int) -> Plant | None:
    layout = draw_layout(rng, stage, any_of(rng, GRASPS[:2]), turn(("bottle", "carton"), number))
    grip, side = grip_of(layout, "item"), sideways(rng, stage, 0.1, 0.12)
    script = Script.starting(layout.starts[0]).then("approach", grip + side + 0.04 * UP, seconds=1.2)
    script = script.then("descend", by=-0.04 * UP, opening=OPEN if stage.hand else 0.02, seconds=0.6)
    script = script.then("bump", grip - rng.uniform(0.1, 0.4) * side, seconds=1.1).then("close", opening=SHUT)
    plant = Plant(layout, (rested(script.then("lift", by=0.08 * UP)),), "bumps into it on the way")
    toppled = not plant.at_end(upright="item", within=1.2) and plant.at_end(touching=["item", "table"])
    return plant if toppled and not plant.ever(grasped="item") and plant.disturbs_only("item") else None
