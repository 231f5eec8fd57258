"""Finding a GL library that works without a display."""

from __future__ import annotations

import ctypes.util
import importlib
import os
import sys
from typing import Any

from wmbench.errors import WmbenchError

_LIBRARIES = {"egl": "EGL", "osmesa": "OSMesa"}
INSTALL_HINT = "On Debian or Ubuntu: apt-get install libegl1 libopengl0 libgl1-mesa-dri"


def find_backend() -> str | None:
    """MuJoCo's name for the GL backend to render with: `MUJOCO_GL` if set, else the first one installed."""
    chosen = os.environ.get("MUJOCO_GL", "").lower()
    if chosen:
        return chosen if chosen in (*_LIBRARIES, "glfw", "cgl") else None
    if sys.platform != "linux":
        return "cgl" if sys.platform == "darwin" else "glfw"
    return next((name for name, library in _LIBRARIES.items() if ctypes.util.find_library(library)), None)


def open_context(width: int, height: int) -> Any:
    """A current off-screen GL context."""
    backend = find_backend()
    if backend is None:
        raise WmbenchError(f"Rendering needs EGL or OSMesa; scoring does not. {INSTALL_HINT}")
    try:
        context = importlib.import_module(f"mujoco.{backend}").GLContext(width, height)
        context.make_current()
    except (ImportError, AttributeError, RuntimeError, OSError) as error:
        raise WmbenchError(f"The GL backend '{backend}' does not start ({error}). {INSTALL_HINT}") from error
    return context
