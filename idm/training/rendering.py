"""Rendering stage 1's pictures, with random poses, cameras, lights, materials and clutter."""

from __future__ import annotations

import colorsys
import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import mujoco
import numpy as np
from numpy.random import Generator

from idm import crops
from idm.training import poses
from idm.training.backgrounds import pick
from idm.training.grasps import LINED, Grasps
from idm.training.render_shards import Kind, Picture, compress, save_shard
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.core.robot.franka import READY_JOINTS, Robot
from wmbench.core.robot.kinematics import arm
from wmbench.core.rollout import HAND, LEFT_FINGER, RIGHT_FINGER, arm_part
from wmbench.core.scene.scene import Body, Model, Scene, Table
from wmbench.render.gl import open_context
from wmbench.render.renderer import Renderer
from wmbench.render.visual_model import skin_name
from wmbench.scoring.parallel.pools import ProcessPool
from wmbench.scoring.parallel.worker import WorkerLost
from wmbench.scoring.parallel.worker_context import WorkerContext, WorkItem
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.sim.mujoco.model import COLLISION_GROUP, VISUAL_GROUP
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import read_text, write_json

RECIPE = "renders.json"
SHARD = 500  # pictures
LONGEST_SHARD = 86_400.0  # s; software rendering is slow, but not so slow
SIZE = (640, 480)
PIXELS_PER_METRE = 500
CLOSE_UP_PIXELS, CLOSE_UP_SPAN = 176, 0.16  # px and m; larger and finer than the finger view that is cut from it
USUAL_CAMERA_SHARE = 0.7  # of the pictures are taken from near one of the given cameras, the rest from anywhere


def render_set(
    folder: Path,
    counts: Mapping[Kind, int],
    seed: int,
    cameras: Sequence[Camera],
    jobs: int,
    progress: Callable[[int, int], None],
) -> None:
    """Fill `folder` with pictures of each kind, most of them from near `cameras`. Finished shards are kept."""
    usual = list({camera.world_from_camera.tobytes(): camera.world_from_camera for camera in cameras}.values())
    recipe = {"counts": dict(counts), "seed": seed, "cameras": np.round(usual, 6).tolist()}
    if not (folder / RECIPE).exists():
        open_context(16, 16).free()  # fail here, with nothing written, if there is no GL
        write_json(folder / RECIPE, recipe)
    elif read_text(folder / RECIPE) != json.dumps(recipe, indent=2) + "\n":
        raise WmbenchError(f"{folder} holds renders of another count, seed or camera. Choose another --out.")
    shards = [
        _Shard(folder / f"{kind}_{index:04d}.npz", kind, min(SHARD, count - first), (seed, index), usual)
        for kind, count in counts.items()
        for index, first in enumerate(range(0, count, SHARD))
    ]
    pending, total = [(shard.count, shard) for shard in shards if not shard.path.exists()], sum(counts.values())
    progress(done := total - sum(count for count, _ in pending), total)
    with closing(ProcessPool(jobs)) as pool:
        for count, result in pool.run(pending, LONGEST_SHARD):
            if isinstance(result, WorkerLost):
                raise WmbenchError(f"A shard of {folder} was not rendered. {result.message} Fewer --jobs may help.")
            progress(done := done + count, total)


@dataclass(frozen=True, eq=False)
class _Shard(WorkItem):
    path: Path
    kind: Kind
    count: int
    seed: Sequence[int]
    usual_cameras: Sequence[Array]  # the `base_from_camera` poses to concentrate on
    pipeline: Pipeline = field(default_factory=lambda: Pipeline("mujoco"), kw_only=True)

    def run(self, context: WorkerContext) -> None:
        pictures = _whole_arms if self.kind == "arm" else _close_ups
        save_shard(self.path, list(pictures(np.random.default_rng(self.seed), self.count, self.usual_cameras)))


def _whole_arms(rng: Generator, count: int, usual_cameras: Sequence[Array]) -> Iterator[Picture]:
    objects = poses.random_objects(rng)
    with Renderer(_scene(objects), *SIZE) as renderer:
        randomiser = _Randomiser(renderer.model)
        for _ in range(count):
            joints, opening = poses.random_joints(rng), poses.random_opening(rng)
            camera = poses.frame_arm(_viewpoint(rng, usual_cameras), arm().link_poses(joints), SIZE, PIXELS_PER_METRE)
            shown = poses.arrange(rng, objects, arm().tool_pose(joints), opening)
            randomiser.randomise(rng, list(shown))
            yield _render(renderer, camera, joints, opening, shown)


def _close_ups(rng: Generator, count: int, usual_cameras: Sequence[Array]) -> Iterator[Picture]:
    grasps = Grasps(rng)
    with Renderer(_scene(grasps.objects), CLOSE_UP_PIXELS, CLOSE_UP_PIXELS) as renderer:
        randomiser = _Randomiser(renderer.model)
        randomiser.hide_links()
        for _ in range(count):
            joints = poses.random_joints(rng)
            tool, eye = arm().tool_pose(joints), Camera(1, 1, 1.0, 1.0, 0.0, 0.0, _viewpoint(rng, usual_cameras))
            opening, shown = grasps.draw(rng, tool)
            randomiser.randomise(rng, list(shown))
            view = crops.finger_view(eye, tool, CLOSE_UP_PIXELS, CLOSE_UP_SPAN)
            yield _render(renderer, view, joints, opening, shown)


def _scene(objects: Mapping[str, Model]) -> Scene:
    bodies = {name: Body(model, np.eye(4)) for name, model in objects.items()}
    return Scene(Table(height=0, x=(0, 1), y=(0, 1)), bodies, (Robot(np.array(READY_JOINTS)),))


def _viewpoint(rng: Generator, usual_cameras: Sequence[Array]) -> Array:
    return poses.random_viewpoint(rng, pick(rng, usual_cameras) if rng.random() < USUAL_CAMERA_SHARE else None)


def _render(renderer: Renderer, camera: Camera, joints: Array, opening: float, shown: Mapping[str, Array]) -> Picture:
    rgb, mask = renderer.draw(camera, joints[None], np.array([opening]), shown)
    return Picture(compress(rgb), compress(~mask * np.uint8(255)), camera, joints, opening)


class _Randomiser:
    """Domain randomisation of a compiled model's lights and colours."""

    def __init__(self, model: mujoco.MjModel) -> None:
        self._model = model
        model.geom("table").group = COLLISION_GROUP  # it belongs to the background
        self._colours = model.mat_rgba.copy()
        fingers = [model.body(arm_part(0, name)).id for name in (LEFT_FINGER, RIGHT_FINGER)]
        pale = model.mat_rgba[model.geom_matid, 0] > 0.5
        self._finger_metal = np.isin(model.geom_bodyid, fingers) & (model.geom_group == VISUAL_GROUP) & pale

    def hide_links(self) -> None:
        """Leave out the arm above the hand: it is off a close-up, and takes most of the time to draw."""
        model = self._model
        first, hand = (model.body(arm_part(0, name)).id for name in ("fr3_link0", HAND))
        model.geom_group[(model.geom_bodyid >= first) & (model.geom_bodyid < hand)] = COLLISION_GROUP

    def randomise(self, rng: Generator, objects: list[str]) -> None:
        model = self._model
        shade = rng.uniform(0.75, 1.0, (model.nmat, 1)) * np.where(self._colours[:, :1] < 0.3, rng.uniform(0.3, 1.8), 1)
        model.mat_rgba[:, :3] = self._colours[:, :3] * shade
        model.mat_specular[:], model.mat_shininess[:] = rng.uniform(0, 1), rng.uniform(0.1, 0.9)
        # Real fingers are bare metal, and mirror whatever is around them.
        model.geom_rgba[self._finger_metal, :3] = rng.uniform(0.2, 0.95) + rng.normal(0, 0.015, 3)
        for name in objects:
            saturation = rng.uniform(0, 0.15) if rng.random() < 0.4 else rng.uniform(0.3, 1)
            hue = rng.uniform(0.04, 0.17) if rng.random() < 0.4 else rng.random()
            colour = colorsys.hsv_to_rgb(hue, saturation, rng.uniform(0.35, 1))
            geoms = np.flatnonzero(model.geom_bodyid == model.body(skin_name(name)).id)
            model.geom_rgba[geoms, :3] = colour
            if name.startswith(LINED):
                model.geom_rgba[geoms[1], :3] = rng.uniform(0.6, 1.0) + rng.normal(0, 0.02, 3)
        directions = rng.normal((0, 0, -0.9), 0.7, (model.nlight, 3))
        model.light_dir[:] = directions / np.linalg.norm(directions, axis=1, keepdims=True)
        model.light_diffuse[:] = rng.uniform(0.05, 0.5, (model.nlight, 1)) * rng.uniform(0.9, 1.1, (model.nlight, 3))
        model.light_specular[:] = rng.uniform(0, 0.6, (model.nlight, 1))
        model.vis.headlight.ambient[:], model.vis.headlight.diffuse[:] = rng.uniform(0.1, 0.45), rng.uniform(0, 0.35)
        model.vis.headlight.specular[:] = rng.uniform(0, 0.3)
