"""The method was developed on these clips: this guards it, and measures no generalisation."""

from dataclasses import replace

import numpy as np
import pytest

from wmbench.core.actions import Actions
from wmbench.inputs.logs import read_log

from . import apparent_trials as apparent

pytestmark = pytest.mark.real_data
LAG = 3  # frames by which the videos trail their logs


def successes(trial):
    said = {kind: trial.claimed(frames)[0] for kind, frames in trial.copies().items()}
    return {kind: success for kind, success in said.items() if success is not False}


@pytest.mark.parametrize("number", [0, 3, 5])
def test_a_robot_clip_appears_to_succeed_only_whole(data, number):
    """The log stands for the extractor, which would take most of the time."""
    trial = apparent.real_robot(data, number)
    log = read_log(data / f"robowm/GT/{trial.episode.stem}.json").actions()

    def logged(clip, frames):
        rows = np.clip(frames - LAG, 0, len(log.time) - 1)
        return Actions(clip.time, log.joints[rows], log.gripper[rows])

    assert successes(replace(trial, extract=logged)) == {apparent.WHOLE: True}


@pytest.mark.parametrize("task", ["pick_cube", "open_drawer", "stack_cups"])
def test_a_hand_clip_appears_to_succeed_only_whole(data, hand_models, task):
    assert successes(apparent.real_hand(data, task, hand_models)) == {apparent.WHOLE: True}
