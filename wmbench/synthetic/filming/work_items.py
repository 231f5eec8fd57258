"""One episode's filming as an order for a worker, and working through many."""

from __future__ import annotations

import json
import os
import zlib
from abc import abstractmethod
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from wmbench.inputs.suite.suite import Episode, Suite
from wmbench.scoring.batch import TIMEOUT, Progress
from wmbench.scoring.cache.fingerprint import sources_of, take_fingerprint
from wmbench.scoring.parallel.pools import local_pool
from wmbench.scoring.parallel.worker import WorkerLost
from wmbench.scoring.parallel.worker_context import WorkerContext, WorkItem
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.synthetic.filming.settings import Film
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import sha256, write_json

FORMAT_VERSION = 1
TAKES = "takes"
ENGINE = "mujoco"  # in which the experts perform
# They decide what is filmed, but no score, and so are not part of a run's own fingerprint.
_FILMING = (
    *("inputs/suite/skills.py", "render/backend.py", "render/gl.py", "render/hand", "render/mesh.py"),
    *("render/decimation.py", "render/geom_meshes.py", "render/primitives.py"),
    *("render/raster.py", "render/renderer.py", "render/software.py", "render/studio", "render/visual_model.py"),
    *("scoring/ceilings/near_misses.py", "scoring/ceilings/seeds.py", "synthetic/experts", "synthetic/filming"),
)

Data = dict[str, Any]


@dataclass(frozen=True, eq=False, kw_only=True)
class Shot(WorkItem):
    own_code: ClassVar[tuple[str, ...]]  # the files or folders of wmbench that hold its `make`
    episode: Episode
    suite: Suite  # without its episodes
    film: Film
    seed: int
    turn: int  # with which of the kinds of fault it begins
    work: Path

    @abstractmethod
    def make(self) -> tuple[Data, list[Path]]:
        """Film it, and return what is to be remembered, and the files that were written."""

    def run(self, context: WorkerContext) -> Data:
        made, files = self.make()
        hashes = {os.path.relpath(path, self.work): sha256(path) for path in files}
        write_json(self._record, {"format_version": FORMAT_VERSION, "key": self._key, "files": hashes, "made": made})
        return made

    def remembered(self) -> Data | None:
        """What `run` returned before, if nothing that it rests on has changed, and its files are whole."""
        with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
            record = json.loads(self._record.read_bytes())
            files = record["files"].items()
            if record["key"] == self._key and all(sha256(self.work / name) == was for name, was in files):
                return dict(record["made"])
        return None

    def rng(self) -> np.random.Generator:
        """The same whichever other episodes are filmed."""
        return np.random.default_rng([self.seed, zlib.crc32(self.episode.stem.encode())])

    @property
    def _record(self) -> Path:
        return self.work / TAKES / f"{self.episode.stem}.json"

    @property
    def _key(self) -> str:
        own = [getattr(self, one.name) for one in fields(self) if one.name not in ("suite", "work", "may_download")]
        return digest(_filming_code(self.own_code), self.suite.actor, own)


def common(suite: Suite, film: Film, seed: int, work: Path) -> Data:
    """The arguments that all shots of a call share."""
    parts = {"pipeline": Pipeline(ENGINE), "code": take_fingerprint(ENGINE, None)}
    return {**parts, "suite": replace(suite, episodes=()), "film": film, "seed": seed, "work": work}


def work_through(shots: Sequence[Shot], jobs: int, progress: Progress | None) -> list[Data]:
    """What each made, in order. Only those are filmed that are not remembered."""
    made = {shot: shot.remembered() for shot in shots}
    left = [shot for shot in shots if made[shot] is None]
    report, workers = progress or (lambda *_: None), min(jobs, len(left))
    report(len(shots) - len(left), len(shots))
    with closing(local_pool(workers)) as pool:
        for count, (shot, answer) in enumerate(pool.run(((shot, shot) for shot in left), TIMEOUT), 1):
            if isinstance(answer, WorkerLost):
                raise WmbenchError(f"Cannot film {shot.episode.stem}. {answer.message}")
            made[shot] = answer
            report(len(shots) - len(left) + count, len(shots))
    return [one or {} for one in made.values()]


@cache
def _filming_code(own: tuple[str, ...]) -> list[str]:
    return sources_of((*_FILMING, *own))
