import pytest

from wmbench.inputs import logs
from wmbench.scoring.discovery.discover import discover

from .negative_controls import controls
from .stepped_logs import step_log

pytestmark = pytest.mark.real_data


def test_the_first_log_of_each_task_succeeds_in_the_environment_and_its_controls_fail(data, robot_suite):
    slots = discover(data / "robowm/GT", robot_suite, (), logs.SUFFIXES).slots
    first = {slot.episode.task.name: slot for slot in reversed(slots) if slot.path}
    real = {slot.episode: logs.read_log(slot.path) for slot in first.values()}
    assert [step_log(robot_suite, *pair).success for pair in real.items()] == [True] * 8
    one_of_each = {name: pair for name, *pair in controls(real) if name != "no motion"}
    assert [step_log(robot_suite, *pair).success for pair in one_of_each.values()] == [False] * 4
