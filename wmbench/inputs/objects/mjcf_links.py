"""An MJCF model as rigid links: one for each joint that moves, and one for all the rest."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import replace

import mujoco
import numpy as np
import trimesh

from wmbench.core.geometry import Array, apply, transform
from wmbench.core.scene.primitive import Primitive
from wmbench.core.scene.scene import Hinge, Slide
from wmbench.inputs.objects.link import MOST_TRIANGLES, Link
from wmbench.inputs.objects.mjcf_files import compile_mjcf
from wmbench.inputs.objects.skins import Paint, Patch
from wmbench.inputs.objects.sources import Sources
from wmbench.utils.errors import WmbenchError

BASE, HANDLE = -1, "handle"  # the link that no joint moves; the part of the geoms with that word in their names
LAST_SHOWN_GROUP = 2  # as in MuJoCo's viewer
SEGMENTS = 32  # around a round geom
LONGEST_SLIDE = 1.0  # m either way, of one without limits
_GEOM, _JOINT = mujoco.mjtGeom, mujoco.mjtJoint


def read_mjcf(sources: Sources, painted: bool, moving: Collection[str] | None) -> dict[str | None, Link]:
    """Read a model's links by their joints' names, as they are at the joints' zeros. The base's name is None."""
    model, read_texture = compile_mjcf(sources)
    data = mujoco.MjData(model)
    data.qpos[model.jnt_qposadr[_is_simple(model)]] = 0
    mujoco.mj_kinematics(model, data)
    geoms = np.flatnonzero(model.geom_type != _GEOM.mjGEOM_PLANE)
    if model.mesh_facenum[model.geom_dataid[model.geom_type == _GEOM.mjGEOM_MESH]].sum() > MOST_TRIANGLES:
        raise WmbenchError(f"{sources.path} has more than the limit of {MOST_TRIANGLES:,} triangles. Decimate it.")
    collides = (model.geom_contype | model.geom_conaffinity) > 0
    opaque = np.array([_rgba(model, geom)[3] > 0 for geom in range(model.ngeom)], bool)
    # robosuite, and so LIBERO and RoboCasa, keep colliders and markers in group 0 and visuals in group 1.
    visual = opaque & (model.geom_group <= LAST_SHOWN_GROUP) & ((model.geom_group > 0) | ~collides)
    visual &= (model.geom_group > 0) | ~(visual & (model.geom_group > 0)).any()
    collides = collides if collides[geoms].any() else visual
    owners, links = _assign_bodies(sources, model, collides, moving)[model.geom_bodyid], {}
    for joint in np.unique(owners[geoms]).tolist():
        own = geoms[owners[geoms] == joint]
        link = Link(joint=None if joint == BASE else _convert_joint(model, data, joint))
        for geom in own:
            pose = transform(data.geom_xpos[geom], data.geom_xmat[geom].reshape(3, 3))
            (triangles, uv), solid = _triangulate(model, geom), _convert_geom(model, geom, pose)
            name = HANDLE if HANDLE in model.geom(geom).name.lower() else None
            if collides[geom] and solid:
                link.solids.append((name, solid))
            elif collides[geom]:
                link.meshes.append((name, apply(pose, triangles)))
            if visual[geom] or (collides[geom] and not visual[own].any()):
                paint = _convert_paint(model, geom, read_texture) if painted else Paint()
                uv = _project_texture(triangles) if paint.texture and uv is None else uv
                link.patches.append(Patch(apply(pose, triangles), paint, uv))
        if link.solids or link.meshes:
            links[None if joint == BASE else _name(model, joint)] = link
    if not links:
        raise WmbenchError(f"{sources.path} has no geoms to make an object of.")
    return links


def _is_simple(model: mujoco.MjModel) -> Array:
    return np.isin(model.jnt_type, (_JOINT.mjJNT_SLIDE, _JOINT.mjJNT_HINGE))


def _name(model: mujoco.MjModel, joint: int) -> str:
    return model.joint(joint).name or model.body(model.jnt_bodyid[joint]).name or f"joint{joint}"


def _assign_bodies(sources: Sources, model: mujoco.MjModel, collides: Array, moving: Collection[str] | None) -> Array:
    """Find the joint that moves each body. One that rides on another is locked, as is one that nothing can touch."""
    names = {_name(model, joint): joint for joint in np.flatnonzero(_is_simple(model)).tolist()}
    if missing := set(moving or ()) - names.keys():
        known = ", ".join(names) or "none"
        raise WmbenchError(f"{sources.path} has no slide or hinge '{min(missing)}' (it has {known}).")
    owners = np.full(model.nbody, BASE)
    for body in range(1, model.nbody):
        own = [one for name, one in names.items() if model.jnt_bodyid[one] == body and name in (moving or names)]
        above = owners[model.body_parentid[body]]
        joints = [above] * int(above != BASE) + own * (moving is None or bool(moving))
        if moving and len(joints) > 1:
            first, second = (_name(model, joint) for joint in joints[:2])
            raise WmbenchError(f"In {sources.path}, '{second}' rides on '{first}'. Only one of them can be `moving`.")
        owners[body] = joints[0] if joints else BASE
    return np.where(np.isin(owners, owners[model.geom_bodyid[collides]]), owners, BASE)


def _convert_joint(model: mujoco.MjModel, data: mujoco.MjData, joint: int) -> Slide | Hinge:
    slides, friction = model.jnt_type[joint] == _JOINT.mjJNT_SLIDE, model.dof_frictionloss[model.jnt_dofadr[joint]]
    widest = np.array([-1, 1]) * (LONGEST_SLIDE if slides else 2 * np.pi)
    limits = model.jnt_range[joint] if model.jnt_limited[joint] else widest
    given = {"axis": data.xaxis[joint].tolist()} | ({"friction": friction} if friction else {})
    if slides:
        return Slide(range=limits.tolist(), **given)
    return Hinge(range=limits.clip(*widest).tolist(), pivot=data.xanchor[joint].tolist(), **given)


def _convert_geom(model: mujoco.MjModel, geom: int, pose: Array) -> Primitive | None:
    size = model.geom_size[geom].tolist()
    match _GEOM(int(model.geom_type[geom])):
        case _GEOM.mjGEOM_BOX:
            return Primitive("box", tuple(size), pose)
        case _GEOM.mjGEOM_CYLINDER:
            return Primitive("cylinder", tuple(size[:2]), pose)
        case _GEOM.mjGEOM_CAPSULE:
            return Primitive("capsule", tuple(size[:2]), pose)
        case _GEOM.mjGEOM_SPHERE:
            return Primitive("capsule", (size[0], 0.0), pose)
    return None


def _triangulate(model: mujoco.MjModel, geom: int) -> tuple[Array, Array | None]:
    """Return a geom's triangles (F, 3, 3) in its own frame, and their places (F, 3, 2) in a texture if it has any."""
    size, mesh = model.geom_size[geom], model.geom_dataid[geom]
    match _GEOM(int(model.geom_type[geom])):
        case _GEOM.mjGEOM_MESH:
            faces = slice(model.mesh_faceadr[mesh], model.mesh_faceadr[mesh] + model.mesh_facenum[mesh])
            first = model.mesh_texcoordadr[mesh]
            uv = model.mesh_texcoord[first + model.mesh_facetexcoord[faces]] if first >= 0 else None
            return model.mesh_vert[model.mesh_vertadr[mesh] + model.mesh_face[faces]].astype(float), uv
        case _GEOM.mjGEOM_BOX:
            return trimesh.creation.box(2 * size).triangles, None
        case _GEOM.mjGEOM_CYLINDER:
            return trimesh.creation.cylinder(size[0], 2 * size[1], SEGMENTS).triangles, None
        case _GEOM.mjGEOM_CAPSULE:
            return trimesh.creation.capsule(2 * size[1], size[0], (SEGMENTS // 2, SEGMENTS // 2)).triangles, None
        case _GEOM.mjGEOM_SPHERE:
            size = size[[0, 0, 0]]
    return trimesh.creation.icosphere(3).triangles * size, None


def _rgba(model: mujoco.MjModel, geom: int) -> Array:
    """Return a geom's own colour, or its material's if it has left MuJoCo's default."""
    own, material = model.geom_rgba[geom], model.geom_matid[geom]
    return model.mat_rgba[material] if material >= 0 and np.allclose(own, (0.5, 0.5, 0.5, 1)) else own


def _convert_paint(model: mujoco.MjModel, geom: int, read_texture: Callable[[int], bytes | None]) -> Paint:
    red, green, blue, alpha = _rgba(model, geom).clip(0, 1).tolist()
    paint, material = Paint((red, green, blue), opacity=alpha or 1.0), model.geom_matid[geom]
    if material < 0:
        return paint
    texture = model.mat_texid[material, mujoco.mjtTextureRole.mjTEXROLE_RGB]
    roughness = float(np.clip(1 - np.sqrt(max(model.mat_shininess[material], 0)), 0.25, 1))
    return replace(paint, texture=read_texture(int(texture)) if texture >= 0 else None, roughness=roughness)


def _project_texture(triangles: Array) -> Array:
    """Lay a texture on each side of the box around triangles (F, 3, 3), as MuJoCo does with a cube's."""
    low, extent = triangles.min(axis=(0, 1)), np.ptp(triangles, axis=(0, 1)).clip(min=1e-9)
    facing = np.abs(np.cross(*np.moveaxis(triangles[:, 1:] - triangles[:, :1], 1, 0))).argmax(axis=1)
    across = np.array([(1, 2), (0, 2), (0, 1)])[facing, None]
    return np.take_along_axis((triangles - low) / extent, across, axis=2) * (1, -1) + (0, 1)
