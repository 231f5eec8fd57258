import json

import av
import pytest

from wmbench import Actions
from wmbench.analysis.replay import movie

SOUND = {"expert": [{"grasp": "item"}, {"lift": "item", "by": 0.08}]}
SOLVED = {"goal": {"stayed": "item", "within": 0.1}}


def test_a_sound_task_is_clean_and_is_not_audited_twice(cli, make_suite, monkeypatch, tmp_path):
    monkeypatch.setenv("WMBENCH_CACHE", str(tmp_path / "cache"))
    first = cli("audit", "--suite", make_suite(pick=SOUND), "--json")
    found = json.loads(first.out)
    assert (first.status, found["clean"], found["reused"], first.err) == (0, True, 0, "")
    assert sum(tally["tried"] for tally in found["tasks"]["pick"]["hunts"].values()) >= 6
    assert found == json.loads((tmp_path / "audits/mine/audit.json").read_text())
    twin = json.loads(cli("audit", "--suite", make_suite("twin", pick=SOUND), "--json").out)
    assert (twin["reused"], twin["tasks"]) == (1, found["tasks"])


def test_a_goal_that_is_true_at_the_start_comes_with_a_replay(cli, make_suite, tmp_path, monkeypatch):
    monkeypatch.setattr(movie, "PANEL", (160, 120))
    monkeypatch.setattr(movie, "DEFAULT_FPS", 8)
    outcome = cli("audit", "--suite", make_suite(free=SOLVED), "--out", "out")
    assert outcome.status == 1
    assert "The goal is true at the start" in outcome.out
    assert "No `expert` in free" in outcome.err
    (finding,) = json.loads((tmp_path / "out/audit.json").read_text())["findings"]
    assert (finding["check"], finding["episodes"]) == ("free_goal", [0])
    assert Actions.load(tmp_path / "out" / finding["actions"]).joints.shape == (1, 1, 7)
    with av.open(tmp_path / "out" / finding["replay"]) as replay:
        assert replay.streams.video[0].frames > 8

    (notes := tmp_path / "out" / finding["folder"] / "notes.txt").write_text("mine")
    assert cli("audit", "--suite", make_suite(free={}), "--out", "out", "--hunts", 0).status == 0
    assert list(notes.parent.iterdir()) == [notes]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--task", "pock"], "Did you mean 'pick'"),
        (["--episode", 3], "has an episode 3"),
        (["--out", "mine"], "left as it is"),
    ],
)
def test_a_wrong_call_is_refused(cli, make_suite, tmp_path, arguments, words):
    outcome = cli("audit", "--suite", make_suite(pick={}), *arguments)
    assert outcome.status == 2
    assert words in outcome.err
    assert not (tmp_path / "audits").exists()
