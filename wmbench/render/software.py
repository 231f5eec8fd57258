"""Drawing a scene with numpy alone, for machines without a GL library."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, cross
from wmbench.core.scene.scene import Scene
from wmbench.render.geom_meshes import mesh_bodies
from wmbench.render.mesh import Mesh, area_normals, join, normalise
from wmbench.render.object_looks import sample_texture
from wmbench.render.raster import rasterise
from wmbench.render.visual_model import AMBIENT, HEADLIGHT, LIGHT, LIGHT_DIRECTIONS, Stage

CELL = 0.004  # m of the arms' detail, about two pixels; it leaves a fifth of their triangles


class SoftwareRenderer(AbstractContextManager["SoftwareRenderer"]):
    """The twin of `Renderer`, with flat shading and no highlights."""

    name = "software"

    def __init__(
        self, scene: Scene, width: int, height: int, cell: float = CELL, without: tuple[str, ...] = ()
    ) -> None:
        """Mesh the scene, but for MuJoCo's bodies whose names start as in `without`, such as `table` and `arm`."""
        self._stage, self._size = Stage(scene), (width, height)
        self._cloths = {name: (cloth.triangles(), cloth.model.colour) for name, cloth in scene.cloths.items()}

        self._bodies = []  # each with its triangles' corners (F, 3, 3), unit normals, planes' offsets, colours and mesh
        for body, meshes in mesh_bodies(self._stage.model, cell).items():
            if not self._stage.model.body(body).name.startswith(without):
                plain = [mesh for mesh in meshes if mesh.texture is None]
                for mesh in ([join(plain)] if plain else []) + [mesh for mesh in meshes if mesh.texture is not None]:
                    corners, normals, colours = mesh.triangles, mesh.face_normals, mesh.colours[mesh.faces[:, 0]]
                    self._bodies.append((body, corners, normals, np.vecdot(normals, corners[:, 0]), colours, mesh))

    def draw(self, camera: Camera, *state: Any) -> tuple[Array, Array]:
        """Draw a picture and its mask, from the arguments of `Renderer.draw`."""
        rgb, depth = self.draw_in_depth(camera, *state)
        return rgb, np.isfinite(depth)

    def draw_in_depth(
        self,
        camera: Camera,
        joints: Array,
        openings: Array,
        world_from_body: Mapping[str, Array],
        points: Mapping[str, Array] | None = None,
        sheets: Sequence[tuple[Array, Array]] = (),
        size: tuple[int, int] | None = None,
    ) -> tuple[Array, Array]:
        """Draw a picture and its depth. Each of `sheets` is further triangles (F, 3, 3) in the world, with RGB."""
        self._stage.pose(joints, openings, world_from_body, points)
        data = self._stage.data
        parts: list[tuple[Array, Array, Array]] = []  # the corners and normals in the camera's frame, and the colours
        textured = []  # each mesh with a texture, with the number of its first triangle and its faces that are drawn
        for body, corners, normals, offsets, colours, mesh in self._bodies:
            rotation = data.xmat[body].reshape(3, 3)
            eye, turn = (camera.position - data.xpos[body]) @ rotation, rotation.T @ camera.rotation
            front = np.flatnonzero(normals @ eye > offsets)
            if mesh.texture is not None:
                textured.append((mesh, sum(len(own) for _, own, _ in parts), front))
            parts.append(((corners[front].reshape(-1, 3) - eye) @ turn, normals[front] @ turn, colours[front]))
        thin: list[tuple[Array, Any]] = [*sheets, (np.empty((0, 3, 3)), 0.0)]
        for name, (faces, colour) in self._cloths.items():
            thin += [(points[name].reshape(-1, 3)[faces], colour)] if points and name in points else []
        for triangles, rgb in thin:
            corners = (triangles - camera.position) @ camera.rotation
            normals = normalise(area_normals(corners))
            normals *= -np.sign(np.einsum("ij,ij->i", normals, corners[:, 0]))[:, None]  # its side that is seen
            parts.append((corners.reshape(-1, 3), normals, np.broadcast_to(rgb, normals.shape)))
        corners, normals, colours = map(np.concatenate, zip(*parts, strict=True))
        lights = np.vstack([LIGHT * normalise(np.array(LIGHT_DIRECTIONS)) @ camera.rotation, [0, 0, HEADLIGHT]])
        brightness = AMBIENT + np.maximum(-normals @ lights.T, 0).sum(axis=1, keepdims=True)
        palette = np.vstack([np.minimum(colours * brightness, 1) * 255, [0, 0, 0]]).round().astype(np.uint8)
        corners, camera = corners.reshape(-1, 3, 3), camera.resized(*size or self._size)
        seen, depth = rasterise(corners, camera)
        picture = palette.take(seen, axis=0)
        for mesh, first, front in textured:
            rows, columns = np.nonzero((seen >= first) & (seen < first + len(front)))
            faces, rays = seen[rows, columns], camera.rays(np.column_stack([columns, rows])) @ camera.rotation
            picture[rows, columns] = picture[rows, columns] * _texels(mesh, front[faces - first], corners[faces], rays)
        return picture, depth

    def __exit__(self, *_: object) -> None:
        """Free nothing, since it holds no GL context."""


def _texels(mesh: Mesh, faces: Array, corners: Array, rays: Array) -> Array:
    """Look up the texture (N, 3) where `rays` (N, 3) from the origin meet `faces` (N,), which lie at `corners`."""
    assert mesh.texture is not None
    weights = (
        np.abs(np.vecdot(cross(np.roll(corners, -1, axis=1), np.roll(corners, -2, axis=1)), rays[:, None])) + 1e-30
    )
    uv = np.einsum("nc,ncu->nu", weights / weights.sum(axis=1, keepdims=True), mesh.uv[mesh.faces[faces]])
    return sample_texture(mesh.texture, uv)
