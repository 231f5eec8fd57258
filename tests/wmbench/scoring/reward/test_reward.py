from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import kendalltau

import wmbench
from wmbench.core.actions import Actions
from wmbench.core.judge.rules import VOCABULARY, parse_rule
from wmbench.explain.diagnosis.object_roles import leaves
from wmbench.scoring.reward.gaps import Gaps
from wmbench.scoring.reward.reward import BEST_FAILURE, compute_reward
from wmbench.sim.mujoco.engine import MujocoEngine
from wmbench.synthetic.audit.false_pass_search import HUNTS
from wmbench.synthetic.audit.trials import EpisodeAudit
from wmbench.synthetic.demo.clips import Cheat
from wmbench.synthetic.demo.script import scripted_actions
from wmbench.synthetic.experts.execution import plan_to_actions, solve

from ....real.reward_trials import prefix_rewards, reward_of, search


@pytest.fixture(scope="module")
def suite():
    return wmbench.load_suite("sim-robot")


@pytest.mark.parametrize("task", ["put_in_drawer", "lift_box"])
def test_it_rises_from_nothing_to_one_along_a_success(suite, task):
    episode = suite.episode(task, 0)
    rewards = prefix_rewards(solve(episode).actions, episode.scene, episode.task, 5)
    assert rewards[0] < 0.005 and rewards[-1] == 1
    assert kendalltau(range(5), rewards).statistic >= 0.8
    assert all(reward == 1 or reward < BEST_FAILURE for reward in rewards)


def test_a_task_without_steps_is_graded_by_its_goal(demo_suite):
    episode = demo_suite.episode("put_on_plate", 0)
    rewards = prefix_rewards(scripted_actions(episode.scene), episode.scene, replace(episode.task, steps={}), 5)
    assert rewards[0] < 0.005 < rewards[1] < rewards[2] < rewards[3] <= rewards[4] == 1


def test_a_nearer_miss_earns_more_and_a_step_that_is_given_earns_nothing(demo_suite):
    scene, task = (episode := demo_suite.episode("pick", 0)).scene, episode.task
    misses = [reward_of(scripted_actions(scene, Cheat((0, 0, up))), scene, task) for up in (0.15, 0.1, 0.05)]
    assert 0 < misses[0] < misses[1] < misses[2] < BEST_FAILURE / 3
    padded = replace(task, steps={"free": parse_rule({"released": "item"}), **task.steps})
    assert reward_of(Actions.still(scene.robots, 1), scene, padded) < 0.005


@pytest.mark.parametrize(("task", "hunts"), [("pick", ["flailing", "sweeping"]), ("close_drawer", ["flailing"])])
def test_flailing_and_knocking_earn_less_than_reaching_for_the_object(suite, task, hunts):
    audit = EpisodeAudit(suite.episode(task, 0))
    approach = plan_to_actions(audit.scene, (audit.plan[0].through("approach"),))
    reaching = reward_of(approach, audit.scene, audit.task)
    for hunt in hunts:
        for _, motion in HUNTS[hunt](audit, np.random.default_rng(0)):
            actions = motion if isinstance(motion, Actions) else plan_to_actions(audit.scene, motion)
            assert compute_reward(audit.run(actions).rollout, audit.task) < reaching


def test_every_condition_has_a_gap_that_is_nothing_just_where_it_holds(suite, varied_episode):
    more = {
        "put_on_plate": [{"near": ["item", "plate"], "within": 0.02}, {"touching": ["item", "plate"]}],
        "fold_towel": [{"edges_meet": "towel", "within": 0.05}],
        "push_button": [{"any": [{"pressed": "button", "force": 1}, {"not": {"released": "button"}}]}],
        "lift_box": [{"grasped": "box", "arms": "right"}],
    }
    seen = set()
    for episode in [
        *(suite.episode(name, 0) for name in suite.tasks),
        *map(varied_episode, ("cut_sausage", "hand_over")),
    ]:
        scene, task, name = episode.scene, episode.task, episode.task.name
        rollout = MujocoEngine().execute(scene, Actions.still(scene.robots), 0.02)
        rules = [*task.steps.values(), task.goal, *map(parse_rule, more.get(name, ()))]
        for rule in (*rules, *leaves(rules), *getattr(task.goal, "all", ())):
            gap = Gaps(rollout).to(rule)
            assert np.array_equal(gap == 0, rule.held(rollout)) and np.all((gap >= 0) & (gap < 10)), rule
            seen.add(type(rule))
    assert seen == {*VOCABULARY.values()}


def test_a_random_search_climbs_from_standing_still_to_a_true_success(suite):
    audit = EpisodeAudit(suite.episode("close_drawer", 0))
    *earlier, (_, best, actions) = search(audit.episode, np.random.default_rng(0), 300)
    assert best == 1 and all(reward < BEST_FAILURE for _, reward, _ in earlier)
    assert not audit.missed("search", "It", audit.run(actions).rollout)
