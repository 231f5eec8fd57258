"""The shipped ceilings are today's. If this fails, measure them again as docs/development.md says."""

import pytest

from wmbench.scoring.ceilings.labelled_record import read_labelled
from wmbench.scoring.ceilings.store import SHIPPED, VARIABLE
from wmbench.synthetic.calibration.labelled import calibrate_labelled

pytestmark = pytest.mark.real_data


def videos(labelled):
    return [(one.suite, one.task, one.sha256, one.expected, one.status) for one in labelled.videos]


@pytest.mark.parametrize("track", ["hand", "robot"])
def test_a_shipped_record_has_todays_extractor_and_verdicts(data, request, monkeypatch, tmp_path, track):
    monkeypatch.setenv(VARIABLE, str(tmp_path / "shelf"))
    models = request.getfixturevalue("hand_models") if track == "hand" else None
    today = calibrate_labelled(data / "validation" / track, out=tmp_path / "out", hand_models=models).labelled
    (instrument,) = today.instruments
    (shipped,) = map(read_labelled, (SHIPPED / instrument).glob("*.json"))
    assert (shipped.instruments, shipped.footage, shipped.held_out) == (today.instruments, "generated", False)
    assert videos(shipped) == videos(today)
    changed = {now.task for now, then in zip(today.videos, shipped.videos, strict=True) if now.success != then.success}
    assert changed <= {"np_fmb_fake_step_3"}  # a tight insertion, whose verdict turns on the processor's rounding
    assert {one.task for one in today.videos if one.right is False} <= {"np_fmb_fake_step_3"}
