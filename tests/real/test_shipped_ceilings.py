"""The shipped ceilings are today's. If this fails, measure them again as docs/calibration.md says."""

import pytest

from wmbench.calibration.labelled import calibrate_labelled
from wmbench.calibration.labelled_record import read_labelled
from wmbench.calibration.shelf import SHIPPED, VARIABLE

pytestmark = pytest.mark.real_data


def verdicts(labelled):
    return [(one.suite, one.task, one.sha256, one.expected, one.status, one.success) for one in labelled.videos]


@pytest.mark.parametrize("track", ["hand", "robot"])
def test_a_shipped_record_has_todays_extractor_and_verdicts(data, request, monkeypatch, tmp_path, track):
    monkeypatch.setenv(VARIABLE, str(tmp_path / "shelf"))
    models = request.getfixturevalue("hand_models") if track == "hand" else None
    today = calibrate_labelled(data / "validation" / track, out=tmp_path / "out", hand_models=models).labelled
    (instrument,) = today.instruments
    (shipped,) = map(read_labelled, (SHIPPED / instrument).glob("*.json"))
    assert (shipped.instruments, shipped.footage, shipped.held_out) == (today.instruments, "generated", False)
    assert verdicts(shipped) == verdicts(today)
