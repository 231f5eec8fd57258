"""Measure and ship what a blind motion scores on a suite. Usage: python -m results.floors SUITE OTHERS

This is `wmbench baseline blind` on the OTHERS episodes after each task's first, which all get the first one's expert.
"""

import sys
import tempfile

import wmbench
from wmbench.scoring.ceilings import floors


def main(name: str, others: int) -> None:
    suite = wmbench.load_suite(name)
    subset = [(task, episode.number) for task in suite.tasks for episode in suite.select([task])[1 : others + 1]]
    with tempfile.TemporaryDirectory() as folder:
        run = wmbench.baseline("blind", suite, subset=subset, out=folder)
    floors.write_floor(floors.path_of(suite.scenes_sha256), run)
    print(floors.floor([run], run.info["settings"]["tasks"]))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
