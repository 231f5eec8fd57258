"""Scoring videos, or joint logs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from wmbench.errors import WmbenchError
from wmbench.runs.discover import Slot
from wmbench.runs.folder import UNFINISHED, Run, begin_run, finish_run
from wmbench.runs.pipeline import Job, Pipeline
from wmbench.runs.plan import Plan, make_plan
from wmbench.runs.row import Row
from wmbench.runs.workers import run_jobs
from wmbench.suite.assets import find_assets
from wmbench.suite.load import load_suite
from wmbench.suite.starts import starts_of
from wmbench.suite.suite import Episode, Suite
from wmbench.video import decode
from wmbench.video.starts import Start

Progress = Callable[[int, int], None]  # files done, files in all


def score(
    videos: Path | str,
    suite: Path | str,
    *,
    assets: Path | str | None = None,
    out: Path | str | None = None,
    model: str | None = None,
    tasks: Sequence[str] = (),
    episode: int | None = None,
    fps: float | None = None,
    engine: str = "mujoco",
    weights: Path | str | None = None,
    hand_tracker: str | None = None,
    hand_models: Path | str | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Run:
    """Read the motion out of each video, execute it, judge it, and write a run folder.

    The arguments are those of `wmbench score`. With `jobs` above 1, call it under `if __name__ == "__main__":`.
    Raises `WmbenchError` for a wrong call; a bad video only gets a `rejected` row.
    """
    loaded = load_suite(suite)
    pipeline = Pipeline(engine, loaded.extractor, _absolute(weights), hand_tracker or None, _absolute(hand_models))
    plan = make_plan(Path(videos), loaded, False, model, tasks, episode, fps)
    return _run(pipeline, plan, loaded, assets, out, jobs, progress)


def execute(
    logs: Path | str,
    suite: Path | str,
    *,
    out: Path | str | None = None,
    model: str | None = None,
    tasks: Sequence[str] = (),
    episode: int | None = None,
    fps: float | None = None,
    engine: str = "mujoco",
    jobs: int = 1,
    progress: Progress | None = None,
) -> Run:
    """The same as `score`, from joint logs instead of videos. `fps` is their rate."""
    loaded = load_suite(suite)
    plan = make_plan(Path(logs), loaded, True, model, tasks, episode, fps)
    return _run(Pipeline(engine), plan, loaded, None, out, jobs, progress)


def _absolute(path: Path | str | None) -> Path | None:
    return Path(path).resolve() if path else None


def _run(
    pipeline: Pipeline,
    plan: Plan,
    suite: Suite,
    assets: Path | str | None,
    out: Path | str | None,
    workers: int,
    progress: Progress | None,
) -> Run:
    if workers < 1:
        raise WmbenchError(f"The number of jobs must be at least 1, not {workers}.")
    if plan.refusal:
        raise WmbenchError(plan.refusal)
    videos = pipeline.extractor_name is not None
    starts = _starts(suite, assets, [slot.episode for slot in plan.found.slots if slot.path]) if videos else {}
    rows, jobs = {}, []
    for slot in plan.found.slots:
        row = rows[slot.episode.task.name, slot.episode.number, slot.sample] = _blank_row(slot, plan)
        if slot.path:
            fps = slot.fps or plan.settings["fps"]
            jobs.append(Job(row, slot.episode, slot.path, fps, starts.get(slot.episode), tuple(starts.values())))
    # Broken engines and weights are the call's fault: they stop it here, not one episode at a time.
    # What an extractor fetches on first need is also fetched here, once, before any worker starts.
    _ = pipeline.engine
    extractor = pipeline.extractor.describe() if videos else None

    settings = plan.settings | pipeline.settings()
    folder = begin_run(Path(out) if out else None, settings)
    report = progress or (lambda *_: None)
    report(0, len(jobs))
    for done, row in enumerate(run_jobs(pipeline, jobs, folder / UNFINISHED, workers), 1):
        rows[row.task, row.episode, row.sample] = row
        report(done, len(jobs))
    details = {"settings": settings, "suite_sha256": suite.sha256, "extractor": extractor, **_not_scored(plan, suite)}
    return finish_run(folder, details, list(rows.values()))


def _starts(suite: Suite, folder: Path | str | None, scored: Sequence[Episode]) -> dict[Episode, Start]:
    """The suite's first frames. Those of the `scored` episodes must be sound; examples alone need no assets."""
    needed = dict.fromkeys(episode for episode in scored if episode.first_frame or not episode.task.example)
    try:
        assets = find_assets(suite, folder)
    except WmbenchError:
        if needed:
            raise
        return {}
    for episode in needed:
        decode.read_image(assets.first_frame(episode))
    return starts_of(assets)


def _not_scored(plan: Plan, suite: Suite) -> dict[str, object]:
    """What `run.json` records of the files, tasks and episodes that have no row."""
    listing, tasks, number = plan.listing(), plan.settings["tasks"], plan.settings["episode"]
    return {
        "unmatched": [entry["source"] for entry in listing["extra"]],
        "ambiguous": listing["ambiguous"],
        "omitted_tasks": [name for name, task in suite.tasks.items() if name not in tasks and not task.example],
        "omitted_episodes": [one.number for one in suite.select(tasks) if number not in (None, one.number)],
        "other_models": plan.found.other_models,
    }


def _blank_row(slot: Slot, plan: Plan) -> Row:
    task = slot.episode.task
    return Row(
        model=slot.model or plan.settings["model"],
        suite=plan.settings["suite"],
        task=task.name,
        episode=slot.episode.number,
        sample=slot.sample,
        status="missing",
        steps=dict.fromkeys(task.steps),
        reference_success=False if task.reference else None,
        source=plan.found.name(slot.path) if slot.path else None,
        example=task.example,
    )
