"""Worker processes, and commands that are killed."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import wmbench
from wmbench.inputs import plugins
from wmbench.scoring.batch import run_all
from wmbench.scoring.config import ScoreConfig
from wmbench.scoring.prepare import prepare

CRASHES, HANGS, RAISES = 7, 8, 9  # as in third_party.py


def _lives(process):
    stat = Path(f"/proc/{process}/stat")
    return stat.exists() and stat.read_text().rpartition(") ")[2][0] != "Z"


def test_a_crash_costs_one_row_which_the_next_run_retries(rig):
    rig.film(0, CRASHES), rig.film(1, RAISES), rig.film(2, frames=2)
    Path("trouble").touch()
    command = rig.command("--out", "run", "--jobs", 1, "--json")
    out, err = command.communicate()
    assert (command.returncode, json.loads(out)["error"], json.loads(out)["scored"]) == (1, 2, 1)
    assert "seed0.mp4: Its worker process crashed (Segmentation fault)" in err
    Path("trouble").unlink(), rig.calls()
    assert ([row.success for row in rig.score().rows], rig.calls()) == ([True, True, False], (2, 2))
    assert not list(Path("run").rglob("error.txt"))


def test_runs_share_the_workers_and_a_hang_costs_one_row(rig):
    rig.film(0, HANGS), rig.film(1, frames=2)
    Path("trouble").touch()
    Path("videos").rename("first"), rig.film(0, frames=2)
    runs = [prepare("first", rig.suite, ScoreConfig(tasks=["pick"], out="a")), rig.prepare(out="b")]
    costs, finished = [], []

    def on_done(job, row, cost):
        costs.append(cost)
        finished.append([Path(name, "results.jsonl").exists() for name in "ab"])
        if len(costs) == 2:
            os.kill(rig.hanging(), signal.SIGKILL)

    first, second = run_all(runs, jobs=2, on_done=on_done)
    assert [row.status for row in (*first.rows, *second.rows)] == ["error", "scored", "scored"]
    assert "killed, perhaps for lack of memory" in first.rows[0].failure.message
    assert finished == [[False, False], [False, True], [True, True]]
    assert {"load", "extract", "execute", "judge", "store"} <= costs[0].seconds.keys()
    assert costs[0].worker == costs[1].worker
    assert 20e6 < costs[0].peak_memory < 2e9
    (row, _) = run_all(runs[:1], timeout=0.5)[0].rows
    assert "no answer within the --timeout of 0.5 s" in row.failure.message
    assert not any(_lives(process) for _, process in rig.told())


@pytest.mark.skipif(sys.platform != "linux", reason="it looks at /proc")
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_command_leaves_no_worker_and_no_lock_and_goes_on(rig, ending):
    rig.film(0, frames=2), rig.film(1, HANGS)
    Path("trouble").touch()
    command = rig.command("--out", "run", "--jobs", 1)
    worker = rig.hanging()
    rig.wait_until(lambda: list(Path("run").rglob("record.json")))
    with pytest.raises(wmbench.WmbenchError, match="Another wmbench is writing to run"):
        rig.score()
    command.send_signal(ending)
    err = command.communicate(timeout=120)[1]
    if ending == signal.SIGINT:
        assert (command.returncode, err.count("Traceback")) == (130, 0)
        assert "run the same command again" in err
    rig.wait_until(lambda: not _lives(worker))
    Path("trouble").unlink(), rig.calls()
    assert ([row.success for row in rig.score().rows], rig.calls()) == ([False, True], (1, 1))


def test_a_repeat_with_our_own_extractor_loads_nothing(tmp_path):
    (video := tmp_path / "video.mp4").write_text("broken")
    arguments = [video, "--suite", "demo", "--task", "pick", "--episode", "0", "--out", tmp_path / "run"]
    first = wmbench.score(video, "demo", tasks=["pick"], episode=0, out=tmp_path / "run")
    command = [sys.executable, "-m", "wmbench", "score", *arguments]
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}  # which would show a worker's imports too
    done = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert "numpy" in imported
    assert not imported & {"torch", "mujoco", "ai_edge_litert", "distributed"}
    assert wmbench.load_run(first.folder) == first
    assert "video.mp4 is not a video" in done.stderr


def test_a_broken_part_or_first_frame_stops_the_call_before_anything_is_written(rig):
    rig.film(0)
    rig.edit("pick.yaml", "# first_frame:", "first_frame:")
    (rig.suite / "frames/pick.png").write_text("broken")
    with pytest.raises(wmbench.WmbenchError, match=r"pick\.png is not an image"):
        rig.score()
    del sys.modules[rig.package.name]
    (rig.package / "__init__.py").write_text("import what_is_not_installed")
    with pytest.raises(wmbench.WmbenchError, match="Cannot load counted and scripted: ModuleNotFoundError"):
        rig.score()
    assert not Path("run").exists()


def test_a_part_in_the_users_script_works_in_its_process(rig, monkeypatch):
    monkeypatch.setattr(sys.modules["__main__"], "Engine", plugins.load("engine", "counted"), raising=False)
    rig.film(0, frames=2), rig.film(1, frames=2)
    (run,) = run_all([rig.prepare(engine="script")], jobs=2)
    assert [row.status for row in run.rows] == ["scored"] * 2
    with pytest.raises(wmbench.WmbenchError, match="Move it to a module"):
        run_all([rig.prepare(engine="script")], timeout=5)


@pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="threads are limited to the cores")
def test_the_users_number_of_threads_reaches_torch_alone(rig, monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    rig.edit("suite.yaml", "extractor: scripted", "extractor: threads")
    rig.film(0).write_text("broken")
    run_all([rig.prepare()], isolate=True)
    assert {what for what, _ in rig.told()} == {"torch=2", "blas=1"}
