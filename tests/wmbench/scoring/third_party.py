"""A third party's extractors and engine, which the `rig` fixture installs. They tell each call in a file.

Their motion depends on a video's number of frames, as does their trouble while a file called `trouble` exists.
"""

import faulthandler
import os
import resource
import signal
import sys
import time
from pathlib import Path
from types import SimpleNamespace

from wmbench.core.actions import Actions

CRASHES, HANGS, RAISES = 7, 8, 9  # frames
SUCCEEDS = 3  # and more frames; with fewer, the arm stands still


def _tell(what):
    with (Path(os.environ["RIG"]) / "calls").open("a") as file:
        file.write(f"{what} {os.getpid()}\n")


class Scripted:
    def __init__(self, weights=None, hand_tracker="none"):
        self._beside = hand_tracker == "beside"
        if room := os.environ.get("ROOM"):  # bytes of memory that the worker may still take
            used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
            resource.setrlimit(resource.RLIMIT_AS, (used + int(room), resource.RLIM_INFINITY))

    def describe(self):
        return {"name": "scripted", "error": {"across": 0.03, "along": 0.03}}

    def extract(self, clip, robots, surfaces):
        _tell("extract")
        folder, frames = Path(os.environ["RIG"]), len(clip.time)
        if (folder / "trouble").exists():
            _make_trouble(frames)
        if self._beside:
            frames = clip.companion(".txt", int)
        return Actions.load(folder / "picking.npz") if frames >= SUCCEEDS else Actions.still(robots)


class Silent:
    def execute(self, scene, actions, settle):
        from wmbench.sim.mujoco.engine import MujocoEngine

        _tell("execute")
        return MujocoEngine().execute(scene, actions, settle)


class Counted(Silent):
    def describe(self):
        return {"solver": os.environ.get("SOLVER")}


class Threads(Scripted):
    """Stands in for torch, which is slow to import."""

    def __init__(self):
        super().__init__()
        sys.modules["torch"] = SimpleNamespace(set_num_threads=lambda count: _tell(f"torch={count}"))
        _tell(f"blas={os.environ['OPENBLAS_NUM_THREADS']}")


def _make_trouble(frames):
    print("about to make trouble")
    if frames == CRASHES:
        faulthandler.disable()
        os.kill(os.getpid(), signal.SIGSEGV)
    if frames == HANGS:
        _tell("hang")
        time.sleep(600)
    if frames == RAISES:
        raise ZeroDivisionError("by request")
