import json
from dataclasses import replace

import pytest

from wmbench.inputs import plugins
from wmbench.sim.conformance import run
from wmbench.sim.conformance.checks import CHECKS
from wmbench.sim.mujoco.engine import MujocoEngine


@pytest.mark.parametrize("name", CHECKS)
@pytest.mark.parametrize("engine", ["mujoco", pytest.param("physx", marks=pytest.mark.physx)])
def test_the_engine_conforms(engine, name):
    results = run.run_check(name, plugins.load("engine", engine)())
    assert results
    assert [result for result in results if not result.passed] == []


class Sticky(MujocoEngine):
    """Grasps in it hold what real ones would drop."""

    def execute(self, scene, actions, settle):
        rough = {n: replace(b, model=b.model.model_copy(update={"friction": 2.0})) for n, b in scene.bodies.items()}
        return super().execute(replace(scene, bodies=rough), actions, settle)


def test_an_engine_with_too_much_friction_is_caught():
    failed = [result.quantity for result in run.run_check("grasp and slip", Sticky()) if not result.passed]
    assert "rise of 5.5 kg, mm" in failed


def test_the_command_exits_with_1_when_a_check_breaks(cli, monkeypatch):
    monkeypatch.setattr(run, "CHECKS", {"free fall": CHECKS["free fall"]})
    assert "mujoco passes: 2 of 2" in cli("conformance").out
    monkeypatch.setattr("wmbench.sim.mujoco.execution.initial_state", lambda *_: 1 / 0)
    outcome = cli("conformance", "--json")
    (check,) = json.loads(outcome.out)["checks"]
    assert (outcome.status, check["passed"], check["quantity"]) == (1, False, "ZeroDivisionError: division by zero")
