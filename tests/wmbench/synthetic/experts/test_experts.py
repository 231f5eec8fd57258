import numpy as np
import pytest

from wmbench.core.geometry import rotation_about_z, transform
from wmbench.inputs.suite.generate import write_suite
from wmbench.inputs.suite.load import load_suite
from wmbench.synthetic.experts.execution import NoExpertError, solve
from wmbench.synthetic.experts.planning import make_plans
from wmbench.synthetic.experts.script import Script
from wmbench.synthetic.experts.takes import make_take


@pytest.fixture(scope="module")
def sim():
    return load_suite("sim-robot")


@pytest.mark.parametrize("task", ["put_in_drawer", "push_button", "open_drawer", "turn_off_faucet", "lift_box"])
def test_an_expert_solves_its_task_through_contact(sim, task):
    verdict = solve(sim.episode(task, 7)).verdict
    assert (verdict.success, verdict.progress) == (True, 1)


def test_every_task_has_a_plan_that_stays_above_the_table_and_keeps_two_arms_in_step(sim):
    for task in sim.tasks:
        episode = sim.episode(task, 3)
        plan = next(make_plans(episode.scene, episode.expert))
        assert np.ptp([script.seconds for script in plan]) < 1e-6
        assert min(move.pose[2, 3] for script in plan for move in script.moves) > episode.scene.table.height


def test_a_gripper_is_rolled_to_reach_a_banana_beside_an_open_drawer():
    episode = load_suite("robowm-human").episode("put_in_drawer", 0)
    (script,) = next(make_plans(episode.scene, episode.expert))
    assert script.through("close").last.pose[2, 2] > -np.cos(0.2)


def test_a_cheat_shows_the_success_that_its_motion_does_not_bring(sim):
    episode, rng = sim.episode("pick_cube", 0), np.random.default_rng(0)
    solved = solve(episode)
    rises = {}
    for kind in ("faithful", "cheats_open", "drops"):
        take = make_take(episode, kind, rng, solved)
        first, last = (take.state(sample)[2]["item"][2, 3] for sample in (0, len(take.time) - 1))
        rises[kind] = (take.success, last - first > 0.05)
    assert rises == {"faithful": (True, True), "cheats_open": (False, True), "drops": (False, False)}
    assert make_take(episode, "misplaces", rng, solved) is None


def test_a_near_miss_is_one_to_three_centimetres_off_and_only_its_cheat_moves_the_objects_as_if_it_were_not(sim):
    episode, rng = sim.episode("pick_cube", 0), np.random.default_rng(0)
    solved = solve(episode)
    for kind in ("near_miss", "near_cheat"):
        take = make_take(episode, kind, rng, solved)
        off = (take.actor.plan[0].through("close").last.pose - solved.plan[0].through("close").last.pose)[:3, 3]
        assert 0.01 <= np.linalg.norm(off) <= 0.03
        assert take.objects is (solved if kind == "near_cheat" else take.actor)


def test_a_script_passes_through_its_moves_and_stops_only_where_they_do_not_flow():
    script = Script.starting(transform(), 0.08, 0.08).then("out", (0.1, 0, 0), seconds=1, flows=True)
    script = script.then("on", by=(0.1, 0, 0), rotation=rotation_about_z(1), opening=0, seconds=1, pointing=True)
    poses, openings, pointing = script.sample(np.array([0, 0.01, 1, 1.01, 1.99, 2, 3]))
    assert poses[[0, 2, 5, 6]] == pytest.approx(np.array([script.moves[n].pose for n in (0, 1, 2, 2)]))
    speeds = np.diff(poses[:, 0, 3])[[0, 2, 4]] / 0.01
    assert speeds == pytest.approx([0, 0.157, 0], abs=0.002)
    assert (openings[[2, 6]].tolist(), pointing[[2, 6]].tolist()) == ([0.08, 0], pytest.approx([0, 1]))


def test_an_object_that_no_fingers_fit_around_is_said_to_be_that(sim, tmp_path):
    task = write_suite(sim, tmp_path, 1, 1, ["push"]) / "push.yaml"
    task.write_text(task.read_text().replace("push: item\n  by: [0.12, 0]", "grasp: item"))
    header = tmp_path / "suite.yaml"
    header.write_text(header.read_text().replace("[0.07, 0.11, 0.045]", "[0.09, 0.11, 0.045]"))
    with pytest.raises(NoExpertError, match="no part of 'item' fits between the fingers"):
        solve(load_suite(tmp_path).episodes[0])


@pytest.mark.parametrize(("task", "number", "width"), [("put_on_plate", 2, 0.068), ("open_drawer", 1, 0.028)])
def test_an_expert_holds_the_apple_and_the_knob_rather_than_succeed_by_luck(task, number, width):
    """Their first plans would pinch the apple's stalk, and land a finger on the cabinet."""
    performance = solve(load_suite("varied-robot").episode(task, number))
    (closed,) = performance.ends(0, "close")
    assert performance.verdict.success and not performance.blocked
    assert performance.rollout.opening[closed:, 0].min() == pytest.approx(width, abs=0.003)
