"""A set of planted clips on disk: for each track a suite and its videos, and one file of labels."""

import json
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from planted import contact_faults, picture_faults, task_faults
from planted.film import Shoot
from planted.plant import Plant
from planted.stage import STAGES, Stage
from planted.studio import Studio

LABELS = "labels.jsonl"
CONTROL = "fault_free"
ATTEMPTS = 200  # to draw a plant that takes

Fault = Callable[[Generator, Stage, int], Plant | None]
# How many clips there are of each, on the robot track and on the hand track.
COUNTS: dict[Fault, tuple[int, int]] = {
    contact_faults.no_motion: (4, 4),
    contact_faults.missed_grasp: (4, 4),
    contact_faults.missed_push: (4, 4),
    contact_faults.slip: (4, 4),
    contact_faults.moved_untouched: (4, 4),
    picture_faults.distorted: (4, 4),
    task_faults.deformable: (3, 3),
    task_faults.two_hands: (0, 6),
    task_faults.wrong_object: (4, 4),
    task_faults.wrong_place: (4, 4),
    task_faults.never_released: (4, 4),
    contact_faults.knocked_over: (4, 4),
    task_faults.goal_not_held: (4, 4),
    task_faults.out_of_reach: (0, 4),
    picture_faults.tracking_lost: (4, 4),
    picture_faults.scene_cut: (4, 4),
    task_faults.unfinished: (4, 4),
    task_faults.fault_free: (6, 6),
}
MODES = tuple(fault.__name__ for fault in COUNTS if fault.__name__ != CONTROL)


@dataclass(frozen=True)
class Label:
    seed: int
    track: str
    task: str
    episode: int  # no two clips of a track have the same
    mode: str  # what was planted
    shows: str
    entry: dict[str, Any]  # the episode, as in its task file


def generate(seed: int, work: Path) -> list[Label]:
    """Make the clips that `work` does not hold yet, and return the labels of all."""
    lines = (work / LABELS).read_text().splitlines() if (work / LABELS).exists() else []
    labels = [Label(**json.loads(line)) for line in lines]
    if labels and labels[0].seed != seed:
        raise SystemExit(f"{work} holds the clips of seed {labels[0].seed}, not {seed}. Name another folder.")
    for index, stage in enumerate(STAGES):
        done = {label.episode for label in labels if label.track == stage.track}
        for label in _film_track(seed, index, work / stage.track, done):
            labels.append(label)
            with (work / LABELS).open("a") as file:
                print(json.dumps(asdict(label)), file=file)
            print(f"{label.track} {label.task} {label.episode}: {label.mode}; {label.shows}", file=sys.stderr)
        episodes = defaultdict(list)
        for label in sorted(labels, key=lambda label: label.episode):
            if label.track == stage.track:
                episodes[label.task].append(label.entry)
        stage.write_suite(work / stage.track / "suite", episodes)
    return sorted(labels, key=lambda label: (label.track != STAGES[0].track, label.episode))


def _film_track(seed: int, index: int, folder: Path, done: set[int]) -> Iterator[Label]:
    stage = STAGES[index]
    wanted = [(fault, number) for fault, counts in COUNTS.items() for number in range(counts[index])]
    if len(done) == len(wanted):
        return
    with closing(Studio(stage)) as studio:
        for episode, (fault, number) in enumerate(wanted):
            if episode not in done:
                rng = np.random.default_rng([seed, index, episode])
                plant = _draw(fault, rng, stage, number + seed)
                stem = f"{plant.layout.task}/episode_{episode:06d}"
                entry = plant.layout.entry | {"number": episode, "first_frame": f"frames/{stem}.png"}
                Shoot(studio, plant, rng).write(
                    folder / "videos" / f"{stem}.mp4", folder / "suite" / entry["first_frame"]
                )
                yield Label(seed, stage.track, plant.layout.task, episode, fault.__name__, plant.shows, entry)


def _draw(fault: Fault, rng: Generator, stage: Stage, number: int) -> Plant:
    for _ in range(ATTEMPTS):
        if (plant := fault(rng, stage, number)) and plant.in_view:
            return plant
    raise RuntimeError(f"no {fault.__name__} number {number} took on the {stage.track} track")
