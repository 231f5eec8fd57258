"""A renderer that works on this machine."""

from __future__ import annotations

import mujoco

from wmbench.core.scene.scene import Scene
from wmbench.render.renderer import Renderer
from wmbench.render.software import SoftwareRenderer
from wmbench.utils.errors import WmbenchError


def open_renderer(scene: Scene, width: int, height: int) -> Renderer | SoftwareRenderer:
    """MuJoCo's own if GL starts."""
    try:
        return Renderer(scene, width, height)
    except (WmbenchError, mujoco.FatalError):
        return SoftwareRenderer(scene, width, height)
