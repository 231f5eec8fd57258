"""Scoring a folder of videos, or of joint logs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from wmbench import logs as log_files
from wmbench.errors import WmbenchError
from wmbench.runs.discover import Slot, discover
from wmbench.runs.folder import UNFINISHED, Run, begin_run, finish_run
from wmbench.runs.pipeline import Job, Pipeline
from wmbench.runs.row import Row
from wmbench.runs.workers import run_jobs
from wmbench.suite.assets import find_assets
from wmbench.suite.load import load_suite
from wmbench.suite.suite import Suite
from wmbench.video import decode

Progress = Callable[[int, int], None]  # files done, files in all


def score(
    videos: Path | str,
    suite: Path | str,
    *,
    assets: Path | str | None = None,
    out: Path | str | None = None,
    model: str | None = None,
    tasks: Sequence[str] = (),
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
    return _run(pipeline, Path(videos), loaded, assets, out, model, tasks, jobs, progress)


def execute(
    logs: Path | str,
    suite: Path | str,
    *,
    out: Path | str | None = None,
    model: str | None = None,
    tasks: Sequence[str] = (),
    engine: str = "mujoco",
    jobs: int = 1,
    progress: Progress | None = None,
) -> Run:
    """The same as `score`, from joint logs instead of videos."""
    return _run(Pipeline(engine), Path(logs), load_suite(suite), None, out, model, tasks, jobs, progress)


def _absolute(path: Path | str | None) -> Path | None:
    return Path(path).resolve() if path else None


def _run(
    pipeline: Pipeline,
    source: Path,
    suite: Suite,
    assets: Path | str | None,
    out: Path | str | None,
    model: str | None,
    tasks: Sequence[str],
    workers: int,
    progress: Progress | None,
) -> Run:
    if workers < 1:
        raise WmbenchError(f"The number of jobs must be at least 1, not {workers}.")
    videos = pipeline.extractor_name is not None
    found = discover(source, suite, tasks, decode.SUFFIXES if videos else log_files.SUFFIXES, model or None)
    model = model or _only_model(found.slots) or source.resolve().name
    rows, jobs = {}, []
    for slot in found.slots:
        row = rows[slot.episode.task.name, slot.episode.number, slot.sample] = _blank_row(slot, model, suite, source)
        if slot.path:
            pictured = videos and (slot.episode.first_frame or not row.example)
            first_frame = find_assets(suite, assets).first_frame(slot.episode) if pictured else None
            jobs.append(Job(row, slot.episode, slot.path, first_frame))
    # Broken assets, engines and weights are the call's fault: they stop it here, not one episode at a time.
    # What an extractor fetches on first need is also fetched here, once, before any worker starts.
    for first_frame in {job.first_frame for job in jobs if job.first_frame}:
        decode.read_image(first_frame)
    _ = pipeline.engine
    extractor = pipeline.extractor.describe() if videos else None

    settings: dict[str, Any] = {
        "command": "score" if videos else "execute",
        "input": str(source.resolve()),
        "model": model,
        "suite": suite.name,
        "tasks": list(dict.fromkeys(episode.task.name for episode in suite.select(tasks))),
        **pipeline.settings(),
    }
    folder = begin_run(Path(out) if out else None, settings)
    report = progress or (lambda *_: None)
    report(0, len(jobs))
    for done, row in enumerate(run_jobs(pipeline, jobs, folder / UNFINISHED, workers), 1):
        rows[row.task, row.episode, row.sample] = row
        report(done, len(jobs))
    unmatched = [path.relative_to(source).as_posix() for path in found.unmatched]
    details = {"settings": settings, "suite_sha256": suite.sha256, "extractor": extractor, "unmatched": unmatched}
    omitted = [task for name, task in suite.tasks.items() if name not in settings["tasks"]]
    details["omitted_tasks"] = [task.name for task in omitted if not task.example]
    details["other_models"] = found.other_models
    return finish_run(folder, details, list(rows.values()))


def _only_model(slots: Sequence[Slot]) -> str | None:
    """The model that every file's name tells, if there is one."""
    models = {slot.model for slot in slots if slot.path}
    return models.pop() if len(models) == 1 else None


def _blank_row(slot: Slot, model: str, suite: Suite, source: Path) -> Row:
    task = slot.episode.task
    return Row(
        model=slot.model or model,
        suite=suite.name,
        task=task.name,
        episode=slot.episode.number,
        sample=slot.sample,
        status="missing",
        steps=dict.fromkeys(task.steps),
        reference_success=False if task.reference else None,
        source=slot.path.relative_to(source).as_posix() if slot.path else None,
        example=task.example,
    )
