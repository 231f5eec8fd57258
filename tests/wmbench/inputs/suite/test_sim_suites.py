"""The built-in suites as a new user meets them, with no assets."""

import json

import cv2
import pytest

from wmbench.inputs.video.decode import read_image
from wmbench.inputs.video.encode import write_video


@pytest.mark.parametrize("suite", ["sim-robot", "sim-human", "varied-robot", "varied-human"])
def test_inputs_score_and_report_need_no_assets_and_quote_the_shipped_calibration(cli, request, suite, tmp_path):
    """After a change to a suite or an extractor, run `wmbench calibrate` and ship its result."""
    models = ("--hand-models", request.getfixturevalue("hand_models")) if suite.endswith("human") else ()
    assert cli("inputs", "--suite", suite, "--task", "push", "--out", "inputs").status == 0
    first = json.loads((tmp_path / "inputs/manifest.jsonl").read_text().splitlines()[0])
    frame = cv2.resize(read_image(tmp_path / "inputs" / first["image"]), (640, 360), interpolation=cv2.INTER_AREA)
    (tmp_path / "videos/push").mkdir(parents=True)
    write_video(tmp_path / "videos" / first["video"], [frame] * 12, 8)

    outcome = cli("score", "videos", "--suite", suite, "--out", "run", "--jobs", 1, *models)
    assert (outcome.status, "Ceiling: Rendered clips" in outcome.out) == (0, True), outcome
    rows = map(json.loads, (tmp_path / "run/results.jsonl").read_text().splitlines())
    (row,) = (row for row in rows if row["status"] != "missing")
    assert (row["status"], row["success"], row["failure"]["mode"]) == ("scored", False, "no_motion")
    assert cli("report", "run", "--out", "report.html").status == 0
    assert suite in (tmp_path / "report.html").read_text()
