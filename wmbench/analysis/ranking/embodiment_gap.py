"""Each model's score with a human hand beside its score with a robot arm."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product

from wmbench.analysis import Data
from wmbench.utils.stats.rates import difference_interval

CONFOUNDED = (
    "The gap is human minus robot. It is confounded: the two are read by different extractors, and RoboWM-Bench's "
    "suites also differ in their scenes and tasks. A task that both have shares its name, but not its scenes."
)
SAME_SCENES = (
    "The gap is human minus robot, on the same scenes and tasks. The two are still read by different extractors, so "
    "set it beside the difference between their ceilings."
)


def find_gaps(suites: Sequence[Data]) -> list[Data]:
    """Find the gap, human minus robot, for each two suites of a leaderboard that have a model in common."""
    human, robot = ([suite for suite in suites if suite["track"] == track] for track in ("human", "robot"))
    pairs = [(hand, arm) for hand, arm in product(human, robot) if hand["subset"] == arm["subset"]]
    return [gap for pair in pairs if (gap := _between(*pair))["models"]]


def _between(human: Data, robot: Data) -> Data:
    shared = [task for task in human["tasks"] if task in robot["tasks"]]
    hands, arms = _named_once(human), _named_once(robot)
    models = [
        {
            "model": name,
            "partial": hand["partial"] or arms[name]["partial"],
            "uneven_samples": hand["uneven_samples"] or arms[name]["uneven_samples"],
            **_gap(hand, arms[name]),
            "tasks": {task: _gap(hand["tasks"][task], arms[name]["tasks"][task]) for task in shared},
        }
        for name, hand in hands.items()
        if name in arms
    ]
    names = {one["model"] for one in (*human["models"], *robot["models"]) if not one["baseline"]}
    unpaired = sorted(names - (hands.keys() & arms.keys()))
    notes = [f"No gap for {', '.join(unpaired)}: that needs one run on each suite."] if unpaired else []
    if open_ended := [one["model"] for one in models if one["gap"] is None]:
        notes.append(f"No gap for {', '.join(open_ended)}: errors leave a score a range.")
    same = human["scenes_sha256"] and human["scenes_sha256"] == robot["scenes_sha256"]
    return {
        "human_suite": human["suite"],
        "robot_suite": robot["suite"],
        "shared_tasks": shared,
        "models": models,
        "notes": [SAME_SCENES if same else CONFOUNDED, *notes],
    }


def _named_once(suite: Data) -> dict[str, Data]:
    names = [one["model"] for one in suite["models"] if not one["baseline"]]
    return {one["model"]: one for one in suite["models"] if names.count(one["model"]) == 1}


def _gap(hand: Data, arm: Data) -> Data:
    human, robot = hand["success_rate"], arm["success_rate"]
    if human is None or robot is None:
        return {"human": human, "robot": robot, "gap": None, "interval": None}
    interval = difference_interval(human, hand["interval"], robot, arm["interval"])
    return {"human": human, "robot": robot, "gap": human - robot, "interval": list(interval)}
