"""Print the figures of imitation.md. Usage: python -m results.imitation FOLDER

FOLDER has the recipe's trained.safetensors and untrained.safetensors. It gets the runs, and a second call resumes them.
"""

import sys
from pathlib import Path

import numpy as np

import wmbench
from wmbench.core.judge.verdict import judge
from wmbench.inputs.suite.generate import write_suite
from wmbench.inputs.suite.suite import Episode
from wmbench.sim.mujoco.engine import MujocoEngine
from wmbench.synthetic.experts.execution import solve
from wmbench.utils.stats.rates import wilson

TASK = "pick_cube"
SEED, EPISODES = 3001, 20  # of the new episodes
UNTRAINED = f"{TASK}:0-9"  # every one runs to the last step


def replay_central(episodes: list[Episode]) -> list[bool]:
    """Replay the expert of the most central cube on the other episodes: the blind motion with the best chance."""
    places = np.array([one.scene.bodies["item"].world_from_body[:2, 3] for one in episodes])
    central = episodes[np.linalg.norm(places - places.mean(axis=0), axis=1).argmin()]
    actions, others = solve(central).actions, [one for one in episodes if one is not central]
    return [judge(MujocoEngine().execute(one.scene, actions, one.task.settle), one.task).success for one in others]


def tell(name: str, outcomes: list[bool]) -> None:
    low, high = wilson(np.mean(outcomes), len(outcomes))
    print(f"{name}: {sum(outcomes)}/{len(outcomes)} ({low:.0%} to {high:.0%})", flush=True)


def main(folder: Path) -> None:
    own = wmbench.load_suite("sim-robot")
    for suite in (wmbench.load_suite(write_suite(own, folder / "fresh", SEED, EPISODES, [TASK])), own):
        out = folder / suite.name
        run = wmbench.run_policy(folder / "trained.safetensors", suite, tasks=[TASK], out=out / "trained")
        tell(f"{suite.name}, trained", [row.success for row in run.rows])
        run = wmbench.baseline("blind", suite, tasks=[TASK], out=out / "blind", jobs=1)
        tell(f"{suite.name}, blind", [row.success for row in run.rows])
        tell(f"{suite.name}, blind from the centre", replay_central(list(suite.select([TASK]))))
    run = wmbench.run_policy(folder / "untrained.safetensors", own, subset=UNTRAINED, out=out / "untrained")
    tell(f"{own.name}, untrained", [row.success for row in run.rows])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
