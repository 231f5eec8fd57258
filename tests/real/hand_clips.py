"""The real hand clips, and spoiled copies of them. results/hands.py uses these too."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, repeat
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from retarget.gripper import gripper_path
from retarget.motion import Reading, actions_from, read_hands
from retarget.trackers.choose import open_tracker
from wmbench.core.actions import Actions
from wmbench.core.geometry import Array, transform
from wmbench.core.judge.verdict import judge
from wmbench.core.scene.scene import Scene
from wmbench.core.scene.surfaces import Surfaces
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.suite import Episode
from wmbench.inputs.video.clip import Clip, read_clip
from wmbench.inputs.video.decode import read_image
from wmbench.inputs.video.encode import write_video
from wmbench.scoring.discovery.discover import discover
from wmbench.sim.mujoco.engine import MujocoEngine
from wmbench.utils.errors import NothingToFollowError

# Model-labelled: a frame just before the hand arrives, one just before it lets go, and what it handles.
EVENTS = {
    "pick_cube": (40, None, ["item"]),
    "push_button": (70, None, ["button"]),
    "put_on_plate": (95, 235, ["item"]),
    "stack_cups": (65, 205, ["item"]),
    "pour_water": (110, None, ["item", "water"]),
    "open_drawer": (90, None, ["cabinet", "drawer"]),
    "fold_towel": (75, 170, ["towel"]),
    "cook": (75, 345, ["spatula", "pan"]),
    "lift_box": (95, 215, ["box"]),
}
SIDEWAYS = {"8 cm left": (-0.08, 0.0), "8 cm right": (0.08, 0.0)}  # m to the picture's right, and away from the camera
IN_DEPTH = {"8 cm further": (0.0, 0.08), "8 cm nearer": (0.0, -0.08)}
QUALITY = 23  # H.264's default constant rate factor
FLIP_X, FLIP_Y = np.diag([-1.0, 1, 1, 1]), np.diag([1.0, -1, 1, 1])


@dataclass(frozen=True, eq=False)
class Take:
    """A clip of an episode. Its hands are tracked once, for any number of trials."""

    episode: Episode
    clip: Clip
    first_frame: Array | None
    models: Path | None
    events: tuple[int, int | None, list[str]] | None = None  # as in EVENTS

    @cached_property
    def keypoints(self) -> Array:
        return open_tracker("mediapipe", self.models).track(self.clip, len(self.episode.scene.robots))

    def motion(self, frames: Array | None = None, scene: Scene | None = None) -> tuple[Scene, Actions]:
        """Retarget the clip, or one that is made of its `frames`, which must not decrease.

        The tracker looks no further ahead than its next reading, so a video that is cut has the same keypoints.
        """
        scene, clip, points = scene or self.episode.scene, self.clip, self.keypoints
        if frames is not None:
            kept, repeats = np.unique(frames, return_counts=True)

            def pictures() -> Iterator[Array]:
                return chain.from_iterable(map(repeat, self.clip.pick(kept.tolist()), repeats))

            clip, points = Clip(clip.time[: len(frames)], clip.camera, pictures), points[frames]
        try:
            return scene, actions_from(points, clip, scene.robots, Surfaces.of(scene))
        except NothingToFollowError:
            return scene, Actions.still(scene.robots)

    def reading(self, surfaces: Surfaces | None = None) -> Reading:
        scene = self.episode.scene
        return read_hands(self.keypoints, self.clip, scene.robots, surfaces or Surfaces.of(scene))

    def succeeds(self, motion: tuple[Scene, Actions] | None = None) -> bool:
        task = self.episode.task
        return judge(MujocoEngine().execute(*motion or self.motion(), task.settle), task).success

    def controls(self) -> dict[str, tuple[Scene, Actions]]:
        assert self.events
        grasp, release, _ = self.events
        cuts = {"frozen": np.zeros(30, int), "cut before the grasp": np.arange(grasp)}
        cuts |= {"cut before the release": np.arange(release)} if release else {}
        return {name: self.motion(frames) for name, frames in cuts.items()} | self.moved(SIDEWAYS)

    def moved(self, offsets: dict[str, tuple[float, float]]) -> dict[str, tuple[Scene, Actions]]:
        assert self.events
        right = self.clip.camera.rotation[:, 0] * [1, 1, 0]
        axes = np.array([right, np.cross([0, 0, 1], right)]) / np.linalg.norm(right)
        scenes = {name: _moved(self.episode.scene, self.events[2], np.dot(by, axes)) for name, by in offsets.items()}
        return {name: self.motion(scene=scene) for name, scene in scenes.items()}

    def spoiled(self, offsets: dict[str, tuple[float, float]] | None = None) -> dict[str, bool]:
        return {name: self.succeeds(motion) for name, motion in (self.controls() | self.moved(offsets or {})).items()}

    def succeeds_squeezed(self) -> bool:
        """Tell whether it does as a model would emit it: in 5 s, at 832x480 and 16 fps."""
        time, size, fps = self.clip.time, (832, 480), 16
        speed = time[-1] / 5
        kept = set(np.abs(time[:, None] - np.arange(0, time[-1] + 1e-6, speed / fps)).argmin(axis=0))
        frames = (frame for index, frame in enumerate(self.clip.frames()) if index in kept)
        with TemporaryDirectory() as folder:
            path = Path(folder, "video.mp4")
            write_video(path, (cv2.resize(f, size, interpolation=cv2.INTER_AREA) for f in frames), fps, QUALITY)
            return replace(self, clip=read_clip(path, self.episode.camera, self.first_frame)).succeeds()

    def mirror_errors(self) -> Array:
        """How far (T, 3) the tool's position, its turn in degrees and its opening are from the mirror images."""
        camera, surfaces = self.clip.camera, Surfaces.of(self.episode.scene)
        pose = FLIP_Y @ camera.world_from_camera @ FLIP_X
        camera = replace(camera, cx=camera.width - 1 - camera.cx, world_from_camera=pose)
        clip = replace(self.clip, camera=camera, frames=lambda: (cv2.flip(frame, 1) for frame in self.clip.frames()))
        objects = [replace(thing, world_from_body=FLIP_Y @ thing.world_from_body) for thing in surfaces.objects]
        mirrored = list(replace(self, clip=clip)._paths(replace(surfaces, objects=tuple(objects))))
        errors = []
        for (poses, opening), (other, other_opening) in zip(self._paths(surfaces), mirrored[::-1], strict=True):
            other = FLIP_Y @ other @ FLIP_X  # a reflection reverses the tool's x axis, about which it is symmetric
            cosine = (np.sum(poses[:, :3, :3] * other[:, :3, :3], axis=(1, 2)) - 1) / 2
            apart = np.linalg.norm((poses - other)[:, :3, 3], axis=1)
            errors.append([apart, np.degrees(np.arccos(cosine.clip(-1, 1))), np.abs(opening - other_opening)])
        return np.hstack(errors).T

    def _paths(self, surfaces: Surfaces) -> Iterator[tuple[Array, Array]]:
        timeline = self.reading(surfaces).timeline
        for path in (gripper_path(estimate, timeline) for estimate in timeline.estimates):
            in_frames = path.frames % 1 == 0
            yield path.world_from_tool[in_frames], path.opening[in_frames]


def _moved(scene: Scene, names: list[str], by: Array) -> Scene:
    bodies, cloths = (
        {n: replace(o, world_from_body=transform(by) @ o.world_from_body) if n in names else o for n, o in kind.items()}
        for kind in (scene.bodies, scene.cloths)
    )
    liquids = {n: replace(o, points=o.points + by) if n in names else o for n, o in scene.liquids.items()}
    return replace(scene, bodies=bodies, cloths=cloths, liquids=liquids)


def open_take(clips: Path, clone: Path, task: str, models: Path | None = None) -> Take:
    slot = next(slot for slot in discover(clips, load_suite("robowm-human"), [task], [".mp4"]).slots if slot.path)
    first_frame = read_image(clone / slot.episode.first_frame) if slot.episode.first_frame else None
    clip = read_clip(slot.path, slot.episode.camera, first_frame)
    return Take(slot.episode, clip, first_frame, models, EVENTS.get(task))
