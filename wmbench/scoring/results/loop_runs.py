"""What a reader must be told of a run that was played in a loop, wherever its score is shown."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from wmbench.scoring.results.world_runs import STAND_INS, world_of

if TYPE_CHECKING:  # the command line imports this module before it knows the command
    from wmbench.scoring.results.run_folder import Run

PLANNED = "videos"  # the `budget` of a planner's run
_COACHED = "Coached: the agent could ask for hints from a coach that sees the true state. Say so when you report it."
_PLANNED = "Planned: the model looked again after each motion. Do not set this beside the score of a single video."
_IN_A_WORLD = (
    "World model: the policy acted on imagined pictures. The score is that of those actions in the twin, and Looks "
    "done is the world model's. `wmbench policy rank` also has the policy's own."
)


def describe_loops(runs: Sequence[Run]) -> list[str]:
    """Say in a sentence each if runs were coached, were a planner's, or had a world model or a stand-in for one."""
    sentences = []
    for run in runs:
        settings, world = run.info["settings"], world_of(run)
        sentences += [_COACHED] * bool(settings.get("coach")) + [_PLANNED] * (settings.get("budget") == PLANNED)
        sentences += [_IN_A_WORLD] * bool(world) + ([STAND_INS[world["name"]]] if world and world["stand_in"] else [])
    return list(dict.fromkeys(sentences))
