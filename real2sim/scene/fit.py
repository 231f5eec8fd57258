"""The stages of `wmbench real2sim fit`: from a capture to Gaussians, and with a scale to a suite."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from real2sim.capture.ground_frame import Ground, find_ground
from real2sim.capture.read import hash_capture, read_capture
from real2sim.capture.views import View
from real2sim.scene.alignment import Placing
from real2sim.scene.previews import write_picture
from real2sim.scene.scene_folder import HELD_OUT, INFO, METRICS, WHOLE, WORK, SceneFolder, camera_entry, read_json
from real2sim.train.loop import EFFORTS, Effort, train
from real2sim.train.rasterisers import training_device
from wmbench.core.geometry import Array, invert
from wmbench.core.scene.scene import Body
from wmbench.inputs.suite.camera_file import read_camera
from wmbench.render.splats.files import write_splats
from wmbench.utils.errors import WmbenchError

VIEW, SHAPING = "view.png", "Shaping the objects"
SIDE = 1024  # px in which cameras, the board and shapes are sought, unless the Gaussians are fitted to more

Progress = Callable[[int, int | None, str], None]


@dataclass(frozen=True)
class Fit:
    folder: Path
    info: dict[str, Any]  # scene.json
    metrics: dict[str, Any]  # metrics.json

    @classmethod
    def of(cls, folder: Path) -> Fit:
        return cls(folder, read_json(folder / INFO), read_json(folder / METRICS))


def fit(
    capture: Path | str,
    out: Path | str,
    placing: Placing | None = None,
    *,
    camera: Path | str | None = None,
    size: int | None = None,
    steps: int | None = None,
    gaussians: int | None = None,
    device: str | None = None,
    progress: Progress | None = None,
) -> Fit:
    """Fit a scene to a capture, or go on where it stopped. Another `placing` or `camera` needs no training."""
    source, placing, tell = Path(capture), placing or Placing(), progress or (lambda *_: None)
    device, fixed = training_device(device), read_camera(Path(camera)) if camera else None
    effort = choose_effort(device, size, steps, gaussians)
    folder = SceneFolder(Path(out), source, hash_capture(source), "still")
    settings = {**asdict(effort), "device": device, **asdict(placing), "camera": fixed and camera_entry(fixed)}
    if folder.is_done(settings):
        return Fit.of(folder.path)
    from real2sim.scene.suite import write_suite
    from real2sim.train.held_out import measure, split

    folder.begin()
    tell(0, None, "Finding the cameras")
    found = read_capture(source, folder.path / WORK / "cameras", max(SIDE, effort.size), effort.frames)
    level = level_capture(source, [photo.view(max(SIDE, effort.size)) for photo in found.photos], found.points)
    shown, (training, held) = placing.choose_view(level), split(level.views)
    splats = train(training, effort, device, checkpoint_path(folder, effort), report_stage(tell, "Training"))
    scale = placing.metres(level, splats)
    metres, origin = scale or (1.0, None)
    world_from_table = placing.world_from_table(level, metres) if scale else np.eye(4)

    folder.clear()
    metrics = measure(lambda _: splats, [view.fitted(effort.size) for view in held], folder.path / HELD_OUT)
    metrics |= {"photos": len(found.photos) + len(found.left_out), "registered": len(found.photos)}
    metrics |= {"left_out": found.left_out, "gaussians": len(splats), "steps": effort.steps, "device": device}
    write_splats(folder.path / WHOLE, splats.moved(world_from_table, metres))
    files, bodies = [folder.path / WHOLE, write_picture(folder.path / VIEW, shown.picture)], dict[str, Body]()
    if scale:
        tell(0, None, SHAPING)
        measured = splats.moved(np.eye(4), metres), [view.moved(np.eye(4), metres) for view in level.views], metres
        bodies, written = write_suite(folder.path, *measured, world_from_table, fixed, report_stage(tell, SHAPING))
        files += written
    world_from_capture = world_from_table @ np.diag([*[metres / level.unit] * 3, 1]) @ invert(level.capture_from_ground)
    facts = {
        "executable": bool(bodies),
        "scale": origin,
        "objects": {
            name: {"size": np.ptp(body.model.bounds(), axis=0).round(4).tolist(), "mass": body.model.mass}
            for name, body in bodies.items()
        },
        "world_from_capture": world_from_capture.tolist(),
        "middle": world_from_table[:3, 3].tolist(),
        "view": shown.name,
        "cameras": {view.name: camera_entry(view.moved(world_from_table, metres).camera) for view in level.views},
    }
    folder.finish(settings, facts, metrics, files)
    return Fit.of(folder.path)


def report_stage(progress: Progress, stage: str) -> Callable[[int, int], None]:
    return lambda done, total: progress(done, total, stage)


def choose_effort(device: str, size: int | None, steps: int | None, gaussians: int | None) -> Effort:
    given = {"size": (size, 64), "steps": (steps, 1), "gaussians": (gaussians, 500)}
    for name, (value, least) in given.items():
        if value is not None and value < least:
            raise WmbenchError(f"--{name} is {value}, and must be at least {least}.")
    return replace(EFFORTS[device], **{name: value for name, (value, _) in given.items() if value is not None})


def checkpoint_path(folder: SceneFolder, effort: Effort) -> Path:
    name = f"training-{effort.size}-{effort.steps}-{effort.gaussians}-{effort.harmonics}.safetensors"
    return folder.path / WORK / name


def level_capture(source: Path, views: Sequence[View], points: Array) -> Ground:
    try:
        return find_ground(views, points)
    except WmbenchError as error:
        raise WmbenchError(f"{source} cannot be fitted: {error}") from error
