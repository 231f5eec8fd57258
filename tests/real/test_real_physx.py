"""One episode of each task. results/engines.py runs them all, which takes PhysX a quarter of an hour."""

import pytest

from wmbench.core.judge.verdict import judge
from wmbench.inputs import logs
from wmbench.scoring.discovery.discover import discover
from wmbench.sim.physx.engine import PhysxEngine

from .negative_controls import controls

pytestmark = [pytest.mark.real_data, pytest.mark.physx]
TASKS = ["pick", "put_on_plate", "discard_trash", "put_in_drawer", "push_button", "close_drawer", "pull", "push"]


@pytest.mark.parametrize("task", TASKS)
def test_a_real_log_succeeds_in_physx_and_its_controls_do_not(data, robot_suite, task):
    def succeeds(log):
        return judge(PhysxEngine().execute(episode.scene, log.actions(), episode.task.settle), episode.task).success

    slots = discover(data / "robowm/GT", robot_suite, (), logs.SUFFIXES).slots
    real = {slot.episode: logs.read_log(slot.path) for slot in slots if slot.path and slot.episode.number == 1}
    episode = robot_suite.episode(task, 1)
    assert succeeds(real[episode])
    assert [how for how, one, log in controls(real) if one is episode and how != "no motion" and succeeds(log)] == []
