"""Writing a stage as one file that can be moved anywhere.

It refers to no other, but for the textures of objects from files, which are in `wmbench_textures/` beside it.
Units are metres and kilograms, with z up. The format version is under `wmbench` in `customLayerData`. `/World` has:

    arm0, arm1: Fixed-base articulations at their start poses, with colliders, meshes and drives.
    objects/NAME: A rigid body; or its `body` with a `joint`, or a `cap` and `spring`; or a liquid's `drop0` onwards.
        A faucet's lever also has a `stream`, which is visible while it runs.
    room, objects/NAME/splats: A captured scene's Gaussians, as `ParticleField3DGaussianSplat` of OpenUSD 26.03.
    studio: For an episode with a `look`, its walls, floor, furniture, table and stands. `lights` are then its own.
    table, floor, table_top, physics, materials, camera, lights: The rest.
"""

from __future__ import annotations

import hashlib
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from wmbench.core.camera import Camera
from wmbench.core.rollout import Rollout
from wmbench.core.scene.scene import Scene
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.look import Look
from wmbench.render.splats.scene_splats import Looks, read_looks
from wmbench.sim import usd
from wmbench.utils.errors import WmbenchError, unknown
from wmbench.utils.files import replacing

FORMAT_VERSION = 1
MARK = "wmbench"  # the entry in the layer's `customLayerData`


def export_usd(suite: Path | str, task: str, episode: int, *, out: Path | str | None = None) -> Path:
    """Export an episode as it starts, as a USD stage that is ready to be simulated, and return its path.

    Args:
        suite: A built-in suite's name, or the path of your own.
        task: The task's name.
        episode: The episode's number.
        out: A .usd, .usda or .usdc file; by default TASK_EPISODE.usda. Only an earlier export is overwritten.
    """
    usd.check_installed()
    found = load_suite(suite).episode(task, episode)
    path = Path(out or f"{found.task.name}_{episode}.usda")
    if path.suffix.lower() not in usd.SUFFIXES:
        raise WmbenchError(f"Cannot write {path}. {unknown('USD format', path.suffix, usd.SUFFIXES)}")
    if os.path.lexists(path) and not is_replaceable(path):
        cause = "exists and is not as wmbench wrote it, so it is left as it is"
        raise WmbenchError(f"{path} {cause}. Choose another --out.")
    looks = read_looks(found.splats, found.scene) if found.splats else None
    try:
        write_stage(path, found.scene, found.camera, looks=looks, look=found.entry.look if found.entry else None)
    except OSError as error:
        raise WmbenchError(f"Cannot write {path}: {error.strerror or error}.") from error
    return path


def write_stage(
    path: Path,
    scene: Scene,
    camera: Camera,
    rollout: Rollout | None = None,
    looks: Looks | None = None,
    look: Look | None = None,
) -> None:
    from pxr import Tf

    from wmbench.render.studio.room import Setup
    from wmbench.render.usd.animation import add_animation
    from wmbench.render.usd.room import add_room
    from wmbench.render.usd.splats import add_splats
    from wmbench.render.usd.textures import write_textures
    from wmbench.render.usd.visuals import add_visuals
    from wmbench.sim.usd.physics import physics_stage

    stage = physics_stage(scene)
    add_visuals(stage, scene, camera)
    if look and not looks:
        add_room(stage, Setup.of(scene.table, camera, scene.robots, True, look))
    if looks:
        add_splats(stage, scene, looks)
    if rollout:
        add_animation(stage, rollout)
    layer = stage.GetRootLayer()
    layer.customLayerData = {MARK: {"format_version": FORMAT_VERSION, "sha256": _digest(layer)}}
    with tempfile.TemporaryDirectory(prefix="wmbench-") as folder, replacing(path) as temporary:
        plain = Path(folder, f"stage{path.suffix.lower()}")  # USD reads a meaning into some characters of a name
        try:
            layer.Export(str(plain))
        except Tf.ErrorException as error:
            raise OSError(" ".join(str(error).split())) from error
        shutil.copyfile(plain, temporary)
        write_textures(scene, path.parent)


def is_replaceable(path: Path) -> bool:
    """Tell whether a file is empty, or was written here and not edited since: users edit stages in place."""
    from pxr import Sdf, Tf

    if not path.is_file() or not path.stat().st_size:
        return path.is_file()
    with tempfile.TemporaryDirectory(prefix="wmbench-") as folder:
        try:
            layer = Sdf.Layer.OpenAsAnonymous(str(shutil.copyfile(path, Path(folder, f"stage{path.suffix.lower()}"))))
        except (Tf.ErrorException, OSError):
            return False
        mark = layer.customLayerData.get(MARK) if layer else None
        if not isinstance(mark, dict):
            return False
        layer.ClearCustomLayerData()
        return mark.get("sha256") == _digest(layer)


def _digest(layer: Any) -> str:
    return hashlib.sha256(layer.ExportToString().encode()).hexdigest()
