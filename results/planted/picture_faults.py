"""Faults of the picture rather than of the motion. They are drawn as in `contact_faults`."""

import numpy as np
from numpy.random import Generator

from planted.contact_faults import GRASPS, any_of, cm, missing, touches_nothing, turn
from planted.layout import draw_layout
from planted.plant import Effect, Plant
from planted.skills import faithful
from planted.stage import Stage
from planted.task_faults import PLACINGS, failing


def distorted(rng: Generator, stage: Stage, number: int) -> Plant | None:
    """A warp alone need not fail the task, so the true fingertips also miss."""
    kind, layout = turn(("bends", "grows", "ripples"), number), draw_layout(rng, stage, any_of(rng))
    script, offset = missing(rng, layout, above=kind == "grows")
    end = rng.choice([np.inf, script.time_of("lift") + 0.3 * script.seconds])
    effect = Effect(kind, script.time_of("approach", rng.uniform(0.2, 0.9)), end)
    return touches_nothing(
        Plant(layout, (script,), f"it {kind}, and misses by {cm(offset)}", rng.random() < 0.5, effect=effect)
    )


def tracking_lost(rng: Generator, stage: Stage, number: int) -> Plant | None:
    kind, late = turn(("vanishes", "hidden"), number), number % 4 == 2
    layout = draw_layout(rng, stage, any_of(rng, PLACINGS if late else (*GRASPS, "push")))
    (script,) = faithful(layout)
    start = script.time_of("lift" if late else "approach", rng.uniform(0.6, 1))
    end = script.seconds - 0.7 if number % 4 == 3 and layout.task != "pick" else np.inf
    shows = f"{'is hidden' if kind == 'hidden' else kind} before the {'release' if late else 'contact'}"
    return failing(Plant(layout, (script,), shows, effect=Effect(kind, start, end)), "item")


def scene_cut(rng: Generator, stage: Stage, number: int) -> Plant | None:
    move = turn(("approach", "lift", "descend", "carry"), number)
    layout = draw_layout(rng, stage, any_of(rng, PLACINGS if number % 2 else (*GRASPS, "push_button", "push")))
    (script,) = faithful(layout)
    effect = Effect("cut", script.time_of(move, rng.uniform(0.3, 0.6)))
    return failing(Plant(layout, (script,), f"cuts to another room during the {move}", effect=effect), "item")
