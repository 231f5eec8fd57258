"""Ways to spoil an expert's script. Each gives None for a script that it does not apply to."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from wmbench.core.geometry import Array
from wmbench.core.robot.franka import MAX_OPENING
from wmbench.synthetic.experts.script import Script

ASIDE, TOO_HIGH, MISPLACED = (0.06, 0.1), (0.045, 0.07), (0.1, 0.16)  # m, from least to most
NEARLY = (0.01, 0.03)  # m; about what a reader can be off by itself
_WORK = ("lift", "carry", "push", "drag", "tilt")  # the moves that move an object

Fault = Callable[[Script, Generator], Script | None]


def aside(script: Script, rng: Generator) -> Script:
    """All of it happens beside its place, in any level direction."""
    return script.shifted(_level(rng, ASIDE), script.names.index("approach"))


def nearly(script: Script, rng: Generator) -> Script:
    """Shift all of it a little from its place, in any direction but down."""
    way = rng.normal(size=3)
    way[2] = abs(way[2])
    return script.shifted(rng.uniform(*NEARLY) * way / np.linalg.norm(way), script.names.index("approach"))


def too_high(script: Script, rng: Generator) -> Script:
    return script.shifted((0, 0, rng.uniform(*TOO_HIGH)), script.names.index("approach"))


def never_closing(script: Script, _: Generator) -> Script | None:
    return opened(script, script.names.index("approach")) if "close" in script.names else None


def dropping(script: Script, _: Generator) -> Script | None:
    """The fingers open once the object is up, and the arm goes on without it."""
    if "lift" not in script.names:
        return None
    lifted = script.through("lift")
    first, dropped = len(lifted.moves), lifted.then("open", opening=MAX_OPENING)
    return opened(Script((*dropped.moves, *script.moves[first:])), first)


def misplacing(script: Script, rng: Generator) -> Script | None:
    """The object is carried to another place, and let go of there."""
    return script.shifted(_level(rng, MISPLACED), script.names.index("carry")) if "carry" in script.names else None


def giving_up(script: Script, _: Generator) -> Script | None:
    """It ends just before the last stretch in which an object would be moved."""
    first = max((index for index, name in enumerate(script.names) if name in _WORK), default=None)
    if first is None:
        return None
    while script.names[first - 1] == script.names[first]:
        first -= 1
    return Script(script.moves[:first]).then("rest", seconds=script.last.seconds)


def opened(script: Script, first: int) -> Script:
    later = (move if move.pointing else replace(move, opening=MAX_OPENING) for move in script.moves[first:])
    return Script((*script.moves[:first], *later))


def _level(rng: Generator, lengths: tuple[float, float]) -> Array:
    return random_level_direction(rng) * rng.uniform(*lengths)


def random_level_direction(rng: Generator) -> Array:
    """Draw a unit vector (3,) in the xy plane."""
    angle = rng.uniform(0, 2 * np.pi)
    return np.array([np.cos(angle), np.sin(angle), 0.0])
