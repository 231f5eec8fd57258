"""Measure the CPU time of `wmbench compare` on made-up runs of robowm-human's size.

python results/comparing.py [RUNS]
"""

from __future__ import annotations

import json
import resource
import subprocess
import sys
import tempfile
from dataclasses import asdict
from pathlib import Path

import numpy as np

import wmbench
from wmbench.scoring.results.row import Row

SAMPLES = 3


def write_runs(parent: Path, count: int) -> list[Path]:
    """Write runs whose true rates go from 5% to 95%."""
    random, suite = np.random.default_rng(0), wmbench.load_suite("robowm-human")
    episodes = [one for one in suite.episodes if not one.task.example]
    folders = [parent / f"step-{1000 * (number + 1)}" for number in range(count)]
    for folder, chance in zip(folders, np.linspace(0.05, 0.95, count), strict=True):
        rows = [
            Row(folder.name, suite.name, one.task.name, one.number, sample, "scored", {}, bool(draw < chance))
            for one in episodes
            for sample, draw in enumerate(random.random(SAMPLES))
        ]
        settings = {"model": folder.name, "suite": suite.name, "engine": "mujoco"}
        info = {"format_version": 1, "settings": settings, "suite_sha256": suite.sha256, "omitted_tasks": []}
        folder.mkdir()
        (folder / "run.json").write_text(json.dumps(info))
        (folder / "results.jsonl").write_text("".join(json.dumps(asdict(row)) + "\n" for row in rows))
    return folders


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        runs = write_runs(Path(work), int(sys.argv[1]) if sys.argv[1:] else 60)
        subprocess.run([sys.executable, "-m", "wmbench", "compare", *runs], check=True)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"{len(runs)} runs: {usage.ru_utime + usage.ru_stime:.1f} s of CPU time, {usage.ru_maxrss / 1024:.0f} MB.")
