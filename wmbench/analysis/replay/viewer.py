"""Playing an episode's motion in MuJoCo's viewer."""

from __future__ import annotations

import os
import re
import sys
import textwrap
import threading
import time
import warnings
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import mujoco
import numpy as np

from wmbench.analysis.replay.caption import caption_at
from wmbench.analysis.replay.playback import Playback
from wmbench.core.camera import Camera
from wmbench.render.visual_model import Stage
from wmbench.utils.errors import WmbenchError

SPACE, RIGHT, LEFT = 32, 262, 263  # GLFW's codes
FRAME = 0.04  # s between pictures, and for one press of an arrow key
CLOSING = 5.0  # s to wait for the window's thread
_WAY_OUT = "Without a display, write a file with --out."


@dataclass
class Playhead:
    """A time on the video's clock, which goes round from `start` to `end`."""

    start: float
    end: float
    elapsed: float = 0.0
    paused: bool = False

    @property
    def time(self) -> float:
        return self.start + self.elapsed % (self.end - self.start + FRAME)

    def advance(self, seconds: float) -> None:
        self.elapsed += 0.0 if self.paused else seconds

    def press(self, key: int) -> None:
        if key == SPACE:
            self.paused = not self.paused
        elif key in (LEFT, RIGHT):
            self.paused, self.elapsed = True, self.elapsed + (FRAME if key == RIGHT else -FRAME)


def check_display() -> None:
    """Raise if no window can be opened, since MuJoCo's viewer would then hang or end the process."""
    if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise WmbenchError(f"--view needs a display, and DISPLAY is not set. {_WAY_OUT}")
    if sys.platform == "darwin":
        if getattr(import_module("mujoco.viewer"), "_MJPYTHON", True) is None:
            raise WmbenchError("On macOS, MuJoCo's viewer needs its own launcher: mjpython -m wmbench replay ...")
        return  # only the launcher's thread may open a window
    try:
        import glfw
    except (ImportError, OSError) as error:
        raise WmbenchError(f"--view needs GLFW, which does not load ({error}). {_WAY_OUT}") from error
    with warnings.catch_warnings(record=True) as complaints:
        warnings.simplefilter("always")
        window = None
        if glfw.init():
            glfw.window_hint(glfw.VISIBLE, False)
            window = glfw.create_window(16, 16, "", None, None)
            glfw.terminate()
    if not window:
        said = str(complaints[0].message) if complaints else "GLFW gives no reason"
        cause = re.sub(r"^\(\d+\) b.(.*).$", r"\1", said)  # its binding prints a code, and the text as bytes
        raise WmbenchError(f"--view cannot open a window with GL on this display: {cause}. {_WAY_OUT}")


def play(playback: Playback) -> None:
    """Play an episode in a loop, until the window is closed. Call `check_display` first."""
    from mujoco.viewer import launch_passive

    stage, head, before = Stage(playback.rollout.scene), Playhead(*playback.span()), set(threading.enumerate())
    stage.model.opt.disableflags |= mujoco.mjtDisableBit.mjDSBL_CONSTRAINT
    camera = playback.footage.camera
    stage.model.vis.global_.fovy = np.degrees(2 * np.arctan(camera.height / 2 / camera.fy))
    options: dict[str, Any] = {"key_callback": head.press, "show_left_ui": False, "show_right_ui": False}
    try:
        with launch_passive(stage.model, stage.data, **options) as window:
            _aim(window.cam, camera, playback.rollout.scene.table.height)
            last = time.monotonic()
            while window.is_running():
                with window.lock():
                    stage.pose(*playback.rollout.state(playback.sample_at(head.time)))
                window.set_texts((None, mujoco.mjtGridPos.mjGRID_TOPLEFT, _overlay(playback, head.time), None))
                window.sync()
                time.sleep(FRAME)
                now = time.monotonic()
                head.advance(now - last)
                last = now
    finally:
        for thread in set(threading.enumerate()) - before:  # an exit while it still draws would crash
            thread.join(CLOSING)


def _aim(view: Any, camera: Camera, table_height: float) -> None:
    """Aim the viewer from the camera's place at the point of the table that it looks at. It cannot roll."""
    forward = camera.rotation[:, 2]
    view.distance = np.clip((camera.position[2] - table_height) / max(-forward[2], 1e-3), 0.3, 2.0)
    view.lookat = camera.position + view.distance * forward
    view.azimuth, view.elevation = np.degrees([np.arctan2(forward[1], forward[0]), np.arcsin(forward[2])])


def _overlay(playback: Playback, now: float) -> str:
    """Write the caption in ASCII, which is all that the viewer's font has."""
    caption = caption_at(playback, now)
    steps = "  ".join(f"[{'x' if reached else ' '}] {name}" for name, reached in caption.steps)
    lines = [f"{caption.title}: {caption.verdict}", caption.clock, steps, *textwrap.wrap(caption.failure, 70)]
    return "\n".join([*lines, "Space pauses; arrows step"]).encode("ascii", "replace").decode()
