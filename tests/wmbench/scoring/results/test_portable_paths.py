"""A run folder tells nothing of the machine's folders, and still finds its videos."""

import json
import shutil
from pathlib import Path

import pytest

import wmbench
from wmbench.scoring.results.portable_paths import locate, portable
from wmbench.scoring.results.source_video import find_video

RAISES = 9  # frames, as in third_party.py


def _leaks(folder, *names):
    texts = {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}
    return [(path, name) for path, text in texts.items() for name in names if str(name).encode() in text]


@pytest.mark.parametrize("far", [False, True])
def test_a_run_holds_no_absolute_path_and_goes_on_wherever_it_is_moved(rig, cli, tmp_path, monkeypatch, far):
    monkeypatch.setenv("HOME", str(tmp_path / "ann" if far else tmp_path))
    rig.film(0, frames=2), rig.film(1, RAISES), rig.film(2).write_text("broken"), Path("trouble").touch()
    Path("ann/my models").mkdir(parents=True), Path("ann/my models/net").touch()
    videos = Path("videos").rename("ann/my videos").absolute()
    call = ("score", videos, "--suite", rig.suite, "--task", "pick", "--weights", tmp_path / "ann/my models/net")
    cli(*call, "--out", tmp_path / "run", "--jobs", 1)
    assert [row.status for row in wmbench.load_run("run").rows] == ["scored", "error", "rejected"]
    assert not _leaks("run", tmp_path, Path(wmbench.__file__).parents[1], *(["ann/"] if far else []))
    Path("runs").mkdir(), Path("run").rename("runs/moved"), rig.calls()
    moved = wmbench.load_run("runs/moved")
    assert find_video(moved, moved.rows[0], None) == videos / "pick/episode_000000_seed0.mp4"
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "another machine"))
    assert (cli(*call, "--out", "runs/moved", "--jobs", 1).status, rig.calls()[0]) == (1, 1)  # the error, again
    assert not _leaks("runs", tmp_path)


def test_a_project_that_is_moved_as_a_whole_goes_on(cli, tmp_path):
    Path("project/logs").mkdir(parents=True), Path("project/logs/pick_0.json").write_text("broken")
    cli("execute", "project/logs", "--suite", "demo", "--out", "project/run")
    assert json.loads(Path("project/run/run.json").read_text())["settings"]["input"] == "../logs"
    Path("project").rename("later")
    assert wmbench.load_run("later/run").info["settings"]["input"] == str(tmp_path / "later/logs")
    assert "Rejected: later/logs" in cli("execute", "later/logs", "--suite", "demo", "--out", "later/run").err
    shutil.copytree("later/logs", "logs")
    assert "another input" in cli("execute", "logs", "--suite", "demo", "--out", "later/run").err


def test_a_manifests_absolute_paths_and_a_reexecuted_run_stay_out(cli, tmp_path, write_log, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "ann"))
    log = write_log(tmp_path / "data/log.json", "pick")
    Path("ann").mkdir()
    Path("ann/manifest.jsonl").write_text(json.dumps({"log": str(log), "task": "pick", "episode": 0}))
    cli("execute", tmp_path / "ann/manifest.jsonl", "--suite", "demo", "--out", "ann/run", "--jobs", 1)
    assert cli("reexecute", tmp_path / "ann/run", "--engine", "mujoco", "--out", "ann/again", "--jobs", 1).status == 0
    assert not _leaks("ann/run", tmp_path, "data/") + _leaks("ann/again", tmp_path, "data/")
    assert locate(wmbench.load_run("ann/run").rows[0].source, Path("ann")) == log


def test_a_relative_path_never_spells_out_an_absolute_one(tmp_path):
    assert "lib" not in portable(Path("/usr/lib/videos"), tmp_path)
