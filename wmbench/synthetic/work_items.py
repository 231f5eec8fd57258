"""Work on one episode as an item for a worker, and running many such items."""

from __future__ import annotations

import zlib
from abc import abstractmethod
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from wmbench.inputs.suite.suite import Episode
from wmbench.scoring.batch import TIMEOUT, Progress
from wmbench.scoring.cache.fingerprint import sources_of, take_fingerprint
from wmbench.scoring.parallel.pools import local_pool
from wmbench.scoring.parallel.worker import WorkerLost
from wmbench.scoring.parallel.worker_context import WorkerContext, WorkItem
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.synthetic.experts.execution import NoExpertError
from wmbench.utils.cache import lookup, store
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError

TAKES = "takes"  # the folder of the items' records
ENGINE = "mujoco"  # in which the experts perform
# They decide what is filmed, but no score, and so are not part of a run's own fingerprint.
_FILMING = ("inputs/suite/skills.py", "render", "scoring/ceilings", "synthetic")


@dataclass(frozen=True, eq=False, kw_only=True)
class EpisodeItem(WorkItem):
    pipeline: Pipeline = field(default_factory=lambda: Pipeline(ENGINE))
    episode: Episode


Item = TypeVar("Item", bound=EpisodeItem)


def run_items(items: Sequence[Item], jobs: int, timeout: float = TIMEOUT) -> Generator[tuple[Item, Any], None, None]:
    """Yield each item with its result or a `WorkerLost`, as they finish."""
    with closing(local_pool(min(jobs, len(items)))) as pool:
        yield from pool.run(((item, item) for item in items), timeout)


@dataclass(frozen=True, eq=False, kw_only=True)
class FilmingItem(EpisodeItem):
    """An item that writes files, and is run again only if they, its fields or the code have changed."""

    work: Path
    seed: int = 0

    @abstractmethod
    def make(self) -> tuple[dict[str, Any], list[Path]]:
        """Do the work, and return its result as JSON, and the files that were written."""

    def run(self, context: WorkerContext) -> dict[str, Any]:
        try:
            result, files = self.make()
        except NoExpertError as error:
            result, files = {"note": str(error)}, []
        store(*self.record(), result, files)
        return result

    def record(self) -> tuple[Path, str]:
        """Return the file that keeps its result, and the result's key."""
        own = [getattr(self, one.name) for one in fields(self) if one.name not in ("suite", "work", "may_download")]
        return self.work / TAKES / f"{self.episode.stem}.json", digest(_hash_code(), own)


def episode_rng(seed: int, episode: Episode) -> np.random.Generator:
    """Make a generator that is the same whichever other episodes are filmed."""
    return np.random.default_rng([seed, zlib.crc32(episode.stem.encode())])


def film_items(items: Sequence[FilmingItem], jobs: int, progress: Progress | None) -> tuple[list[Any], list[str]]:
    """Run the items that have no result yet. Return all results in order, and the notes of those that made nothing."""
    results = {item: lookup(*item.record()) for item in items}
    left, report = [item for item in items if results[item] is None], progress or (lambda *_: None)
    report(len(items) - len(left), len(items))
    with closing(run_items(left, jobs)) as finished:
        for done, (item, result) in enumerate(finished, len(items) - len(left) + 1):
            if isinstance(result, WorkerLost):
                raise WmbenchError(f"Cannot film {item.episode.stem}. {result.message}")
            results[item] = result
            report(done, len(items))
    return list(results.values()), [result["note"] for result in results.values() if "note" in result]


@cache
def _hash_code() -> str:
    return digest(take_fingerprint(ENGINE, None), sources_of(_FILMING))
