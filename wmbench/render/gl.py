"""Finding a GL library that works without a display."""

from __future__ import annotations

import ctypes.util
import importlib
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

import mujoco

from wmbench.utils.errors import WmbenchError

_LIBRARIES = {"egl": "EGL", "osmesa": "OSMesa"}
_EMPTY = '<mujoco><visual><quality shadowsize="0" offsamples="0"/></visual></mujoco>'
_FAILURES: dict[str, str] = {}  # by backend; where MuJoCo has failed to load GL, a second try aborts the process
INSTALL_HINT = "On Debian or Ubuntu: apt-get install libegl1 libopengl0 libgl1-mesa-dri"


def find_backend() -> str | None:
    """Name the GL backend to render with, as MuJoCo does: `MUJOCO_GL` if set, else the first one installed."""
    chosen = os.environ.get("MUJOCO_GL", "").lower()
    if chosen:
        return chosen if chosen in (*_LIBRARIES, "glfw", "cgl") else None
    if sys.platform != "linux":
        return "cgl" if sys.platform == "darwin" else "glfw"
    return next((name for name, library in _LIBRARIES.items() if ctypes.util.find_library(library)), None)


def open_context(width: int, height: int) -> Any:
    """Open an off-screen GL context, and make it current."""
    backend = find_backend()
    if backend is None:
        raise WmbenchError(f"Rendering needs EGL or OSMesa; scoring does not. {INSTALL_HINT}")
    if backend not in _FAILURES:
        with _silence_failures():
            try:
                return _start_context(backend, width, height)
            except Exception as error:  # noqa: BLE001 (PyOpenGL, GLFW and MuJoCo each have their own)
                _FAILURES[backend] = " ".join(str(error).split())
    raise WmbenchError(
        f"The GL backend '{backend}' does not start ({_FAILURES[backend]}). {pyopengl_fault() or INSTALL_HINT}"
    )


def pyopengl_fault() -> str | None:
    """Say how to mend PyOpenGL, if it is the release that pyrender pins, in which MuJoCo finds no EGL devices."""
    if version("PyOpenGL") != "3.1.0":
        return None
    return "PyOpenGL 3.1.0, which pyrender installs, breaks rendering. Run: pip install --upgrade PyOpenGL"


def _start_context(backend: str, width: int, height: int) -> Any:
    context = importlib.import_module(f"mujoco.{backend}").GLContext(width, height)
    context.make_current()
    # GLFW without a display gives a context, which fails only when it is used.
    mujoco.MjrContext(mujoco.MjModel.from_xml_string(_EMPTY), mujoco.mjtFontScale.mjFONTSCALE_50).free()
    return context


@contextmanager
def _silence_failures() -> Iterator[None]:
    """Silence a backend that fails, which also warns, and then raises in its destructor."""
    hook, sys.unraisablehook = sys.unraisablehook, lambda _: None
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        sys.unraisablehook = hook
