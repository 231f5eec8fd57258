import json
from dataclasses import replace

import yaml

from wmbench.core.judge.rules import parse_rule
from wmbench.core.judge.verdict import judge
from wmbench.inputs.suite.load import load_suite
from wmbench.synthetic.audit.checks import check_episode, check_undone
from wmbench.synthetic.audit.false_pass_search import HUNTS, assign_hunts, hunt

PICK = [{"grasp": "item"}, {"lift": "item", "by": 0.08}]


def false_passes(bench, name):
    return [(flaw, trial) for flaw, trial in hunt(bench, name) if flaw]


def test_a_direction_blind_rule_is_found_and_its_remedy_mends_it(make_bench):
    bench = make_bench(
        goal={"not": {"stayed": "item", "axes": "x", "within": 0.03}}, expert=[{"push": "item", "by": [0.05, 0]}]
    )
    ((flaw, trial),) = false_passes(bench, "opposite")
    assert flaw.message.startswith("Moving 'item' the opposite way passes")
    remedy = parse_rule(yaml.safe_load(flaw.remedy.removeprefix("Make the goal ask for ").rstrip(".")))
    mended = replace(bench.task, goal=remedy)
    assert not judge(trial.rollout, mended).success
    assert judge(bench.expert[1].rollout, mended).success


def test_an_instant_only_goal_is_found_with_and_without_actions(make_bench):
    bench = make_bench(goal={"ever": {"lifted": "item", "by": 0.05}}, expert=PICK)
    flaw, trial = next(hunt(bench, "instant"))
    assert flaw.check == "instant"
    assert trial.rollout.centre("item")[-1, 2] < 0.22
    assert [flaw.check for flaw, _ in check_undone(bench, bench.expert[1])] == ["instant"]


def test_a_goal_that_needs_no_release_is_found(make_bench):
    bench = make_bench(
        goal={"resting_on": ["item", "tray"]},
        objects={"tray": {"model": "tray", "at": [0.52, 0.13]}},
        expert=[PICK[0], {"put": "item", "to": "tray"}],
    )
    ((flaw, _),) = false_passes(bench, "never_releasing")
    assert flaw.remedy == "Make the goal ask for {released: item}."


def test_an_expert_without_a_plan_is_found(make_bench):
    bench = make_bench(objects={"item": {"model": "slab", "at": [0.6, 0]}}, expert=PICK)
    assert [flaw.message for flaw, _ in check_episode(bench)] == [
        "The expert has no plan: no part of 'item' fits between the fingers."
    ]


def test_each_hunt_gets_its_share_of_episodes():
    episodes = load_suite("robowm-robot").select(["pick"])
    for each, expected in ((0, 0), (3, 3), (99, 10), (None, 10)):
        chosen = assign_hunts(episodes, each)
        assert [sum(name in names for names in chosen.values()) for name in HUNTS] == [expected] * len(HUNTS)
    assert all(assign_hunts(episodes, 2).values())


def test_forgotten_side_conditions_are_found_by_altering_the_experts_success(cli, make_suite):
    task = {"goal": {"moved": "item", "along": [1, 0, 0], "by": 0.02}, "expert": [{"push": "item", "by": [0.08, 0]}]}
    suite = make_suite(push=task | {"objects": {"item": {"model": "tile", "at": [0.55, 0]}}})
    outcome = cli("audit", "--suite", suite, "--hunts", 0, "--replays", 0, "--jobs", 1, "--json")
    findings = json.loads(outcome.out)["findings"]
    assert (outcome.status, [finding["check"] for finding in findings]) == (1, ["altered"] * 3)
    for finding, condition in zip(findings, ("handled: item", "touching: [item, table]", "upright: item"), strict=True):
        assert condition in finding["remedy"]


def test_random_joint_angles_are_hunted_with_even_without_an_expert(make_bench):
    slab = {"model": "slab", "at": [0.55, 0]}
    bench = make_bench(goal={"not": {"stayed": "item", "within": 0.01}}, objects={"item": slab})
    flaw = next(flaw for flaw, _ in hunt(bench, "random_joints") if flaw)
    assert flaw.message.startswith("Drawing joint angles at random")
