"""Measure the recipe of docs/imitation.md. Usage: python -m results.imitation DEMOS FOLDER

DEMOS is the recipe's export. The policies, the new episodes and the runs go into FOLDER, where a second call resumes.
"""

import sys
from pathlib import Path

import numpy as np

import wmbench
from wmbench.closed_loop.learning.training import train_policy
from wmbench.core.judge.verdict import judge
from wmbench.inputs.suite.generate import write_suite
from wmbench.inputs.suite.suite import Episode
from wmbench.sim.mujoco.engine import MujocoEngine
from wmbench.synthetic.experts.execution import solve
from wmbench.utils.stats.rates import wilson

TASK, STEPS = "pick_cube", 1000
SEED, EPISODES = 3001, 30
UNTRAINED_EPISODES = 10  # of each suite; every one runs to the last step


def replay_central(episodes: list[Episode]) -> list[bool]:
    """Replay the expert of the most central cube on the other episodes: the blind motion with the best chance."""
    places = np.array([one.scene.bodies["item"].world_from_body[:2, 3] for one in episodes])
    central = episodes[np.linalg.norm(places - places.mean(axis=0), axis=1).argmin()]
    actions, others = solve(central).actions, [one for one in episodes if one is not central]
    return [judge(MujocoEngine().execute(one.scene, actions, one.task.settle), one.task).success for one in others]


def tell(name: str, outcomes: list[bool]) -> None:
    low, high = wilson(np.mean(outcomes), len(outcomes))
    print(f"{name}: {sum(outcomes)}/{len(outcomes)} ({low:.0%} to {high:.0%})", flush=True)


def main(demos: Path, folder: Path) -> None:
    policies = {name: folder / f"{name}.safetensors" for name in ("trained", "untrained")}
    train_policy(demos, policies["trained"], steps=STEPS)
    train_policy(demos, policies["untrained"], steps=0)
    own = wmbench.load_suite("sim-robot")
    for suite in (own, wmbench.load_suite(write_suite(own, folder / "fresh", SEED, EPISODES, [TASK]))):
        out, few = folder / suite.name, [(TASK, number) for number in range(UNTRAINED_EPISODES)]
        runs = {
            "trained": wmbench.run_policy(policies["trained"], suite, tasks=[TASK], out=out / "trained"),
            "untrained": wmbench.run_policy(policies["untrained"], suite, subset=few, out=out / "untrained"),
            "blind": wmbench.baseline("blind", suite, tasks=[TASK], out=out / "blind", jobs=1),
        }
        for name, run in runs.items():
            tell(f"{suite.name}, {name}", [row.success for row in run.rows])
        tell(f"{suite.name}, blind from the centre", replay_central(list(suite.select([TASK]))))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
