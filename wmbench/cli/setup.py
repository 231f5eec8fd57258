"""`wmbench tasks`, `inputs`, `fetch` and `doctor`."""

from __future__ import annotations

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from wmbench.cli import options
from wmbench.cli.output import console, new_table, print_json, progress_bar, resumable, say, warn
from wmbench.inputs.suite.fetch import COMMIT, HAND_FOLDER, URL
from wmbench.utils.errors import WmbenchError


def tasks(
    suite: Annotated[str | None, typer.Option(help="Only this suite: a built-in name, or a path.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """List the suites with their tasks, steps and goals."""
    from wmbench.inputs.suite.load import load_suite
    from wmbench.inputs.suite.locate import built_in_suites

    listing = []
    for loaded in map(load_suite, [suite] if suite else built_in_suites()):
        examples = sum(task.example for task in loaded.tasks.values())
        counted = sum(not episode.task.example for episode in loaded.episodes)
        size = f"{len(loaded.tasks) - examples} tasks, {counted} episodes"
        besides = f", and examples outside the score ({examples})" if examples else ""
        title = f"{loaded.name}: {size}{besides}. {loaded.description}"
        table = new_table("Task", "Episodes", "Steps", "Goal", title=title)
        table.columns[0].no_wrap = True
        for name, task in loaded.tasks.items():
            episodes = len(loaded.select([name]))
            goal = f"{task.goal}, for {task.goal.hold:g} s"
            table.add_row(f"{name} (example)" if task.example else name, str(episodes), ", ".join(task.steps), goal)
            entry = {"suite": loaded.name, "task": name, "episodes": episodes, "steps": [*task.steps], "goal": goal}
            listing.append(entry | {"example": task.example})
        if not as_json:
            console().print(table)
    if as_json:
        print_json(listing)


def inputs(
    suite: options.SuiteName,
    out: Annotated[Path, typer.Option(help="The folder to write.")],
    assets: options.AssetsFolder = None,
    task: options.TaskNames = None,
    transfer: Annotated[bool, typer.Option("--transfer", help="Add a video of a hand that does each task.")] = False,
    episodes: Annotated[
        int | None, typer.Option(min=1, help="With --transfer: how many of each task. Default: 3.")
    ] = None,
    jobs: options.Jobs = None,
) -> None:
    """Write the first frames, prompts and a manifest to give a video model."""
    if transfer:
        return _transfer_inputs(suite, out, task or [], episodes or 3, jobs or options.default_jobs())
    if episodes:
        raise WmbenchError("--episodes goes with --transfer. A score needs all of a task's episodes.")
    from wmbench.inputs.suite.assets import find_assets
    from wmbench.inputs.suite.load import load_suite
    from wmbench.inputs.suite.model_inputs import MANIFEST, corrected_prompts, skipped_examples, write_inputs

    loaded = load_suite(suite)
    count = write_inputs(find_assets(loaded, assets), out, task or ())
    say(f"Wrote {count} first frames and prompts, listed in {out / MANIFEST}.")
    for sentence in corrected_prompts(loaded, task or ()):
        say(sentence)
    if skipped := skipped_examples(loaded, task or ()):
        say(f"Skipped: {skipped}")
    say("Save each video under the name in its `video` field, then run `wmbench score` on that folder or manifest.")


def _transfer_inputs(suite: str, out: Path, tasks: list[str], episodes: int, jobs: int) -> None:
    from wmbench.synthetic.probes.demonstrations import write_transfer_inputs

    with resumable(), progress_bar("Filming") as progress:
        key = write_transfer_inputs(suite, out, tasks=tasks, episodes=episodes, jobs=jobs, progress=progress)
    for note in key.notes:
        warn(note)
    say(
        f"Wrote {len(key.cases)} first frames, each with a rendered hand's demonstration: see {out / 'manifest.jsonl'}."
    )
    say(f"Save each video under the name in the manifest, then run: wmbench probe score {shlex.quote(str(out))} VIDEOS")


def fetch(
    out: Annotated[
        Path | None, typer.Option("--out", "--assets", help="Where to clone. Default: WMBENCH_ASSETS, else the cache.")
    ] = None,
    url: Annotated[str, typer.Option(help="The repository, or a mirror of it.")] = URL,
    commit: Annotated[str, typer.Option(help="The commit to check out.")] = COMMIT,
) -> None:
    """Download the real suites' first frames, prompts and joint logs from RoboWM-Bench."""
    from wmbench.inputs.suite import assets
    from wmbench.inputs.suite.fetch import fetch as clone

    folder = out or assets.default_clone()
    verb = "Completed" if (folder / ".git").exists() else "Cloned"
    with console(stderr=True).status("Cloning"):
        new = clone(folder, url, commit)
    say(f"{verb if new else 'Already have'} {commit} in {folder}." + (" Give it as --assets." if out else ""))
    if not (folder / HAND_FOLDER).is_dir():
        warn(f"{folder} lacks {HAND_FOLDER}, which robowm-human needs. Check it out there, or choose another --out.")
    say("The data is the work of Feng Jiang and co-authors (arXiv:2604.19092). Cite them if you use it.")


def doctor(assets: options.AssetsFolder = None, as_json: options.AsJson = False) -> None:
    """Check the installation. Exits with 1 if it cannot score."""
    from wmbench.cli.doctor import examine

    findings = list(examine(assets))
    table = new_table("Check", "State", "Detail")
    for found in findings:
        state = "ok" if found.works else "FAILED" if found.required else "absent"
        table.add_row(found.subject, state, found.detail, style="red" if state == "FAILED" else None)
    if as_json:
        print_json([asdict(found) for found in findings])
    else:
        console().print(table)
    raise typer.Exit(int(any(found.required and not found.works for found in findings)))
