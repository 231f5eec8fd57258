import json

import numpy as np
import pytest

import wmbench
from wmbench.sim.mujoco.engine import MujocoEngine
from wmbench.synthetic.demo.clips import Cheat


@pytest.fixture
def logs(tmp_path, write_log):
    """Two samples an episode: a success and a failure; a success and a broken file; nothing."""
    write_log(tmp_path / "logs/pick/episode_000000_seed1.json", "pick")
    write_log(tmp_path / "logs/pick/episode_000000_seed2.json", "pick", Cheat(closes=False))
    good = write_log(tmp_path / "logs/put_on_plate/episode_000000_seed1.json", "put_on_plate")
    good.with_stem("episode_000000_seed2").write_text("oops")
    return tmp_path / "logs"


def test_the_public_api_is_as_listed():
    functions = [
        "audit",
        "baseline",
        "calibrate_labelled",
        "check_captions",
        "check_engine",
        "compare",
        "correlate",
        "dry_run",
        "evaluate",
        "execute",
        "export_usd",
        "extract",
        "film",
        "first_frame",
        "leaderboard",
        "load_run",
        "load_suite",
        "make_env",
        "make_probes",
        "make_take",
        "rank_policies",
        "reexecute",
        "run_in_world",
        "run_planner",
        "run_policy",
        "run_probes",
        "score",
        "score_probes",
        "select",
        "sweep",
        "verify",
        "what_if",
        "with_robot",
        "write_replay",
        "write_report",
    ]
    assert wmbench.__all__ == [
        "Actions",
        "Choice",
        "Extraction",
        "RefusedError",
        "Run",
        "Score",
        "Scorer",
        "ScoringError",
        "TaskEnv",
        "WmbenchError",
        *functions,
    ]
    assert all(callable(getattr(wmbench, name)) for name in wmbench.__all__)


def test_a_run_folder_keeps_the_contract(logs, tmp_path):
    run = wmbench.execute(logs, "demo", out=tmp_path / "run", model="mine")
    rows = [json.loads(line) for line in (run.folder / "results.jsonl").read_text().splitlines()]
    assert [(row["task"], row["sample"], row["status"], row["success"]) for row in rows] == [
        ("pick", 1, "scored", True),
        ("pick", 2, "scored", False),
        ("put_on_plate", 1, "scored", True),
        ("put_on_plate", 2, "rejected", False),
        ("discard_trash", 1, "missing", False),
    ]
    assert (rows[0]["model"], rows[0]["suite"], rows[0]["episode"], rows[0]["failure"]) == ("mine", "demo", 0, None)
    assert 0 < rows[0]["steps"]["contact"] < rows[0]["steps"]["lift"]
    assert set(rows[1]["failure"]) == {"mode", "step", "time", "message"}
    assert "seed2.json, line 1" in rows[3]["failure"]["message"]
    with np.load(run.folder / rows[0]["actions"]) as actions:
        assert (actions["time"].shape, actions["joints"].shape, actions["gripper"].shape) == (
            (81,),
            (81, 1, 7),
            (81, 1),
        )
    summary = json.loads((run.folder / "summary.json").read_text())
    assert (summary["partial"], summary["submitted_success_rate"]) == (True, 0.5)
    assert summary["success_rate"] == pytest.approx(1 / 3)
    assert run.info["suite_sha256"] == wmbench.load_suite("demo").sha256
    assert wmbench.load_run(run.folder) == run


def test_workers_change_nothing(logs, tmp_path):
    alone, together = (wmbench.execute(logs, "demo", out=tmp_path / f"run{jobs}", jobs=jobs) for jobs in (1, 2))
    assert alone.rows == together.rows


def test_our_own_fault_is_not_charged_to_the_model(logs, cli, monkeypatch, tmp_path):
    execute = MujocoEngine.execute

    def fails_on_an_open_hand(self, scene, actions, settle):
        return execute(self, scene, actions, settle) if actions.gripper.min() == 0 else 1 / 0

    monkeypatch.setattr(MujocoEngine, "execute", fails_on_an_open_hand)
    outcome = cli("execute", logs, "--suite", "demo", "--task", "pick", "--jobs", 1, "--json", "--out", "run")
    summary = json.loads(outcome.out)
    assert (outcome.status, summary["error"], summary["success_rate"], summary["partial"]) == (1, 1, None, True)
    assert summary["ranges"]["success_rate"] == [0.5, 1]
    assert "ZeroDivisionError" in (tmp_path / "run/episodes/pick/episode_000000_seed2/error.txt").read_text()


def test_a_run_is_replaced_only_by_the_same_command(logs, tmp_path):
    first = wmbench.execute(logs, "demo", out=tmp_path / "run", tasks=["pick"])
    assert wmbench.execute(logs, "demo", out=tmp_path / "run", tasks=["pick"]).rows == first.rows
    with pytest.raises(wmbench.WmbenchError, match="another model"):
        wmbench.execute(logs, "demo", out=tmp_path / "run", tasks=["pick"], model="other")
    (tmp_path / "summary.json").write_text("mine")
    with pytest.raises(wmbench.WmbenchError, match="would be lost"):
        wmbench.execute(logs, "demo", out=tmp_path)
    assert (tmp_path / "summary.json").read_text() == "mine"


def test_an_interrupted_repeat_leaves_the_earlier_run_whole(logs, tmp_path, write_log):
    first = wmbench.execute(logs, "demo", out=tmp_path / "run", tasks=["pick"])
    assert first.summary["omitted_tasks"] == ["put_on_plate", "discard_trash"]
    write_log(logs / "pick/episode_000000_seed1.json", "pick", Cheat(closes=False))

    def interrupt(done, _):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        wmbench.execute(logs, "demo", out=tmp_path / "run", tasks=["pick"], progress=interrupt)
    assert wmbench.load_run(first.folder) == first
    assert wmbench.Actions.load(first.folder / first.rows[0].actions).gripper.min() == 0


def test_a_run_of_a_newer_format_is_refused(tmp_path):
    (tmp_path / "run.json").write_text('{"format_version": 2}')
    with pytest.raises(wmbench.WmbenchError, match="newer"):
        wmbench.load_run(tmp_path)
