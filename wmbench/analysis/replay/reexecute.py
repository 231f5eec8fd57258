"""A new run from the actions that another has stored, executed in another engine."""

from __future__ import annotations

import hashlib
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from wmbench.analysis.ranking.find_runs import is_sweep, load_runs
from wmbench.analysis.replay.episode import Selected
from wmbench.analysis.replay.execution import count_workers
from wmbench.inputs.objects.copies import store_looks
from wmbench.inputs.robots.store import store_robot
from wmbench.inputs.suite.suite import Episode
from wmbench.scoring.batch import TIMEOUT, Progress
from wmbench.scoring.cache.fingerprint import Fingerprint, take_fingerprint
from wmbench.scoring.cache.record import Record, read_record, write_record
from wmbench.scoring.parallel.pools import Pool, local_pool
from wmbench.scoring.parallel.work_items import LoadPlugins
from wmbench.scoring.parallel.worker import LONGEST_LOADING, WorkerLost
from wmbench.scoring.parallel.worker_context import WorkerContext, WorkItem
from wmbench.scoring.pipeline.extraction import Files, extracted_files
from wmbench.scoring.pipeline.fragility import Fragility
from wmbench.scoring.pipeline.job import Job
from wmbench.scoring.pipeline.outcome import Outcome, score_file
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.scoring.results.commit import UNFINISHED
from wmbench.scoring.results.output_folder import OutputFolder, writing
from wmbench.scoring.results.row import Row
from wmbench.scoring.results.run_folder import Run, commit_run
from wmbench.scoring.unsupported_tasks import refused_tasks
from wmbench.sim.physx.backends import backend_of
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError


def reexecute(
    run: Path | str,
    *,
    engine: str,
    out: Path | str | None = None,
    jobs: int = 1,
    progress: Progress | None = None,
) -> Run:
    """Execute a run's stored actions in another engine, and return the new run. An interrupted call is resumed.

    Args:
        run: A run folder. Nothing else is read, and it is left as it is.
        engine: `mujoco`, `physx`, `isaacsim`, or a plugged-in engine's name.
        out: The new run's folder. By default it is one under ./runs.
        jobs: The number of worker processes.
        progress: Called with the episodes done and their total.
    """
    workers, source = count_workers([engine], jobs), _load(Path(run), out)
    scored = [Selected.from_row(source, row) for row in source.rows if row.status == "scored"]
    refused = refused_tasks(backend_of(engine), ((selected.task, selected.setup.scene) for selected in scored))
    pipeline, code = Pipeline(engine), take_fingerprint(engine, None)
    items = [_work_item(selected, pipeline, code) for selected in scored if selected.task not in refused]
    if not items:
        raise WmbenchError(f"{run} has nothing to execute. {next(iter(refused.values()), 'None of it was scored.')}")
    rows = [row for row in source.rows if row.task not in refused]
    details = _details(source, engine, refused)
    with (
        closing(OutputFolder(Path(out) if out else None, details["settings"], reuse=False)) as place,
        closing(local_pool(min(workers, len(items)))) as pool,
    ):
        ((_, said),) = pool.run([(0, LoadPlugins(pipeline=pipeline, code=code, only_engine=True))], LONGEST_LOADING)
        if isinstance(said, WorkerLost):
            raise WmbenchError(f"Cannot load {engine}. {said.message}")
        folder = place.begin(details["settings"])
        with writing(folder):
            store_robot(scored[0].setup.scene.robot_model, folder)
            store_looks((one.setup.scene for one in scored), folder)
        done = _execute(items, pool, folder, digest(code.judging, engine, said.engine), progress)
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
    """Return the new `run.json`, without the other engine's test for fragility and calibration."""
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
class _Reexecute(WorkItem):
    job: Job
    record: Record  # of how the actions were read
    stored: Files
    content: str | None  # the hash of the video or log

    def run(self, context: WorkerContext) -> Outcome:
        assert self.record.reading
        stored = (self.record.reading, self.stored)
        return score_file(self.job, context.pipeline(self), Fragility(), self.content, stored)


def _work_item(selected: Selected, pipeline: Pipeline, code: Fingerprint) -> _Reexecute:
    row, setup, folder = selected.row, selected.setup, selected.files.folder
    assert row
    if not (found := read_record(folder)):
        raise WmbenchError(f"A file in {folder} is damaged, or was changed after it was scored. Score that run again.")
    record, files = found[0], extracted_files(found[1])
    blank = Row(
        *(row.model, row.suite, row.task, row.episode, row.sample, "missing", dict.fromkeys(row.steps)),
        reference_success=False if setup.task.reference else None,
        source=row.source,
        example=row.example,
        factor=row.factor,
        layout=row.layout,
        did_other=False if setup.task.other else None,
    )
    episode = Episode(setup.task, setup.episode, setup.scene, setup.camera, None, None, None)
    job = Job(blank, episode, Path(row.source or ""), setup.fps)
    return _Reexecute(pipeline=pipeline, code=code, job=job, record=record, stored=files, content=setup.source_sha256)


def _execute(
    items: list[_Reexecute], pool: Pool, folder: Path, engine_key: str, progress: Progress | None
) -> dict[tuple[str, int, int], Row]:
    """Execute what is not stored yet, into `.unfinished`, and return all rows by task, episode and sample."""
    done: dict[tuple[str, int, int], Row] = {}

    def keep(item: _Reexecute, record: Record | None, outcome: Outcome) -> None:
        with writing(folder):
            write_record(folder / UNFINISHED / item.job.folder, record, outcome.files, outcome.trace)
        done[outcome.row.task, outcome.row.episode, outcome.row.sample] = outcome.row
        if progress:
            progress(len(done), len(items))

    waiting = []
    for item in items:
        contents = {name: hashlib.sha256(content).hexdigest() for name, content in item.stored.items()}
        key = digest(engine_key, item.record.verdict_key, contents, item.job.row)
        earlier = (read_record(base / item.job.folder) for base in (folder / UNFINISHED, folder))
        record, files = next((one for one in earlier if one and one[0].verdict_key == key), (None, {}))
        if record and record.row:
            keep(item, record, Outcome(record.row, files=files))
        else:
            waiting.append(((item, key), item))
    for (item, key), answer in pool.run(waiting, TIMEOUT):
        if isinstance(answer, WorkerLost):
            answer = Outcome.lost(item.job, answer.message)
        keep(item, None if answer.trace else replace(item.record, verdict_key=key, row=answer.row), answer)
    return done
