"""SIGTERM goes to the command alone, as it does from `kill` or `docker stop`."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import numpy as np
import psutil
import pytest
from PIL import Image


def lives(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def assert_sigterm_ends_all(folder, arguments, child):
    """`child` is part of the command line of the process to wait for."""

    def started():
        with suppress(psutil.NoSuchProcess):
            return any(child in " ".join(one.cmdline()) for one in command.children())

    command, children = (
        psutil.Popen([sys.executable, "-m", "wmbench", *arguments], cwd=folder, stderr=subprocess.PIPE),
        [],
    )
    try:
        while not started():
            assert command.poll() is None
            time.sleep(0.02)
        children = command.children(recursive=True)
        command.send_signal(signal.SIGTERM)
        assert b"Traceback" not in command.communicate(timeout=60)[1]
        assert command.returncode == 128 + signal.SIGTERM
        deadline = time.monotonic() + 2  # the last of them has closed its files, but may not have ended
        while any(map(lives, children)):
            assert time.monotonic() < deadline
            time.sleep(0.02)
    finally:
        for process in filter(lives, [command, *children]):
            process.kill()


@pytest.mark.gl
def test_sigterm_ends_the_workers_of_idm_render(tmp_path):
    assert_sigterm_ends_all(
        tmp_path, ["idm", "render", "--out", "renders", "--suite", "demo", "--jobs", "1"], "popen_loky"
    )


def test_sigterm_ends_the_search_for_cameras(tmp_path):
    (tmp_path / "photos").mkdir()
    for number, noise in enumerate(np.random.default_rng(0).integers(255, size=(6, 300, 400, 3), dtype=np.uint8)):
        Image.fromarray(noise).save(tmp_path / f"photos/{number}.jpg")
    assert_sigterm_ends_all(tmp_path, ["real2sim", "fit", "photos", "--out", "scene"], "capture.sfm")


def test_sigterm_ends_a_download_and_removes_its_files(tmp_path, monkeypatch):
    (git := tmp_path / "git").write_text("#!/bin/sh\nexec sleep 600\n")
    git.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    assert_sigterm_ends_all(tmp_path, ["fetch", "--out", "clone", "--url", "absent"], "sleep")
    assert list(tmp_path.iterdir()) == [git]
