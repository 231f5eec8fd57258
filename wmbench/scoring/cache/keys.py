"""The keys under which results are stored: one of all that decides a file's actions, and one for its verdict."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from wmbench.inputs.logs.lerobot import description_files, joins_episodes
from wmbench.inputs.suite.suite import Episode
from wmbench.inputs.video.first_frames import Start
from wmbench.scoring.cache.fingerprint import Fingerprint
from wmbench.scoring.pipeline.fragility import Fragility
from wmbench.scoring.pipeline.job import Job
from wmbench.scoring.pipeline.pipeline import Description, Pipeline
from wmbench.scoring.results.episode_setup import Setup
from wmbench.utils.digests import Digests, digest, files_below


class Keys:
    """The cache keys of one run. Paths are no part of them, so that videos, assets and runs can be moved."""

    def __init__(
        self,
        pipeline: Pipeline,
        description: Description,
        code: Fingerprint,
        fragility: Fragility,
        starts: tuple[Start, ...],
        digests: Digests,
    ) -> None:
        self._logs, self._digests = pipeline.extractor_name is None, digests
        # Our extractors state the hashes of their models. A third party's may not.
        paths = {} if code.own_extractor else pipeline.model_paths
        given = {name: (path, digests.of_all(files_below(path))) for name, path in paths.items()}
        self.models = {name: _model(*found) for name, found in given.items()}
        models = {file: content for _, files in given.values() for file, content in files.items()}
        frames = digests.of_all(start.path for start in starts)
        self.files = models | frames  # those that every video's actions depend on
        views = [(_view(start), frames[start.path]) for start in starts]  # a video is compared with them all
        options = sorted((name, value) for name, value in description.settings.items() if name != "engine")
        self._reading = digest(code.reading, description.extractor, options, self.models, views)
        self._verdict = digest(code.judging, pipeline.engine_name, description.engine, fragility)

    def reading(self, job: Job, content: str) -> str:
        """Return the key of a job's actions. `content` is the hash of its file."""
        shown = self._logged(job) if self._logs else (_shown(job.episode), job.start and job.start.name, job.panel)
        return digest(self._reading, content, job.path.suffix.lower(), job.fps and float(job.fps), shown)

    def _logged(self, job: Job) -> tuple[object, ...]:
        """Gather what a log is read by besides its content: the arms' start, and what its dataset says."""
        chosen = (job.episode.task.name, job.episode.number) if joins_episodes(job.path) else None
        described = [self._digests.of(path) for path in description_files(job.path)]
        return job.episode.scene.robots, job.poses, chosen, described

    def verdict(self, job: Job, reading_key: str) -> str:
        return digest(self._verdict, reading_key, _judged(job.episode), job.row.sample)


def shows_same(episode: Episode, setup: Setup) -> bool:
    """Tell whether a video of `episode` shows the view and the scene that `setup` has stored."""
    return _shown(episode) == _shown(replace(episode, scene=setup.scene, camera=setup.camera))


def _model(path: Path, files: Mapping[Path, str | None]) -> str:
    """Hash a model's file or folder. What cannot be hashed, such as a huge file, counts by its place and date."""
    return digest([(file.relative_to(path).as_posix(), content or _outside(file)) for file, content in files.items()])


def _outside(file: Path) -> tuple[object, ...]:
    try:
        status = file.stat()
    except OSError:
        return (file,)
    return file, status.st_size, status.st_mtime_ns


# Episodes and starts are compared by identity, and the runs of a sweep share them.
@lru_cache(maxsize=4096)
def _view(start: Start) -> str:
    return digest(replace(start, path=Path()))


@lru_cache(maxsize=4096)
def _shown(episode: Episode) -> str:
    """Hash all that a video shows of the scene, which leaves out masses and friction."""
    scene, unseen = episode.scene, {"mass", "friction"}
    objects: dict[str, Any] = {**scene.bodies, **scene.cloths, **scene.liquids}
    looks = {name: vars(one) | {"model": one.model.model_dump(exclude=unseen)} for name, one in objects.items()}
    return digest(episode.camera, episode.actor, scene.robots, scene.table.model_dump(exclude=unseen), looks)


@lru_cache(maxsize=4096)
def _judged(episode: Episode) -> str:
    return digest(episode.task, episode.number, episode.scene, episode.camera, episode.factor, episode.layout)
