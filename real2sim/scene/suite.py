"""Writing a captured scene as a suite."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import trimesh
import yaml

from real2sim.capture.exposure import equalise_exposure
from real2sim.capture.views import View
from real2sim.objects.find import Thing, segment_scene
from real2sim.objects.table import find_table_points
from real2sim.scene import starter_task
from real2sim.scene.previews import write_labelled
from real2sim.scene.scene_folder import SPLATS, camera_entry
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply
from wmbench.core.robot.model import FRANKA
from wmbench.core.scene.scene import Body
from wmbench.inputs.objects.load import load_model
from wmbench.inputs.objects.standing import LONGEST_LOOSE
from wmbench.inputs.suite.load import load_suite, read_header
from wmbench.inputs.suite.locate import SUITE_FILE, built_in_suites
from wmbench.render.primitives import CUBE_CORNERS
from wmbench.render.splats.files import write_splats
from wmbench.render.splats.gaussians import Splats
from wmbench.render.splats.scene_splats import BACKGROUND, model_file
from wmbench.synthetic.filming.first_frames import write_frames
from wmbench.utils.files import write_text

LABELLED, MESHES = "objects.png", "meshes"
TOLERANCE = 0.012  # of a thing's length, to which it is decomposed; about as fine as its surface is known
STARTS_AS = "sim-robot"  # the built-in suite whose first arm gives the start pose
REACHED = (0.18, 1.2)  # m from the arm's base between which things are objects; nearer is the real arm's foot
ARM_RADIUS = 0.12  # m around its links, in which Gaussians are of the real arm
MARGIN = 0.03  # m of table around each object, at least
SIZE, FOCAL, TOWARDS, ROOM = (1280, 720), 720.0, (0.0, -0.85, 0.53), 0.84  # of the camera that is made up
_HEAD = "# Written by `wmbench real2sim fit`. Masses are guessed from volumes: weigh what matters, and check `table`.\n"


def write_suite(
    folder: Path,
    splats: Splats,
    views: Sequence[View],
    away: float,
    world_from_table: Array,
    camera: Camera | None,
    progress: Callable[[int, int], None],
) -> tuple[dict[str, Body], list[Path]]:
    """Write a suite from Gaussians and views in the table's frame. Return its objects and files, if it has any."""
    even, counts, bodies, files = equalise_exposure(views, away), Counter[str](), {}, dict[Path, Splats]()

    def reached(place: Array) -> bool:
        return bool(REACHED[0] < np.linalg.norm(apply(world_from_table, place)[:2]) < REACHED[1])

    things, room = segment_scene(splats, even, away, reached, progress)
    if not things:
        return {}, []
    models = dict[str, dict[str, Any]]()
    for thing in things:
        counts[thing.kind] += 1
        name = f"{thing.kind}_{counts[thing.kind]}"
        models[name] = write_model(folder, name, thing)
        bodies[name] = Body(load_model(models[name], folder), world_from_table @ thing.table_from_object)
        files |= {model_file(folder / SPLATS, name): thing.splats} if len(thing.splats) else {}
    files[folder / SPLATS / BACKGROUND] = _remove_arm(room.moved(world_from_table), world_from_table[2, 3])
    for path, own in files.items():
        write_splats(path, own)
    corners = np.concatenate([_corners(body) for body in bodies.values()])
    table = _bound_table(apply(world_from_table, find_table_points(even, away)), corners)
    write_text(folder / SUITE_FILE, _format_suite(folder, table, camera or _aim_camera(corners), models))
    task = starter_task.write_task(folder, bodies)
    write_labelled(folder / LABELLED, [view.moved(world_from_table) for view in views], bodies)
    meshes = [folder / part["file"] for model in models.values() for part in model["parts"] if "file" in part]
    return bodies, [*files, *meshes, folder / SUITE_FILE, task, folder / LABELLED, *write_frames(load_suite(folder))]


def _corners(body: Body) -> Array:
    return apply(body.world_from_body, np.where(CUBE_CORNERS < 0, *body.model.bounds()))


def _start_joints() -> list[float]:
    header, _ = read_header(built_in_suites()[STARTS_AS] / SUITE_FILE)
    return list(next(iter(header.arms.values())).joints or FRANKA.home.tolist())


def _sample_arm() -> Array:
    """Spread points (N, 3) along the arm as it starts."""
    start = _start_joints()
    ends = np.vstack([FRANKA.link_poses(start)[:, :3, 3], FRANKA.tool_pose(start)[:3, 3]])
    return np.linspace(ends[:-1], ends[1:], 6).reshape(-1, 3)


def _remove_arm(room: Splats, height: float) -> Splats:
    near = np.min([np.linalg.norm(room.means - point, axis=1) for point in _sample_arm()], axis=0) < ARM_RADIUS
    return room[~near | (room.means[:, 2] < height + 0.01)]


def _bound_table(points: Array, corners: Array) -> dict[str, Any]:
    low, high = np.percentile(points, [1, 99], axis=0)
    ends = np.round([np.minimum(low, corners.min(axis=0) - MARGIN), np.maximum(high, corners.max(axis=0) + MARGIN)], 3)
    if points[0, 2] > 0.01:  # a top that is higher than the arm's foot ends before it
        ends[0, 0] = max(ends[0, 0], round(min(REACHED[0], corners[:, 0].min()) - MARGIN, 3))
    return {"height": round(float(points[0, 2]), 4), "x": ends[:, 0].tolist(), "y": ends[:, 1].tolist()}


def _aim_camera(corners: Array) -> Camera:
    """Aim a camera from the arm's right, as in the built-in suites, just far enough to see it and the objects."""
    points = np.vstack([corners, _sample_arm() + np.array([0, 0, 0.06])])
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    cameras = (Camera.aimed(middle + far * np.array(TOWARDS), middle, SIZE, FOCAL) for far in np.arange(0.6, 9, 0.02))
    return next(one for one in cameras if (np.abs(one.project(points) / SIZE - 0.5) < ROOM / 2).all())


def _format_suite(folder: Path, table: Mapping[str, Any], camera: Camera, models: Mapping[str, Any]) -> str:
    content = {
        "format": 1,
        "name": re.sub(r"[^A-Za-z0-9]+", "-", folder.resolve().name).strip("-")[:64] or "scene",
        "tasks": [starter_task.NAME],
        "frames": "frames",
        "splats": SPLATS,
        "table": table,
        "arms": {"arm": {"compliant": True, "hand_at_tool": True, "joints": _start_joints()}},
        "cameras": {"front": camera_entry(camera)},
        "models": dict(models),
    }
    return _HEAD + yaml.safe_dump(content, sort_keys=False, default_flow_style=None, width=120)


def write_model(folder: Path, name: str, thing: Thing) -> dict[str, Any]:
    """Return a model as a suite file has it. One with a surface names a mesh, which is written here."""
    model, surface = thing.model, thing.surface
    entry = {"mass": model.mass, "friction": model.friction, "colour": list(model.colour)}
    if surface is None:
        dumped = ({"shape": part.shape, **part.model_dump(mode="json", exclude_defaults=True)} for part in model.parts)
        return entry | {"parts": list(dumped)}
    file, length = f"{MESHES}/{name}.obj", float(np.ptp(surface.bounds, axis=0).max())
    mesh = trimesh.Trimesh(surface.vertices, surface.faces, process=False)
    write_text(folder / file, trimesh.exchange.obj.export_obj(mesh, include_normals=False, digits=5, header=None))
    part = {"shape": "mesh", "file": file, "origin": "file", "tolerance": round(max(TOLERANCE * length, 0.001), 4)}
    return entry | ({"fixed": True} if length > LONGEST_LOOSE else {}) | {"parts": [part]}
