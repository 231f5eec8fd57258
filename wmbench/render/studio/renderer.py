"""One scene, lit in its room, for one camera."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.core.scene.scene import Scene
from wmbench.inputs.suite.look import PLAIN, Look
from wmbench.render.decimation import cluster_to_indices
from wmbench.render.mesh import Mesh
from wmbench.render.studio.arm_meshes import pose_foot, pose_links
from wmbench.render.studio.draw_meshes import Piece, draw_over
from wmbench.render.studio.materials import SKIN
from wmbench.render.studio.object_meshes import bake_object
from wmbench.render.studio.opengl import Buffers, device
from wmbench.render.studio.room import Setup, draw_backdrop, draw_backdrop_from
from wmbench.render.studio.shadows import Shadows
from wmbench.render.studio.soft_meshes import mesh_soft_bodies

SHADOW_CELL = 0.012  # m between the vertices of the mesh that casts a hand's shadow


class Studio:
    """A renderer of one scene in a lit room. Making one raises `WmbenchError` without a GL library.

        Studio(scene, camera, stands=False).draw(world_from_body, points, hands=[mesh])

    Pictures have `size`, by default the camera's. `fine` ones have smoother edges and arms, and take much longer.
    The room and its lights are arranged for the camera, or for the one that they are `facing`. A `photo` takes the
    room's place, and that of the stands. The episode's `look` gives the room and the light.
    """

    def __init__(
        self,
        scene: Scene,
        camera: Camera,
        size: Sequence[int] | None = None,
        *,
        stands: bool = True,
        fine: bool = False,
        facing: Camera | None = None,
        photo: Array | None = None,
        look: Look = PLAIN,
    ) -> None:
        self._scene, self._fine, table = scene, fine, scene.table
        self._camera = camera.resized(*size) if size else camera
        self._skins = {name: bake_object(device(), body.model) for name, body in scene.bodies.items()}
        self._view = view = Setup.of(table, facing or camera, scene.robots, stands, look)
        room = photo if photo is not None else draw_backdrop_from(view, camera) if facing else draw_backdrop(view)
        self.backdrop = cv2.resize(room, (self._camera.width, self._camera.height), None, 0, 0, cv2.INTER_AREA)
        middle, lights = np.mean([table.x, table.y], axis=1), view.lights()
        places = [thing.world_from_body[:2, 3] for things in (scene.bodies, scene.cloths) for thing in things.values()]
        self._focus = np.mean(places or [middle], axis=0)
        self._shadows = Shadows(table, lights["lamp"], self._camera, self._focus)
        self._coarse: dict[int, tuple[Array, Array]] = {}
        self._setting = lights | {
            "table_top": np.append(middle, np.ptp([table.x, table.y], axis=1) / 2),
            "table_height": np.array(table.height),
            "map_from_world": self._shadows.map_from_world,
        }
        if photo is not None:
            feet = [piece for one in scene.robots for piece in pose_foot(device(), one.model, one.world_from_base)]
            draw_over(self.backdrop, feet, self._camera, self._setting)

    def seen_from(self, camera: Camera) -> Studio:
        """Return the same room and lights for another camera, such as one on a wrist. It never shows the `photo`."""
        other = copy.copy(self)
        other._camera, other.backdrop = camera, draw_backdrop_from(self._view, camera)
        other._shadows = Shadows(self._scene.table, self._setting["lamp"], camera, self._focus)
        return other

    def draw(
        self,
        world_from_body: Mapping[str, Array],
        points: Mapping[str, Array],
        *,
        arms: Sequence[tuple[Array, float]] = (),
        hands: Sequence[Mesh] = (),
    ) -> Array:
        """Draw an RGB picture. `points` are each cloth's and liquid's; `arms` holds each one's joints and opening."""
        objects = [piece.at(pose) for name, pose in world_from_body.items() for piece in self._skins[name]]
        soft = mesh_soft_bodies(self._scene, world_from_body, points)
        objects += [Piece(Buffers(mesh), material) for material, mesh in soft]
        actors = [Piece(Buffers(hand), SKIN) for hand in hands]
        casters = [self._mesh_caster(index, hand) for index, hand in enumerate(hands)]
        for robot, (joints, opening) in zip(self._scene.robots, arms, strict=False):
            links, hulls = pose_links(device(), robot, joints, opening, self._fine)
            actors, casters = actors + links, casters + hulls
        picture = self.backdrop.copy()
        shadow_map = self._shadows.cast(picture, objects, casters)
        draw_over(picture, [*actors, *objects], self._camera, self._setting, shadow_map, self._fine)
        return picture

    def _mesh_caster(self, index: int, hand: Mesh) -> Piece:
        if index not in self._coarse:
            self._coarse[index] = cluster_to_indices(hand, SHADOW_CELL)
        kept, faces = self._coarse[index]
        return Piece(Buffers(Mesh(hand.vertices[kept], faces)), SKIN)
