"""The little of OpenGL that the studio needs: programs, buffers, textures and targets."""

from __future__ import annotations

import atexit
import ctypes
import importlib
import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from wmbench.core.geometry import Array
from wmbench.render.gl import open_context
from wmbench.render.mesh import Mesh
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import read_text

SHADERS = Path(__file__).parent / "shaders"
ATTRIBUTES = {"vertex": 3, "normal": 3, "colour": 3, "uv": 2, "light": 2}  # with their numbers of floats
_STRIDE = 4 * sum(ATTRIBUTES.values())
KEPT_TARGETS = 8  # sizes of picture or map; more than one film needs


def device() -> Device:
    """Make this process's context current and return it. Raise `WmbenchError` if there is no GL library."""
    opened = _device(os.getpid())
    opened.context.make_current()
    return opened


@cache
def _device(_process: int) -> Device:
    return Device()


class Device:
    def __init__(self) -> None:
        self.context = open_context(1, 1)
        atexit.register(self.context.free)
        self.gl: Any = importlib.import_module("OpenGL.GL")  # only now, since the context chooses its platform
        self._link_once = cache(self._link)
        self._locate = cache(self.gl.glGetUniformLocation)
        self._targets: dict[tuple[int, int, bool], tuple[int, list[int]]] = {}
        self._program = 0
        self.unused: list[int] = []  # the names of buffers that can be filled again

    def use(self, name: str, *defines: str) -> None:
        self._program = self._link_once(name, defines)
        self.gl.glUseProgram(self._program)

    def set(self, uniforms: Mapping[str, Any]) -> None:
        """Set uniforms. Integers name texture units, and the rest are floats, vectors and (4, 4) matrices."""
        gl = self.gl
        for name, value in uniforms.items():
            where, floats = self._locate(self._program, name), np.asarray(value, np.float32)
            if isinstance(value, int):
                gl.glUniform1i(where, value)
            elif floats.ndim == 2:
                gl.glUniformMatrix4fv(where, 1, True, np.ascontiguousarray(floats))
            else:
                getattr(gl, f"glUniform{floats.size}f")(where, *floats.ravel().tolist())

    def aim(self, width: int, height: int, *, heights: bool) -> None:
        """Draw from now on into a cleared picture, or into a map that keeps the largest of all heights."""
        gl, key = self.gl, (width, height, heights)
        self._targets[key] = self._targets.pop(key) if key in self._targets else self._target(*key)
        if len(self._targets) > KEPT_TARGETS:
            frame, layers = self._targets.pop(next(iter(self._targets)))
            gl.glDeleteFramebuffers(1, [frame])
            gl.glDeleteRenderbuffers(len(layers), layers)
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self._targets[key][0])
        gl.glViewport(0, 0, width, height)
        for switch, on in ((gl.GL_BLEND, heights), (gl.GL_DEPTH_TEST, not heights), (gl.GL_CULL_FACE, not heights)):
            (gl.glEnable if on else gl.glDisable)(switch)
        gl.glBlendEquation(gl.GL_MAX)
        gl.glFrontFace(gl.GL_CW)  # pictures are drawn upside down, so that they are read from the top
        gl.glClear(gl.GL_COLOR_BUFFER_BIT | gl.GL_DEPTH_BUFFER_BIT)

    def read(self, left: int, top: int, width: int, height: int, *, heights: bool) -> Array:
        """Read back heights (H, W), or RGBA (H, W, 4) that is black where it is clear."""
        gl = self.gl
        out = np.empty((height, width), np.float32) if heights else np.empty((height, width, 4), np.uint8)
        layout = (gl.GL_RED, gl.GL_FLOAT) if heights else (gl.GL_RGBA, gl.GL_UNSIGNED_BYTE)
        gl.glReadPixels(left, top, width, height, *layout, out)
        return out

    def bind(self, unit: int, texture: int | None = None, texels: Array | None = None) -> int:
        """Bind a texture, or a new one, and fill it with `texels` (H, W, 4): bytes that repeat, or floats."""
        gl, flat = self.gl, self.gl.GL_TEXTURE_2D
        texture = texture or int(gl.glGenTextures(1))
        gl.glActiveTexture(gl.GL_TEXTURE0 + unit)
        gl.glBindTexture(flat, texture)
        if texels is None:
            return texture
        repeats = texels.dtype == np.uint8
        stored, given = (gl.GL_RGBA8, gl.GL_UNSIGNED_BYTE) if repeats else (gl.GL_RGBA32F, gl.GL_FLOAT)
        gl.glTexImage2D(flat, 0, stored, *texels.shape[1::-1], 0, gl.GL_RGBA, given, texels)
        gl.glTexParameteri(flat, gl.GL_TEXTURE_MIN_FILTER, gl.GL_LINEAR_MIPMAP_NEAREST if repeats else gl.GL_LINEAR)
        for side in (gl.GL_TEXTURE_WRAP_S, gl.GL_TEXTURE_WRAP_T):
            gl.glTexParameteri(flat, side, gl.GL_REPEAT if repeats else gl.GL_CLAMP_TO_BORDER)
        if repeats:
            gl.glGenerateMipmap(flat)
        return texture

    def _link(self, name: str, defines: tuple[str, ...]) -> int:
        gl = self.gl
        program, head = gl.glCreateProgram(), "#version 120\n" + "".join(f"#define {word}\n" for word in defines)
        for suffix, kind in (("vert", gl.GL_VERTEX_SHADER), ("frag", gl.GL_FRAGMENT_SHADER)):
            shader = gl.glCreateShader(kind)
            source = read_text(SHADERS / f"{name}.{suffix}")
            gl.glShaderSource(shader, head + source.replace('#include "light.glsl"', read_text(SHADERS / "light.glsl")))
            gl.glCompileShader(shader)
            gl.glAttachShader(program, shader)
        for index, attribute in enumerate(ATTRIBUTES):
            gl.glBindAttribLocation(program, index, attribute)
            gl.glEnableVertexAttribArray(index)
        gl.glLinkProgram(program)
        if not gl.glGetProgramiv(program, gl.GL_LINK_STATUS):
            raise WmbenchError(f"This GL library cannot run the shader '{name}': {gl.glGetProgramInfoLog(program)!r}")
        return int(program)

    def _target(self, width: int, height: int, heights: bool) -> tuple[int, list[int]]:
        gl = self.gl
        if max(width, height) > (largest := gl.glGetInteger(gl.GL_MAX_RENDERBUFFER_SIZE)):
            raise WmbenchError(f"This GL library draws at most {largest} pixels a side, not {width}x{height}.")
        formats = {gl.GL_COLOR_ATTACHMENT0: gl.GL_R32F if heights else gl.GL_RGBA8}
        if not heights:
            formats[gl.GL_DEPTH_ATTACHMENT] = gl.GL_DEPTH_COMPONENT32
        frame, layers = int(gl.glGenFramebuffers(1)), [int(gl.glGenRenderbuffers(1)) for _ in formats]
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, frame)
        for layer, (attachment, stored) in zip(layers, formats.items(), strict=True):
            gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, layer)
            gl.glRenderbufferStorage(gl.GL_RENDERBUFFER, stored, width, height)
            gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, attachment, gl.GL_RENDERBUFFER, layer)
        return frame, layers


class Buffers:
    """A mesh as GL holds it."""

    def __init__(self, mesh: Mesh) -> None:
        self._device = device()
        gl, unused = self._device.gl, self._device.unused
        self._names = [unused.pop() if unused else int(gl.glGenBuffers(1)) for _ in range(2)]
        self._count = mesh.faces.size
        self.bounds = mesh.bounds
        columns = np.concatenate([mesh.vertices, mesh.normals, mesh.colours, mesh.uv, mesh.light], 1, dtype="f4")
        self._bind()
        gl.glBufferData(gl.GL_ARRAY_BUFFER, columns, gl.GL_STATIC_DRAW)
        gl.glBufferData(gl.GL_ELEMENT_ARRAY_BUFFER, mesh.faces.astype(np.uint32), gl.GL_STATIC_DRAW)

    def draw(self, attributes: int = len(ATTRIBUTES)) -> None:
        """Draw the mesh with the program in use, which reads so many of the `ATTRIBUTES`."""
        gl, offset = self._device.gl, 0
        self._bind()
        for index, floats in enumerate(list(ATTRIBUTES.values())[:attributes]):
            gl.glVertexAttribPointer(index, floats, gl.GL_FLOAT, False, _STRIDE, ctypes.c_void_p(offset))
            offset += 4 * floats
        gl.glDrawElements(gl.GL_TRIANGLES, self._count, gl.GL_UNSIGNED_INT, None)

    def _bind(self) -> None:
        gl = self._device.gl
        gl.glBindBuffer(gl.GL_ARRAY_BUFFER, self._names[0])
        gl.glBindBuffer(gl.GL_ELEMENT_ARRAY_BUFFER, self._names[1])

    def __del__(self) -> None:
        if hasattr(self, "_names"):  # another context may be current, so nothing is asked of GL here
            self._device.unused += self._names
