"""Drawing and converting Gaussians, for `wmbench real2sim render` and `convert`."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from real2sim.motion import trajectories
from real2sim.scene.previews import write_picture
from real2sim.scene.scene_folder import INFO, WHOLE, check_new, read_json
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, rotation_from_vector, rotation_with_z, transform
from wmbench.inputs.suite.camera_file import read_camera
from wmbench.inputs.suite.schema import CameraEntry
from wmbench.inputs.video.encode import write_video
from wmbench.render.splats import check_can_draw
from wmbench.render.splats.files import check_suffix, read_splats, write_splats
from wmbench.render.splats.gaussians import Splats
from wmbench.utils.errors import WmbenchError, unknown

UPS = {f"{sign}{name}": np.eye(3)[axis] * (-1 if sign else 1) for axis, name in enumerate("xyz") for sign in ("", "-")}
SIZE, FOCAL, RISE = (800, 600), 800.0, 0.45  # px, px and rad, of the view of a file
FRAMES, FPS = 60, 15
BEHIND = 127.0


def render(
    source: Path,
    out: Path,
    *,
    camera: Path | None = None,
    time: float | None = None,
    up: str = "-y",
    progress: Callable[[int, int], None] | None = None,
) -> None:
    """Draw Gaussians as a PNG, or as an MP4 that plays a moving scene and otherwise goes once round."""
    check_can_draw()
    from wmbench.render.splats.raster import draw

    if out.suffix.lower() not in (".png", ".mp4"):
        raise WmbenchError(f"Cannot write {out}. {unknown('picture format', out.suffix, ('.png', '.mp4'))}")
    check_new(out)
    scene, view, middle, axis = _read_folder(source) if source.is_dir() else _read_file(source, up)
    view, moves = read_camera(camera) if camera else view, len(scene.time) > 1
    if time is not None and not (moves and scene.time[0] <= time <= scene.time[-1]):
        span = f"runs from {scene.time[0]:g} to {scene.time[-1]:g} s" if moves else "does not move"
        raise WmbenchError(f"--time is {time:g}, but {source} {span}.")
    if out.suffix.lower() == ".png":
        write_picture(out, draw(scene.at(scene.time[0] if time is None else time), view).over(BEHIND))
        return
    even = view.resized(max(view.width // 2, 1) * 2, max(view.height // 2, 1) * 2)

    def frames() -> Iterator[Array]:
        for number, now in enumerate(np.linspace(scene.time[0], scene.time[-1], FRAMES)):
            turn = rotation_from_vector(axis * 2 * np.pi * number / FRAMES * (time is not None or not moves))
            pose = transform(middle, turn) @ transform(-middle) @ even.world_from_camera
            yield draw(scene.at(now if time is None else time), replace(even, world_from_camera=pose)).over(BEHIND)
            if progress:
                progress(number + 1, FRAMES)

    write_video(out, frames(), FPS)


def convert(source: Path, out: Path) -> int:
    """Write a splat file in another format, and return the number of its Gaussians."""
    check_suffix(out)
    check_new(out)
    write_splats(out, splats := read_splats(source))
    return len(splats)


def _still(splats: Splats) -> trajectories.Moving:
    return trajectories.Moving(np.zeros(1), splats, {})


def _read_folder(folder: Path) -> tuple[trajectories.Moving, Camera, Array, Array]:
    """Read a scene, with a camera, and the point and the axis about which that goes round."""
    info = read_json(folder / INFO) if (folder / INFO).exists() else {}
    try:
        camera, middle = CameraEntry(**info["cameras"][info["view"]]).camera(), np.array(info["middle"], float)
    except (KeyError, ValueError, TypeError) as error:
        way_out = "Run `wmbench real2sim fit`, or give a splat file."
        raise WmbenchError(f"{folder} holds no finished scene. {way_out}") from error
    scene = trajectories.Moving.read(folder) if info.get("kind") == "moving" else _still(read_splats(folder / WHOLE))
    return scene, camera, middle, np.array(info.get("up", UPS["z"]))


def _read_file(path: Path, up: str) -> tuple[trajectories.Moving, Camera, Array, Array]:
    if up not in UPS:
        raise unknown("axis", up, UPS)
    splats = read_splats(path)
    low, high = np.percentile(splats.means, [3, 97], axis=0)
    middle, across = (low + high) / 2, np.roll(np.abs(UPS[up]), 1)
    way = across * np.cos(RISE) + UPS[up] * np.sin(RISE)
    away = max(1.7 * np.linalg.norm(high - low), 10 * np.median(splats.scales))
    pose = transform(middle + way * away, rotation_with_z(-way, -UPS[up]))
    camera = replace(Camera.aimed((1, 0, 0), (0, 0, 0), SIZE, FOCAL), world_from_camera=pose)
    return _still(splats), camera, middle, UPS[up]
