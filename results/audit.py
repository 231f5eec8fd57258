"""How many weakened goals the audit notices. Usage: python -m results.audit SUITE [TASK ...]

The goal of each task's first episode is weakened in every simple way: one of its conditions is left out, or need
only have been true at some time. The audit's motions are executed once, and judged by each such goal.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from dataclasses import replace

from wmbench.core.judge.condition import Condition
from wmbench.core.judge.rules import All, Ever, Not
from wmbench.core.judge.verdict import judge
from wmbench.inputs.suite.load import load_suite
from wmbench.synthetic.audit.checks import check_altered, check_undone
from wmbench.synthetic.audit.false_pass_search import HUNTS, hunt
from wmbench.synthetic.audit.trials import EpisodeAudit


def weakened(goal: Condition) -> Iterator[tuple[str, str, Condition]]:
    parts = goal.all if isinstance(goal, All) else (goal.model_copy(update={"hold": 0.0}),)
    yield "the whole goal for an instant", str(goal), Ever.model_construct(ever=goal)
    for index, part in enumerate(parts if len(parts) > 1 else ()):
        rest = parts[:index] + parts[index + 1 :]
        yield "one condition left out", str(part), All.model_construct(all=rest, hold=goal.hold)
        if not isinstance(part, Ever | Not):
            brief = All.model_construct(all=(*rest, Ever.model_construct(ever=part)), hold=goal.hold)
            yield "one condition for an instant", str(part), brief


def main(suite: str, tasks: list[str]) -> None:
    firsts = {episode.task.name: episode for episode in reversed(load_suite(suite).select(tasks))}
    print("| Task | Weakening | Of | Found by |\n|---|---|---|---|")
    for episode in reversed(firsts.values()):
        bench = EpisodeAudit(episode)
        trials = [(name, flaw, trial) for name in HUNTS for flaw, trial in hunt(bench, name)]
        assert bench.expert
        print(f"| {episode.task.name} | none | | {', '.join(name for name, flaw, _ in trials if flaw)} |")
        false = [(name, trial) for name, _, trial in trials if bench.missed(name, "", trial.rollout)]
        for kind, what, goal in weakened(episode.task.goal):
            bench.task = replace(episode.task, goal=goal)
            found = [name for name, trial in false if judge(trial.rollout, bench.task).success]
            found += ["free_goal"] * bool(goal.now(bench.idle.rollout).any())
            found += [
                flaw.check for finds in (check_undone, check_altered) for flaw, _ in finds(bench, bench.expert[1])
            ]
            print(f"| {episode.task.name} | {kind} | {what} | {', '.join(dict.fromkeys(found))} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])
