"""It needs no real data, but is as slow as the tests that do."""

import json

import pytest

from retarget.trackers.model_files import VARIABLE

pytestmark = pytest.mark.real_data


def test_the_hand_clips_join_the_demo_once_the_models_are_there(cli, hand_models, monkeypatch, tmp_path):
    monkeypatch.setenv(VARIABLE, str(hand_models))
    outcome = cli("demo", "--out", "run", "--jobs", 1)
    assert (outcome.status, "cheating hand" in outcome.out, "left out" in outcome.out) == (0, True, False)
    rows = [json.loads(line) for line in (tmp_path / "run/hand/results.jsonl").read_text().splitlines()]
    assert [(row["success"], row["apparent_success"]) for row in rows] == [(True, True), (False, True)]
    assert "sim-human" in (tmp_path / "run/report.html").read_text()
