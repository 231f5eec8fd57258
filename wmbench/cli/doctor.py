"""Checking that an installation can score, and what else it can do."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from wmbench.inputs import plugins
from wmbench.sim import usd
from wmbench.utils.device import gpu_fault
from wmbench.utils.errors import NotFetchedError, NotInstalledError, WmbenchError, is_installed, require

UNRUN = "wmbench's authors have not run this engine: check it with `wmbench conformance --engine isaacsim`."
HAMER_NEEDS = ("pyrender", "pytorch_lightning", "smplx", "yacs", "einops", "timm", "torchvision", "chumpy")


@dataclass(frozen=True)
class Finding:
    subject: str
    works: bool
    required: bool  # for scoring
    detail: str


def examine(assets: Path | None = None) -> Iterator[Finding]:
    """Run every check, with no download. Each imports what it tests, so that a broken package is no crash."""
    checks: list[tuple[str, bool, Callable[[], str]]] = [
        ("packages", True, _packages),
        ("video decoding", True, _decoding),
        *((f"engine {name}", True, partial(_engine, name)) for name in plugins.installed("engine")),
        *((f"extractor {name}", True, partial(_extractor, name)) for name in plugins.installed("extractor")),
        ("RoboWM-Bench assets", False, partial(_assets, "robowm-robot", assets)),
        ("RoboWM-Bench hand assets", False, partial(_assets, "robowm-human", assets)),
        ("git, for fetch", False, _git),
        ("GPU", False, _gpu),
        ("GL, for idm render", False, _gl),
        ("idm pretrain, adapt", False, _training),
        ("hand tracker hamer", False, _hamer),
        ("replay as MP4", False, _drawing),
        ("replay as .rrd", False, _rerun),
        ("USD export", False, _usd),
        ("path tracing", False, _blender),
        ("real2sim fit", False, _real2sim),
        ("replay --view", False, _display),
    ]
    for subject, required, check in checks:
        try:
            with plugins.offline():
                finding = Finding(subject, True, required, check())
        except (NotFetchedError, NotInstalledError) as error:
            finding = Finding(subject, False, False, str(error))
        except Exception as error:  # noqa: BLE001 (any failure is what we are here to report)
            finding = Finding(subject, False, required, str(error) or type(error).__name__)
        if subject == "engine isaacsim":
            finding = replace(finding, detail=f"{finding.detail.rstrip('.')}. {UNRUN}")
        yield finding


def _packages() -> str:
    from wmbench.scoring.results.run_folder import package_versions

    return ", ".join(f"{name} {version}" for name, version in package_versions().items())


def _decoding() -> str:
    from wmbench.inputs.video.decode import open_video
    from wmbench.synthetic.demo.clips import CLIPS

    return f"read {len(open_video(CLIPS[0].path).time)} frames of H.264"


def _engine(name: str) -> str:
    from wmbench.core.actions import Actions
    from wmbench.inputs.suite.load import load_suite

    scene = load_suite("demo").episodes[0].scene
    rollout = plugins.load("engine", name)().execute(scene, Actions.still(scene.robots), 0.5)
    drift = max(np.ptp(rollout.centre(body), axis=0).max() for body in scene.bodies)
    if drift > 0.002:
        raise WmbenchError(f"an untouched object moved {1000 * drift:.0f} mm")
    return "a scene stays at rest"


def _extractor(name: str) -> str:
    ceiling = plugins.load("extractor", name)().describe().get("ceiling")
    return f"Real clips: {ceiling}" if ceiling else "loads"


def _assets(suite: str, folder: Path | None) -> str:
    from wmbench.inputs.suite.assets import find_assets
    from wmbench.inputs.suite.load import load_suite

    assets = find_assets(load_suite(suite), folder)
    frames = [assets.first_frame(episode) for episode in assets.suite.episodes if episode.first_frame]
    return f"{len(frames)} first frames of {suite} in {assets.folder}"


def _git() -> str:
    if not (path := shutil.which("git")):
        raise WmbenchError("not on the PATH")
    return path


def _gpu() -> str:
    require(["torch"], "Everything runs on the CPU. A GPU", "gpu")
    if fault := gpu_fault():
        raise WmbenchError(f"{fault}. Everything runs on the CPU")
    return import_module("torch").cuda.get_device_name()


def _gl() -> str:
    from wmbench.render.gl import find_backend, open_context

    open_context(16, 16).free()
    return str(find_backend())


def _training() -> str:
    require(["torch"], "It", "train")
    return f"torch {version('torch')}"


def _hamer() -> str:
    """Check what the recipe in docs/extractors.md installs. Importing HaMeR itself would choose a GL backend."""
    from wmbench.render.gl import pyopengl_fault

    if not is_installed("hamer"):
        raise NotInstalledError("Not installed. docs/extractors.md says how.")
    if missing := [name for name in HAMER_NEEDS if not is_installed(name)]:
        raise WmbenchError(f"It lacks {', '.join(missing)}. Install them as docs/extractors.md says.")
    if fault := pyopengl_fault():
        raise WmbenchError(fault)
    return f"its packages are there, with PyOpenGL {version('PyOpenGL')}. It has never been run with its checkpoint"


def _drawing() -> str:
    from wmbench.core.actions import Actions
    from wmbench.inputs.suite.load import load_suite
    from wmbench.render.renderer import open_renderer

    episode = load_suite("demo").episodes[0]
    camera, arms = episode.camera.resized(64, 36), Actions.still(episode.scene.robots)
    with open_renderer(episode.scene, camera.width, camera.height) as renderer:
        if not renderer.draw(camera, arms.joints[0], arms.gripper[0], {})[1].any():
            raise WmbenchError(f"the {renderer.name} renderer draws nothing")
    return "drawn with GL" if renderer.name == "gl" else "drawn in software, which needs no GL"


def _rerun() -> str:
    from wmbench.analysis.replay.write import NO_RERUN

    if find_spec("rerun") is None:
        raise WmbenchError(NO_RERUN)
    return f"rerun-sdk {import_module('rerun').__version__}"


def _usd() -> str:
    usd.check_installed()
    return "OpenUSD {1}.{2}".format(*import_module("pxr.Usd").GetVersion())


def _blender() -> str:
    from wmbench.render.cycles.program import ask_blender

    return f"Blender {ask_blender('describe')['version']}"


def _real2sim() -> str:
    """Check its packages, without importing pycolmap, which runs in a process of its own."""
    require(["numba", "pycolmap", "torch"], "It", "real2sim")
    return f"pycolmap {version('pycolmap')}, numba {version('numba')}. Its GPU path has never been run"


def _display() -> str:
    from wmbench.analysis.replay.viewer import check_display

    check_display()
    return "a window can be opened"
