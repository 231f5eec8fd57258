"""Filming a plant: its video, its first frame and, for a hand, its keypoint file."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from planted import pictures, puppet
from planted.layout import PUSHES
from planted.plant import Plant
from planted.script import tool_path
from planted.studio import Studio
from retarget.trackers.keypoint_files import SUFFIX
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, rotation_about_z, transform
from wmbench.core.robot.kinematics import arm
from wmbench.core.rollout import Rollout
from wmbench.inputs.video.encode import encode_png, write_video

SECONDS = (3.0, 5.0)  # of a clip
SPEED = (1.4, 1.9)  # times faster than the script, as far as SECONDS allow
ONSET = 0.5  # s of the script in which a warp or a cloud builds up, or dies down
WARPS = ("bends", "ripples", "grows")


class Shoot:
    """One clip. All that is left to chance is drawn here."""

    def __init__(self, studio: Studio, plant: Plant, rng: Generator) -> None:
        self._studio, self._plant, self._rng, layout = studio, plant, rng, plant.layout
        seconds = np.clip(plant.seconds / rng.uniform(*SPEED), *SECONDS)
        self._times = np.linspace(0, plant.seconds, round(seconds * layout.stage.fps))
        self._size, self._mirrored = rng.uniform(0.92, 1.08), bool(rng.random() < 0.4)
        self._warp, self._phase = rng.uniform(*pictures.WARP), rng.uniform(0, 2 * np.pi)
        self._tools = [tool_path(plant.arms, index) for index in range(len(plant.scripts))]
        camera = layout.episode.camera
        middle = transform([*np.mean(layout.stage.area, axis=0), 0])
        orbit = middle @ transform(rotation=rotation_about_z(rng.uniform(0.8, 1.4))) @ np.linalg.inv(middle)
        elsewhere = replace(camera, world_from_camera=orbit @ camera.world_from_camera)
        self._cameras = [elsewhere if self._effect(time) == "cut" else camera for time in self._times]
        self._tables = {view: studio.draw(view) for view in dict.fromkeys(self._cameras)}
        self._rooms = {view: pictures.room(rng, *table) for view, table in self._tables.items()}

    def write(self, video: Path, first_frame: Path) -> None:
        frames = [self._frame(time, camera) for time, camera in zip(self._times, self._cameras, strict=True)]
        write_video(video, frames, self._plant.layout.stage.fps)
        first_frame.parent.mkdir(parents=True, exist_ok=True)
        first_frame.write_bytes(encode_png(frames[0]))
        if self._plant.layout.stage.hand:
            hands = np.array([self._hands(time) for time in self._times])
            hands[[self._effect(time) in ("vanishes", "hidden") for time in self._times]] = np.nan
            puppet.write_tracked(video.with_suffix(SUFFIX), hands, self._cameras, self._rng)

    def _effect(self, time: float) -> str | None:
        effect = self._plant.effect
        return effect.kind if effect and effect.start <= time < effect.end else None

    def _strength(self, time: float, early: float = 0.0) -> float:
        """Of the effect, from 0 to 1. It builds up that much `early`, and dies down as much later."""
        effect = self._plant.effect
        return float(np.clip((min(time - effect.start, effect.end - time) + early) / ONSET, 0, 1)) if effect else 0.0

    def _hands(self, time: float) -> Array:
        layout, now = self._plant.layout, _sample(self._plant.arms, time)
        if layout.task in PUSHES:
            return puppet.pointing(self._tools[0][now], self._size, 0.95 if layout.task == "push_button" else 0.15)[
                None
            ]
        sides = (False, True) if len(self._tools) == 2 else (self._mirrored,)
        each = zip(self._tools, self._plant.arms.opening[now], sides, strict=True)
        hands = [puppet.pinching(tool[now], opening, layout.yaw, self._size, side) for tool, opening, side in each]
        if (kind := self._effect(time)) in WARPS:
            strength = self._strength(time) * self._warp / pictures.WARP[1]
            hands = [puppet.warped(hand, kind, strength, self._phase + 2 * time) for hand in hands]
        return np.array(hands)

    def _frame(self, time: float, camera: Camera) -> Array:
        plant, effect, room = self._plant, self._effect(time), self._rooms[camera]
        now, then = _sample(plant.arms, time), _sample(plant.objects, time)
        placed = plant.layout.entry["objects"]
        objects = {"poses": {placed[name]["model"]: path[then] for name, path in plant.objects.world_from_body.items()}}
        objects |= {name: points[then] for name, points in plant.objects.points.items()}
        joints, hand = plant.arms.joints[now, 0], plant.layout.stage.hand
        actor = {"hands": self._hands(time)} if hand else {"arm": (joints, plant.arms.opening[now, 0])}
        if effect in WARPS and not hand:
            links = arm().link_poses(joints)[:, :3, 3]
            amount, phase = self._warp * self._strength(time), self._phase + 2 * time
            field = pictures.warp_field(camera, links, self._tools[0][now], effect, amount, phase)
            layer, mask = self._layer(camera, **actor)
            layer, mask = (cv2.remap(part, field, None, cv2.INTER_NEAREST) for part in (layer, mask.astype(np.uint8)))
            frame = _over(_over(room, *self._layer(camera, **objects)), layer, mask > 0)
        else:
            frame = _over(room, *self._layer(camera, **objects, **({} if effect == "vanishes" else actor)))
        if plant.effect and plant.effect.kind == "hidden" and (density := self._strength(time, early=ONSET)):
            frame = pictures.clouded(frame, self._layer(camera, **actor)[1], density)
        frame = cv2.GaussianBlur(frame, (0, 0), 0.5)
        return cv2.putText(frame, "scripted", (10, 22), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255,) * 3, 1, cv2.LINE_AA)

    def _layer(self, camera: Camera, **shown: object) -> tuple[Array, Array]:
        """A picture, and the mask of where it is not the bare table."""
        (rgb, mask), (table, on_table) = self._studio.draw(camera, **shown), self._tables[camera]
        return rgb, (mask & ~on_table) | (rgb != table).any(axis=-1)


def _over(below: Array, layer: Array, mask: Array) -> Array:
    return np.where(mask[..., None], layer, below)


def _sample(rollout: Rollout, time: float) -> int:
    """The index at which the script's clock shows `time`."""
    return min(int(np.searchsorted(rollout.video_time, time - 1e-6)), len(rollout.time) - 1)
