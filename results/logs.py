"""Print the tables of simulation.md: real logs, negative controls, and logs whose path is offset.

python -m results.logs CLONE
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np

from tests.real.negative_controls import controls, shifted
from wmbench.core.judge.verdict import judge
from wmbench.inputs import logs
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.suite import Episode
from wmbench.scoring.discovery.discover import discover
from wmbench.sim.mujoco.engine import MujocoEngine

OFFSETS = {"+10 mm in y": (0, 10, 0), "-10 mm in z": (0, 0, -10), "+5 mm in z": (0, 0, 5), "+10 mm in z": (0, 0, 10)}


def print_table(heading: str, cases: list[tuple[str, Episode, logs.JointLog]]) -> None:
    runs, strict, loose = Counter(), Counter(), Counter()
    for name, episode, log in cases:
        verdict = judge(MujocoEngine().execute(episode.scene, log.actions(), episode.task.settle), episode.task)
        runs[name] += 1
        strict[name] += verdict.success
        loose[name] += bool(verdict.reference_success)
    print(f"| {heading} | Episodes | Pass | Pass the paper's rule |\n|---|---|---|---|")
    print(*(f"| {name} | {runs[name]} | {strict[name]} | {loose[name]} |" for name in runs), "", sep="\n")


def main(clone: Path) -> None:
    slots = discover(clone / "GT", load_suite("robowm-robot"), (), logs.SUFFIXES).slots
    real = {slot.episode: logs.read_log(slot.path) for slot in slots if slot.path}
    print_table("Real logs", [(episode.task.name, episode, log) for episode, log in real.items()])
    print_table("Control", list(controls(real)))
    offsets = [(name, np.divide(millimetres, 1000)) for name, millimetres in OFFSETS.items()]
    print_table("Offset", [(name, e, shifted(log, offset)) for name, offset in offsets for e, log in real.items()])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
