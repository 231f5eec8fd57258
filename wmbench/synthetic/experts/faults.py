"""Ways to spoil an expert's script. Each gives None for a script that it does not apply to."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from wmbench.core.geometry import Array
from wmbench.synthetic.experts.script import Script

ASIDE, TOO_HIGH, MISPLACED = (0.06, 0.1), (0.045, 0.07), (0.1, 0.16)  # m, from least to most
NEARLY = (0.01, 0.03)  # m; about what a reader can be off by itself
_WORK = ("lift", "carry", "push", "drag", "tilt", "cut")  # the moves that move an object

Fault = Callable[[Script, Generator], Script | None]


def shift_aside(script: Script, rng: Generator) -> Script:
    """Shift all of it beside its place, in any level direction."""
    return script.shifted(_level_offset(rng, ASIDE), script.names.index("approach"))


def shift_slightly(script: Script, rng: Generator) -> Script:
    """Shift all of it a little from its place, in any direction but down."""
    way = rng.normal(size=3)
    way[2] = abs(way[2])
    return script.shifted(rng.uniform(*NEARLY) * way / np.linalg.norm(way), script.names.index("approach"))


def shift_up(script: Script, rng: Generator) -> Script:
    return script.shifted((0, 0, rng.uniform(*TOO_HIGH)), script.names.index("approach"))


def never_close(script: Script, _: Generator) -> Script | None:
    return keep_open(script, script.names.index("approach")) if "close" in script.names else None


def drop(script: Script, _: Generator) -> Script | None:
    """Open the fingers once the object is up, and go on without it."""
    if "lift" not in script.names:
        return None
    lifted = script.through("lift")
    first, dropped = len(lifted.moves), lifted.then("open", opening=script.widest)
    return keep_open(Script((*dropped.moves, *script.moves[first:])), first)


def misplace(script: Script, rng: Generator) -> Script | None:
    """Carry the object to another place, and let go of it there."""
    return (
        script.shifted(_level_offset(rng, MISPLACED), script.names.index("carry")) if "carry" in script.names else None
    )


def give_up(script: Script, _: Generator) -> Script | None:
    """End just before the last stretch in which an object would be moved."""
    first = max((index for index, name in enumerate(script.names) if name in _WORK), default=None)
    if first is None:
        return None
    while script.names[first - 1] == script.names[first]:
        first -= 1
    return Script(script.moves[:first]).then("rest", seconds=script.last.seconds)


def keep_open(script: Script, first: int) -> Script:
    later = (move if move.pointing else replace(move, opening=script.widest) for move in script.moves[first:])
    return Script((*script.moves[:first], *later))


def _level_offset(rng: Generator, lengths: tuple[float, float]) -> Array:
    return random_level_direction(rng) * rng.uniform(*lengths)


def random_level_direction(rng: Generator) -> Array:
    """Draw a unit vector (3,) in the xy plane."""
    angle = rng.uniform(0, 2 * np.pi)
    return np.array([np.cos(angle), np.sin(angle), 0.0])
