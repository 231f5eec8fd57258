"""A real Dask scheduler and real workers, on loopback."""

import json
import os
import signal
import socket
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import wmbench
from wmbench.runs import cluster
from wmbench.runs.code import code_of
from wmbench.runs.orders import Check
from wmbench.runs.pipeline import Pipeline
from wmbench.runs.scoring import run_all
from wmbench.runs.shop import Shop

HANGS = 8  # as in third_party.py
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


def _parent(process):
    return int(Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2].split()[1])


@pytest.mark.skipif(sys.platform != "linux", reason="it looks at /proc")
def test_a_cluster_that_loses_a_worker_gives_the_same_rows(rig, monkeypatch):
    pytest.importorskip("distributed")
    rig.film(0, HANGS), rig.film(1, frames=2), rig.film(2)
    rig.start("distributed.cli.dask_scheduler", *LOOPBACK, "--port", 0, "--scheduler-file", "scheduler.json")
    rig.wait_until(lambda: Path("scheduler.json").exists() and Path("scheduler.json").read_text().endswith("}"))
    address = json.loads(Path("scheduler.json").read_text())["address"]
    with monkeypatch.context() as patch, pytest.raises(wmbench.WmbenchError, match="has no workers"):
        patch.setattr(cluster, "WITHOUT_WORKERS", 0)
        run_all([rig.prepare()], cluster=address)
    one_thread = (*LOOPBACK, "--no-nanny", "--nthreads", 1, "--local-directory", rig.folder)
    workers = [rig.start("distributed.cli.dask_worker", address, *one_thread).pid for _ in range(2)]
    Path("trouble").touch()
    command = rig.command("--out", "run", "--cluster", "scheduler.json")
    victim = _parent(rig.hanging())
    assert victim in workers
    Path("trouble").unlink()
    os.kill(victim, signal.SIGKILL)
    assert (command.communicate()[1], command.returncode) == ("", 0)
    assert wmbench.load_run("run").rows == rig.score(out="alone").rows


def test_a_scheduler_that_is_not_there_gives_one_line(rig, monkeypatch):
    pytest.importorskip("distributed")
    rig.film(0)
    monkeypatch.setattr(cluster, "CONNECTING", 0.2)
    with pytest.raises(wmbench.WmbenchError, match="such as tcp://host:8786"):
        run_all([rig.prepare()], cluster="127.0.0.1:no-port")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(wmbench.WmbenchError, match="Cannot reach a Dask scheduler"):
            run_all([rig.prepare()], cluster=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert not Path("run").exists()


def test_a_missing_extra_prints_its_install_command(cli, write_log, tmp_path, monkeypatch):
    write_log(tmp_path / "logs/pick/episode_000000.json", "pick")
    monkeypatch.setitem(sys.modules, "distributed", None)
    outcome = cli("execute", "logs", "--suite", "demo", "--cluster", "scheduler.json")
    assert (outcome.status, outcome.err) == (
        2,
        "--cluster needs Dask. Install it with: pip install 'wmbench[cluster]'\n",
    )


def test_a_remote_worker_refuses_other_code_and_other_files(tmp_path):
    order = Check(pipeline=Pipeline("mujoco"), code=code_of("mujoco", None), files={})
    (tmp_path / "other").write_text("other")
    Shop().load(order)
    for change, message in (
        ({"code": replace(order.code, judging="older")}, "has other wmbench code"),
        ({"files": {tmp_path / "absent": "0" * 64}}, "cannot read .*absent"),
        ({"files": {tmp_path / "other": "0" * 64}}, "sees other content in .*other"),
    ):
        with pytest.raises(wmbench.WmbenchError, match=message):
            Shop().load(replace(order, **change))
