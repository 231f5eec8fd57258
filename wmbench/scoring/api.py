"""Scoring videos, or joint logs."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wmbench.scoring.batch import Progress, run_all
from wmbench.scoring.parallel.worker_context import Cost
from wmbench.scoring.pipeline.pipeline import Job
from wmbench.scoring.prepare import Prepared, prepare
from wmbench.scoring.results.run_folder import Run

__all__ = ["Cost", "Job", "Prepared", "Progress", "execute", "prepare", "run_all", "score"]


def score(
    videos: Path | str,
    suite: Path | str,
    *,
    assets: Path | str | None = None,
    out: Path | str | None = None,
    model: str | None = None,
    tasks: Sequence[str] = (),
    episode: int | None = None,
    fps: float | None = None,
    panel: int | None = None,
    engine: str = "mujoco",
    weights: Path | str | None = None,
    hand_tracker: str | None = None,
    hand_models: Path | str | None = None,
    fragility: int = 0,
    cache: Path | str | bool = True,
    prune: bool = False,
    jobs: int = 1,
    cluster: str | None = None,
    timeout: float | None = None,
    progress: Progress | None = None,
) -> Run:
    """Read the motion out of each video, execute it, judge it, and write a run folder.

    The arguments are those of `wmbench score`. What an earlier call has stored is not done again.
    Raises `WmbenchError` for a wrong call; a bad video only gets a `rejected` row.
    """
    call: dict[str, Any] = {"out": out, "model": model, "tasks": tasks, "episode": episode, "fps": fps, "prune": prune}
    parts: dict[str, Any] = {"weights": weights, "hand_tracker": hand_tracker, "hand_models": hand_models}
    call |= {"panel": panel}
    prepared = prepare(videos, suite, assets=assets, engine=engine, fragility=fragility, cache=cache, **call, **parts)
    return run_all([prepared], jobs=jobs, cluster=cluster, timeout=timeout, progress=progress)[0]


def execute(
    logs: Path | str,
    suite: Path | str,
    *,
    out: Path | str | None = None,
    model: str | None = None,
    tasks: Sequence[str] = (),
    episode: int | None = None,
    fps: float | None = None,
    engine: str = "mujoco",
    fragility: int = 0,
    cache: Path | str | bool = True,
    prune: bool = False,
    jobs: int = 1,
    cluster: str | None = None,
    timeout: float | None = None,
    progress: Progress | None = None,
) -> Run:
    """The same as `score`, from joint logs instead of videos. `fps` is their rate."""
    call: dict[str, Any] = {"out": out, "model": model, "tasks": tasks, "episode": episode, "fps": fps, "prune": prune}
    prepared = prepare(logs, suite, logs=True, engine=engine, fragility=fragility, cache=cache, **call)
    return run_all([prepared], jobs=jobs, cluster=cluster, timeout=timeout, progress=progress)[0]
