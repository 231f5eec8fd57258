"""Drawing a scene from any `Camera` with MuJoCo's GL renderer."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Self

import mujoco
import numpy as np

from wmbench.camera import Camera
from wmbench.engines.mujoco_model import GEOM_TYPES, VISUAL_GROUP, build_spec, placement, pose_arms
from wmbench.engines.mujoco_soft import point_bodies
from wmbench.geometry import Array
from wmbench.render.gl import open_context
from wmbench.scene.scene import Scene
from wmbench.scene.shapes import Vessel

NEAR, FAR = 0.05, 10.0  # m
LATHE_SEGMENTS = 40
LIGHT_DIRECTIONS = ((0.2, -0.4, -1.0), (-0.6, -0.7, -0.4))


class Renderer:
    """Draws one scene at one size. `model` is MuJoCo's, for callers that restyle it between pictures."""

    def __init__(self, scene: Scene, width: int, height: int, *, shadows: bool = False) -> None:
        spec = build_spec(scene, visual=True)
        _add_skins(spec, scene)
        for index, direction in enumerate(LIGHT_DIRECTIONS):
            spec.worldbody.add_light(
                type=mujoco.mjtLightType.mjLIGHT_DIRECTIONAL,
                dir=direction,
                pos=np.multiply(direction, -2.0),
                diffuse=[0.35] * 3,
                castshadow=shadows and index == 0,
            )
        spec.visual.headlight.ambient, spec.visual.headlight.diffuse = [0.25] * 3, [0.2] * 3
        spec.visual.global_.offwidth, spec.visual.global_.offheight = width, height
        spec.visual.quality.offsamples = 0
        self.model = spec.compile()
        self._data, self._starts = mujoco.MjData(self.model), scene.points()
        self._gl = open_context(width, height)
        self._context = mujoco.MjrContext(self.model, mujoco.mjtFontScale.mjFONTSCALE_50)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)
        self._context.readDepthMap = mujoco.mjtDepthMap.mjDEPTH_ZEROFAR
        self._scene = mujoco.MjvScene(self.model, maxgeom=self.model.ngeom + 16)
        self._viewport = mujoco.MjrRect(0, 0, width, height)

    def draw(
        self,
        camera: Camera,
        joints: Array,
        openings: Array,
        world_from_body: Mapping[str, Array],
        points: Mapping[str, Array] | None = None,
    ) -> tuple[Array, Array]:
        """An RGB picture (H, W, 3), black where there is nothing, and the mask (H, W) of where there is something.

        `joints` is (arms, 7) and `openings` (arms,). Only the bodies in `world_from_body` are drawn, and only the
        cloths and liquids in `points`, which holds one time of `Rollout.points`.
        """
        pose_arms(self._data, joints, openings)
        self._data.mocap_pos[:] = (0, 0, -10 * FAR)
        for name, pose in world_from_body.items():
            skin, where = self.model.body(skin_name(name)).mocapid[0], placement(pose)
            self._data.mocap_pos[skin], self._data.mocap_quat[skin] = where["pos"], where["quat"]
        for name, start in self._starts.items():
            first = self.model.jnt_qposadr[self.model.body_jntadr[point_bodies(self.model, name, start)]]
            shift = points[name] - start if points and name in points else (0, 0, -10 * FAR)
            self._data.qpos[first[..., None] + np.arange(3)] = shift
        mujoco.mj_kinematics(self.model, self._data)
        mujoco.mj_flex(self.model, self._data)
        mujoco.mj_camlight(self.model, self._data)
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(
            self.model, self._data, mujoco.MjvOption(), None, mujoco.MjvCamera(), everything, self._scene
        )
        self._aim(camera)
        self._gl.make_current()
        mujoco.mjr_render(self._viewport, self._scene, self._context)
        shape = (self._viewport.height, self._viewport.width)
        rgb, depth = np.empty((*shape, 3), np.uint8), np.empty(shape, np.float32)
        mujoco.mjr_readPixels(rgb, depth, self._viewport, self._context)
        return rgb[::-1].copy(), depth[::-1] > 0

    def _aim(self, camera: Camera) -> None:
        for eye in self._scene.camera:
            eye.pos, eye.forward, eye.up = camera.position, camera.rotation[:, 2], -camera.rotation[:, 1]
            eye.frustum_near, eye.frustum_far = NEAR, FAR
            eye.frustum_top = NEAR * (camera.cy + 0.5) / camera.fy
            eye.frustum_bottom = NEAR * (camera.cy + 0.5 - camera.height) / camera.fy
            eye.frustum_center = NEAR * (camera.width / 2 - camera.cx - 0.5) / camera.fx
            eye.frustum_width = NEAR * camera.width / 2 / camera.fx
        self._scene.lights[0].dir = camera.rotation[:, 2]  # the headlight

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._gl.make_current()
        self._context.free()
        self._gl.free()


def skin_name(body: str) -> str:
    """The MuJoCo body that shows a scene's object."""
    return f"skin/{body}"


def _add_skins(spec: mujoco.MjSpec, scene: Scene) -> None:
    """Give each object a smooth outside that can be put anywhere, whatever joint the object has."""
    for name, body in scene.bodies.items():
        skin = spec.worldbody.add_body(name=skin_name(name), mocap=True)
        for index, part in enumerate(body.model.parts):
            look = {"rgba": [*(part.colour or body.model.colour), 1], "group": VISUAL_GROUP}
            if isinstance(part, Vessel):
                mesh = _lathe(spec, f"{skin.name}/{index}", part)
                skin.add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname=mesh.name, pos=part.at, **look)
                continue
            for solid in part.primitives():
                size = [*solid.size, 0.0][:3]
                skin.add_geom(type=GEOM_TYPES[solid.kind], size=size, **look, **placement(solid.object_from_primitive))


def _lathe(spec: mujoco.MjSpec, name: str, vessel: Vessel) -> mujoco.MjsMesh:
    outside = list(zip(vessel.radii, vessel.heights, strict=True))
    inside = [(radius - vessel.wall, max(z, vessel.floor)) for radius, z in reversed(outside)]
    profile = [(1e-4, 0.0), *outside, *inside, (1e-4, vessel.floor)]
    angles = np.arange(LATHE_SEGMENTS) * 2 * np.pi / LATHE_SEGMENTS
    # Each band has its own vertices, so that shading is smooth around the vessel but not over its edges.
    rings = [profile[band + edge] for band in range(len(profile) - 1) for edge in (0, 1)]
    vertices = [(radius * np.cos(angle), radius * np.sin(angle), z) for radius, z in rings for angle in angles]
    faces = []
    for low in range(0, len(vertices), 2 * LATHE_SEGMENTS):
        for step in range(LATHE_SEGMENTS):
            a, b = low + step, low + (step + 1) % LATHE_SEGMENTS
            faces += [(a, b, b + LATHE_SEGMENTS), (a, b + LATHE_SEGMENTS, a + LATHE_SEGMENTS)]
    mesh = spec.add_mesh(name=name, uservert=np.ravel(vertices), userface=np.ravel(faces))
    mesh.inertia = mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL
    return mesh
