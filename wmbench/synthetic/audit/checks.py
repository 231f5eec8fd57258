"""The checks that every episode gets."""

from __future__ import annotations

from collections.abc import Iterator

from wmbench.core.judge.verdict import judge
from wmbench.sim.mujoco.model import TIMESTEP
from wmbench.synthetic.audit import initial_state
from wmbench.synthetic.audit.altered_rollouts import alterations, reset
from wmbench.synthetic.audit.energy import gains
from wmbench.synthetic.audit.flaw import Flaw, Trial
from wmbench.synthetic.audit.oracle import flat
from wmbench.synthetic.audit.penetration import tunnels
from wmbench.synthetic.audit.trials import Bench


def check(bench: Bench) -> Iterator[tuple[Flaw, Trial]]:
    """Each flaw, with the trial that shows it."""
    idle = bench.idle
    still = idle.rollout
    at_start = (*initial_state.overlapping(bench.scene), *initial_state.restless(still), *initial_state.leaking(still))
    for flaw in (*at_start, *initial_state.given_away(still, bench.task), *tunnels(still), *gains(still)):
        yield flaw, idle
    if bench.expert:
        shown = bench.expert[1]
        for flaw in (*_unsolved(shown), *tunnels(shown.rollout), *gains(shown.rollout)):
            yield flaw, shown
        if shown.verdict.success and not idle.verdict.success:
            yield from taken_back(bench, shown)
            yield from altered(bench, shown)
        yield from _halved(bench, shown, "the expert")
        return
    if bench.no_plan:
        yield Flaw("expert", f"The expert has no plan: {bench.no_plan}.", "Change the object, or the skills."), idle
    yield from _halved(bench, idle, "doing nothing")


def _unsolved(shown: Trial) -> Iterator[Flaw]:
    verdict = shown.verdict
    if verdict.failure:
        remedy = "See in the replay whether the skills, the scene or the goal is at fault."
        yield Flaw("expert", f"The expert fails. {verdict.failure.message}", remedy, verdict.failure.time)
    elif step := next((name for name, time in verdict.steps.items() if time is None), None):
        remedy = f"Make '{step}' something that a success goes through, in this order."
        yield Flaw("expert", f"The expert succeeds without reaching the step '{step}'.", remedy)


def _halved(bench: Bench, usual: Trial, who: str) -> Iterator[tuple[Flaw, Trial]]:
    fine = bench.run(usual.actions, TIMESTEP / 2)
    if fine.verdict.success != usual.verdict.success:
        outcome = f"fails. {fine.verdict.failure.message}" if fine.verdict.failure else "succeeds."
        remedy = "The verdict rests on a knife edge: give the objects or the goal more room."
        yield Flaw("time_step", f"With half the time step, {who} {outcome}", remedy), fine


def taken_back(bench: Bench, shown: Trial) -> Iterator[tuple[Flaw, Trial]]:
    """Puts each of the expert's objects back where it started, and then all. A vessel takes its liquid along."""
    subjects = tuple(dict.fromkeys(skill.subject for skill in flat(bench.skills)))
    for names in dict.fromkeys([*((name,) for name in subjects), (*bench.scene.bodies, *bench.scene.cloths)]):
        liquids = [name for name, liquid in bench.scene.liquids.items() if liquid.container in names]
        rollout = reset(shown.rollout, bench.idle.rollout, [*names, *liquids])
        verdict = judge(rollout, bench.task)
        how = f"The expert's success, with '{names[0]}'" if len(names) == 1 else "The expert's success, with all"
        if verdict.success and (flaw := bench.missed("instant", f"{how} then set back to the start,", rollout)):
            yield flaw, Trial(shown.actions, rollout, verdict)
            return


def altered(bench: Bench, shown: Trial) -> Iterator[tuple[Flaw, Trial]]:
    """Judge the expert's success with one thing altered, to find what the goal forgets to ask."""
    for words, rollout in alterations(shown.rollout):
        passes = bench.task.goal.held(rollout)[-1]
        if passes and (flaw := bench.missed("altered", f"The expert's success, {words},", rollout)):
            yield flaw, Trial(shown.actions, rollout, judge(rollout, bench.task))
