import os
import shutil
import signal
import subprocess
import sys
import time
import uuid
from collections import Counter
from pathlib import Path

import cv2
import pytest

import wmbench
from wmbench.inputs.video.decode import read_image
from wmbench.inputs.video.encode import write_video
from wmbench.scoring.batch import run_all
from wmbench.scoring.config import ScoreConfig
from wmbench.scoring.prepare import prepare
from wmbench.synthetic.demo.script import scripted_actions
from wmbench.utils import digests

ENTRY_POINTS = """[wmbench.extractors]
scripted={0}:Scripted
anchored={0}:Scripted
threads={0}:Threads
[wmbench.engines]
counted={0}:Counted
other={0}:Counted
silent={0}:Silent
script=__main__:Engine
"""


class Rig:
    """The task `pick`, short videos of it, and the parts in `third_party.py`; all in the working folder."""

    def __init__(self, folder, suite, package):
        self.folder, self.suite, self.package = folder, suite, package
        self.picture = cv2.resize(read_image(suite / "frames/pick.png"), (320, 180), interpolation=cv2.INTER_AREA)
        self.processes = []

    def film(self, sample, frames=3):
        path = Path(f"videos/pick/episode_000000_seed{sample}.mp4")
        write_video(path, [self.picture] * frames, 10)
        return path

    def edit(self, name, old, new):
        text = (self.suite / name).read_text()
        assert old in text
        (self.suite / name).write_text(text.replace(old, new))

    def prepare(self, **more):
        return prepare(
            "videos", self.suite, ScoreConfig(**{"out": "run", "tasks": ["pick"], "engine": "counted"} | more)
        )

    def score(self, **more):
        return run_all([self.prepare(**more)])[0]

    def told(self):
        """What was called so far, and in which process."""
        calls = self.folder / "calls"
        return [line.split() for line in calls.read_text().splitlines()] if calls.exists() else []

    def calls(self):
        """How many extractions and executions there were since this was last asked."""
        counts = Counter(what for what, _ in self.told())
        (self.folder / "calls").unlink(missing_ok=True)
        return counts["extract"], counts["execute"]

    def start(self, module, *arguments):
        """Another Python process, which ends with the test."""
        command = [sys.executable, "-m", module, *map(str, arguments)]
        # Tests that run as a background job ignore Ctrl-C, and the command would inherit that.
        before = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.processes.append(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
        signal.signal(signal.SIGINT, before)
        return self.processes[-1]

    def command(self, *more):
        usual = ("--suite", self.suite, "--task", "pick", "--engine", "counted")
        return self.start("wmbench", "score", "videos", *usual, *more)

    def wait_until(self, condition):
        deadline = time.monotonic() + 120
        while not (found := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.02)
        return found

    def hanging(self):
        """The process that hangs, once one does."""
        return int(self.wait_until(lambda: [process for what, process in self.told() if what == "hang"])[0])


@pytest.fixture(scope="session")
def picking(demo_suite):
    return scripted_actions(demo_suite.episode("pick", 0).scene)


@pytest.fixture
def rig(tmp_path, monkeypatch, own_suite, picking):
    site, name = tmp_path / "site", f"third_party_{uuid.uuid4().hex}"
    (site / name).mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("third_party.py"), site / name / "__init__.py")
    (site / f"{name}-1.dist-info").mkdir()
    (site / f"{name}-1.dist-info/METADATA").write_text(f"Name: {name}\nVersion: 1\n")
    (site / f"{name}-1.dist-info/entry_points.txt").write_text(ENTRY_POINTS.format(name))
    picking.save(tmp_path / "picking.npz")
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(site), str(Path(wmbench.__file__).parents[1])]))
    monkeypatch.setenv("RIG", str(tmp_path))
    monkeypatch.setattr(digests, "SETTLED", 0)  # so that the remembered hashes of new files are put to the test
    monkeypatch.chdir(tmp_path)
    made = Rig(tmp_path, own_suite, site / name)
    made.edit("suite.yaml", "tasks: [pick, put_on_plate, ", "extractor: scripted\ntasks: [pick, ")
    made.edit("pick.yaml", "camera:", "example: true\ncamera:")  # which spares each video its registration
    made.edit("pick.yaml", "first_frame:", "# first_frame:")
    yield made
    for process in made.processes:
        process.kill()
        process.communicate()
