"""A real Dask scheduler and real workers, on loopback."""

import json
import os
import re
import signal
import socket
import ssl
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

import wmbench
from wmbench.scoring.batch import run_all
from wmbench.scoring.cache.fingerprint import take_fingerprint
from wmbench.scoring.parallel import dask_pool
from wmbench.scoring.parallel.work_items import LoadPlugins
from wmbench.scoring.parallel.worker_context import WorkerContext
from wmbench.scoring.pipeline.pipeline import Pipeline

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
        patch.setattr(dask_pool, "WITHOUT_WORKERS", 0)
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


@pytest.mark.parametrize("slurm", [False, True])
def test_the_documented_script_admits_only_its_own_client(rig, write_log, slurm):
    (script,) = re.findall(r"```bash\n(.*?)```", (Path(__file__).parents[4] / "docs/cluster.md").read_text(), re.DOTALL)
    # These come first, so that this test never opens another interface.
    assert script.count('"${both[@]}"') == script.count('--host "$($own_address)"') == script.count("dask ") == 2
    assert "--dashboard-address 127.0.0.1:0" in script and 'own_address="echo 127.0.0.1"' in script
    stand_ins = {
        "hostname": "echo 127.0.0.1",
        "srun": 'shift; exec "$@"',
        "wmbench": f'read go && exec "{sys.executable}" -m wmbench "$@"',
    }
    Path("bin").mkdir()
    for name, text in stand_ins.items():
        Path("bin", name).write_text(f"#!/bin/sh\n{text}\n")
        Path("bin", name).chmod(0o755)
    write_log(Path("logs/pick/episode_000000.json"), "pick")
    path = os.pathsep.join([str(rig.folder / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]])
    variables = os.environ | {"PATH": path, "SLURM_JOB_ID": "1" * slurm, "SLURM_CPUS_PER_TASK": "1"}
    command = [
        "bash",
        "-c",
        script,
        "cluster.sh",
        "execute",
        "logs",
        "--suite",
        "demo",
        "--task",
        "pick",
        "--out",
        "run",
    ]

    def listening():
        assert job.poll() is None
        started[:] = [one for one in job.children() if one.name() == "dask"]
        return [end.laddr for one in started for end in one.net_connections() if end.status == psutil.CONN_LISTEN]

    started = []
    with psutil.Popen(command, stdin=subprocess.PIPE, env=variables) as job:
        rig.wait_until(lambda: len(listening()) >= 4)  # Dask's own port and HTTP's, of the scheduler and the worker
        assert [address.ip for address in listening()] == ["127.0.0.1"] * 4
        assert [folder.stat().st_mode & 0o777 for folder in Path().glob(".dask-*")] == [0o700]
        assert sorted(map(_answer_without_a_key, listening())) == ["", "", "HTTP/1.1 404", "HTTP/1.1 404"]
        job.communicate(b"go\n" * slurm, timeout=120)
    assert (any(one.is_running() for one in started), list(Path().glob(".dask-*"))) == (False, [])
    if slurm:
        assert (job.returncode, wmbench.load_run("run").rows[0].success) == (0, True)


def _answer_without_a_key(address):
    """Dask greets any client that it admits, so its ports must say nothing, with TLS or without."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    for wrap in (lambda plain: plain, context.wrap_socket):
        with (
            suppress(ssl.SSLError, ConnectionError),
            socket.create_connection(address, 60) as plain,
            wrap(plain) as line,
        ):
            line.sendall(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n")
            if answer := line.recv(12):
                return answer.decode("latin-1")
    return ""


def test_a_scheduler_that_is_not_there_gives_one_line(rig, monkeypatch):
    pytest.importorskip("distributed")
    rig.film(0)
    monkeypatch.setattr(dask_pool, "CONNECTING", 0.2)
    with pytest.raises(wmbench.WmbenchError, match="such as tls://host:8786"):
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
    order = LoadPlugins(pipeline=Pipeline("mujoco"), code=take_fingerprint("mujoco", None), files={})
    (tmp_path / "other").write_text("other")
    WorkerContext().load(order)
    for change, message in (
        ({"code": replace(order.code, judging="older")}, "has other wmbench code"),
        ({"files": {tmp_path / "absent": "0" * 64}}, "cannot read .*absent"),
        ({"files": {tmp_path / "other": "0" * 64}}, "sees other content in .*other"),
    ):
        with pytest.raises(wmbench.WmbenchError, match=message):
            WorkerContext().load(replace(order, **change))
