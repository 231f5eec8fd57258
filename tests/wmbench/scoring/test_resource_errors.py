"""What the machine lacks is never charged to a video, and is not remembered."""

import errno
import json
import os
import resource
import sys
from pathlib import Path

import av
import cv2
import numpy as np
import pytest

import wmbench
from wmbench.inputs.video.encode import write_video


@pytest.fixture
def score(rig, cli):
    def run():
        status = cli("score", "videos", "--suite", rig.suite, "--task", "pick", "--out", "run", "--jobs", 1).status
        (row,) = wmbench.load_run("run").rows
        return status, row.status, row.failure and row.failure.mode, row.failure and row.failure.message

    return run


@pytest.mark.skipif(sys.platform != "linux", reason="it looks at /proc")
def test_a_sound_video_is_not_called_damaged_under_a_memory_limit(rig, monkeypatch):
    write_video(Path("videos/pick/episode_000000.mp4"), [cv2.resize(rig.picture, (1280, 720))] * 24, 24)
    with monkeypatch.context() as patch:
        patch.setenv("ROOM", str(12 * 2**20))
        summary = json.loads(rig.command("--out", "run", "--jobs", 1, "--json").communicate()[0])
    assert (summary["rejected"], summary["failure_modes"]) == (0, {"shortage": 1})
    assert rig.score().rows[0].success


def _raising(error):
    def call(*_, **__):
        raise error

    return call


def _out_of_memory(*_):
    cv2.resize(np.zeros((1, 1, 3), np.float64), (2**23, 2**23))


@pytest.mark.parametrize(
    ("part", "trouble", "lacking"),
    [
        ("inputs.video.decode.open_container", _raising(OSError(errno.EMFILE, "Too many open files")), "file handles"),
        ("inputs.video.readers.container._decode", _raising(av.error.MemoryError(errno.ENOMEM, "No room")), "memory"),
        ("scoring.pipeline.extraction.track_objects", _out_of_memory, "memory"),
        ("scoring.pipeline.explanation.diagnose", _raising(RuntimeError("can't start new thread")), "threads"),
    ],
)
def test_a_shortage_is_an_error_which_the_next_run_retries(rig, score, monkeypatch, part, trouble, lacking):
    rig.film(0, frames=2)
    with monkeypatch.context() as patch:
        patch.setattr(f"wmbench.{part}", trouble)
        *outcome, message = score()
    assert outcome == [1, "error", "shortage"]
    assert message.startswith(f"The machine ran short of {lacking}")
    assert score()[:2] == (0, "scored")


def test_a_file_that_is_named_like_a_shortage_is_still_rejected(cli):
    Path("out of memory.json").write_text("out of memory")
    outcome = cli("execute", "out of memory.json", "--suite", "demo", "--task", "pick", "--episode", 0, "--json")
    assert json.loads(outcome.out)["rejected"] == 1


def test_a_full_disk_names_the_file(cli):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        outcome = cli("inputs", "--suite", "demo", "--out", "given")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert outcome.status == 2
    assert outcome.err.startswith(f"Cannot write given{os.sep}pick{os.sep}episode_000000.")
    assert "short of disk space" in outcome.err
