"""A scene as a MuJoCo model that is posed and looked at, and never simulated."""

from __future__ import annotations

from collections.abc import Mapping

import mujoco
import numpy as np

from wmbench.core.geometry import Array
from wmbench.core.scene.scene import Scene
from wmbench.core.scene.shapes import Imported, Vessel
from wmbench.render.mesh import Mesh
from wmbench.render.object_looks import list_skins, mesh_skin
from wmbench.render.primitives import vessel_mesh
from wmbench.sim.mujoco.model import VISUAL_GROUP, build_spec, geom_shape, placement, pose_arms
from wmbench.sim.mujoco.soft_bodies import point_bodies

NEAR, FAR = 0.05, 10.0  # m
LIGHT_DIRECTIONS = ((0.2, -0.4, -1.0), (-0.6, -0.7, -0.4))
WALL = ((150, 158, 168), (70, 74, 82))  # the colours behind the scene, at the top and the bottom
LIGHT, HEADLIGHT, AMBIENT = 0.35, 0.2, 0.25


class Stage:
    def __init__(self, scene: Scene, *, shadows: bool = False) -> None:
        spec = build_spec(scene, visual=True)
        _add_skins(spec, scene)
        _add_streams(spec, scene)
        for index, direction in enumerate(LIGHT_DIRECTIONS):
            spec.worldbody.add_light(
                type=mujoco.mjtLightType.mjLIGHT_DIRECTIONAL,
                dir=direction,
                pos=np.multiply(direction, -2.0),
                diffuse=[LIGHT] * 3,
                castshadow=shadows and index == 0,
            )
        spec.visual.headlight.ambient, spec.visual.headlight.diffuse = [AMBIENT] * 3, [HEADLIGHT] * 3
        self.model, self._robots, self._bodies = spec.compile(), scene.robots, scene.bodies
        self.data, self._starts = mujoco.MjData(self.model), scene.points()

    def point_bodies(self, name: str) -> Array:
        """Return the numbers of MuJoCo's bodies that make up a cloth or liquid."""
        return point_bodies(self.model, name, self._starts[name])

    def pose(
        self,
        joints: Array,
        openings: Array,
        world_from_body: Mapping[str, Array],
        points: Mapping[str, Array] | None = None,
    ) -> None:
        """Pose the arms by `joints` (arms, dof) and `openings` (arms,), and hide the objects that are not given."""
        pose_arms(self.data, self._robots, joints, openings)
        self.data.mocap_pos[:] = (0, 0, -10 * FAR)
        for name, pose in world_from_body.items():
            skin, where = self.model.body(skin_name(name)).mocapid[0], placement(pose)
            self.data.mocap_pos[skin], self.data.mocap_quat[skin] = where["pos"], where["quat"]
            if self._bodies[name].is_running(pose):
                self.data.mocap_pos[self.model.body(f"stream/{name}").mocapid[0]] = 0
        for name, start in self._starts.items():
            first = self.model.jnt_qposadr[self.model.body_jntadr[self.point_bodies(name)]]
            shift = points[name] - start if points and name in points else (0, 0, -10 * FAR)
            self.data.qpos[first[..., None] + np.arange(3)] = shift
        mujoco.mj_kinematics(self.model, self.data)
        mujoco.mj_flex(self.model, self.data)
        mujoco.mj_camlight(self.model, self.data)


def skin_name(body: str) -> str:
    """Name the MuJoCo body that shows a scene's object."""
    return f"skin/{body}"


def _add_surface(spec: mujoco.MjSpec, skin: mujoco.MjsBody, name: str, surface: Mesh) -> None:
    mesh = spec.add_mesh(name=name, uservert=surface.vertices.ravel(), userface=surface.faces.ravel())
    mesh.usernormal, mesh.inertia = surface.normals.ravel(), mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL
    geom = skin.add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname=name, group=VISUAL_GROUP, contype=0, conaffinity=0)
    geom.rgba = [*surface.colours[0], 1]
    if surface.texture is not None:
        (height, width, _), mesh.usertexcoord = surface.texture.shape, surface.uv.ravel()
        picture = spec.add_texture(name=name, type=mujoco.mjtTexture.mjTEXTURE_2D, width=width, height=height)
        picture.data, material = surface.texture.tobytes(), spec.add_material(name=name, rgba=geom.rgba)
        material.textures[mujoco.mjtTextureRole.mjTEXROLE_RGB], geom.material = name, name


def _add_streams(spec: mujoco.MjSpec, scene: Scene) -> None:
    for name, body in scene.bodies.items():
        if stream := body.model.stream:
            water, look = body.water(), {"rgba": [*stream.colour, 1], "group": VISUAL_GROUP}
            holder = spec.worldbody.add_body(name=f"stream/{name}", mocap=True)
            holder.add_geom(**geom_shape(water), **look, **placement(water.object_from_primitive))


def _add_skins(spec: mujoco.MjSpec, scene: Scene) -> None:
    """Give each object a smooth outside that can be put anywhere, whatever joint the object has."""
    for name, body in scene.bodies.items():
        skin = spec.worldbody.add_body(name=skin_name(name), mocap=True)
        for index, (_, surface) in enumerate(list_skins(body.model)):
            _add_surface(spec, skin, f"{skin.name}/surface{index}", mesh_skin(surface))
        for index, part in enumerate(part for part in body.model.parts if not isinstance(part, Imported)):
            look = {"rgba": [*(part.colour or body.model.colour), 1], "group": VISUAL_GROUP}
            if isinstance(part, Vessel):
                shell = vessel_mesh(part)
                mesh = spec.add_mesh(name=f"{skin.name}/{index}", uservert=shell.vertices.ravel())
                mesh.userface, mesh.inertia = shell.faces.ravel(), mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL
                skin.add_geom(type=mujoco.mjtGeom.mjGEOM_MESH, meshname=mesh.name, pos=part.at, **look)
                continue
            for solid in part.primitives():
                skin.add_geom(**geom_shape(solid), **look, **placement(solid.object_from_primitive))
