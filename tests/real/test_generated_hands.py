"""The retargeting rule was developed on these clips: this guards it, and measures no generalisation.

One clip stands for each kind of contact. test_shipped_ceilings.py has the verdicts of all.
"""

import numpy as np
import pytest

from retarget.extractor import ERROR

from . import generated_hands as generated

pytestmark = pytest.mark.real_data


@pytest.mark.parametrize("name", ["np_color_sorting_step_2", "np_hidden_object_search_step_1", "lvp_carrot_toys"])
def test_a_generated_success_is_timed_rightly_and_its_spoiled_copies_fail(data, hand_models, name):
    take = generated.open_take(data, name, hand_models)
    times = generated.contact_times(take.reading(), take.clip.time)
    assert generated.timed_rightly(times, generated.labels_of(data)["generated"][name]), times
    passed = {"as it is": take.succeeds()} | take.spoiled()
    assert [trial for trial, success in passed.items() if success] == ["as it is"]


def test_the_error_that_fragility_uses_is_the_one_against_3d_truth(data, hand_models):
    measured = np.sqrt(np.nanmean(generated.path_errors(data, hand_models) ** 2, axis=0))
    assert [ERROR["across"], ERROR["along"]] == pytest.approx(measured, rel=0.15)
