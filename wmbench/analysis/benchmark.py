"""One timed run of `score`, and its two baselines: decoding alone, and the footage's own duration."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from wmbench.inputs.video.decode import open_video
from wmbench.scoring.batch import Progress, run_all
from wmbench.scoring.config import ScoreConfig
from wmbench.scoring.pipeline.job import Job
from wmbench.scoring.prepare import prepare
from wmbench.utils.errors import RejectedError, WmbenchError
from wmbench.utils.profiling import Cost

FORMAT_VERSION = 1
RIGID, SOFT = "rigid", "cloth and liquid"


def measure(videos: Path, suite: str, jobs: int, progress: Progress | None = None, **options: Any) -> dict[str, Any]:
    """Score `videos` with nothing stored, and keep no run. `options` are those of `prepare`.

    All times are seconds by the clock. Those of stages and scenes are summed over the workers.
    """
    costs: dict[Job, Cost] = {}
    with TemporaryDirectory() as folder:
        began = time.perf_counter()
        prepared = prepare(videos, suite, ScoreConfig(out=folder, cache=False, **options))
        (run,) = run_all(
            [prepared],
            jobs=jobs,
            progress=progress,
            on_done=lambda job, _, cost: costs.update({job: cost}),
            isolate=True,
        )
        scoring = time.perf_counter() - began
    summary = run.summary
    if not summary["scored"]:
        failure = next(row.failure for row in run.rows if row.failure)
        raise WmbenchError(f"Nothing could be scored, so there is nothing to time. {failure.message}")

    began = time.perf_counter()
    with ThreadPoolExecutor(jobs) as pool:  # decoders release the interpreter's lock
        footage = dict(zip(costs, pool.map(_duration, costs), strict=True))
    decoding = time.perf_counter() - began
    stages: Counter[str] = Counter()
    for cost in costs.values():
        stages.update(cost.seconds)
    kinds = {kind: [job for job in costs if _kind(job) == kind] for kind in (RIGID, SOFT)}
    return {
        "format_version": FORMAT_VERSION,
        "suite": summary["suite"],
        "jobs": min(jobs, len(costs)),
        "clips": len(costs),
        **{count: summary[count] for count in ("scored", "rejected", "error", "successes")},
        "footage": sum(footage.values()),
        "decoding": decoding,
        "scoring": scoring,
        "stages": dict(stages.most_common()),
        "scenes": {kind: _group(group, costs, footage) for kind, group in kinds.items() if group},
        "peak_memory": max(cost.peak_memory for cost in costs.values()),
    }


def _duration(job: Job) -> float:
    """Decode a video once, and return its duration, with the time for which its last frame is shown."""
    try:
        stamps = open_video(job.path, job.fps).time
    except RejectedError:
        return 0.0
    return float(stamps[-1] * len(stamps) / (len(stamps) - 1))


def _kind(job: Job) -> str:
    return SOFT if job.episode.scene.cloths or job.episode.scene.liquids else RIGID


def _group(jobs: Sequence[Job], costs: dict[Job, Cost], footage: dict[Job, float]) -> dict[str, float]:
    work = sum(seconds for job in jobs for name, seconds in costs[job].seconds.items() if name != "load")
    return {"clips": len(jobs), "footage": sum(footage[job] for job in jobs), "work": work}
