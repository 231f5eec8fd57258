"""Rendering the demo's clips and first frames, in place. It needs EGL or OSMesa.

Run `python -m wmbench.synthetic.demo.film`.
"""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.core.rollout import Rollout
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.suite import Suite
from wmbench.inputs.video.encode import encode_png, write_video
from wmbench.render.renderer import Renderer
from wmbench.synthetic.demo.clips import CLIPS, HAND_CLIPS, HAND_SUITE, SUITE, DemoClip
from wmbench.synthetic.demo.script import scripted_plan
from wmbench.synthetic.experts.execution import perform
from wmbench.synthetic.experts.takes import Take
from wmbench.synthetic.filming import film as studio

FPS = 12
SPEED = 2.5  # times faster than the simulation, as video models tend to be
SIZES = {SUITE: (640, 360), HAND_SUITE: (832, 468)}  # px
QUALITY = 23  # H.264's rate factor
OVERSAMPLING = 2


def film(camera: Camera, arms: Rollout, objects: Rollout, times: Array, fine: bool = True) -> Iterator[Array]:
    """Plain frames, without the studio's room, of the arms of one rollout and the objects of another.

    `fine` adds shadows and smooth edges.
    """
    drawn = camera.resized(camera.width * OVERSAMPLING, camera.height * OVERSAMPLING) if fine else camera
    wall = np.linspace((150, 158, 168), (70, 74, 82), drawn.height).astype(np.uint8)[:, None]
    with Renderer(arms.scene, drawn.width, drawn.height, shadows=fine) as renderer:
        for now in np.searchsorted(arms.time, times):
            poses = {name: path[now] for name, path in objects.world_from_body.items()}
            rgb, mask = renderer.draw(drawn, arms.joints[now], arms.opening[now], poses)
            frame = np.where(mask[..., None], rgb, wall)
            yield _marked(cv2.resize(frame, (camera.width, camera.height), interpolation=cv2.INTER_AREA))


def _marked(frame: Array) -> Array:
    return cv2.putText(frame, "scripted", (10, 22), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255,) * 3, 1, cv2.LINE_AA)


def take_of(clip: DemoClip, suite: Suite) -> Take:
    episode = suite.episode(clip.task, 0)
    actor, objects = (perform(episode, scripted_plan(episode.scene, cheat)) for cheat in (clip.cheat, None))
    return Take(clip.kind, episode, actor, objects)


def main() -> None:
    for clip in (*CLIPS, *HAND_CLIPS):
        suite = load_suite(clip.suite)
        take = take_of(clip, suite)
        frames = [
            _marked(frame) for frame in studio.film(take, suite.actor, SIZES[clip.suite], FPS, SPEED, fine=True)[0]
        ]
        write_video(clip.path, frames, FPS, QUALITY)
        if clip.suite == SUITE:
            (suite.folder / str(take.episode.first_frame)).write_bytes(encode_png(frames[0]))


if __name__ == "__main__":
    main()
