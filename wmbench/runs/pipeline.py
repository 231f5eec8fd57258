"""One file's way from video or log to verdict."""

from __future__ import annotations

import traceback
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from wmbench import plugins
from wmbench.actions import Actions
from wmbench.errors import RejectedError
from wmbench.files import write_text
from wmbench.judge.verdict import Failure, judge
from wmbench.logs import read_log
from wmbench.runs.folder import EPISODES
from wmbench.runs.row import Row, Status
from wmbench.suite.suite import Episode
from wmbench.video.clip import read_clip
from wmbench.video.decode import read_image


@dataclass(frozen=True, eq=False)
class Job:
    row: Row  # as it stands if nothing is found out
    episode: Episode
    path: Path
    first_frame: Path | None  # None for a log

    def failed(self, status: Status, mode: str, message: str) -> Row:
        return replace(self.row, status=status, failure=Failure(mode, None, None, message))


@dataclass(frozen=True)
class Pipeline:
    """The parts are named rather than held, so that each worker process can load its own."""

    engine_name: str
    extractor_name: str | None = None  # None executes logs
    weights: Path | None = None

    @cached_property
    def engine(self) -> plugins.Engine:
        return plugins.load("engine", self.engine_name)()

    @cached_property
    def extractor(self) -> plugins.Extractor:
        factory = plugins.load("extractor", str(self.extractor_name))
        return factory(weights=self.weights) if self.weights else factory()

    def run(self, job: Job, run_folder: Path) -> Row:
        """The job's row. Whatever goes wrong with one file, the others are still scored."""
        folder = f"{EPISODES}/{job.episode.stem}_seed{job.row.sample}"
        try:
            actions = self._actions(job)
            actions.save(run_folder / folder / "actions.npz")
            rollout = self.engine.execute(job.episode.scene, actions, job.episode.task.settle)
            verdict = judge(rollout, job.episode.task)
        except RejectedError as error:
            return job.failed("rejected", error.mode, str(error))
        except Exception as error:  # noqa: BLE001 (our fault: it becomes an `error` row, and the traceback is kept)
            write_text(run_folder / folder / "error.txt", traceback.format_exc())
            return job.failed("error", "error", f"{type(error).__name__}: {error}. See {folder}/error.txt in the run.")
        return replace(
            job.row,
            **vars(verdict),
            status="scored",
            actions=f"{folder}/actions.npz",
            slowdown=round(rollout.slowdown, 3),
            notes=actions.notes,
        )

    def _actions(self, job: Job) -> Actions:
        if job.first_frame is None:
            return read_log(job.path).actions()
        clip = read_clip(job.path, job.episode.camera, read_image(job.first_frame))
        return self.extractor.extract(clip, job.episode.scene.robots)
