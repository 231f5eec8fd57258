import json
import threading
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import wmbench
from wmbench.closed_loop.loop import play
from wmbench.closed_loop.played import Played
from wmbench.closed_loop.policies.names import name_policy

MOODY = """
import os, time
import numpy as np

class Moody:
    cameras = ()

    def __init__(self):
        self.shift = np.load("weights.npy")

    def reset(self, episode):
        self.episode = episode
        with open("played.txt", "a") as file:
            file.write(str(episode))

    def __call__(self, observation):
        if observation["step"] == 1 and not os.path.exists("mended"):
            if self.episode == 0:
                time.sleep(600)
            if self.episode == 1:
                os._exit(3)
        return observation["agent_pos"] + (np.nan if self.episode == 2 else self.shift)
"""
QUICK = {"tasks": ["pick"], "cameras": (), "max_steps": 2}


def still(observation):
    return observation["agent_pos"]


def test_a_hang_a_crash_or_nan_costs_one_episode_and_a_resume_repeats_only_what_may_differ(cli, tmp_path):
    (tmp_path / "moody.py").write_text(MOODY)
    np.save(tmp_path / "weights.npy", 0.01)
    command = "policy run moody:Moody --suite sim-robot --subset pick:0-3 --max-steps 3 --out run --json --timeout"
    outcome = cli(*command.split(), 3)
    assert json.loads(outcome.out)["rejected"] == 3
    assert "episode_000002: At step 0, an action is NaN" in outcome.err
    modes = [row.failure.mode for row in wmbench.load_run("run").rows]
    assert modes[:3] == ["policy_hung", "policy_crashed", "bad_action"]
    (tmp_path / "mended").touch()
    assert json.loads(cli(*command.split(), 60).out)["scored"] == 3
    assert (tmp_path / "played.txt").read_text() == "0123" + "01"
    np.save(tmp_path / "weights.npy", 0.02)
    cli(*command.split(), 60)
    assert (tmp_path / "played.txt").read_text() == "0123" + "01" + "0123"


def test_a_policys_run_is_an_ordinary_one_but_is_not_ranked_beside_logs(pick_rows, write_log, tmp_path):
    seen = []

    def scripted(observation):
        seen.append(observation)
        return pick_rows[min(observation["step"], len(pick_rows) - 1) :]

    run = wmbench.run_policy(scripted, "demo", tasks=["pick"], cameras=(), chunk=10, out=tmp_path / "policy")
    (row,) = run.rows
    assert (row.success, row.reward, row.model, row.notes["policy_calls"]) == (True, 1, "scripted", len(seen))
    assert [one["step"] for one in seen[:3]] == [0, 10, 20]
    assert sorted(seen[0]) == ["agent_pos", "step", "task", "tool"]
    assert [check.outcome for check in wmbench.verify(run.folder)] == ["reproduced"]
    assert wmbench.leaderboard(run.folder)["suites"][0]["track"] == "policy"
    logs = wmbench.execute(write_log(tmp_path / "logs/pick_0.json", "pick").parent, "demo", out=tmp_path / "log")
    with pytest.raises(wmbench.WmbenchError, match="only one is of a policy"):
        wmbench.leaderboard([run.folder, logs.folder])


def test_an_object_that_hangs_or_raises_costs_one_episode(tmp_path):
    release, calls = threading.Event(), []

    def fickle(observation):
        calls.append(observation["step"])
        return release.wait() if len(calls) == 1 else {}["key"] if len(calls) == 2 else still(observation)

    run = wmbench.run_policy(fickle, "demo", seeds=3, timeout=1, out=tmp_path, **QUICK)
    release.set()
    assert [row.failure.mode for row in run.rows] == ["policy_hung", "policy_crashed", "no_motion"]
    assert "KeyError" in (tmp_path / "episodes/pick/episode_000000_seed1/error.txt").read_text()


def test_a_long_error_is_not_cut_within_a_key(tmp_path, monkeypatch):
    monkeypatch.setenv("MY_API_KEY", key := "abcdefgh-" * 5)

    def leaky(observation):
        raise ValueError(f"{'word ' * 55}{key}")

    (row,) = wmbench.run_policy(leaky, "demo", out=tmp_path, **QUICK).rows
    assert "ValueError in test_policy_run.py" in row.failure.message and "abcdefgh" not in row.failure.message


def test_a_players_files_and_failure_replace_those_of_the_last_run(tmp_path):
    for content in (b"first", b"second"):

        def player(loop, job, content=content):
            return Played(play(loop, job).actions, files={"own.txt": content}, explain=partial(replace, mode="own"))

        run = wmbench.run_policy(still, "demo", player=player, out=tmp_path, **QUICK)
        assert (tmp_path / "episodes/pick/episode_000000_seed0/own.txt").read_bytes() == content
    assert (run.rows[0].failure.mode, run.rows[0].failure.step) == ("own", "contact")
    with pytest.raises(wmbench.WmbenchError, match="another rate"):
        wmbench.run_policy(still, "demo", rate=10, out=tmp_path, **QUICK)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"options": {"gain": 2}}, "cannot take"),
        ({"options": {"api_key": "a"}}, "looks like a key"),
        ({"rate": 0}, "rate must"),
        ({"cameras": ["top"]}, "no camera 'top'"),
    ],
)
def test_a_wrong_call_writes_nothing(tmp_path, options, words):
    with pytest.raises(wmbench.WmbenchError, match=words):
        wmbench.run_policy(still, "demo", out=tmp_path / "run", **QUICK | options)
    assert not (tmp_path / "run").exists()


def test_an_opening_in_other_units_gets_a_warning(tmp_path):
    run = wmbench.run_policy(lambda seen: {"actions": [*seen["agent_pos"][:7], 1.0]}, "demo", out=tmp_path, **QUICK)
    assert "had 1 at index 7, and was clipped to 0 to 0.08" in run.rows[0].warnings[0]


def test_a_name_has_no_credentials_and_no_folders(tmp_path):
    (checkpoint := tmp_path / "act/checkpoints/020000/pretrained_model").mkdir(parents=True)
    specs = ["ws://me:secret@127.0.0.1:8000/?token=secret", str(checkpoint), f"{tmp_path}/mine.py:act"]
    assert list(map(name_policy, specs)) == ["ws://127.0.0.1:8000", "act-020000", "mine.py:act"]
