"""`wmbench tasks`, `inputs`, `fetch` and `doctor`."""

from __future__ import annotations

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Exit, Option

import wmbench
from wmbench.cli import options
from wmbench.cli.output import console, print_json, print_tables, progress_bar, resumable, say, warn
from wmbench.cli.robot_option import choose_suite, render_frames
from wmbench.inputs.suite.fetch import COMMIT, HAND_FOLDER, URL
from wmbench.utils.errors import WmbenchError
from wmbench.utils.table import Table

if TYPE_CHECKING:
    from wmbench.inputs.suite.suite import Suite


def tasks(
    suite: Annotated[str | None, Option(help=f"Only this suite: {options.SUITES}, or the path of yours.")] = None,
    robot: options.RobotName = None,
    as_json: options.AsJson = False,
) -> None:
    """List the suites, and then their tasks, steps and goals.

    Example: wmbench tasks --suite sim-robot
    """
    from wmbench.inputs.suite.locate import built_in_suites

    if robot and not suite:
        raise WmbenchError("--robot needs a rendered --suite, such as sim-robot.")
    suites = [wmbench.load_suite(name) for name in ([choose_suite(suite, robot)] if suite else built_in_suites())]
    listing: list[dict[str, Any]] = [
        {"suite": one.name, "task": name, "episodes": len(one.select([name])), "steps": [*task.steps]}
        | {"goal": f"{task.goal}, for {task.goal.hold:g} s", "example": task.example}
        for one in suites
        for name, task in one.tasks.items()
    ]
    if as_json:
        return print_json(listing)
    if not suite:
        rows = [[one.name, *map(str, _count_scored(one)), one.description] for one in suites]
        note = "The tasks of each follow. For one suite alone: wmbench tasks --suite NAME"
        print_tables(Table("Suites", ["Suite", "Tasks", "Episodes", "About"], rows, [note], prose=1))
    for one in suites:
        own = [entry for entry in listing if entry["suite"] == one.name]
        rows = [
            [row["task"] + " (example)" * row["example"], str(row["episodes"]), ", ".join(row["steps"]), row["goal"]]
            for row in own
        ]
        examples = sum(entry["example"] for entry in own)
        besides = f", and examples outside the score ({examples})" if examples else ""
        title = "{}: {} tasks, {} episodes{}. {}".format(one.name, *_count_scored(one), besides, one.description)
        print_tables(Table(title, ["Task", "Episodes", "Steps", "Goal"], rows, prose=2))


def _count_scored(suite: Suite) -> tuple[int, int]:
    """Count the tasks and the episodes that are part of the score."""
    return sum(not task.example for task in suite.tasks.values()), sum(not one.task.example for one in suite.episodes)


def inputs(
    suite: options.SuiteName,
    out: Annotated[Path, Option(help="The folder to write. A file that you have changed is never overwritten.")],
    robot: options.RobotName = None,
    assets: options.AssetsFolder = None,
    tasks: options.TaskNames = None,
    subset: options.SubsetName = None,
    seeds: options.Seeds = 1,
    prompts: Annotated[
        Literal["short", "detailed"] | None, Option(help="Which of the tasks' `prompts`. Default: the usual one.")
    ] = None,
    transfer: Annotated[bool, Option("--transfer", help="Add a video of a hand that does each task.")] = False,
    episodes: Annotated[int | None, Option(min=1, help="With --transfer: how many of each task. Default: 3.")] = None,
    jobs: options.Jobs = options.JOBS,
) -> None:
    """Write the first frames and prompts to give a video model.

    Example: wmbench inputs --suite sim-robot --subset lite --out inputs
    """
    if transfer:
        if robot:
            raise WmbenchError("--robot does not go with --transfer, whose first frames show the suite's own robot.")
        if prompts:
            raise WmbenchError("--prompts does not go with --transfer.")
        if subset is not None or seeds > 1:
            raise WmbenchError("--subset and --seeds do not go with --transfer. Choose with --task and --episodes.")
        return _transfer_inputs(suite, out, tasks or [], episodes or 3, jobs)
    if episodes:
        raise WmbenchError("--episodes goes with --transfer. For fewer episodes, give --subset.")
    from wmbench.inputs.suite.assets import find_assets
    from wmbench.inputs.suite.model_inputs import MANIFEST, corrected_prompts, skipped_examples, write_inputs
    from wmbench.scoring.discovery.episode_list import find_subset

    if (chosen_suite := choose_suite(suite, robot)) != suite:
        render_frames(chosen_suite, tasks or (), subset)
    loaded = wmbench.load_suite(chosen_suite)
    chosen = find_subset(loaded, subset)
    count = write_inputs(find_assets(loaded, assets), out, tasks or (), chosen, seeds, prompts)
    listed = f"listed in {out / MANIFEST}" + f" with {seeds} seeds each" * (seeds > 1)
    say(f"Wrote {count} first frames and prompts, {listed}.", *corrected_prompts(chosen, tasks or ()))
    if skipped := skipped_examples(chosen, tasks or ()):
        say(f"Skipped: {skipped}")
    command = "wmbench score" + (f" --subset {shlex.quote(subset)}" if subset else "")
    command += f" --robot {shlex.quote(robot)}" if robot else ""
    say(f"Save each video under the name in its `video` field, then run `{command}` on that folder or manifest.")


def _transfer_inputs(suite: str, out: Path, tasks: list[str], episodes: int, jobs: int) -> None:
    from wmbench.synthetic.probes.demonstrations import write_transfer_inputs

    with resumable(), progress_bar("Filming") as progress:
        key = write_transfer_inputs(suite, out, tasks=tasks, episodes=episodes, jobs=jobs, progress=progress)
    warn(*key.notes)
    manifest = out / "manifest.jsonl"
    say(f"Wrote {len(key.cases)} first frames, each with a rendered hand's demonstration: see {manifest}.")
    say(f"Save each video under the name in the manifest, then run: wmbench probe score {shlex.quote(str(out))} VIDEOS")


def fetch(
    out: Annotated[
        Path | None, Option("--out", "--assets", help="Where to clone. Default: WMBENCH_ASSETS, else the cache.")
    ] = None,
    url: Annotated[str, Option(help="The repository, or a mirror of it.")] = URL,
    commit: Annotated[str, Option(help="The commit to check out.")] = COMMIT,
) -> None:
    """Download the real suites' frames, prompts and joint logs.

    Makes a sparse clone of RoboWM-Bench, which robowm-robot and robowm-human need.

    Example: wmbench fetch
    """
    from wmbench.inputs.suite import assets
    from wmbench.inputs.suite.fetch import fetch as clone

    folder = out or assets.default_clone()
    with console(stderr=True).status("Cloning"):
        new = clone(folder, url, commit)
    say(f"{'Cloned' if new else 'Already have'} {commit} in {folder}." + (" Give it as --assets." if out else ""))
    if not (folder / HAND_FOLDER).is_dir():
        warn(f"{folder} lacks {HAND_FOLDER}, which robowm-human needs. Check it out there, or choose another --out.")
    say("The data is the work of Feng Jiang and co-authors (arXiv:2604.19092). Cite them if you use it.")


def doctor(assets: options.AssetsFolder = None, as_json: options.AsJson = False) -> None:
    """Check the installation. Exits with 1 if it cannot score.

    Example: wmbench doctor
    """
    from wmbench.cli.doctor import examine

    findings = list(examine(assets))
    failed = {index: "red" for index, one in enumerate(findings) if one.required and not one.works}
    if as_json:
        print_json([asdict(one) for one in findings])
    else:
        rows = [
            [one.subject, "ok" if one.works else "FAILED" if one.required else "absent", one.detail] for one in findings
        ]
        print_tables(Table("", ["Check", "State", "Detail"], rows, prose=2, styles=failed))
    raise Exit(1 if failed else 0)
