"""An ordinary run of motions that no file holds, such as those of a baseline or a policy."""

from __future__ import annotations

import shutil
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any

from wmbench.core.actions import Actions
from wmbench.inputs.objects.copies import store_looks
from wmbench.inputs.robots.store import store_robot
from wmbench.inputs.suite.subsets import Subset
from wmbench.scoring.cache.fingerprint import take_fingerprint
from wmbench.scoring.cache.record import Record, read_record, write_record
from wmbench.scoring.pipeline.extraction import pack_actions
from wmbench.scoring.pipeline.fragility import Fragility
from wmbench.scoring.pipeline.job import Job
from wmbench.scoring.pipeline.outcome import Outcome, score_file
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.scoring.prepare import blank_row, describe_suite
from wmbench.scoring.results.commit import EPISODES, UNFINISHED
from wmbench.scoring.results.output_folder import OutputFolder, writing
from wmbench.scoring.results.row import Row
from wmbench.scoring.results.run_folder import Run, commit_run
from wmbench.scoring.unsupported_tasks import refused_tasks
from wmbench.sim.physx.backends import backend_of
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError


def score_actions(job: Job, actions: Actions, pipeline: Pipeline) -> Outcome:
    """Execute, judge and diagnose `actions` as those of a log. An error becomes the row."""
    return score_file(job, pipeline, Fragility(), None, pack_actions(actions))


class MotionRun(AbstractContextManager["MotionRun"]):
    """A run in progress, which holds its folder. `store` an outcome for each of its `pending` jobs, and `finish`.

    Args:
        subset: The episodes, of which those of `tasks` are run. Those that the engine cannot execute are left out.
        out: The run's folder; by default one under ./runs. Only a run with the same settings is replaced.
        model: The name in the results.
        key: A hash of all that decides the motions. What an earlier call stored under the same one is kept.
        settings: More of run.json's `settings`.
        details: More of run.json.
        samples: How many motions each episode gets.
        keep_finished: Whether the episodes of a finished run in `out` are kept too, or only an interrupted one's.
    """

    def __init__(
        self,
        subset: Subset,
        tasks: Sequence[str] = (),
        *,
        out: Path | str | None,
        model: str,
        key: str,
        settings: Mapping[str, Any],
        details: Mapping[str, Any] | None = None,
        samples: int = 1,
        engine: str = "mujoco",
        keep_finished: bool = True,
    ) -> None:
        suite, chosen, self.pipeline = subset.suite, subset.select(tasks), Pipeline(engine)
        refused = refused_tasks(backend_of(engine), ((one.task.name, one.scene) for one in chosen))
        if not (episodes := [one for one in chosen if one.task.name not in refused]):
            raise WmbenchError(f"{next(iter(refused.values()))} Use --engine mujoco.")
        names = list(dict.fromkeys(one.task.name for one in episodes))
        owed = dict.fromkeys(one.task.name for one in subset.episodes if not one.task.example)
        call: dict[str, Any] = {"command": "execute", "input": None, "model": model, "suite": suite.name}
        call |= {
            "subset": subset.name,
            "tasks": names,
            "episode": None,
            "fps": None,
            "samples": samples,
            "fragility": 0,
        }
        self.details: dict[str, Any] = {
            "settings": call | self.pipeline.settings() | dict(settings),
            **{"extractor": None, "fragility": None, "engine": self.pipeline.engine_description, "models_sha256": {}},
            **describe_suite(suite),
            **{"unmatched": [], "ambiguous": [], "archived": [], "omitted_episodes": [], "other_models": []},
            **{"omitted_tasks": [name for name in owed if name not in names], "refused_tasks": refused},
            **(details or {}),
        }
        self.jobs = [
            Job(replace(blank_row(one, model, suite.name), sample=sample, source=one.stem), one, Path(one.stem))
            for one in episodes
            for sample in range(samples)
        ]
        self._key = digest(key, take_fingerprint(engine, None).judging, engine, self.details["engine"], suite.sha256)
        self._rows: dict[str, Row] = {}
        self._place = OutputFolder(Path(out) if out else None, self.details["settings"], reuse=False)
        try:
            self.folder = self._place.begin(self.details["settings"])
            with writing(self.folder):
                store_robot(suite.robot, self.folder)
                store_looks((episode.scene for episode in suite.episodes), self.folder)
            for job in self.jobs:
                self._resume(job, keep_finished)
        except BaseException:
            self._place.close()
            raise

    @property
    def pending(self) -> list[Job]:
        """The jobs that have no outcome yet."""
        return [job for job in self.jobs if job.folder not in self._rows]

    def store(self, job: Job, outcome: Outcome) -> None:
        """Write a job's outcome. A later call does it again if it is an error, or is not `lasting`."""
        key, lasting = digest(self._key, job.row), outcome.lasting and outcome.row.status != "error"
        record = Record(key, {}, outcome.reading, key, outcome.row) if lasting else None
        with writing(self.folder):
            write_record(self.folder / UNFINISHED / job.folder, record, outcome.files, outcome.trace)
        self._rows[job.folder] = outcome.row

    def finish(self) -> Run:
        """Commit the run. A job that is still pending gets a `missing` row."""
        kept = {self.folder / UNFINISHED / folder for folder in self._rows}
        with writing(self.folder):
            for stale in {*(self.folder / UNFINISHED / EPISODES).glob("*/*")} - kept:
                shutil.rmtree(stale)
            return commit_run(self.folder, self.details, [self._rows.get(job.folder, job.row) for job in self.jobs])

    def __exit__(self, *_: object) -> None:
        self._place.close()

    def _resume(self, job: Job, finished_too: bool) -> None:
        for base in (self.folder / UNFINISHED, self.folder)[: 1 + finished_too]:
            record, files = read_record(base / job.folder) or (None, {})
            if record and record.row and record.verdict_key == digest(self._key, job.row):
                self.store(job, Outcome(record.row, record.reading, files))
                return
