"""Print how often random motion passes the tasks that need no grasp. Usage: python results/flailing.py SUITE ROUNDS

Each round hunts on the next episode of each task, with another seed.
"""

import sys
from collections import Counter

import numpy as np

from wmbench.actions import Actions
from wmbench.audit.aims import needs_no_grasp
from wmbench.audit.bench import Bench
from wmbench.audit.hunts import HUNTS
from wmbench.experts.perform import actions_of
from wmbench.judge.handling import Handled
from wmbench.judge.verdict import unmet_at_end
from wmbench.suite.load import load_suite


def main(name: str, rounds: int) -> None:
    suite = load_suite(name)
    print("| Task | Hunt | Motions | Pass without `handled` | Pass |\n|---|---|---|---|---|")
    for episodes in (suite.select([task]) for task in suite.tasks):
        for hunt in ("random_joints", "flailing") if needs_no_grasp(episodes[0].expert) else ():
            tally = Counter()
            for seed in range(rounds):
                bench = Bench(episodes[seed % len(episodes)])
                for _, motion in HUNTS[hunt](bench, np.random.default_rng(seed)):
                    trial = bench.run(motion if isinstance(motion, Actions) else actions_of(bench.scene, motion))
                    lucky = all(isinstance(rule, Handled) for rule in unmet_at_end(trial.rollout, bench.task))
                    tally.update(tried=1, lucky=int(lucky), passed=int(trial.verdict.success))
            print(f"| {bench.task.name} | `{hunt}` |", *(f"{count} |" for count in tally.values()), flush=True)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
