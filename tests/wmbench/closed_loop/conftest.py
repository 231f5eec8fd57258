import numpy as np
import pytest

import wmbench
from wmbench.synthetic.demo.script import scripted_actions


@pytest.fixture(scope="session")
def sim_suite():
    return wmbench.load_suite("sim-robot")


@pytest.fixture(scope="session")
def pick_rows(demo_suite):
    """The actions (N, 8) at 20 Hz that solve the demo's pick."""
    actions = scripted_actions(demo_suite.episode("pick", 0).scene, None)
    times, columns = np.arange(0.05, actions.time[-1] + 0.05, 0.05), np.c_[actions.joints[:, 0], actions.gripper].T
    return np.column_stack([np.interp(times, actions.time, column) for column in columns])
