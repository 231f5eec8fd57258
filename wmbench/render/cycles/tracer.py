"""One scene in its room, path-traced for one camera."""

from __future__ import annotations

import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.core.scene.scene import Scene
from wmbench.inputs.suite.look import PLAIN, Look
from wmbench.render.cycles.develop import choose_exposure, develop
from wmbench.render.cycles.program import EFFORTS, Quality, ask_blender
from wmbench.render.hand.rest_mesh import SLEEVE_PIECE
from wmbench.render.mesh import Mesh
from wmbench.render.studio.arm_meshes import mesh_arm
from wmbench.render.studio.draw_meshes import Piece, draw_over
from wmbench.render.studio.furniture import Things
from wmbench.render.studio.materials import CLOTH, SHELL, SKIN, Material, join_by_material
from wmbench.render.studio.object_meshes import mesh_model
from wmbench.render.studio.opengl import Buffers
from wmbench.render.studio.room import Setup, build_room
from wmbench.render.studio.soft_meshes import mesh_soft_bodies
from wmbench.sim.physx.server.serve import PICTURE
from wmbench.utils.errors import unknown

ARM_CELL = 0.0012  # m of an arm's detail, which is about a pixel
ARM_PAINT = (0, 0.14, 0.9), (0, 0.2, 0.8)  # from the studio's black and white to those of real plastic
SKY = np.array([0.34, 0.345, 0.36])  # the light from where the ceiling and the near wall would be
FLAT_LIGHT = (1.25, 0.45)  # shares of the room's light and of the lamp's in a draft's picture without shadows
_mesh_model = lru_cache(maxsize=128)(mesh_model)


class Tracer:
    """A renderer with the arguments and the `draw` of `Studio`. Making one raises `WmbenchError` without Blender.

    A `draft` is traced at half size from few samples, and takes its finest detail from the studio, which needs GL.
    The first picture sets the exposure of all that follow.
    """

    def __init__(
        self,
        scene: Scene,
        camera: Camera,
        size: Sequence[int] | None = None,
        *,
        stands: bool = True,
        look: Look = PLAIN,
        quality: Quality = "fine",
    ) -> None:
        if quality not in EFFORTS:
            raise unknown("quality of tracing", quality, EFFORTS)
        ask_blender("describe")  # so that a broken one is told of before anything is meshed
        self._scene, self._effort = scene, EFFORTS[quality]
        self._camera = camera.resized(*size) if size else camera
        self._view = Setup.of(scene.table, camera, scene.robots, stands, look)
        self._room = list(join_by_material(build_room(self._view)).items())
        self._exposure: float | None = None

    def draw(
        self,
        world_from_body: Mapping[str, Array],
        points: Mapping[str, Array],
        *,
        arms: Sequence[tuple[Array, float]] = (),
        hands: Sequence[Mesh] = (),
    ) -> Array:
        """Trace an RGB picture. `points` are each cloth's and liquid's; `arms` holds each one's joints and opening."""
        scene, things = self._scene, [*self._room, *mesh_soft_bodies(self._scene, world_from_body, points)]
        for name, pose in world_from_body.items():
            things += [(finish, mesh.moved(pose)) for finish, mesh in _mesh_model(scene.bodies[name].model).items()]
        for robot, state in zip(scene.robots, arms, strict=False):
            arm = mesh_arm(robot, *state, ARM_CELL)
            things.append((SHELL, arm.painted(np.interp(arm.colours, *ARM_PAINT))))
        meshes = join_by_material([*things, *(part for hand in hands for part in _split_hand(hand))])
        light = self._trace(meshes)
        self._exposure = self._exposure or choose_exposure(light)
        return develop(light, self._exposure, self._draw_flat(meshes) if self._effort.shrink > 1 else None)

    def _trace(self, meshes: Mapping[Material, Mesh]) -> Array:
        from wmbench.render.cycles.finishes import describe_finish
        from wmbench.render.cycles.stage import write_moment

        size = [max(side // self._effort.shrink, 4) for side in (self._camera.width, self._camera.height)]
        with tempfile.TemporaryDirectory(prefix="wmbench-") as folder:
            materials = write_moment(file := Path(folder, "moment.usdc"), meshes, self._view, self._camera)
            ask_blender(
                "film",
                folder=folder,
                file=str(file),
                size=size,
                sky=(SKY * self._view.light.room_gain).tolist(),
                finishes={name: describe_finish(material) for name, material in materials.items()},
                settings=self._effort.settings,
            )
            return np.load(Path(folder, PICTURE.format(0)))

    def _draw_flat(self, meshes: Mapping[Material, Mesh]) -> Array:
        pieces = [Piece(Buffers(replace(mesh, light=np.array(FLAT_LIGHT))), key) for key, mesh in meshes.items()]
        picture, lights = np.full((self._camera.height, self._camera.width, 3), 128, np.uint8), self._view.lights()
        setting = {"lamp": lights["lamp"], "window": lights["window"], "table_top": (0, 0, 0, 0)}
        draw_over(picture, pieces, self._camera, setting)
        return picture


def _split_hand(hand: Mesh) -> Things:
    """Give a hand's skin and its sleeve each their own material."""
    sleeve = hand.pieces[hand.faces[:, 0]] == SLEEVE_PIECE
    yield SKIN, hand.select(~sleeve)
    yield CLOTH, hand.select(sleeve)
