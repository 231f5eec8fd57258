"""Asking what other actions would have done in an episode's scene."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from wmbench.analysis.replay.playback import Playback, load_playback
from wmbench.analysis.replay.selection import Where
from wmbench.core.actions import Actions
from wmbench.core.judge.verdict import Verdict


@dataclass(frozen=True)
class WhatIf:
    stored: Verdict
    edited: Verdict
    changed: bool  # whether success, progress or a step's time differs

    @classmethod
    def of(cls, shown: Playback) -> WhatIf:
        return cls(shown.stored, shown.verdict, shown.changed)


def what_if(
    run: Where,
    task: str | None = None,
    episode: int | None = None,
    *,
    actions: Actions | Path | str,
    sample: int | None = None,
    suite: str | Path | None = None,
) -> WhatIf:
    """Execute other actions in an episode's scene, and write nothing.

    The result has the `stored` and the `edited` verdict, and whether it `changed`.

    Args:
        run, task, episode, sample, suite: As in `write_replay`.
        actions: `Actions`, or an .npz file with `time`, `joints` and `gripper`.
    """
    return WhatIf.of(load_playback(run, task, episode, sample=sample, actions=actions, suite=suite))
