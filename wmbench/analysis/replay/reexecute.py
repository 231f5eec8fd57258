"""A new run from the actions that another has stored, executed in another engine."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from wmbench.analysis.ranking.find_runs import is_sweep, load_runs
from wmbench.analysis.replay.episode import Source, Subject
from wmbench.inputs import plugins
from wmbench.inputs.suite.suite import Episode
from wmbench.scoring.batch import TIMEOUT
from wmbench.scoring.cache.fingerprint import Fingerprint, take_fingerprint
from wmbench.scoring.cache.record import Record, read_record, write_record
from wmbench.scoring.parallel.pools import Pool, local_pool
from wmbench.scoring.parallel.work_items import LoadPlugins
from wmbench.scoring.parallel.worker import LONGEST_LOADING, WorkerLost
from wmbench.scoring.parallel.worker_context import WorkerContext, WorkItem
from wmbench.scoring.pipeline.extraction import Files, Reading, extracted_files
from wmbench.scoring.pipeline.fragility import Fragility
from wmbench.scoring.pipeline.job import Job
from wmbench.scoring.pipeline.outcome import Outcome, score_file
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.scoring.results.commit import UNFINISHED
from wmbench.scoring.results.episode_folder import ACTIONS
from wmbench.scoring.results.output_folder import OutputFolder, writing
from wmbench.scoring.results.row import Row
from wmbench.scoring.results.run_folder import Run, commit_run
from wmbench.scoring.unsupported_tasks import refused_tasks
from wmbench.sim.physx.backends import host_of, most_workers
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError

Progress = Callable[[int, int], None]


def reexecute(
    run: Path | str,
    *,
    engine: str,
    out: Path | str | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Run:
    """It reads only the run's folder, and leaves that as it is. What an interrupted call has done is not done again."""
    if host := host_of(engine):
        host.python()
    source = Source(_load(Path(run), out))
    subjects = [source.subject(row) for row in source.run.rows if row.status == "scored"]
    refused = refused_tasks(host, ((subject.task, subject.setup.scene) for subject in subjects))
    pipeline, code = Pipeline(engine), take_fingerprint(engine, None)
    orders = [_order(subject, pipeline, code) for subject in subjects if subject.task not in refused]
    if not orders:
        raise WmbenchError(f"{run} has nothing to execute. {next(iter(refused.values()), 'None of it was scored.')}")
    rows = [row for row in source.run.rows if row.task not in refused]
    details = _details(source.run, engine, refused)
    workers = (
        1 if plugins.find("engine", engine).module == "__main__" else most_workers([engine], min(jobs, len(orders)))
    )
    with (
        closing(OutputFolder(Path(out) if out else None, details["settings"], reuse=False)) as place,
        closing(local_pool(workers)) as pool,
    ):
        ((_, said),) = pool.run([(0, LoadPlugins(pipeline=pipeline, code=code, only_engine=True))], LONGEST_LOADING)
        if isinstance(said, WorkerLost):
            raise WmbenchError(f"Cannot load {engine}. {said.message}")
        folder = place.begin(details["settings"])
        done = _execute(orders, pool, folder, digest(code.judging, engine, said.engine), progress)
        with writing(folder):
            rows = [done.get((row.task, row.episode, row.sample), row) for row in rows]
            return commit_run(folder, details | {"engine": said.engine}, rows)


def _load(folder: Path, out: Path | str | None) -> Run:
    if is_sweep(folder):
        raise WmbenchError(f"{folder} is a sweep. Give one of its runs, or set `engine` in a copy of its config.")
    if out and Path(out).resolve().is_relative_to(folder.resolve()):
        raise WmbenchError(f"--out {out} would change {folder}. Choose another folder.")
    return load_runs(folder)[0]


def _details(run: Run, engine: str, refused: dict[str, str]) -> dict[str, Any]:
    """Of `run.json`. The test for fragility and the calibration were made in the other engine, and are dropped."""
    info = {
        key: value for key, value in run.info.items() if key not in ("format_version", "created", "versions", "cases")
    }
    tasks = list(dict.fromkeys(row.task for row in run.rows if row.task not in refused))
    counted = dict.fromkeys(row.task for row in run.rows if row.task in refused and not row.example)
    return info | {
        "settings": info["settings"] | {"engine": engine, "tasks": tasks, "fragility": 0},
        "omitted_tasks": [*info.get("omitted_tasks", ()), *counted],
        "refused_tasks": (info.get("refused_tasks") or {}) | refused,
        "archived": [],
        "unmatched": info.get("unmatched", []),
        "fragility": None,
        "calibration": None,
        "reexecuted": str(run.folder.resolve()),
    }


@dataclass(frozen=True, eq=False, kw_only=True)
class _Again(WorkItem):
    job: Job
    record: Record  # of how the actions were read
    stored: Files
    content: str | None  # the hash of the video or log

    def run(self, context: WorkerContext) -> Outcome:
        assert self.record.reading
        stored = (self.record.reading, self.stored)
        return score_file(self.job, context.pipeline(self), Fragility(), self.content, stored)


def _order(subject: Subject, pipeline: Pipeline, code: Fingerprint) -> _Again:
    row, setup, folder = subject.row, subject.setup, subject.files.folder
    assert row
    if found := read_record(folder):
        record, files = found[0], extracted_files(found[1])
    elif subject.rebuilt:
        reading = Reading(row.notes, row.warnings, None if setup.executed else row.failure)
        record, files = Record("", {}, reading), {ACTIONS: subject.files.actions.to_bytes()}
    else:
        raise WmbenchError(f"A file in {folder} is damaged, or was changed after it was scored. Score that run again.")
    blank = Row(
        *(row.model, row.suite, row.task, row.episode, row.sample, "missing", dict.fromkeys(row.steps)),
        reference_success=False if setup.task.reference else None,
        source=row.source,
        example=row.example,
    )
    episode = Episode(setup.task, setup.episode, setup.scene, setup.camera, None, None, None)
    job = Job(blank, episode, Path(row.source or ""), setup.fps)
    return _Again(pipeline=pipeline, code=code, job=job, record=record, stored=files, content=setup.source_sha256)


def _execute(
    orders: list[_Again], pool: Pool, folder: Path, engine_key: str, progress: Progress | None
) -> dict[tuple[str, int, int], Row]:
    """The rows by task, episode and sample. Their folders are left below `.unfinished`."""
    done: dict[tuple[str, int, int], Row] = {}

    def keep(order: _Again, record: Record | None, outcome: Outcome) -> None:
        with writing(folder):
            write_record(folder / UNFINISHED / order.job.folder, record, outcome.files, outcome.trace)
        done[outcome.row.task, outcome.row.episode, outcome.row.sample] = outcome.row
        if progress:
            progress(len(done), len(orders))

    waiting = []
    for order in orders:
        contents = {name: hashlib.sha256(content).hexdigest() for name, content in order.stored.items()}
        key = digest(engine_key, order.record.verdict_key, contents, order.job.row)
        earlier = (read_record(base / order.job.folder) for base in (folder / UNFINISHED, folder))
        record, files = next((one for one in earlier if one and one[0].verdict_key == key), (None, {}))
        if record and record.row:
            keep(order, record, Outcome(record.row, files=files))
        else:
            waiting.append(((order, key), order))
    for (order, key), answer in pool.run(waiting, TIMEOUT):
        if isinstance(answer, WorkerLost):
            answer = Outcome.lost(order.job, answer.message)
        keep(order, None if answer.trace else replace(order.record, verdict_key=key, row=answer.row), answer)
    return done
