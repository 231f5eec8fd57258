"""A run folder stays whole, whatever happens to the disk or to the run."""

import json
import os
import resource
import shutil
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

import wmbench
from wmbench.scoring.batch import run_all
from wmbench.scoring.config import ScoreConfig
from wmbench.scoring.prepare import prepare

RELEASED = Path(__file__).parents[1] / "released_run"  # `execute` of 0.1.0, on a log of the demo's scripted motion
NOBODY = 65534


def _whole(folder):
    """The run's success, once all its files are seen to agree."""
    run = wmbench.load_run(folder)
    (row,) = run.rows
    assert json.loads((folder / "summary.json").read_text()) == run.summary
    assert (len(wmbench.Actions.load(folder / row.actions).time) > 1) == row.success
    assert run.info["settings"]["fragility"] == row.repeats
    return row.success


def test_a_run_that_is_stopped_at_any_rename_is_the_earlier_or_the_later(rig, monkeypatch):
    rig.film(0)
    rig.score(out="earlier")
    rig.film(0, frames=2)
    rig.score(out="later", fragility=1)
    seen = []
    for stop in count(1):
        folder, renames = shutil.copytree(Path("earlier"), Path(f"run{stop}")), count(1)
        shutil.copytree("later/episodes", folder / ".unfinished/episodes")

        def rename(*paths, renames=renames, stop=stop, real=os.rename):
            if next(renames) >= stop:
                raise KeyboardInterrupt
            real(*paths)

        with monkeypatch.context() as patch:
            patch.setattr(os, "rename", rename), patch.setattr(os, "replace", rename)
            try:
                rig.score(out=folder, fragility=1)
                break
            except KeyboardInterrupt:
                pass
        unread = shutil.copytree(folder, f"unread{stop}")
        seen.append(_whole(folder))
        assert not _whole(rig.score(out=unread, fragility=1).folder)
    assert seen == sorted(seen, reverse=True)
    assert seen.count(False) >= 5
    assert seen.count(True) >= 1


@contextmanager
def _largest_file(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("size", [0, 3000])  # bytes; room for nothing, and for all but the actions
def test_a_full_disk_gives_one_line_and_leaves_the_earlier_run(tmp_path, write_log, size):
    log = write_log(tmp_path / "logs/pick/episode_000000.json", "pick")
    call = {"logs": tmp_path / "logs", "suite": "demo", "tasks": ["pick"], "out": tmp_path / "run"}
    first = wmbench.execute(**call)
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:50]))
    with _largest_file(size), pytest.raises(wmbench.WmbenchError, match=r"Cannot write to .*run: File too large"):
        wmbench.execute(**call)
    assert (wmbench.load_run(first.folder), _whole(first.folder)) == (first, True)
    assert not wmbench.execute(**call).rows[0].success


def test_a_read_only_folder_gives_one_line_and_still_opens(write_log):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_log(folder / "logs/pick/episode_000000.json", "pick")
        first = wmbench.execute(folder / "logs", "demo", tasks=["pick"], out=folder / "run")
        prepared = prepare(folder / "logs", "demo", ScoreConfig(logs=True, tasks=["pick"], out=first.folder))
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o555)
        user = os.geteuid()
        os.seteuid(user or NOBODY)  # root may write anywhere
        try:
            with pytest.raises(wmbench.WmbenchError, match=r"Cannot write to .*run: Permission denied"):
                run_all([prepared])
            assert wmbench.load_run(first.folder) == first
        finally:
            os.seteuid(user)


def test_a_released_run_opens_whole_and_can_be_repeated(tmp_path, write_log):
    folder = shutil.copytree(RELEASED, tmp_path / "run")
    run, summary = wmbench.load_run(folder), json.loads((folder / "summary.json").read_text())
    assert [(row.status, row.success, row.fragile) for row in run.rows] == [("scored", True, None)] + [
        ("missing", False, None)
    ] * 2
    assert all(run.summary[key] == value for key, value in summary.items() if key != "tasks")
    assert all(run.summary["tasks"][name].items() >= task.items() for name, task in summary["tasks"].items())
    assert len(wmbench.Actions.load(folder / run.rows[0].actions).time) == 81
    write_log(tmp_path / "logs/pick/episode_000000.json", "pick")
    run.info["settings"]["input"] = str(tmp_path / "logs")
    (folder / "run.json").write_text(json.dumps(run.info))
    again = wmbench.execute(tmp_path / "logs", "demo", out=folder)
    assert [(row.status, row.success) for row in again.rows] == [(row.status, row.success) for row in run.rows]
