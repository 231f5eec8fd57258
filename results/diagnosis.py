"""Print the modes that wmbench names for filmed experts with one planted fault each, or none.

python -m results.diagnosis WORK [SEED]

A label is what was planted. A clip is left out unless its true motion fails, or for `passed` succeeds.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from numpy.random import Generator

import wmbench
from wmbench.inputs.suite.suite import Episode
from wmbench.inputs.video.encode import write_video
from wmbench.synthetic.audit.false_pass_search import HUNTS
from wmbench.synthetic.audit.trials import EpisodeAudit
from wmbench.synthetic.experts.execution import perform
from wmbench.synthetic.experts.takes import FAITHFUL, Take, make_take
from wmbench.synthetic.filming.film import film
from wmbench.synthetic.filming.settings import COMMENT

SUITES, EPISODES = ("sim-robot", "sim-human"), 4  # of each planted mode
SIZE, FPS, SPEED = (640, 360), 12, 2.0
PASSED = "passed"
# For each mode, a task and the kind of take or the audit's search that spoils its expert.
PLANTED = {
    PASSED: ("put_on_plate", FAITHFUL),
    "missed_grasp": ("pick_cube", "misses"),
    "missed_push": ("push_button", "misses"),
    "moved_untouched": ("pick_cube", "cheats_open"),
    "deformable": ("fold_towel", "misplaces"),
    "two_hands": ("lift_box", "misses"),
    "wrong_object": ("pick_cube", "wrong_object"),
    "wrong_place": ("put_on_plate", "misplaces"),
    "never_released": ("put_on_plate", "never_releasing"),
    "goal_not_held": ("put_on_plate", "instant"),
    "flailing": ("close_drawer", "restless"),
    "unfinished": ("put_on_plate", "gives_up"),
}


def plant(episode: Episode, fault: str, rng: Generator) -> Take | None:
    if fault not in HUNTS:
        return make_take(episode, fault, rng)
    performances = (perform(episode, plan) for _, plan in HUNTS[fault](EpisodeAudit(episode), rng))
    return next((Take(fault, episode, done, done) for done in performances), None)


def main(work: Path, seed: int = 1) -> None:
    print("| Suite | Planted | Clips | Right | Named instead |\n|---|---|---|---|---|")
    for suite in map(wmbench.load_suite, SUITES):
        rng, folder = np.random.default_rng(seed), work / f"{suite.name}-{seed}"
        for mode, (task, fault) in PLANTED.items():
            for episode in rng.choice(suite.select([task]), EPISODES, replace=False):
                if (take := plant(episode, fault, rng)) and take.success == (mode == PASSED):
                    frames, _ = film(take, suite.actor, SIZE, FPS, SPEED)
                    write_video(folder / mode / f"{episode.stem}.mp4", frames, FPS, comment=COMMENT)
            rows = (
                wmbench.score(folder / mode, suite, out=folder / f"{mode}-run").rows if (folder / mode).exists() else ()
            )
            named = Counter(row.failure.mode if row.failure else PASSED for row in rows if row.source)
            others = ", ".join(f"{count} `{name}`" for name, count in named.items() if name != mode)
            print(f"| {suite.name} | `{mode}` | {named.total()} | {named[mode]} | {others} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
