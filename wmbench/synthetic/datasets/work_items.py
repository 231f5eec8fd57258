"""One episode of a dataset: its take, its video and its numbers."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from wmbench.core.geometry import Array
from wmbench.inputs.video.encode import write_video
from wmbench.synthetic.datasets import lerobot, statistics
from wmbench.synthetic.datasets.columns import columns
from wmbench.synthetic.experts.execution import solve
from wmbench.synthetic.experts.takes import FAILURES, FAITHFUL, Take, make_spoiled_takes
from wmbench.synthetic.filming.film import film
from wmbench.synthetic.filming.settings import COMMENT
from wmbench.synthetic.work_items import TAKES, FilmingItem, episode_rng
from wmbench.utils.files import replacing

_HISTOGRAM = "histogram"


@dataclass(frozen=True, eq=False, kw_only=True)
class DatasetItem(FilmingItem):
    actor: str
    fps: int
    video: int  # the number of its video's file
    turn: int | None  # with which of the kinds of fault it begins; None for a success
    arms: int  # of the dataset
    size: tuple[int, int]  # likewise

    def make(self) -> tuple[dict[str, Any], list[Path]]:
        take = self._take()
        frames, samples = film(take, self.actor, self.size, self.fps, linger=math.inf)
        video, counts = lerobot.video_path(self.work.parent, self.video), np.zeros((3, statistics.LEVELS), np.int64)
        write_video(video, _count_levels(frames, counts), self.fps, comment=COMMENT, keyframes=lerobot.KEYFRAMES)
        arrays: dict[str, Any] = {_HISTOGRAM: counts, **columns(take, samples, self.fps, self.arms)}
        with replacing(self._numbers) as temporary:
            np.savez(temporary, **arrays)
        verdict = take.actor.verdict
        labels = {"success": verdict.success, "progress": verdict.progress, "kind": take.kind}
        return labels | {"failure": verdict.failure.message if verdict.failure else ""}, [video, self._numbers]

    def demo(self, text: str, made: dict[str, Any]) -> lerobot.Demo:
        """Load the episode that `make` left."""
        with np.load(self._numbers) as file:
            arrays = dict(file)
        counts, episode = arrays.pop(_HISTOGRAM), self.episode
        labels = {"task": episode.task.name, "episode": episode.number, "seed": self.seed, **made}
        return lerobot.Demo(self.video, text, arrays, counts, {f"wmbench/{key}": one for key, one in labels.items()})

    def _take(self) -> Take:
        """Perform the episode. A spoiled motion may succeed by luck, and then the next kind is tried."""
        solved, rng = solve(self.episode), episode_rng(self.seed, self.episode)
        spoiled = () if self.turn is None else make_spoiled_takes(self.episode, solved, tuple(FAILURES), self.turn, rng)
        return next((take for take in spoiled if not take.success), Take(FAITHFUL, self.episode, solved, solved))

    @property
    def _numbers(self) -> Path:
        return self.work / TAKES / f"{self.episode.stem}.npz"


def _count_levels(frames: Iterable[Array], counts: Array) -> Iterator[Array]:
    for frame in frames:
        counts += statistics.histogram(frame)
        yield frame
