"""One episode under audit: its trials, each made when first needed, and whether a pass is false."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import mujoco

from wmbench.core.actions import Actions
from wmbench.core.judge.contact import Touching
from wmbench.core.judge.verdict import judge
from wmbench.core.rollout import Rollout
from wmbench.explain.diagnosis.object_roles import leaves, objects_of
from wmbench.inputs.suite.suite import Episode
from wmbench.sim.mujoco.engine import MujocoEngine
from wmbench.sim.mujoco.model import TIMESTEP
from wmbench.synthetic.audit.flaw import Flaw
from wmbench.synthetic.audit.oracle import Expectation, derive_expectations, handled, off_floor
from wmbench.synthetic.experts.arm_state import PlanningError
from wmbench.synthetic.experts.execution import Execution, Performance, choose_performance, plan_to_actions
from wmbench.synthetic.experts.planning import make_plans
from wmbench.synthetic.experts.script import Plan
from wmbench.utils.resource_errors import shortage_of

RANDOM_JOINTS = "random_joints"


class SimulationError(Exception):
    """MuJoCo cannot build the scene, or diverges."""

    def __init__(self, cause: Exception, actions: Actions) -> None:
        super().__init__(" ".join(str(cause).split()))
        self.actions = actions


class EpisodeAudit:
    def __init__(self, episode: Episode) -> None:
        self.episode, self.scene, self.task, self.skills = episode, episode.scene, episode.task, episode.expert
        self.no_plan: str | None = None  # why `expert` is None although the task has one

    def run(self, actions: Actions, timestep: float = TIMESTEP) -> Execution:
        try:
            rollout = MujocoEngine(timestep).execute(self.scene, actions, self.task.settle)
        except (RuntimeError, ValueError, mujoco.FatalError) as error:
            if shortage_of(error):
                raise
            raise SimulationError(error, actions) from error
        return Execution(actions, rollout, judge(rollout, self.task))

    @cached_property
    def idle(self) -> Execution:
        return self.run(Actions.still(self.scene.robots))

    @cached_property
    def expert(self) -> tuple[Plan, Execution] | None:
        """The plan that `solve` takes, with its execution."""

        def attempt(plan: Plan) -> Performance:
            return Performance(**vars(self.run(plan_to_actions(self.scene, plan))), plan=plan)

        try:
            best = choose_performance(map(attempt, make_plans(self.scene, self.skills))) if self.skills else None
        except PlanningError as error:
            best, self.no_plan = None, str(error)
        return (best.plan, best) if best else None

    @property
    def plan(self) -> Plan:
        assert self.expert
        return self.expert[0]

    @cached_property
    def expectations(self) -> list[Expectation]:
        """What a true success meets. Without an expert, only that the goal's objects are not on the floor."""
        if self.expert:
            return derive_expectations(self.skills, self.expert[1].rollout)
        rules = list(leaves([self.task.goal]))
        if any(isinstance(rule, Touching) and "floor" in rule.touching for rule in rules):
            return []
        return [off_floor(name) for name in self.named if name not in self.scene.liquids]

    @cached_property
    def named(self) -> list[str]:
        """The objects that the goal and then the steps speak of."""
        rules = leaves([self.task.goal, *self.task.steps.values()])
        return list(dict.fromkeys(name for rule in rules for name in objects_of(rule, self.scene)))

    def missed(self, check: str, how: str, rollout: Rollout) -> Flaw | None:
        """Find the first expectation that a pass misses. `how` begins the sentence."""
        # Random joint angles do no task as it is asked, whatever its expert does, and even if it has none.
        rigid = [name for name in self.named if name in self.scene.bodies] if check == RANDOM_JOINTS else []
        for expected in (*self.expectations, *map(handled, rigid[:1])):
            if not expected.met(rollout):
                return Flaw(
                    check, f"{how} passes, although {expected.missed}.", f"Make the goal ask for {expected.text}."
                )
        return None

    def false_pass(self, check: str, how: str, rollout: Rollout) -> Iterator[Flaw]:
        """Yield what shows that a pass is false, best reason first."""
        if flaw := self.missed(check, how, rollout):
            yield flaw
        for name, step in () if self.expert else self.task.steps.items():
            # Which part of an arm makes the contact does not matter to the result.
            if not isinstance(step, Touching) and not step.held(rollout).any():
                remedy = f"Make the goal ask for the step '{name}' with `ever`, or leave that step out."
                yield Flaw(check, f"{how} passes, although it never reaches the step '{name}': {step}.", remedy)
