"""Scores by factor, and instruction following."""

import csv
import json

import pytest

import wmbench
from wmbench.synthetic.experts.execution import solve

OTHERS_OFF = {f"  {name}: true\n": "" for name in ("room", "start", "camera", "wording")}


@pytest.fixture(scope="module")
def run(edit_tabletop, tmp_path_factory):
    """A run that takes the first prompt's cube under both prompts, and has no log for the changed light."""
    suite = edit_tabletop(OTHERS_OFF | {"  distractors: {count: [2, 3], alike: 1}\n": ""})
    actions, logs = solve(wmbench.load_suite(suite).episode("pick", 0)).actions, tmp_path_factory.mktemp("logs")
    rows = [[*joints[0], gap[0] / 2, gap[0] / 2] for joints, gap in zip(actions.joints, actions.gripper, strict=True)]
    for number in (0, 1):
        (logs / f"pick_{number}.json").write_text(json.dumps(rows))
    return wmbench.execute(logs, suite, tasks=["pick"], model="deaf", out=logs / "run")


def test_a_motion_that_ignores_the_prompt_does_the_other_thing_half_the_time(run, tmp_path):
    expected = [("none", True, False), ("none", False, True), ("light", False, False), ("light", False, False)]
    assert [(row.factor, row.success, row.did_other) for row in run.rows] == expected
    assert [run.summary["instructions"][key] for key in ("rows", "asked_rate", "other_rate")] == [4, 0.25, 0.25]
    assert [(one["success_rate"], one["change"]) for one in run.summary["factors"].values()] == [(0.5, None), (0, -0.5)]
    again = wmbench.reexecute(run.folder, engine="mujoco", out=tmp_path / "again")
    assert [(row.factor, row.success, row.did_other) for row in again.rows] == expected


def test_variants_of_a_layout_are_no_more_evidence_than_samples_of_one_episode(make_run):
    def make(model, word):
        folder = make_run(model, {"lift": " ".join(word * 8)})
        rows = [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]
        lines = (json.dumps(row | {"layout": row["episode"] % 2}) + "\n" for row in rows)
        (folder / "results.jsonl").write_text("".join(lines))
        return folder

    (varied,), (sampled,) = (
        wmbench.leaderboard(run)["suites"][0]["models"]
        for run in (make("a", "10"), make_run("a", {"lift": "11111111 00000000"}))
    )
    assert (varied["interval"], varied["tasks"]["lift"]["interval"]) == (
        sampled["interval"],
        sampled["tasks"]["lift"]["interval"],
    )
    assert not wmbench.compare([make("b", "11"), make("c", "00")])["suites"][0]["pairs"][0]["told_apart"]


def test_the_leaderboard_the_exports_and_the_report_break_the_score_down(cli, run, tmp_path):
    printed = cli("leaderboard", run.folder, "--out", "a.csv", "--out", "a.md", "--out", "a.tex").out
    assert cli("report", run.folder, "--out", "a.html").status == 0
    for text in (printed, *((tmp_path / name).read_text() for name in ("a.md", "a.tex", "a.html"))):
        assert "by factor" in text and "nstruction following" in text
    records = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    values = {(one["factor"], one["measure"]): one["value"] for one in records if not one["task"]}
    assert [values[key] for key in [("light", "factor_change"), ("", "instruction_other_rate")]] == ["-0.5", "0.25"]
    assert sum(one["measure"] == "success_rate" and not one["task"] for one in records) == 1
