"""The stages of `wmbench real2sim motion`: from timed frames with cameras to Gaussians that move."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from real2sim.capture.exposure import equalise_exposure
from real2sim.capture.read import LEAST_PHOTOS, has_cameras, hash_capture, read_project
from real2sim.capture.views import View
from real2sim.motion.trajectories import Moving, RigidPath
from real2sim.scene.fit import SIDE, Fit, Progress, checkpoint_path, choose_effort, level_capture, report_stage
from real2sim.scene.scene_folder import HELD_OUT, SceneFolder, camera_entry
from real2sim.train.loop import train
from real2sim.train.rasterisers import training_device
from wmbench.core.geometry import Array, invert, transform
from wmbench.render.splats.gaussians import Splats
from wmbench.utils.errors import WmbenchError

HOLD_OUT_EVERY = 4  # times
STILL_SHARE = 0.6  # of the steps go to the first time


def fit_motion(
    capture: Path | str,
    out: Path | str,
    *,
    size: int | None = None,
    steps: int | None = None,
    gaussians: int | None = None,
    device: str | None = None,
    progress: Progress | None = None,
) -> Fit:
    """Fit Gaussians that move to timed frames, in the frame and the unit of the capture's cameras."""
    source, tell, device = Path(capture), progress or (lambda *_: None), training_device(device)
    effort, first = choose_effort(device, size, steps, gaussians), _find_first_time(source)
    folder = SceneFolder(Path(out), source, hash_capture(source), "moving")
    settings = {**asdict(effort), "device": device}
    if folder.is_done(settings):
        return Fit.of(folder.path)
    from real2sim.motion.refine import refine
    from real2sim.train.held_out import measure

    folder.begin()
    found = read_project(source)
    photos = [replace(photo, time=first) if photo.time is None else photo for photo in found.photos]
    level = level_capture(source, [photo.view(SIDE) for photo in photos if photo.time == first], np.empty((0, 3)))
    inverse, timed = invert(level.capture_from_ground), dict[float, list[View]]()
    inverse[:3, 3] /= level.unit
    for photo in sorted(photos, key=lambda photo: photo.time or 0):
        timed.setdefault(photo.time or 0, []).append(photo.view(effort.size).moved(inverse, 1 / level.unit))
    held = [view for time in list(timed)[HOLD_OUT_EVERY // 2 : -1 : HOLD_OUT_EVERY] for view in timed.pop(time)]

    still = replace(effort, steps=max(round(STILL_SHARE * effort.steps), 1))
    splats = train(timed[first], still, device, checkpoint_path(folder, still), report_stage(tell, "Training"))
    moving = _track_objects(splats, timed, tell)
    views = [view for views in timed.values() for view in views]
    moving = refine(moving, views, effort.steps - still.steps, device, report_stage(tell, "Training in motion"))

    folder.clear()
    metrics = measure(lambda view: moving.at(view.time or 0), held, folder.path / HELD_OUT)
    metrics |= {"photos": len(photos), "left_out": found.left_out}
    metrics |= {"gaussians": len(moving.at(first)), "steps": effort.steps, "device": device}
    moving = _move_to_capture(moving, level.capture_from_ground, level.unit)
    views = [view.moved(level.capture_from_ground, level.unit) for view in level.views]
    facts = {
        "executable": False,
        "objects": {name: {"travel": path.length} for name, (_, path) in moving.objects.items()},
        "middle": level.capture_from_ground[:3, 3].tolist(),
        "up": level.capture_from_ground[:3, 2].tolist(),
        "view": level.views[0].name,
        "cameras": {view.name: camera_entry(view.camera) for view in views},
    }
    folder.finish(settings, facts, metrics, moving.write(folder.path))
    return Fit.of(folder.path)


def _find_first_time(source: Path) -> float:
    times = [photo.time for photo in read_project(source).photos] if has_cameras(source) else []
    if len(stamps := {time for time in times if time is not None}) < 2:
        raise WmbenchError(f"{source} has no timed frames. Give a transforms.json in which each frame has a `time`.")
    if (count := sum(time in (None, min(stamps)) for time in times)) < LEAST_PHOTOS:
        way_out = "Photograph the still scene from all round first, and add those photos as frames without a `time`."
        cause = f"has too few views of its first time: {count}, of at least {LEAST_PHOTOS}"
        raise WmbenchError(f"{source} {cause}. {way_out}")
    return min(stamps)


def _track_objects(splats: Splats, timed: Mapping[float, Sequence[View]], tell: Progress) -> Moving:
    from real2sim.motion.tracking import has_moved, track_poses
    from real2sim.objects.find import find_real_blobs, mask_blob
    from real2sim.objects.inpainting import inpaint_table
    from real2sim.objects.space_carving import CELLS

    times, first = np.array(list(timed)), equalise_exposure(next(iter(timed.values())), 1.0)
    blobs, free, lumps = find_real_blobs(splats, first, 1.0), np.ones(len(splats), bool), []
    for blob in blobs:
        if (own := mask_blob(blob, splats) & free).sum() > 3:
            lumps.append((blob, own, transform((blob.points.min(axis=0) + blob.points.max(axis=0)) / 2)))
            free &= ~own
    if not lumps:
        return Moving(times, splats, {})
    objects = [splats[own].moved(invert(start)) for _, own, start in lumps]
    starts = np.array([start for *_, start in lumps])
    room = inpaint_table(splats[free], splats[~free], [blob.points[:, :2] for blob in blobs], first, 1 / CELLS)
    poses = track_poses(room, objects, starts, timed, report_stage(tell, "Following the objects"))
    moved = [number for number, own in enumerate(objects) if has_moved(own, poses[:, number])]
    if not moved:
        return Moving(times, splats, {})
    left = ~np.any([lumps[number][1] for number in moved], axis=0)
    room = inpaint_table(
        splats[left], splats[~free], [lumps[number][0].points[:, :2] for number in moved], first, 1 / CELLS
    )
    named = {f"object_{i}": (objects[n], RigidPath(times, poses[:, n])) for i, n in enumerate(moved, 1)}
    return Moving(times, room, named)


def _move_to_capture(moving: Moving, capture_from_ground: Array, unit: float) -> Moving:
    """Move a scene back into the capture's frame, with whose axes each object's frame starts."""
    turn, objects = transform(rotation=capture_from_ground[:3, :3]), {}
    for name, (splats, path) in moving.objects.items():
        poses = capture_from_ground @ transform(path.poses[:, :3, 3] * unit, path.poses[:, :3, :3]) @ invert(turn)
        objects[name] = splats.moved(turn, unit), RigidPath(path.time, poses)
    return Moving(moving.time, moving.background.moved(capture_from_ground, unit), objects)
