"""Scoring videos, or joint logs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wmbench.errors import WmbenchError
from wmbench.runs.discover import Slot
from wmbench.runs.folder import UNFINISHED, Run, begin_run, check_replaceable, finish_run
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
    call: dict[str, Any] = {"out": out, "model": model, "tasks": tasks, "episode": episode, "fps": fps}
    parts: dict[str, Any] = {"weights": weights, "hand_tracker": hand_tracker, "hand_models": hand_models}
    return run_all(
        [prepare(videos, suite, assets=assets, engine=engine, **call, **parts)], jobs=jobs, progress=progress
    )[0]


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
    call: dict[str, Any] = {"out": out, "model": model, "tasks": tasks, "episode": episode, "fps": fps}
    return run_all([prepare(logs, suite, logs=True, engine=engine, **call)], jobs=jobs, progress=progress)[0]


def _absolute(path: Path | str | None) -> Path | None:
    return Path(path).resolve() if path else None


@dataclass(frozen=True)
class Cost:
    """What one file took."""

    seconds: dict[str, float]  # of each stage
    peak_memory: int  # bytes; the most that its worker has held so far
    worker: str


@dataclass(frozen=True, eq=False)
class Prepared:
    """A checked call, of which nothing is written yet."""

    suite: Suite
    out: Path | None
    settings: dict[str, Any]  # as in run.json
    rows: list[Row]  # as they stand if nothing is found out
    jobs: list[Job]  # one for each file
    pipeline: Pipeline
    details: dict[str, Any]


def prepare(
    videos: Path | str,
    suite: Suite | Path | str,
    *,
    logs: bool = False,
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
    fragility: int = 0,
    samples: int | None = None,
    cache: Path | str | bool = True,
) -> Prepared:
    """Check a call of `score`, or with `logs` of `execute`. Raises `WmbenchError`, and writes nothing.

    With `samples`, every episode owes that many. `cache` is the folder of actions that runs share: by default the
    user's, and with False none. Give a loaded `suite` to several calls, so that it is read once.
    """
    suite = suite if isinstance(suite, Suite) else load_suite(suite)
    extractor = None if logs else suite.extractor
    pipeline = Pipeline(engine, extractor, _absolute(weights), hand_tracker or None, _absolute(hand_models))
    plan = make_plan(Path(videos), suite, logs, model, tasks, episode, fps, samples)
    if plan.refusal:
        raise WmbenchError(plan.refusal)
    starts = {} if logs else _starts(suite, assets, [slot.episode for slot in plan.found.slots if slot.path])
    rows = [_blank_row(slot, plan) for slot in plan.found.slots]
    jobs = [
        Job(row, slot.episode, slot.path, slot.fps or fps, starts.get(slot.episode), tuple(starts.values()))
        for row, slot in zip(rows, plan.found.slots, strict=True)
        if slot.path
    ]
    _ = pipeline.engine
    described = None if logs else pipeline.extractor.describe()
    settings = plan.settings | pipeline.settings() | {"fragility": fragility}
    if out:
        check_replaceable(Path(out), settings)
    details = {"settings": settings, "suite_sha256": suite.sha256, "extractor": described, **_not_scored(plan, suite)}
    return Prepared(suite, Path(out) if out else None, settings, rows, jobs, pipeline, details)


def run_all(
    prepared: Sequence[Prepared],
    *,
    jobs: int = 1,
    cluster: str | None = None,
    timeout: float | None = None,
    progress: Progress | None = None,
    on_done: Callable[[Job, Row, Cost], None] | None = None,
    isolate: bool = False,
) -> list[Run]:
    """Work through the runs, and return them in order. Commands set `isolate`, so that one job has a process too."""
    if jobs < 1:
        raise WmbenchError(f"The number of jobs must be at least 1, not {jobs}.")
    report, runs = progress or (lambda *_: None), []
    done, total = 0, sum(len(one.jobs) for one in prepared)
    report(done, total)
    for one in prepared:
        folder = begin_run(one.out, one.settings)
        rows = {(row.task, row.episode, row.sample): row for row in one.rows}
        for row in run_jobs(one.pipeline, one.jobs, folder / UNFINISHED, jobs):
            rows[row.task, row.episode, row.sample] = row
            done += 1
            report(done, total)
        runs.append(finish_run(folder, one.details, list(rows.values())))
    return runs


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
