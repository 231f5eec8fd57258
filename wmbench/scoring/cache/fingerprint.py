"""Fingerprints of the code that makes a result. Version numbers would miss an edited checkout."""

from __future__ import annotations

import importlib.util
import re
import sys
import uuid
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from importlib.metadata import Distribution, EntryPoint, distributions
from pathlib import Path

import wmbench
from wmbench.inputs import plugins
from wmbench.sim.physx.backends import backend_of
from wmbench.utils.cache import code_digest
from wmbench.utils.digests import digest

# What is not named here counts, so that a new module can cost a repeat, but never leave a stale result.
_NO_RESULT = (
    *("analysis/benchmark.py", "analysis/ranking", "analysis/replay", "analysis/report", "analysis/sweeps", "cli"),
    "analysis/best_samples.py",
    *("inputs/suite/skills.py", "render/gl.py", "render/hand", "render/mesh.py", "render/object_looks.py"),
    *("render/decimation.py", "render/flat.py", "render/geom_meshes.py", "render/photo", "render/primitives.py"),
    *("render/raster.py", "render/renderer.py", "render/software.py", "render/studio", "render/visual_model.py"),
    *("scoring/ceilings", "scoring/results/instrument.py", "sim/conformance", "synthetic/audit"),
    *(
        "synthetic/calibration",
        "synthetic/datasets",
        "synthetic/demo",
        "synthetic/experts",
        "synthetic/filming",
        "synthetic/stands",
    ),
    *("utils/stats", "utils/table.py"),
)
_NO_ACTIONS = (
    "core/judge",
    "explain/diagnosis",
    "render/usd",
    "scoring/reward",
    "sim/impedance.py",
    "sim/mujoco",
    "sim/physx",
    "sim/usd",
)
_PACKAGES_OF_NO_RESULT = ("jinja2", "matplotlib", "platformdirs", "rich", "typer")
_PACKAGES_OF_NO_ACTIONS = ("mujoco",)
_OPTIONAL_PACKAGES = ("hamer",)


@dataclass(frozen=True)
class Fingerprint:
    reading: str  # of all that turns a file into actions
    judging: str  # of all that turns actions into a verdict
    own_extractor: bool  # whether it is one of wmbench's, of which every input is known
    own_engine: bool  # likewise; PhysX is not, since it may be installed for another Python


def take_fingerprint(engine: str, extractor: str | None) -> Fingerprint:
    """Fingerprint the code of a run with these plugins, without importing either."""
    packages = _requirements("wmbench") | {name: _version(name) for name in _OPTIONAL_PACKAGES}
    packages = _without(packages, _PACKAGES_OF_NO_RESULT)
    point = plugins.find("extractor", extractor) if extractor else None
    reading_sources = _sources_without((*_NO_RESULT, *_NO_ACTIONS))
    reading = (reading_sources, _without(packages, _PACKAGES_OF_NO_ACTIONS), point and _plugin(point))
    executing = plugins.find("engine", engine)
    judging = (_sources_without(_NO_RESULT), packages, _plugin(executing))
    own_extractor = point is None or plugins.is_own(point)
    own_engine = plugins.is_own(executing) and not backend_of(engine)
    return Fingerprint(digest(sys.version_info[:2], reading), digest(judging), own_extractor, own_engine)


def sources_of(names: Collection[str]) -> list[str]:
    """Hash some of wmbench's own files or folders, for what is made by code that scoring does not use."""
    return [code_digest(source_path(name)) for name in names]


def source_path(name: str) -> Path:
    """Find one of wmbench's own files or folders. A missing one raises, or its fingerprint would never change."""
    path = Path(wmbench.__file__).parent / name
    if not path.exists():
        raise FileNotFoundError(f"A fingerprint names {path}, which does not exist.")
    return path


def _sources_without(names: Collection[str]) -> dict[str, str]:
    """Hash all of wmbench but the named files and folders, and the suites that a wheel carries."""
    package = Path(wmbench.__file__).parent
    left_out = {package / "_tasks", *map(source_path, names)}
    opened = {folder for path in left_out for folder in path.parents if folder.is_relative_to(package)}
    parts = {path for folder in opened for path in folder.iterdir() if not path.name.startswith((".", "__pyc"))}
    return {path.relative_to(package).as_posix(): code_digest(path) for path in sorted(parts - opened - left_out)}


def _without(entries: dict[str, str], names: Collection[str]) -> dict[str, str]:
    return {name: value for name, value in entries.items() if name not in names}


def _plugin(point: EntryPoint) -> object:
    """Identify a plugin by its package with any data in it, and a third party's also by what it is installed with."""
    package = point.module.partition(".")[0]
    if package == "wmbench":
        return point.value
    sources = [code_digest(path) for path in _places(package)] or uuid.uuid4().hex  # unseen code matches nothing
    if point.dist is None or plugins.is_own(point):
        return point.value, sources
    return point.value, sources, point.dist.version, point.dist.read_text("RECORD"), _required_by(point.dist)


def _places(package: str) -> list[Path]:
    """Find a package's folders. A lone module of the user's is taken to use those beside it."""
    try:
        spec = importlib.util.find_spec(package)
    except ValueError:  # it was made in memory
        return []
    if spec and spec.submodule_search_locations:
        return [Path(folder) for folder in spec.submodule_search_locations if Path(folder).is_dir()]
    if not spec or not spec.origin or not Path(spec.origin).is_file():
        return []
    module = Path(spec.origin)
    return sorted({module, *(() if module.parent.name.endswith("-packages") else module.parent.glob("*.py"))})


@cache
def _requirements(name: str) -> dict[str, str]:
    return next((_required_by(found) for found in distributions(name=name)), {})


def _required_by(distribution: Distribution) -> dict[str, str]:
    lines = (line for line in distribution.requires or () if not re.search(r"\bextra\s*==", line))
    return {name: _version(name) for name in sorted(re.split(r"[^\w.-]", line)[0].lower() for line in lines)}


@cache
def _version(name: str) -> str:
    """Return a package's version as it was when first asked for, which is the one that this process goes on using."""
    return next((found.version for found in distributions(name=name)), "")
