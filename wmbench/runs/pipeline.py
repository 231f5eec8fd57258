"""One file's way from video or log to verdict."""

from __future__ import annotations

import traceback
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from wmbench import plugins
from wmbench.actions import Actions
from wmbench.errors import NothingToFollowError, RejectedError, WmbenchError
from wmbench.files import write_text
from wmbench.judge.verdict import Failure, judge
from wmbench.logs import read_log
from wmbench.runs.folder import EPISODES
from wmbench.runs.row import Row, Status
from wmbench.scene.scene import Scene
from wmbench.scene.surfaces import Surfaces
from wmbench.suite.suite import Episode
from wmbench.video.clip import Clip, read_episode_clip
from wmbench.video.starts import Start

EXTRACTOR_OPTIONS = ("weights", "hand_tracker", "hand_models")


@dataclass(frozen=True, eq=False)
class Job:
    row: Row  # as it stands if nothing is found out
    episode: Episode
    path: Path
    fps: float | None = None  # of a video that has no clock; a log's rate
    start: Start | None = None  # None for a log, and for the video of an example that has no first frame
    starts: tuple[Start, ...] = ()  # all of the suite's

    def failed(self, status: Status, mode: str, message: str) -> Row:
        return replace(self.row, status=status, failure=Failure(mode, None, None, message))


@dataclass(frozen=True)
class Pipeline:
    """The parts are named rather than held, so that each worker process can load its own."""

    engine_name: str
    extractor_name: str | None = None  # None executes logs
    weights: Path | None = None
    hand_tracker: str | None = None
    hand_models: Path | None = None

    @cached_property
    def engine(self) -> plugins.Engine:
        return plugins.load("engine", self.engine_name)()

    @cached_property
    def extractor(self) -> plugins.Extractor:
        given = {name: getattr(self, name) for name in EXTRACTOR_OPTIONS if getattr(self, name) is not None}
        for name in given:
            if not plugins.accepts(self._factory, name):
                option = f"--{name.replace('_', '-')}"
                raise WmbenchError(f"This suite's extractor, {self.extractor_name}, takes no {option}. Leave it out.")
        return self._factory(**given)

    @property
    def _factory(self) -> Any:
        return plugins.load("extractor", str(self.extractor_name))

    def settings(self) -> dict[str, str | None]:
        """What a run records of the parts. The default tracker is named, so that naming it is the same command."""
        options = {name: getattr(self, name) for name in EXTRACTOR_OPTIONS}
        if self.extractor_name and self.hand_tracker is None:
            options["hand_tracker"] = plugins.default_of(self._factory, "hand_tracker")
        texts = {name: None if value is None else str(value) for name, value in options.items()}
        return {"engine": self.engine_name, "extractor": self.extractor_name, **texts}

    def run(self, job: Job, run_folder: Path) -> Row:
        """The job's row. Whatever goes wrong with one file, the others are still scored."""
        folder = f"{EPISODES}/{job.episode.stem}_seed{job.row.sample}"
        try:
            actions, nothing = self._actions(job)
            actions.save(run_folder / folder / "actions.npz")
            read: dict[str, Any] = {"notes": actions.notes, "warnings": tuple(actions.warnings)}
            read["actions"] = f"{folder}/actions.npz"
            if nothing:
                return replace(job.failed("scored", nothing.mode, str(nothing)), slowdown=1.0, **read)
            rollout = self.engine.execute(job.episode.scene, actions, job.episode.task.settle)
            verdict = judge(rollout, job.episode.task)
        except RejectedError as error:
            return job.failed("rejected", error.mode, str(error))
        except Exception as error:  # noqa: BLE001 (our fault: it becomes an `error` row, and the traceback is kept)
            write_text(run_folder / folder / "error.txt", traceback.format_exc())
            return job.failed("error", "error", f"{type(error).__name__}: {error}. See {folder}/error.txt in the run.")
        return replace(job.row, status="scored", slowdown=round(rollout.slowdown, 3), **vars(verdict), **read)

    def _actions(self, job: Job) -> tuple[Actions, NothingToFollowError | None]:
        """The actions, and if the video showed none, why the arms stand still."""
        if self.extractor_name is None:
            return read_log(job.path, job.fps).actions(), None
        clip = read_episode_clip(job.path, job.episode.camera, job.start, job.starts, job.fps)
        try:
            actions, nothing = self._extract(clip, job.episode.scene), None
        except NothingToFollowError as error:
            actions, nothing = Actions.still(job.episode.scene.robots, clip.time[-1]), error
        notes = {**actions.notes, **(clip.shot.notes() if clip.shot else {})}
        return replace(actions, notes=notes, warnings=(*clip.warnings, *actions.warnings)), nothing

    def _extract(self, clip: Clip, scene: Scene) -> Actions:
        if len(clip.time) == 1:
            raise NothingToFollowError("The video leaves the scene after its first frame.", mode="scene_cut")
        extractor: Any = self.extractor
        if getattr(extractor, "uses_surfaces", False):
            return extractor.extract(clip, scene.robots, Surfaces.of(scene))
        return extractor.extract(clip, scene.robots)
