"""`wmbench generate` and `frames`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import wmbench
from wmbench.cli import options
from wmbench.cli.output import progress_bar, resumable, say
from wmbench.cli.robot_option import choose_suite
from wmbench.utils.errors import WmbenchError

if TYPE_CHECKING:
    from wmbench.inputs.suite.suite import Suite

FACTORS = "room, light, distractors, start, camera, hands, wording"  # written out, since looking them up loads NumPy


def generate(
    suite: options.SuiteName,
    seed: Annotated[int, Option(min=0, help="Draws the episodes. 0 gives the built-in suites' fixed ones.")],
    out: Annotated[Path, Option(help="The new suite's folder.")],
    robot: options.RobotName = None,
    episodes: Annotated[int, Option(min=1, help="How many layouts for each task.")] = 20,
    tasks: options.TaskNames = None,
    vary: Annotated[
        list[str] | None, Option(metavar="FACTOR", help=f"Also change: {FACTORS}. May be repeated.")
    ] = None,
    one_at_a_time: Annotated[
        bool, Option("--one-at-a-time", help="Give each layout once unchanged, and once for each factor.")
    ] = False,
) -> None:
    """Write a suite like another, with new episodes from a seed.

    It also renders their first frames, which needs GL.

    Example: wmbench generate --suite sim-robot --seed 7 --out fresh
    """
    from wmbench.inputs.suite.generate import choose_factors, write_suite
    from wmbench.render.studio.opengl import device

    source = wmbench.load_suite(choose_suite(suite, robot))
    switches = choose_factors(vary or (), source) | ({"one_at_a_time": True} if one_at_a_time else {})
    if one_at_a_time and not (vary or any(episode.factor for episode in source.episodes)):
        raise WmbenchError(f"--one-at-a-time needs factors. Add --vary with any of {FACTORS}.")
    device()  # without GL, nothing is written
    written = wmbench.load_suite(write_suite(source, out, seed, episodes, tasks or (), layouts=True, vary=switches))
    _render(written)
    if same := [name for name in written.tasks if name not in written.varied]:
        say(f"These tasks have no `vary`, so they keep their own episodes: {', '.join(same)}.")
    say(f"{out} holds the suite {written.name}, with {len(written.episodes)} episodes. Give that path as --suite.")


def frames(
    suite: options.SuiteName,
    robot: options.RobotName = None,
    tasks: options.TaskNames = None,
    trace: options.Trace = None,
) -> None:
    """Render the first frames that a suite of yours lacks.

    Those that exist are kept, so a run that was stopped goes on.

    Example: wmbench frames --suite ./my_suite
    """
    _render(wmbench.load_suite(choose_suite(suite, robot)), tasks or (), trace)


def _render(suite: Suite, tasks: Sequence[str] = (), trace: options.Trace = None) -> None:
    from wmbench.synthetic.filming.first_frames import write_frames

    with resumable(), progress_bar("Rendering") as progress:
        count = len(write_frames(suite, tasks, progress, trace))
    say(f"Rendered {count} first frames in {suite.folder}." if count else f"{suite.folder} lacks no first frame.")
    if trace and (kept := len({episode.first_frame for episode in suite.select(tasks)}) - count):
        say(f"Kept {kept} that were there. To trace one anew, delete it, unless a model has been given it.")
