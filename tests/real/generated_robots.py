"""Verdicts on labelled generated robot videos, and on their successes spoiled in four ways."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

import wmbench
from wmbench.core.geometry import transform
from wmbench.core.judge.verdict import judge
from wmbench.inputs.suite.suite import Episode
from wmbench.inputs.video.decode import read_frames
from wmbench.inputs.video.encode import write_video
from wmbench.scoring.results.row import Row
from wmbench.sim.mujoco.engine import MujocoEngine

SIDEWAYS = 0.08  # m
FROZEN_FRAMES = 20
FPS = 10  # of all these clips


def measure(labelled: Path, work: Path, labels: tuple[str, ...] = ("pass", "fail")) -> dict[str, dict[str, bool]]:
    """Score the videos that `expected.csv` gives one of `labels`, and return each group's verdicts by case."""
    verdicts: dict[str, dict[str, bool]] = defaultdict(dict)
    with (labelled / "expected.csv").open(encoding="utf-8") as file:
        cases = [case for case in csv.DictReader(file) if case["expected"] in labels]
    for name in sorted({case["suite"] for case in cases}):
        suite, spoiled = labelled / name, work / name / "spoiled"
        expected = {case["task"]: case["expected"] for case in cases if case["suite"] == name}
        run = wmbench.score(suite / "videos", suite, tasks=list(expected), out=work / name / "run", jobs=1)
        for row in scored(run):
            verdicts[f"labelled {expected[row.task]}"][row.task] = row.success
            if expected[row.task] == "pass" and row.success:
                episode = wmbench.load_suite(suite).episode(row.task, row.episode)
                verdicts["object moved"] |= dict(moved(episode, wmbench.Actions.load(run.folder / row.actions)))
                frames = list(read_frames(suite / "videos" / row.source))
                write_video(spoiled / f"{episode.stem}_seed0.mp4", frames[:1] * FROZEN_FRAMES, FPS)
                write_video(spoiled / f"{episode.stem}_seed1.mp4", frames[: int(row.steps["contact"] * FPS)], FPS)
        for row in scored(wmbench.score(spoiled, suite, out=work / name / "spoiled-run", jobs=1)):
            verdicts[("frozen", "cut before contact")[row.sample]][row.task] = row.success
    return verdicts


def scored(run: wmbench.Run) -> list[Row]:
    """List the rows that have a verdict, so that a file that was not scored shows in the counts."""
    return [row for row in run.rows if row.status == "scored"]


def moved(episode: Episode, actions: wmbench.Actions) -> Iterator[tuple[str, bool]]:
    """Judge the actions with the twin's item moved to the picture's left, and to its right."""
    right, item = episode.camera.rotation[:, 0] * [1, 1, 0], episode.scene.bodies["item"]
    for side, sign in (("left", -1), ("right", 1)):
        pose = transform(sign * SIDEWAYS * right / np.linalg.norm(right)) @ item.world_from_body
        scene = replace(episode.scene, bodies={**episode.scene.bodies, "item": replace(item, world_from_body=pose)})
        rollout = MujocoEngine().execute(scene, actions, episode.task.settle)
        yield f"{episode.task.name} {side}", judge(rollout, episode.task).success
