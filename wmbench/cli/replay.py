"""`wmbench replay`."""

from __future__ import annotations

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option

import wmbench
from wmbench.cli import options
from wmbench.cli.output import print_json, progress_bar, say, warn
from wmbench.cli.run_table import verdict_word
from wmbench.utils.errors import WmbenchError

UNSCORED = ("missing", "rejected", "refused", "error")


def replay(
    run: Annotated[Path, Argument(help="A run folder, a sweep's, or one episode's folder.")],
    task: Annotated[str | None, Argument(help="The task. --verify without it checks the whole run.")] = None,
    episode: Annotated[int | None, Argument(help="The episode's number.")] = None,
    out: Annotated[
        Path | None,
        Option(help="A .mp4, a .png or .pdf (a filmstrip), .rrd (Rerun) or USD file. Default: an MP4 in RUN/replays."),
    ] = None,
    model: Annotated[str | None, Option(help="Whose run of a sweep to show.")] = None,
    caption: Annotated[str | None, Option(help="The caption's title. Default: the task and the episode.")] = None,
    no_caption: Annotated[bool, Option("--no-caption", help="Leave the caption out.")] = False,
    verify: Annotated[bool, Option("--verify", help="Execute again, and exit with 1 if a verdict differs.")] = False,
    view: Annotated[bool, Option("--view", help="Play the motion in MuJoCo's viewer.")] = False,
    sample: Annotated[int | None, Option(help="Default: the first that was scored; with --verify, all.")] = None,
    actions: Annotated[
        Path | None, Option(help="An edited copy of actions.npz, to execute instead. The run is not changed.")
    ] = None,
    videos: Annotated[Path | None, Option(help="Where the videos are now. One is known by its hash.")] = None,
    suite: Annotated[
        str | None, Option(help="Your own suite, for its aliases and looks; or which suite of a sweep.")
    ] = None,
    assets: options.AssetsFolder = None,
    trace: options.Trace = None,
    jobs: options.Jobs = options.JOBS,
    as_json: options.AsJson = False,
) -> None:
    """Show an episode beside its simulation, or execute it again.

    With --verify, --view or --actions, a file is written only if --out is given. Only an earlier replay is overwritten.

    Example: wmbench replay runs/mine pick 3 --out figure.pdf
    """
    from wmbench.analysis.replay.playback import load_playback
    from wmbench.analysis.replay.selection import choose_run
    from wmbench.analysis.replay.what_if import WhatIf
    from wmbench.cli import replay_tables

    if caption and no_caption:
        raise WmbenchError("Give either --caption or --no-caption.")
    result: dict[str, Any] = {}
    shown, failed = None, False
    writes = out is not None or not (verify or view or actions)
    if trace and not writes:
        raise WmbenchError("--trace draws a file. With --verify, --view or --actions, give --out too.")
    if out:
        from wmbench.analysis.replay.write import check_out

        check_out(out)
    if view:
        from wmbench.analysis.replay.viewer import check_display

        check_display()
    where = choose_run(run, model, suite)
    if writes or view or actions:
        shown = load_playback(
            where, task, episode, sample=sample, actions=actions, videos=videos, suite=suite, assets=assets
        )
        task, episode, sample = shown.selected.task, shown.selected.episode, shown.selected.sample
        result |= {"task": task, "episode": episode, "sample": sample}
    if shown and actions:
        for warning in shown.warnings:
            warn(warning)
        result["what_if"], failed = asdict(WhatIf.of(shown)), verify and shown.changed
        if not as_json:
            replay_tables.print_what_if(shown.selected.label, WhatIf.of(shown))
    elif verify:
        with progress_bar("Verifying") as progress:
            checks = wmbench.verify(where, task, episode, sample=sample, suite=suite, jobs=jobs, progress=progress)
        result["checks"], failed = [asdict(check) for check in checks], any(check.failed for check in checks)
        if not failed and all(check.outcome in UNSCORED for check in checks):
            raise WmbenchError(f"Nothing was scored, so nothing can be verified: {replay_tables.tally(checks)}.")
        if not as_json:
            replay_tables.print_checks(checks)
    if shown and writes:
        from wmbench.analysis.replay.write import write

        with progress_bar("Drawing") as progress:
            written = write(shown, out, not no_caption and (True if caption is None else caption), progress, trace)
        result |= {name: str(value) if isinstance(value, Path) else value for name, value in vars(written).items()}
        if written.note:
            warn(f"{written.note} The simulation is shown alone.")
        if not as_json:
            say(f"Wrote {written.path}, of {shown.title}: a {verdict_word(shown.verdict.success)}.")
    if as_json:
        print_json(result | ({"verified": not failed} if verify else {}))
    if shown and view:
        from wmbench.analysis.replay.viewer import play

        play(shown)
    raise Exit(int(failed))
