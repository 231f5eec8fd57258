"""`wmbench audit`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from wmbench.cli import options
from wmbench.cli.output import console, new_table, print_json, progress_bar, resumable, say, warn

if TYPE_CHECKING:
    from wmbench.synthetic.audit.result import Audit, Finding


def audit(
    suite: options.SuiteName,
    task: options.TaskNames = None,
    episode: Annotated[int | None, typer.Option(min=0, help="Only this episode of each task.")] = None,
    out: Annotated[Path | None, typer.Option(help="The folder of the findings. Default: ./audits/<suite>.")] = None,
    hunts: Annotated[int, typer.Option(min=0, help="Try each hunt for false passes on this many episodes a task.")] = 2,
    hunt_all: Annotated[bool, typer.Option("--hunt-all", help="Try each hunt on every episode.")] = False,
    replays: Annotated[int, typer.Option(min=0, help="Write an MP4 for at most this many findings.")] = 20,
    jobs: options.Jobs = None,
    no_cache: Annotated[bool, typer.Option("--no-cache", help="Repeat what earlier audits found sound.")] = False,
    as_json: options.AsJson = False,
) -> None:
    """Try to break a suite: check its scenes and experts, and hunt for motions that pass without doing the task."""
    from wmbench.synthetic.audit import run

    with resumable(), progress_bar("Auditing") as progress:
        result = run.audit(
            suite,
            tasks=task or (),
            episode=episode,
            out=out,
            hunts=None if hunt_all else hunts,
            replays=replays,
            jobs=jobs or options.default_jobs(),
            cache=not no_cache,
            progress=progress,
        )
    if as_json:
        print_json(result.to_json())
    else:
        _print(result)
    if lacking := [name for name, one in result.tasks.items() if not one.expert]:
        warn(
            f"No `expert` in {', '.join(lacking)}: nothing shows that this can be solved, and false passes are hunted "
            "only by flailing, sweeping and throwing. Name its skills in the task file for the whole audit."
        )
    for error in result.errors:
        warn(error)
    raise typer.Exit(0 if result.clean else 1)


def _print(result: Audit) -> None:
    table = new_table("Task", "Episodes", "Hunted", "Passed", "Falsely", "Findings", title=f"Audit of {result.suite}")
    for name, task in result.tasks.items():
        counts = [sum(vars(tally)[key] for tally in task.hunts.values()) for key in ("tried", "passed", "false")]
        findings = sum(finding.task == name for finding in result.findings)
        table.add_row(name if task.expert else f"{name} (no expert)", *map(str, (task.episodes, *counts, findings)))
    for column in table.columns[1:]:
        column.justify = "right"
    console().print(table)
    for finding in result.findings:
        _print_finding(finding, result.folder)
    episodes, count = sum(task.episodes for task in result.tasks.values()), len(result.findings)
    reused = f" ({result.reused} unchanged since an earlier audit)" if result.reused else ""
    found = f"{count or 'No'} finding{'s' * (count != 1)} in {episodes} episode{'s' * (episodes != 1)}"
    say(f"{found}{reused}. Written to {result.folder}")


def _print_finding(finding: Finding, folder: Path) -> None:
    numbers = ", ".join(map(str, finding.episodes))
    say(f"{finding.task}, {finding.check}, in episode{'s' * (len(finding.episodes) > 1)} {numbers}")
    say(f"  {finding.message}", f"  {finding.remedy}", f"  {folder / (finding.replay or finding.folder)}", "")
