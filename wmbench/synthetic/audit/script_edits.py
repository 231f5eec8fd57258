"""Changes to one arm's script. One that never handles `subject` stays as it is."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from wmbench.core.geometry import Array
from wmbench.synthetic.audit.oracle import CARRIED
from wmbench.synthetic.experts.script import Move, Script

SET_DOWN = 0.006  # m; an expert lets go just above the support, and what is kept hold of should touch it


def _last(script: Script, name: str, subject: str) -> int | None:
    found = [index for index, move in enumerate(script.moves) if (move.name, move.subject) == (name, subject)]
    return found[-1] if found else None


def keep_hold(script: Script, subject: str) -> Script:
    """Stop where the script would let go of `subject`. If more work follows, do that with shut fingers."""
    if (opens := _last(script, "open", subject)) is None:
        return script
    later: Sequence[Move] = script.moves[opens:] if script.last.subject != subject else ()
    down = Script(script.moves[:opens]).then("lower", by=(0, 0, -SET_DOWN))
    return Script((*down.moves, *(replace(move, opening=0.0) for move in later)))


def lower_aside(script: Script, subject: str, by: Array) -> Script:
    """Go sideways before lowering `subject`, and do the rest there."""
    if (first := _last(script, "lower", subject)) is None:
        return script
    over = Script(script.moves[:first]).then("carry", by=by)
    return Script((*over.moves, *script.shifted(by, first).moves[first:]))


def drag_aloft(script: Script, subject: str) -> Script:
    """Do the script's drag in the air."""
    if (drag := _last(script, "drag", subject)) is None:
        return script
    end, up = script.moves[drag].pose[:3, 3], np.array([0, 0, 2 * CARRIED])
    carried = Script(script.moves[:drag]).then("lift", by=up).then("carry", end + up).then("lower", end)
    return Script((*carried.moves, *script.moves[drag + 1 :]))


def retrace(script: Script, subject: str, pause: float, letting_go: bool = True) -> Script:
    """Go up to letting go of `subject`, or to the end, and then backwards to where it was taken hold of."""
    if (closes := _last(script, "close", subject)) is None:
        return script
    opens = _last(script, "open", subject) or 0
    forth = script.moves[: opens + 1] if opens > closes else script.moves
    script = Script(forth).then("hold", seconds=pause)
    for move, earlier in pairwise(reversed(forth[closes - 2 if letting_go else closes :])):
        script = Script((*script.moves, replace(earlier, name="back", seconds=move.seconds)))
    return script
