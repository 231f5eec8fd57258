"""What must hold of a scene in which the arms do nothing."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from wmbench.core.geometry import apply, invert
from wmbench.core.judge.verdict import Task
from wmbench.core.rollout import Rollout
from wmbench.core.scene.scene import Scene
from wmbench.core.scene.shapes import Vessel
from wmbench.sim.mujoco.overlaps import overlaps
from wmbench.synthetic.audit.energy import point_masses
from wmbench.synthetic.audit.flaw import Flaw
from wmbench.synthetic.audit.penetration import leak_flaw, past_wall

DEEPEST = 0.001  # m; resting contacts sink in by a tenth of that
MOST_DRIFT = 0.002  # m; less than a pixel of a video
MOST_ARM_DRIFT = 0.01  # rad
AT_ONCE = 0.1  # s; contacts need a few steps to bear weight


def check_overlaps(scene: Scene) -> Iterator[Flaw]:
    deepest: dict[tuple[str, ...], float] = {}
    for pair, depth in overlaps(scene).items():
        names = tuple(_called(scene, name) for name in pair)
        deepest[names] = max(depth, deepest.get(names, 0.0))
    for (first, second), depth in deepest.items():
        if depth > DEEPEST:
            message = f"At the start {first} is {1000 * depth:.1f} mm inside {'itself' if first == second else second}."
            yield Flaw("overlap", message, f"Move {first} and {second} apart, with `at`, `raised` or `joints`.", 0.0)


def check_rest(idle: Rollout) -> Iterator[Flaw]:
    for name, (points, _) in point_masses(idle).items():
        if name in idle.scene.liquids:  # its particles may trade places
            points = points.mean(axis=1, keepdims=True)
        if (drift := np.linalg.norm(points - points[0], axis=-1).max()) > MOST_DRIFT:
            remedy = f"Put '{name}' where it lies still: look at its `at`, its `raised` and what carries it."
            yield Flaw("rest", f"With no action '{name}' moves by {1000 * drift:.0f} mm.", remedy, 0.0)
    if (turn := np.abs(idle.joints - idle.joints[0]).max()) > MOST_ARM_DRIFT:
        message = f"With no action a joint of an arm turns by {turn:.2f} rad."
        yield Flaw("rest", message, "Start the arm with `joints` in which it touches nothing.", 0.0)


def check_leaks(idle: Rollout) -> Iterator[Flaw]:
    for name, liquid in idle.scene.liquids.items():
        vessel = next(part for part in idle.scene.bodies[liquid.container].model.parts if isinstance(part, Vessel))
        local = apply(invert(idle.world_from_body[liquid.container])[:, None], idle.points[name])
        if (kept := (vessel.holds(local) & (past_wall(vessel, local) < 0)).all(axis=0).mean()) < 1:
            message = f"With no action {100 * (1 - kept):.0f}% of '{name}' leaves '{liquid.container}'."
            yield leak_flaw(name, liquid.container, message, 0.0)


def check_free_goal(idle: Rollout, task: Task) -> Iterator[Flaw]:
    """Find a goal, or else a first step, that asks for nothing."""
    true, (name, step) = task.goal.now(idle), next(iter(task.steps.items()))
    if true.any():
        when = "at the start" if idle.time[np.argmax(true)] <= AT_ONCE else "with no action"
        remedy = "Start the objects further from the goal, or make the goal ask for more."
        yield Flaw("free_goal", f"The goal is true {when}: {task.goal}.", remedy, 0.0)
    elif step.held(idle).any():
        remedy = f"Make '{name}' ask for something that the arm must do, or leave it out."
        yield Flaw("free_goal", f"The step '{name}' is reached with no action: {step}.", remedy, 0.0)


def _called(scene: Scene, name: str) -> str:
    arm, slash, _ = name.partition("/")
    if not slash:
        return f"'{name}'"
    return "the arm" if len(scene.robots) == 1 else f"the {'left' if arm == 'arm0' else 'right'} arm"
