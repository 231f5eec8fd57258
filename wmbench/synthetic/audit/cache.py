"""The parts of audits that found nothing, kept by all that decides them. A flaw is always found anew."""

from __future__ import annotations

import json
import platform
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import wmbench
from wmbench.inputs.suite.suite import Episode
from wmbench.scoring.cache.fingerprint import source_path
from wmbench.synthetic.audit.work_items import Outcome
from wmbench.utils.cache import shared_cache
from wmbench.utils.digests import Digests, digest, files_below
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import write_json

FORMAT_VERSION = 1
# All that a trial goes through. The loader is not among it, since the scene and the rules are hashed as loaded.
SOURCES = (
    *("core/actions.py", "core/geometry.py", "core/judge", "core/retiming.py", "core/robot", "core/rollout.py"),
    *("core/scene", "explain/diagnosis/object_roles.py", "inputs/suite/skills.py", "scoring/ceilings/near_misses.py"),
    *("sim/impedance.py", "sim/mujoco", "sim/physx", "synthetic/audit", "synthetic/experts", "utils/schema.py"),
)
UNUSED = (
    *("synthetic/audit/audit_folder.py", "synthetic/audit/result.py", "synthetic/audit/run.py"),
    *("synthetic/experts/faults.py", "synthetic/experts/takes.py"),
)
PACKAGES = ("franky-sim", "mujoco", "numpy", "opencv-python-headless", "pin", "scipy")


class Cache:
    def __init__(self, choice: Path | str | bool) -> None:
        shared = shared_cache(choice)
        self._folder = shared and shared / "audit"
        self._code = _code() if shared else ""

    def key(self, episode: Episode) -> str:
        """Two suites with the same scenes and rules share it, whatever their cameras and prompts."""
        return digest(FORMAT_VERSION, self._code, episode.number, episode.scene, episode.task, episode.expert)

    def read(self, key: str, part: str) -> Outcome | None:
        with suppress(OSError, ValueError, KeyError, TypeError):
            if self._folder:
                found = json.loads((self._folder / f"{key}-{part}.json").read_bytes())
                return Outcome(int(found["tried"]), int(found["passed"]))
        return None

    def write(self, key: str, part: str, outcome: Outcome) -> None:
        """A cache that is full or read-only stops no audit."""
        if self._folder and not outcome.flaws:
            with suppress(OSError, WmbenchError):
                content = {"format_version": FORMAT_VERSION, "tried": outcome.tried, "passed": outcome.passed}
                write_json(self._folder / f"{key}-{part}.json", content)


def _code() -> str:
    package = Path(wmbench.__file__).parent
    files = {file for name in SOURCES for file in files_below(source_path(name))} - set(map(source_path, UNUSED))
    contents = Digests().of_all(sorted(files))
    sources = [(file.relative_to(package), content) for file, content in contents.items()]
    return digest(sources, [version(name) for name in PACKAGES], platform.machine())
