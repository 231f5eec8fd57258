import hashlib
import math
import os
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import wmbench
from wmbench.scoring.cache import fingerprint
from wmbench.scoring.cache.record import Record, read_record, write_record
from wmbench.scoring.pipeline.extraction import Reading
from wmbench.synthetic.audit.cache import Cache
from wmbench.utils.digests import Digests, digest


def test_our_own_code_is_part_of_the_keys(tmp_path, monkeypatch):
    copy = tmp_path / "wmbench"
    shutil.copytree(Path(wmbench.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__", "scripted"))
    monkeypatch.setattr(wmbench, "__file__", str(copy / "__init__.py"))

    def changes(name):
        before = fingerprint.take_fingerprint("mujoco", "idm")
        with (copy / name).open("a") as file:
            file.write("# edited\n")
        after = fingerprint.take_fingerprint("mujoco", "idm")
        return after.reading != before.reading, after.judging != before.judging

    assert changes("cli/output.py") == (False, False)
    assert changes("core/judge/verdict.py") == changes("sim/mujoco/model.py") == (False, True)
    assert changes("inputs/video/clip.py") == changes("a_new_module.py") == (True, True)

    shutil.rmtree(copy / "core/judge")
    for key in (
        lambda: fingerprint.take_fingerprint("mujoco", "idm"),
        lambda: fingerprint.sources_of(["core/judge"]),
        lambda: Cache(tmp_path),
    ):
        with pytest.raises(FileNotFoundError, match="A fingerprint names"):
            key()


def test_every_episode_and_task_of_the_real_suites_has_a_key_of_its_own(robot_suite):
    episodes = [*robot_suite.episodes, *wmbench.load_suite("robowm-human").episodes]
    assert len({digest(one.task, one.number, one.scene, one.camera) for one in episodes}) == len(episodes)
    assert digest(np.zeros(2)) != digest(np.zeros((2, 1))) != digest(np.full((2, 1), 1e-300))


def test_a_file_that_was_just_written_is_not_remembered_and_a_pipe_is_not_opened(tmp_path):
    (tmp_path / "new").write_text("new")
    os.utime(tmp_path / "new", (0, 0))
    os.mkfifo(tmp_path / "pipe")
    digests = Digests()
    assert (digests.of(tmp_path / "pipe"), digests.of(tmp_path / "absent")) == (None, None)
    assert digests.of(tmp_path / "new").startswith("11507a0e")
    assert digests.used == {}


def test_the_quick_parser_reads_our_suites_as_the_careful_one_does(robot_suite, tmp_path):
    copy = wmbench.load_suite(shutil.copytree(robot_suite.folder, tmp_path / "copy"))
    assert digest(robot_suite) == digest(replace(copy, folder=robot_suite.folder, file=robot_suite.file))


def test_a_record_comes_back_exactly(tmp_path):
    notes = {"sum": 0.1 + 0.2, "unknown": math.nan, "far": math.inf}
    reading = Reading(notes, ("caf\xe9",))
    record = Record("key", {".txt": None}, reading, named=os.fsdecode(b"not \xff UTF-8.mp4"))
    files = {"actions.npz": b"npz", "evidence.npz": b"seen"}
    write_record(tmp_path / "episode", record, files)
    hashes = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    assert repr(read_record(tmp_path / "episode")) == repr((replace(record, files=hashes), files))
    (tmp_path / "episode" / "evidence.npz").write_bytes(b"other")
    assert read_record(tmp_path / "episode") is None
