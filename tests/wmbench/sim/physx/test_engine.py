"""Nothing here can run Isaac Sim. Only its start is tested, on a stand-in."""

import json
import sys
from dataclasses import replace

import mujoco
import numpy as np
import pytest

import wmbench
from wmbench.core.robot.model import FRANKA
from wmbench.core.robot.robot import Robot
from wmbench.core.scene.scene import Scene
from wmbench.sim.conformance.scenes import Rig, block, force, moves, still
from wmbench.sim.mujoco import impedance
from wmbench.sim.mujoco.model import build_spec
from wmbench.sim.physx.backends import ISAAC_SIM, PHYSX, most_workers
from wmbench.sim.physx.client import client_for
from wmbench.sim.physx.control_program import impedance_along
from wmbench.sim.physx.engine import IsaacSimEngine, PhysxEngine

from ..motions import TABLE, towel

STAND_IN = """
def tell(what):
    with open("calls", "a") as file:
        return file.write(f"{what} ")

def SimulationApp(config):
    tell("app")
"""


@pytest.fixture
def nothing_installed(monkeypatch):
    for host in (PHYSX, ISAAC_SIM):
        monkeypatch.delenv(host.variable, raising=False)
        monkeypatch.setitem(sys.modules, host.modules[0], None)


@pytest.mark.parametrize(("engine", "advice"), [("physx", "pip install 'wmbench[physx]'"), ("isaacsim", "python.sh")])
def test_an_absent_engine_says_how_to_install_it(cli, nothing_installed, write_log, tmp_path, engine, advice):
    write_log(tmp_path / "logs/pick/episode_000000.json", "pick")
    for call in (
        ["execute", "logs", "--suite", "demo"],
        ["score", "logs", "--suite", "robowm-robot"],
        ["execute", "logs", "--suite", "demo", "--dry-run"],
        ["reexecute", "logs"],
        ["conformance"],
    ):
        outcome = cli(*call, "--engine", engine)
        assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
        assert advice in outcome.err
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize(
    ("python", "cause"), [("/absent/python.sh", "is not a program"), (sys.executable, "No module named 'isaacsim'")]
)
def test_a_python_without_the_simulator_stops_the_call(cli, monkeypatch, write_log, tmp_path, python, cause):
    monkeypatch.setenv(ISAAC_SIM.variable, python)
    write_log(tmp_path / "logs/pick/episode_000000.json", "pick")
    outcome = cli("execute", "logs", "--suite", "demo", "--engine", "isaacsim", "--out", "run", "--jobs", 1)
    assert (outcome.status, outcome.err.count("\n"), (tmp_path / "run").exists()) == (2, 1, False)
    assert cause in outcome.err


@pytest.mark.parametrize(
    ("version", "calls"), [("5.0.0-rc.45", []), ("5.1.0-rc.19+release.26219", ["app"]), ("6.0.1", ["app", "physx"])]
)
def test_isaac_sims_version_is_checked_before_its_app_starts(cli, monkeypatch, tmp_path, version, calls):
    files = {
        "VERSION": version + "\n",
        "calls": "",
        "python.sh": f'#!/bin/sh\nISAAC_PATH=$PWD PYTHONPATH=$PWD exec "{sys.executable}" "$@"',
        "isaacsim/__init__.py": STAND_IN,
        "isaacsim/core/simulation_manager.py": "import isaacsim\nclass SimulationManager:\n    "
        + ("switch_physics_engine = isaacsim.tell" if version > "6" else "pass"),
    }
    (tmp_path / "isaacsim/core").mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "python.sh").chmod(0o755)
    monkeypatch.setenv(ISAAC_SIM.variable, str(tmp_path / "python.sh"))
    if calls:
        assert IsaacSimEngine().describe() == {"isaacsim": version[:5]}
        client_for(ISAAC_SIM.python(), ISAAC_SIM.simulator).close()
    else:
        outcome = cli("conformance", "--engine", "isaacsim")
        assert (outcome.status, "its version is 5.0.0, and neither 5.1 nor 6" in outcome.err) == (2, True)
    assert (tmp_path / "calls").read_text().split() == calls


def test_the_fingers_are_coupled_by_the_schema_that_isaac_sim_5_knows(cli, tmp_path):
    assert cli("export", "pick", 0, "--suite", "demo", "--out", "pick.usda").status == 0
    text = (tmp_path / "pick.usda").read_text()
    assert ("physxMimicJoint:rotX:gearing = -1" in text, "Newton" in text) == (True, False)


def test_a_run_starts_isaac_sim_once():
    assert [most_workers(engines, 8) for engines in (["mujoco", "physx"], ["mujoco", "isaacsim"])] == [8, 1]


def test_the_compliant_arm_has_the_same_law_in_both_engines():
    rng, model = np.random.default_rng(0), build_spec(Scene(TABLE, {}, (Robot(FRANKA.home),))).compile()
    model.opt.gravity = 0.0
    for offset in (0.001, 0.2):  # the larger meets the spring's limit
        path = FRANKA.home + np.linspace(0, 0.01, 100)[:, None] * rng.normal(size=7)
        data, ours = mujoco.MjData(model), impedance_along(FRANKA, path)
        data.qpos[:7], data.qvel[:7] = ours.joints[50] + offset * rng.normal(size=7), ours.speeds[50]
        mujoco.mj_forward(model, data)
        controller = impedance.Impedance(model, data, 0, FRANKA)
        controller.follow(path, 0, range(100))
        theirs = controller.torques(50)
        ours = replace(ours, tools=np.roll(ours.tools, 1, axis=0), max_torques=np.inf)  # MuJoCo's poses are a step old
        assert ours.torques(50, data.qpos[:7], data.qvel[:7]) == pytest.approx(theirs, abs=0.01)


@pytest.mark.physx
def test_any_names_are_kept_apart_and_a_fixed_object_bears_weight():
    names = ("a-b", "a_b", "7up")
    bodies = {name: block((0.6, 0.1 * n, 0.02), (0.04,) * 3, n + 1) for n, name in enumerate(names)}
    bodies["materials"] = block((0.6, 0.1, 0), (0.1, 0.4, 0.02), 1, fixed=True)
    rollout = Rig(PhysxEngine()).run(still(), bodies, settle=0.1)
    assert [force(rollout, name, "materials")[-1, 2] / 9.81 for name in names] == pytest.approx([1, 2, 3], rel=0.01)
    assert [rollout.centre(name)[-1, 1] for name in names] == pytest.approx([0, 0.1, 0.2], abs=1e-3)


@pytest.mark.physx
def test_a_simulator_that_was_killed_is_started_again():
    rig, actions = Rig(PhysxEngine()), moves((0, (0.4, 0, 0.3), 0.08), (0.1, (0.4, 0, 0.295), 0.08))
    before, process = rig.run(actions, {}, settle=0), client_for(PHYSX.python(), PHYSX.simulator)._process
    process.kill()
    process.wait()
    assert np.array_equal(rig.run(actions, {}, settle=0).joints, before.joints)


@pytest.mark.physx
def test_cloth_is_refused_and_never_charged_to_the_model(cli, tmp_path):
    suite = wmbench.load_suite("sim-robot")
    with pytest.raises(wmbench.WmbenchError, match="cannot execute cloth"):
        PhysxEngine().execute(Scene(TABLE, {}, suite.episodes[0].scene.robots, {"towel": towel()}), still(), 0.1)

    def submit(task):
        row = [*suite.episode(task, 0).scene.robots[0].joints, 0.04, 0.04]
        (tmp_path / "logs").mkdir(exist_ok=True)
        (tmp_path / f"logs/{task}_0.json").write_text(f"{json.dumps(row)}\n" * 3)

    call = ["execute", "logs", "--suite", "sim-robot", "--engine", "physx", "--out", "run", "--jobs", 1]
    submit("fold_towel")
    alone = cli(*call)
    submit("pick")
    for outcome in (alone, cli(*call, "--task", "pick", "--task", "fold_towel")):
        assert (outcome.status, (tmp_path / "run").exists()) == (2, False)
        assert "only on a GPU" in outcome.err
    outcome, run = cli(*call), wmbench.load_run(tmp_path / "run")
    assert (outcome.status, run.summary["omitted_tasks"], run.summary["partial"]) == (0, ["fold_towel"], True)
    assert "fold_towel is not scored" in outcome.err
    assert "fold_towel" not in {row.task for row in run.rows}
    assert run.info["engine"]["ovphysx"].startswith("0.7.")
