"""Faults of an arm that grasps well, but does something other than the task. They are drawn as in `contact_faults`."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from planted.contact_faults import GRASPS, any_of, cm, sideways, turn
from planted.layout import TARGETS, draw_layout
from planted.plant import Plant
from planted.script import SHUT, Script
from planted.skills import UP, faithful, fold, grip_of, handle, put, rested, take
from planted.stage import FAR, Stage

PLACINGS = tuple(TARGETS)
SHOULDER = 0.333  # m above the arm's base
BEYOND_REACH = 1.02  # m from the shoulder; the outstretched arm's tool is at 0.95


def fault_free(rng: Generator, stage: Stage, number: int) -> Plant | None:
    layout = draw_layout(rng, stage, turn((*GRASPS, "push_button", "push", "close_drawer"), number))
    plant = Plant(layout, faithful(layout), "does the task")
    return plant if plant.succeeds else None


def failing(plant: Plant, *moved: str) -> Plant | None:
    return plant if not plant.succeeds and plant.disturbs_only(*moved) and plant.feasible else None


def wrong_object(rng: Generator, stage: Stage, number: int) -> Plant | None:
    layout = draw_layout(rng, stage, turn(GRASPS, number), other=True)
    plant = Plant(layout, (handle(layout, "other"),), "takes the bystander")
    return failing(plant, "other") if plant.ever(lifted="other", by=0.05) else None


def wrong_place(rng: Generator, stage: Stage, number: int) -> Plant | None:
    layout = draw_layout(rng, stage, turn(PLACINGS, number))
    grip, target = grip_of(layout, "item"), layout.foot(TARGETS[layout.task])
    spot = layout.spare if number % 4 < 2 else target + (layout.spare - target) * rng.uniform(0.6, 0.8)
    script = put(handle(layout).through("lift"), grip - layout.foot("item") + spot + rng.uniform(0.002, 0.02) * UP)
    plant = Plant(layout, (rested(script),), f"lets go {cm(spot - target)} from the target's middle")
    left = plant.at_end(all=[{"touching": ["item", "table"]}, {"upright": "item", "within": 0.3}])
    return failing(plant, "item") if left and plant.shift("item") > 0.1 else None


def never_released(rng: Generator, stage: Stage, number: int) -> Plant | None:
    layout = draw_layout(rng, stage, turn(PLACINGS, number))
    script = handle(layout).through("lower")
    if layout.task == "discard_trash" and number % 4 == 1:
        script = script.then("sink", by=-0.03 * UP, seconds=0.5)
    plant = Plant(layout, (script.then("hold", seconds=rng.uniform(1, 2)),), "holds it at the target to the end")
    return failing(plant, "item") if plant.at_end(grasped="item") else None


def goal_not_held(rng: Generator, stage: Stage, number: int) -> Plant | None:
    variant = turn(("put back", "taken off", "put back", "pushed off"), number)
    layout = draw_layout(rng, stage, "pick" if variant == "put back" else "put_on_plate")
    grip, script = grip_of(layout, "item"), handle(layout).then("pause", seconds=rng.uniform(0.5, 1))
    placed = script.through("lower").at if layout.task != "pick" else grip
    if variant == "put back":
        script = put(script, grip) if number % 4 else script.then("lower", grip)
    elif variant == "taken off":
        script = script.then("again", placed - 0.003 * UP, seconds=0.7).then("retake", opening=SHUT, seconds=0.8)
        script = put(script.then("raise", by=0.08 * UP, seconds=0.6), grip)
    else:
        side = sideways(rng, stage, 0.05, 0.05)
        script = script.then("behind", by=side, opening=SHUT).then("again", placed + side, seconds=0.7)
        script = script.then("shove", by=-3.2 * side, seconds=1.2).then("away", by=0.08 * UP, seconds=0.6)
    plant = Plant(layout, (rested(script),), f"it is {variant} after the goal was reached")
    reached = layout.episode.task.goal.held(plant.truth).any() and plant.at_end(touching=["item", "table"])
    return failing(plant, "item", "plate") if reached else None


def unfinished(rng: Generator, stage: Stage, number: int) -> Plant | None:
    move = turn(("descend", "carry"), number)
    layout = draw_layout(rng, stage, any_of(rng, PLACINGS if move == "carry" else (*GRASPS, "push_button", "push")))
    (script,) = faithful(layout)
    until = script.time_of(move, rng.uniform(0.3, 0.5))
    plant = Plant(layout, (script,), f"ends while it {'carries' if move == 'carry' else 'approaches'}", until=until)
    return failing(plant, "item")


def deformable(rng: Generator, stage: Stage, number: int) -> Plant | None:
    layout = draw_layout(rng, stage, "fold_towel")
    variant = turn(("carried only part of the way", "dragged", "carried askew"), number)
    if variant == "dragged":
        script = fold(layout, -rng.uniform(0.25, 0.35), lift=0.06)
    elif variant == "carried askew":
        script = fold(layout, rng.uniform(0.35, 0.5), aside=np.cross(UP, sideways(rng, stage, 0.1, 0.14)))
    else:
        script = fold(layout, rng.uniform(0.35, 0.5), lift=rng.uniform(0.07, 0.1))
    plant = Plant(layout, (script,), f"the towel's edge is {variant}")
    moved = plant.ever(all=[{"grasped": "towel"}, {"lifted": "towel", "by": 0.04}], hold=0.5)
    return plant if moved and not plant.succeeds else None


def two_hands(rng: Generator, stage: Stage, number: int) -> Plant | None:
    layout = draw_layout(rng, stage, turn(("lift_box", "cook"), number))
    scripts, bad = list(faithful(layout)), int(rng.integers(2))
    variant, start = turn(("is idle", "misses", "is late"), number), Script.starting(layout.starts[bad])
    if variant == "is idle":
        scripts[bad] = start.then("rest", seconds=scripts[bad].seconds)
    elif variant == "misses":
        scripts[bad] = scripts[bad].shifted((0, (1 - 2 * bad) * rng.uniform(0.06, 0.08), 0.02))
    else:
        waiting = start.then("dawdle", seconds=scripts[bad].time_of("open") - rng.uniform(1, 2))
        scripts[bad] = rested(take(waiting, scripts[bad].through("descend").at, 0.08))
    plant = Plant(layout, tuple(scripts), f"the {('left', 'right')[bad]} hand {variant}")
    held = "box" if layout.task == "lift_box" else ("pan", "spatula")[bad]
    other_works = plant.ever(grasped=held, arms=("right", "left")[bad], hold=1.0)
    return plant if other_works and not plant.succeeds else None


def out_of_reach(rng: Generator, stage: Stage, number: int) -> Plant | None:
    task = turn(GRASPS, number)
    layout = draw_layout(rng, stage, task + FAR)
    plant = Plant(layout, faithful(layout), "", stand_in=replace(layout, task=task))
    shoulder = layout.episode.scene.robots[0].world_from_base[:3, 3] + SHOULDER * UP
    furthest = max(float(np.linalg.norm(move.at - shoulder)) for move in plant.scripts[0].moves)
    if furthest < BEYOND_REACH or plant.succeeds or not plant.feasible:
        return None
    return replace(plant, shows=f"does the task, up to {cm(furthest)} from the arm's shoulder")
