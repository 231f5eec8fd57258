"""`calibrate --labelled`, with a third party's extractor whose verdict follows from a video's number of frames."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import wmbench
from wmbench.cli.run_table import print_run
from wmbench.scoring.ceilings import store
from wmbench.synthetic.calibration.labelled import calibrate_labelled
from wmbench.synthetic.calibration.matching import match_labels
from wmbench.utils.errors import WmbenchError

PASSES, FAILS, RAISES = 3, 2, 9  # frames
HEADER = "suite,task,sample,expected\n"


@pytest.fixture
def label(rig, monkeypatch, tmp_path):
    """Writes `expected.csv` beside the suite `mine`, and films its videos if their lengths are given."""
    monkeypatch.setenv(store.VARIABLE, str(tmp_path / "shelf"))
    folder = tmp_path / "clips"
    shutil.copytree(rig.suite, folder / "mine")

    def write(text, *lengths, encoding="utf-8"):
        for sample, frames in enumerate(lengths):
            path = rig.film(sample, frames)
            (folder / "mine" / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, folder / "mine" / path)
        (folder / "expected.csv").write_bytes(text.encode(encoding))
        return folder

    return write


def rows(*expected):
    return HEADER + "".join(f"mine,pick,{sample},{verdict}\n" for sample, verdict in enumerate(expected))


def counts(rates):
    return [(rates[key]["count"], rates[key]["of"]) for key in ("successes_passed", "failures_passed", "right")]


def contents(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_it_tells_how_often_the_verdict_is_right_resumes_and_leaves_the_folder_alone(rig, label, cli):
    text = rows("pass", "pass", "fail", "fail", "unclear") + "mine,pick,7,pass\nyours,pick,0,pass\nmine,pock,0,fail\n"
    folder = label(text, PASSES, FAILS, PASSES, FAILS, PASSES, PASSES)
    before, call = contents(folder), ("calibrate", "--labelled", folder, "--jobs", 1)
    outcome = cli(*call)
    assert (outcome.status, rig.calls()[0]) == (0, 5), outcome
    assert "False fail: mine pick episode 0, sample 1. " in outcome.out
    assert "False pass: mine pick episode 0, sample 2. It is labelled as a failure" in outcome.out
    assert outcome.out.count("False ") == 2
    assert [line.removeprefix("Left out: ") for line in outcome.err.splitlines()] == [
        "expected.csv, line 7, names no video: mine/videos has none of mine pick sample 7.",
        "expected.csv, line 8, names no video: its suite 'yours' is none of mine.",
        "expected.csv, line 9, names no video: its task 'pock' is none of pick, discard_trash.",
        "mine/videos/pick/episode_000000_seed5.mp4 has no row in expected.csv.",
    ]
    result = json.loads(cli(*call, "--json").out)
    assert counts(result["all"]) == counts(result["suites"]["mine"]) == [(1, 2), (1, 2), (2, 4)]
    assert (result["all"]["unclear"], result["held_out"], rig.calls()) == (1, None, (0, 0))
    assert [result] == [json.loads(path.read_text()) for path in Path("runs").glob("*/labelled.json")]
    assert contents(folder) == before


def test_an_error_is_never_right_and_improves_no_rate(rig, label, cli):
    (rig.folder / "trouble").touch()
    outcome = cli("calibrate", "--labelled", label(rows("fail", "pass"), RAISES, RAISES), "--jobs", 1, "--out", "out")
    assert (outcome.status, outcome.out.count("Error: mine pick")) == (1, 2)
    assert counts(json.loads(Path("out/labelled.json").read_text())["all"]) == [(0, 1), (0, 0), (0, 2)]


def test_later_scores_of_that_extractor_and_engine_quote_it_everywhere_as_text(rig, label, capsys):
    folder = label(rows("pass", "pass", "fail"), PASSES, FAILS, FAILS)
    calibrate_labelled(folder, about="=my <b>clips</b> 100%", held_out=False)
    assert rig.score(out="other").info["labelled"] == {}
    rig.edit("pick.yaml", "example: true\n", "")
    rig.edit("pick.yaml", "# first_frame:", "first_frame:")
    print_run(rig.score(engine="mujoco"))
    said = "Generated clips: 1/2 true successes pass (9.5 to 90.5%) and 0/1 true failures pass (0.0 to 79.3%), in "
    assert f"Ceiling: {said}=my <b>clips</b> 100%. These are not held out" in capsys.readouterr().out
    wmbench.leaderboard("run", out=["board.md", "board.csv", "board.tex"])
    assert "| 1/2 generated |" in Path("board.md").read_text()
    assert r"100\%. These are not held out" in Path("board.tex").read_text()
    first = next(csv.DictReader(Path("board.csv").read_text().splitlines()))
    assert (first["generated_ceiling_trials"], first["ceiling_trials"]) == ("2", "")
    assert not first["generated_ceiling_about"].startswith("=")
    page = wmbench.write_report("run", clips="none").read_text()
    assert (said in page, "<b>clips</b>" in page) == (True, False)
    assert 'class="ceiling generated" style="left:50.0%"' in page


def test_the_most_trusted_record_is_quoted_whatever_its_rates_and_shipped_videos_are_never_held_out(
    label, monkeypatch, tmp_path
):
    folder = label(rows("pass", "pass"), PASSES, PASSES + 1, FAILS)
    monkeypatch.setattr(store, "SHIPPED", tmp_path / "shipped")
    with monkeypatch.context() as shipping:
        shipping.setenv(store.VARIABLE, str(store.SHIPPED))
        (instrument,) = calibrate_labelled(folder, about="shipped", held_out=False).labelled.instruments.values()
    assert store.quote_labelled(instrument)["generated"]["about"] == "shipped"
    assert store.quote_labelled(instrument | {"extractor's config gap": 0.1}) == {}

    again = calibrate_labelled(folder, held_out=True)
    assert (again.labelled.held_out, len(again.remarks)) == (False, 1)
    calibrate_labelled(label(HEADER + "mine,pick,2,pass\n"), about="new", held_out=True)
    quote = store.quote_labelled(instrument)["generated"]
    assert (quote["about"], quote["held_out"], quote["successes_passed"]) == ("new", True, [0, 1])

    calibrate_labelled(folder, about="filmed", footage="real")
    quotes = store.quote_labelled(instrument)
    assert {footage: one["about"] for footage, one in quotes.items()} == {"generated": "shipped", "real": "filmed"}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (rows("pass", "fail").replace("\n", "\r\n"), "utf-8-sig"),
        (rows("pass", "fail").replace(",", "\t"), "utf-16"),
        (
            "Mine\n\n Expected ; Task;Suite ;Episode;Sample;Why\nPASS ; Pick;Mine;0;0;a, b\nFail;pick;demo;0;1,0;\n",
            "utf-8",
        ),
        ("task,sample,expected\npick,0,pass\npick,1,fail\npick,1,fail\n", "utf-8"),
    ],
)
def test_the_table_is_read_as_people_save_it(label, text, encoding):
    matches = match_labels(label(text, PASSES, FAILS, encoding=encoding))
    (one,) = matches.suites
    assert {video.sample: row.expected for video, row in one.labels.items()} == {0: "pass", 1: "fail"}
    assert matches.left_out == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (rows("yes"), "line 2: expected is 'yes'. Write pass, fail or unclear"),
        (HEADER + "mine,pick,first,pass\n", "line 2: the sample is 'first'"),
        ("suite,task,expected\nmine,pick,pass\n", "line 2: mine pick has 2 videos"),
        (rows("pass") + "mine,pick,0,fail\n", "line 3: line 2 expects the same video to pass"),
        (rows("unclear"), "labels no video as pass or fail"),
        ("suite,task\nmine,pick\n", "has no header"),
        (HEADER, "no rows"),
    ],
)
def test_a_table_that_cannot_be_understood_is_refused(label, text, message):
    with pytest.raises(WmbenchError, match=message):
        match_labels(label(text, PASSES, FAILS))


def test_a_wrong_call_gets_one_line_and_writes_nothing(rig, label, cli):
    folder = label(rows("pass"), PASSES)
    before = contents(rig.folder)
    for call, message in {
        (): "Give either --suite",
        ("--labelled", folder, "--suite", "demo"): "Give either --suite",
        ("--labelled", folder, "--seed", 3): "--seed goes only with --suite",
        ("--suite", "demo", "--developed-on"): "--developed-on goes only with --labelled",
        ("--labelled", folder, "--out", folder / "out"): "which is only read",
        ("--labelled", folder, "--footage", "drawn"): "generated, real",
        ("--labelled", folder, "--hand-models", folder): "takes no --hand-models",
        ("--labelled", folder / "mine"): "has no expected.csv",
        ("--labelled", "absent"): "There is no folder",
    }.items():
        outcome = cli("calibrate", *call)
        assert (outcome.status, outcome.err.count("\n"), message in outcome.err) == (2, 1, True), outcome
    assert {path for path in contents(rig.folder).keys() - before if "__pycache__" not in path.parts} == set()
