"""A simulated state in a captured scene: its Gaussians, with the arms or hands among them in depth. It needs no GL."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.core.scene.scene import Scene
from wmbench.render.mesh import Mesh
from wmbench.render.software import CELL, SoftwareRenderer
from wmbench.render.splats import check_can_draw
from wmbench.render.splats.gaussians import join_splats
from wmbench.render.splats.scene_splats import Looks
from wmbench.render.visual_model import WALL

FINE_CELL, OVERSAMPLING = 0.0005, 2  # m of the arms' detail, and samples along a pixel's side, in a fine picture
SOFT = 0.02  # m by which the room's depth is put back, since a fitted surface is about that thick


class Location:
    """The twin of `Studio` for a captured scene. The room is drawn once, and nothing casts a shadow."""

    def __init__(self, scene: Scene, camera: Camera, looks: Looks, *, arms: bool = True, fine: bool = False) -> None:
        check_can_draw()
        self._samples, self._table = OVERSAMPLING if fine else 1, scene.table
        self._background, self._bodies = looks.background, looks.bodies
        self._start = [(robot.joints, robot.opening) for robot in scene.robots]
        without = ("table", "floor", *(() if arms else ("arm",)))
        size = camera.width * self._samples, camera.height * self._samples
        self._solids = SoftwareRenderer(scene, *size, FINE_CELL if fine else CELL, without)
        self._aim(camera)

    def seen_from(self, camera: Camera) -> Location:
        """Return the same place for another camera of the same size."""
        other = copy.copy(self)
        other._aim(camera)
        return other

    def _aim(self, camera: Camera) -> None:
        from wmbench.render.splats.raster import draw

        self._size = camera.width, camera.height
        self._camera = camera = camera.resized(camera.width * self._samples, camera.height * self._samples)
        room = draw(self._background, camera)
        self._room = room.over(np.linspace(*WALL, camera.height)[:, None])
        # Beyond the table few photos overlap, and the depth is too unsure to hide an arm.
        places = camera.points(np.nan_to_num(room.depth, posinf=1e6))[..., :2]
        low, high = np.transpose([self._table.x, self._table.y])
        self._depth = np.where(((places > low) & (places < high)).all(axis=-1), room.depth + SOFT, np.inf)

    def draw(
        self,
        world_from_body: Mapping[str, Array],
        points: Mapping[str, Array],
        *,
        arms: Sequence[tuple[Array, float]] = (),
        hands: Sequence[Mesh] = (),
    ) -> Array:
        """Draw an RGB picture, from the arguments of `Studio.draw`."""
        from wmbench.render.splats.raster import draw

        joints, gaps = map(np.array, zip(*(arms or self._start), strict=True))
        plain = {name: pose for name, pose in world_from_body.items() if name not in self._bodies}
        skins = [(hand.triangles, hand.colours[hand.faces].mean(axis=1)) for hand in hands]
        rgb, depth = self._solids.draw_in_depth(self._camera, joints, gaps, plain, points, skins)
        picture = np.where((depth < self._depth)[..., None], rgb, self._room)
        if moved := [splats.moved(world_from_body[name]) for name, splats in self._bodies.items()]:
            picture = draw(join_splats(moved), self._camera, np.minimum(depth, self._depth)).over(picture)
        return cv2.resize(picture, self._size, interpolation=cv2.INTER_AREA)
