import csv
import json
from dataclasses import replace

import pytest

import wmbench
from wmbench.cli.run_table import print_run
from wmbench.scoring.ceilings.error_rates import Trial
from wmbench.scoring.ceilings.rendered_record import Calibration
from wmbench.scoring.ceilings.store import VARIABLE, shelve
from wmbench.scoring.results.instrument import parts


def trials(task, right, wrong=0):
    """Of true successes, and one false pass."""
    verdicts = [True] * right + [False] * wrong
    faithful = [Trial(task, number, 0, "faithful", True, "scored", verdict) for number, verdict in enumerate(verdicts)]
    return (*faithful, Trial(task, 0, 1, "misses", False, "scored", True))


@pytest.fixture
def fitting(rig, monkeypatch, tmp_path):
    monkeypatch.setenv(VARIABLE, str(tmp_path / "shelf"))
    rig.edit("pick.yaml", "example: true\n", "")
    rig.edit("pick.yaml", "# first_frame:", "first_frame:")
    rig.film(0)
    info = rig.score().info
    assert (info["calibration"], rig.calls()) == (None, (1, 1))
    measured = (*trials("pick", 3, 1), *trials("discard_trash", 9))
    return Calibration("demo", info["suite_sha256"], parts(info), 5003, True, (), {"width": 640}, measured)


def test_a_later_score_quotes_the_calibration_of_its_own_tasks_everywhere_and_repeats_nothing(rig, fitting, capsys):
    before = wmbench.load_run("run").rows
    shelve(fitting)
    run = rig.score()
    assert (run.rows, rig.calls()) == (before, (0, 0))
    print_run(run)
    said = "Rendered clips: 3/4 true successes pass (30.1 to 95.4%) and 1/1 true failures pass"
    assert f"Ceiling: {said}" in capsys.readouterr().out
    wmbench.leaderboard("run", out=["board.md", "board.csv"])
    assert "| 3/4 rendered |" in (rig.folder / "board.md").read_text()
    first = next(csv.DictReader((rig.folder / "board.csv").read_text().splitlines()))
    assert [first[f"{mark}ceiling_trials"] for mark in ("", "rendered_")] == ["", "4"]
    page = wmbench.write_report("run", clips="none").read_text()
    assert said in page
    assert 'class="ceiling rendered" style="left:75.0%"' in page


def test_only_a_whole_calibration_of_the_same_suite_instrument_and_tasks_counts(rig, fitting):
    beside = rig.suite / "calibration.json"
    for other in (
        replace(fitting, suite_sha256="0" * 64).content(),
        replace(fitting, instrument=fitting.instrument | {"extractor's method": 9}).content(),
        replace(fitting, trials=trials("discard_trash", 9)).content(),
        replace(fitting, trials=(*fitting.trials, Trial("pick", 7, 0, "faithful", True, "error", False))).content(),
        fitting.content() | {"format_version": 99},
        {"focal": [600, 600]},
    ):
        beside.write_text(json.dumps(other))
        assert rig.score().info["calibration"] is None
    beside.write_text(json.dumps(fitting.content()))
    shelve(replace(fitting, seed=5, held_out=False, trials=trials("pick", 50)))
    shelve(replace(fitting, seed=5003, trials=trials("pick", 2)))
    assert rig.score().info["calibration"]["seed"] == 5003
    shelve(replace(fitting, seed=5004, trials=trials("pick", 1, 5)))
    assert rig.score().info["calibration"]["seed"] == 5004
