"""Rendering the demo's clips and first frames, in place: `python -m wmbench.demo.film`. Needs EGL or OSMesa."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from wmbench.camera import Camera
from wmbench.demo.clips import CLIPS
from wmbench.demo.script import scripted_actions
from wmbench.engines.mujoco_engine import MujocoEngine
from wmbench.geometry import Array
from wmbench.render.renderer import Renderer
from wmbench.rollout import Rollout
from wmbench.suite.load import load_suite
from wmbench.video.encode import encode_png, write_video

FPS = 12
SPEED = 2.5  # times faster than the simulation, as video models tend to be
LINGER = 0.6  # s of simulation after the last action
OVERSAMPLING = 2


def film(camera: Camera, arms: Rollout, objects: Rollout, times: Array, fine: bool = True) -> Iterator[Array]:
    """Frames with the arms of one rollout and the objects of another. `fine` adds shadows and smooth edges."""
    drawn = camera.resized(camera.width * OVERSAMPLING, camera.height * OVERSAMPLING) if fine else camera
    wall = np.linspace((150, 158, 168), (70, 74, 82), drawn.height).astype(np.uint8)[:, None]
    with Renderer(arms.scene, drawn.width, drawn.height, shadows=fine) as renderer:
        for now in np.searchsorted(arms.time, times):
            poses = {name: path[now] for name, path in objects.world_from_body.items()}
            rgb, mask = renderer.draw(drawn, arms.joints[now], arms.opening[now], poses)
            frame = np.where(mask[..., None], rgb, wall)
            frame = cv2.resize(frame, (camera.width, camera.height), interpolation=cv2.INTER_AREA)
            yield cv2.putText(frame, "scripted", (10, 22), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255,) * 3, 1, cv2.LINE_AA)


def main() -> None:
    suite, engine = load_suite("demo"), MujocoEngine()
    for clip in CLIPS:
        episode = suite.episode(clip.task, 0)
        arms, objects = (
            engine.execute(episode.scene, scripted_actions(episode.scene, cheat), LINGER)
            for cheat in (clip.cheat, None)
        )
        times = np.arange(0, min(arms.time[-1], objects.time[-1]), SPEED / FPS)
        frames = list(film(episode.camera, arms, objects, times))
        write_video(clip.path, frames, FPS)
        first_frame = suite.folder / str(episode.first_frame)
        first_frame.parent.mkdir(exist_ok=True)
        first_frame.write_bytes(encode_png(frames[0]))


if __name__ == "__main__":
    main()
