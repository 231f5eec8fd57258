"""The arm's joints along a gripper's path."""

import numpy as np

from retarget.orientation import pointing_down
from retarget.reach import reach
from wmbench.geometry import transform
from wmbench.robot.franka import READY_JOINTS, Robot


def test_an_arm_that_was_stretched_out_comes_back_to_a_contact():
    places = np.vstack(
        [np.linspace([0.72, 0, 0.62], [0.72, 0.02, 0.45], 5), np.linspace([0.7, 0, 0.4], [0.45, -0.1, 0.2], 9)]
    )
    places = np.vstack([places, [places[-1]] * 4])
    touching = np.arange(len(places)) >= len(places) - 2
    for heading in ([-1.0, 0, 0], [0, 1.0, 0]):
        reached = reach(
            Robot(np.array(READY_JOINTS)), transform(places, pointing_down(np.array(heading))), touching, 0.25
        )
        assert reached.shortfall[touching].max() < 0.002
