"""Rendering stage 1's pictures, with random poses, cameras, lights, materials and clutter."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.random import Generator

from idm import crops, gravity
from idm.keypoints import Keypoints
from idm.training import clutter, poses
from idm.training.backgrounds import pick
from idm.training.fittings import Fittings
from idm.training.grasps import Grasps
from idm.training.randomiser import Randomiser
from idm.training.render_shards import RECIPE, Kind, Picture, compress, save_shard
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.core.robot.model import RobotModel
from wmbench.core.robot.robot import Robot
from wmbench.core.scene.scene import Body, Model, Scene, Table
from wmbench.render.gl import open_context
from wmbench.render.renderer import Renderer
from wmbench.scoring.parallel.pools import ProcessPool
from wmbench.scoring.parallel.worker import WorkerLost
from wmbench.scoring.parallel.worker_context import WorkerContext, WorkItem
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import read_text, write_json

SHARD = 250  # pictures, which share one set of objects and fittings
LONGEST_SHARD = 86_400.0  # s; software rendering is slow, but not so slow
SIZE = (576, 432)
ARM_PIXELS = 960  # for the arm's span
CLOSE_UP_PIXELS, CLOSE_UP_MARGIN = 160, 1.35  # larger and finer than the finger view that is cut from it
CAMERAS_A_POSE = 2  # since finding a pose takes as long as drawing it
USUAL_CAMERA_SHARE = 0.5  # of the pictures are taken from near one of the given cameras, the rest from anywhere


def render_set(
    folder: Path,
    keypoints: Keypoints,
    counts: Mapping[Kind, int],
    seed: int,
    cameras: Sequence[Camera],
    jobs: int,
    progress: Callable[[int, int], None],
) -> None:
    """Fill `folder` with pictures of each kind, half of them from near `cameras` if given. Finished shards are kept."""
    usual = list({camera.world_from_camera.tobytes(): camera.world_from_camera for camera in cameras}.values())
    recipe = {"counts": dict(counts), "seed": seed, "cameras": np.round(usual, 6).tolist()}
    recipe |= {"robot": keypoints.robot.source, "robot_digest": keypoints.robot.digest}
    if not (folder / RECIPE).exists():
        open_context(16, 16).free()  # fail here, with nothing written, if there is no GL
        write_json(folder / RECIPE, recipe)
    elif read_text(folder / RECIPE) != json.dumps(recipe, indent=2) + "\n":
        raise WmbenchError(f"{folder} holds renders of another count, robot, seed or camera. Choose another --out.")
    shards = [
        _Shard(folder / f"{kind}_{index:04d}.npz", keypoints, kind, min(SHARD, count - first), (seed, index), usual)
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
    keypoints: Keypoints
    kind: Kind
    count: int
    seed: Sequence[int]
    usual_cameras: Sequence[Array]  # the `base_from_camera` poses to concentrate on
    pipeline: Pipeline = field(default_factory=lambda: Pipeline("mujoco"), kw_only=True)

    def run(self, context: WorkerContext) -> None:
        pictures = self._whole_arms if self.kind == "arm" else self._close_ups
        save_shard(self.path, list(pictures(np.random.default_rng(self.seed))))

    def _whole_arms(self, rng: Generator) -> Iterator[Picture]:
        keypoints, robot, widest = self.keypoints, self.keypoints.robot, self.keypoints.openings[-1]
        objects, fittings = clutter.random_objects(rng, widest), Fittings(rng, keypoints)
        with Renderer(_scene(robot, objects | fittings.objects), *SIZE) as renderer:
            randomiser = Randomiser(renderer.model, robot, [*objects, *fittings.objects])
            for joints, links, tool, viewpoint in self._poses(rng):
                opening = poses.random_opening(rng, widest)
                camera = poses.frame_arm(viewpoint, keypoints, links, SIZE, ARM_PIXELS / keypoints.spans.arm)
                shown = clutter.arrange(rng, objects, tool, opening) | fittings.draw(rng, links, tool, opening)
                randomiser.randomise(rng, list(shown))
                yield _render(renderer, camera, joints, opening, shown)

    def _close_ups(self, rng: Generator) -> Iterator[Picture]:
        keypoints, robot, size = self.keypoints, self.keypoints.robot, CLOSE_UP_PIXELS
        grasps, fittings = Grasps(rng, keypoints.openings[-1]), Fittings(rng, keypoints)
        with Renderer(_scene(robot, grasps.objects | fittings.objects), size, size) as renderer:
            randomiser = Randomiser(renderer.model, robot, [*grasps.objects, *fittings.objects])
            randomiser.hide_upper_arm()
            for joints, links, tool, viewpoint in self._poses(rng):
                opening, shown = grasps.draw(rng, tool)
                shown |= fittings.draw(rng, links, tool, opening)
                randomiser.randomise(rng, list(shown))
                eye, zoom = Camera(1, 1, 1.0, 1.0, 0.0, 0.0, viewpoint), 1 / CLOSE_UP_MARGIN
                view = crops.finger_view(eye, tool, size, keypoints.spans, gravity.down(eye, tool))
                wider = view.mapped(zoom, (1 - zoom) * (size - 1) / 2, (size, size))
                yield _render(renderer, wider, joints, opening, shown)

    def _poses(self, rng: Generator) -> Iterator[tuple[Array, Array, Array, Array]]:
        """Yield each picture's joints, link poses, `base_from_tool` and `base_from_camera`."""
        robot = self.keypoints.robot
        for index in range(self.count):
            if index % CAMERAS_A_POSE == 0:
                joints = poses.random_joints(rng, robot, self.keypoints.spans.arm / 2)
                links, tool = robot.link_poses(joints), robot.tool_pose(joints)
            usual = pick(rng, self.usual_cameras) if self.usual_cameras and rng.random() < USUAL_CAMERA_SHARE else None
            yield joints, links, tool, poses.random_viewpoint(rng, self.keypoints, links, usual)


def _scene(robot: RobotModel, objects: Mapping[str, Model]) -> Scene:
    bodies = {name: Body(model, np.eye(4)) for name, model in objects.items()}
    return Scene(Table(height=0, x=(0, 1), y=(0, 1)), bodies, (Robot(robot.home, model=robot),))


def _render(renderer: Renderer, camera: Camera, joints: Array, opening: float, shown: Mapping[str, Array]) -> Picture:
    rgb, mask = renderer.draw(camera, joints[None], np.array([opening]), shown)
    return Picture(compress(rgb), compress(~mask * np.uint8(255)), camera, joints, opening)
