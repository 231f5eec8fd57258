"""The script that renders the demo's clips and first frames, in place. It needs EGL or OSMesa.

Run `python -m wmbench.synthetic.demo.film`.
"""

from __future__ import annotations

import cv2

from wmbench.core.geometry import Array
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.video.encode import encode_png, write_video
from wmbench.synthetic.demo.clips import CLIPS, HAND_CLIPS, HAND_SUITE, SUITE
from wmbench.synthetic.demo.script import scripted_plan
from wmbench.synthetic.experts.execution import perform
from wmbench.synthetic.experts.takes import Take
from wmbench.synthetic.filming.film import film

FPS = 12
SPEED = 2.5  # times faster than the simulation, as video models tend to be
SIZES = {SUITE: (640, 360), HAND_SUITE: (832, 468)}  # px
QUALITY = 23  # H.264's rate factor


def _add_mark(frame: Array) -> Array:
    return cv2.putText(frame, "scripted", (10, 22), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255,) * 3, 1, cv2.LINE_AA)


def main() -> None:
    for clip in (*CLIPS, *HAND_CLIPS):
        suite = load_suite(clip.suite)
        episode = suite.episode(clip.task, 0)
        actor, objects = (perform(episode, scripted_plan(episode.scene, cheat)) for cheat in (clip.cheat, None))
        take = Take(clip.kind, episode, actor, objects)
        frames = list(map(_add_mark, film(take, suite.actor, SIZES[clip.suite], FPS, SPEED, fine=True)[0]))
        write_video(clip.path, frames, FPS, QUALITY)
        if clip.suite == SUITE:
            (suite.folder / str(episode.first_frame)).write_bytes(encode_png(frames[0]))


if __name__ == "__main__":
    main()
