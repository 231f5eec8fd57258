"""The checks that every episode gets."""

from __future__ import annotations

from collections.abc import Iterator

from wmbench.core.judge.verdict import judge
from wmbench.sim.mujoco.model import TIMESTEP
from wmbench.synthetic.audit import initial_state
from wmbench.synthetic.audit.altered_rollouts import alter_success, reset_objects
from wmbench.synthetic.audit.energy import check_energy
from wmbench.synthetic.audit.flaw import Flaw
from wmbench.synthetic.audit.oracle import flatten
from wmbench.synthetic.audit.penetration import check_tunnelling
from wmbench.synthetic.audit.trials import EpisodeAudit
from wmbench.synthetic.experts.execution import Execution


def check_episode(audit: EpisodeAudit) -> Iterator[tuple[Flaw, Execution]]:
    """Yield each flaw of an episode, with the trial that shows it."""
    idle = audit.idle
    still = idle.rollout
    at_start = (
        *initial_state.check_overlaps(audit.scene),
        *initial_state.check_rest(still),
        *initial_state.check_leaks(still),
    )
    for flaw in (
        *at_start,
        *initial_state.check_free_goal(still, audit.task),
        *check_tunnelling(still),
        *check_energy(still),
    ):
        yield flaw, idle
    if audit.expert:
        shown = audit.expert[1]
        for flaw in (*_check_solved(shown), *check_tunnelling(shown.rollout), *check_energy(shown.rollout)):
            yield flaw, shown
        if shown.verdict.success and not idle.verdict.success:
            yield from check_undone(audit, shown)
            yield from check_altered(audit, shown)
        yield from _check_time_step(audit, shown, "the expert")
        return
    if audit.no_plan:
        yield Flaw("expert", f"The expert has no plan: {audit.no_plan}.", "Change the object, or the skills."), idle
    yield from _check_time_step(audit, idle, "doing nothing")


def _check_solved(shown: Execution) -> Iterator[Flaw]:
    verdict = shown.verdict
    if verdict.failure:
        remedy = "See in the replay whether the skills, the scene or the goal is at fault."
        yield Flaw("expert", f"The expert fails. {verdict.failure.message}", remedy, verdict.failure.time)
    elif step := next((name for name, time in verdict.steps.items() if time is None), None):
        remedy = f"Make '{step}' something that a success goes through, in this order."
        yield Flaw("expert", f"The expert succeeds without reaching the step '{step}'.", remedy)


def _check_time_step(audit: EpisodeAudit, usual: Execution, who: str) -> Iterator[tuple[Flaw, Execution]]:
    fine = audit.run(usual.actions, TIMESTEP / 2)
    if fine.verdict.success != usual.verdict.success:
        outcome = f"fails. {fine.verdict.failure.message}" if fine.verdict.failure else "succeeds."
        remedy = "The verdict rests on a knife edge: give the objects or the goal more room."
        yield Flaw("time_step", f"With half the time step, {who} {outcome}", remedy), fine


def check_undone(audit: EpisodeAudit, shown: Execution) -> Iterator[tuple[Flaw, Execution]]:
    """Put each of the expert's objects back where it started, and then all. A vessel takes its liquid along."""
    subjects = tuple(dict.fromkeys(skill.subject for skill in flatten(audit.skills)))
    for names in dict.fromkeys([*((name,) for name in subjects), (*audit.scene.bodies, *audit.scene.cloths)]):
        liquids = [name for name, liquid in audit.scene.liquids.items() if liquid.container in names]
        rollout = reset_objects(shown.rollout, audit.idle.rollout, [*names, *liquids])
        verdict = judge(rollout, audit.task)
        how = f"The expert's success, with '{names[0]}'" if len(names) == 1 else "The expert's success, with all"
        if verdict.success and (flaw := audit.missed("instant", f"{how} then set back to the start,", rollout)):
            yield flaw, Execution(shown.actions, rollout, verdict)
            return


def check_altered(audit: EpisodeAudit, shown: Execution) -> Iterator[tuple[Flaw, Execution]]:
    """Judge the expert's success with one thing altered, to find what the goal forgets to ask."""
    for words, rollout in alter_success(shown.rollout):
        passes = audit.task.goal.held(rollout)[-1]
        if passes and (flaw := audit.missed("altered", f"The expert's success, {words},", rollout)):
            yield flaw, Execution(shown.actions, rollout, judge(rollout, audit.task))
