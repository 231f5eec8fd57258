"""Print the tables of simulation.md: MuJoCo's and PhysX's verdicts on the same actions.

python -m results.engines DATA WORK    # DATA as in WMBENCH_TEST_DATA; WORK keeps what is done, to resume from
"""

import json
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from results.engine_cases import Case, makers
from wmbench.core.actions import Actions
from wmbench.core.judge.verdict import judge
from wmbench.explain.diagnosis.diagnose import diagnose
from wmbench.inputs import plugins
from wmbench.scoring.pipeline.fragility import Fragility
from wmbench.utils.files import write_json

ENGINES = ("mujoco", "physx")
NUDGES = Fragility(repeats=8, across=0.001, along=0.001)  # tried where the engines disagree


def outcome(engine: str, case: Case, actions: Actions) -> dict[str, Any]:
    episode, start = case.episode, time.perf_counter()
    rollout = plugins.load("engine", engine)().execute(episode.scene, actions, episode.task.settle)
    cost, verdict = [time.perf_counter() - start, rollout.time[-1]], judge(rollout, episode.task)
    failure = diagnose(rollout, actions, episode.task, verdict, camera=episode.camera).failure
    return {"success": verdict.success, "progress": verdict.progress, "why": failure and failure.message, "cost": cost}


def measure(file: Path, make: Callable[[], list[Case]]) -> list[dict[str, Any]]:
    if not file.exists():
        rows = []
        for case in make():
            row = {engine: outcome(engine, case, case.actions) for engine in ENGINES}
            if row["mujoco"]["success"] != row["physx"]["success"]:
                nudged = [NUDGES.shifted(case.actions, case.episode, 0, repeat) for repeat in range(NUDGES.repeats)]
                for engine in ENGINES:
                    row[engine]["nudged"] = sum(outcome(engine, case, actions)["success"] for actions in nudged)
            rows.append({"group": case.group, "name": case.name, **row})
        write_json(file, rows)
    return json.loads(file.read_text())


def print_counts(name: str, rows: list[dict[str, Any]]) -> None:
    counts = Counter((row["mujoco"]["success"], row["physx"]["success"]) for row in rows)
    cells = [counts[pair] for pair in ((True, True), (False, False), (True, False), (False, True))]
    steps = sum(row["mujoco"]["progress"] == row["physx"]["progress"] for row in rows)
    pace = [sum(row[e]["cost"][0] for row in rows) / sum(row[e]["cost"][1] for row in rows) for e in ENGINES]
    shares = f"{sum(cells[:2]) / len(rows):.1%} | {steps / len(rows):.1%}"
    print(f"| {name} | {len(rows)} | {' | '.join(map(str, cells))} | {shares} | {pace[0]:.2f} / {pace[1]:.2f} |")


def main(data: Path, work: Path) -> None:
    with ProcessPoolExecutor() as pool:
        jobs = [pool.submit(measure, work / f"{name}.json", make) for name, make in makers(data)]
        rows = [row for job in jobs for row in job.result()]
    print("| Motions | Number | Both pass | Both fail | Only MuJoCo | Only PhysX | Agree | Same steps | Cost |")
    print("|---" * 9 + "|")
    for group in dict.fromkeys(row["group"] for row in rows):
        print_counts(group, [row for row in rows if row["group"] == group])
    print_counts("All", rows)
    print("\n| Motion | Passes in | Nudged: MuJoCo, PhysX | Diagnosis in the other |\n|---|---|---|---|")
    for row in rows:
        if row["mujoco"]["success"] != row["physx"]["success"]:
            passing, failing = sorted(ENGINES, key=lambda engine: not row[engine]["success"])
            nudged = ", ".join(f"{row[engine]['nudged']}/{NUDGES.repeats}" for engine in ENGINES)
            print(f"| {row['group']}: {row['name']} | {passing} | {nudged} | {row[failing]['why']} |")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
