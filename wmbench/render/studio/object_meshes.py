"""The outsides of rigid objects: their parts, smoothed by no more than 2 mm."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from wmbench.core.geometry import Array, rotation_with_z, transform
from wmbench.core.scene.scene import Model
from wmbench.core.scene.shapes import Box, Capsules, Crate, Cylinder, Imported, Part, Sphere, Vessel
from wmbench.inputs.objects.skins import decode_texture
from wmbench.render.mesh import Mesh, join, normalise
from wmbench.render.object_looks import list_skins, mesh_skin
from wmbench.render.primitives import sphere_profile
from wmbench.render.studio import rounded
from wmbench.render.studio.details import crumple, mesh_details
from wmbench.render.studio.draw_meshes import Piece
from wmbench.render.studio.light_baking import bake_ambient
from wmbench.render.studio.materials import FINISHES, SEEDED, Material, join_by_material
from wmbench.render.studio.opengl import Buffers, Device

EDGE, SOFT_EDGE = 0.002, 0.0035  # m, the radius of a box's edges: of made things, and of food
FOOD = ("bread", "meat")
ROUNDING, SOFT_ROUNDING = 0.0015, 0.006  # m over which corners are smoothed: of made things; of domes, rods and food
INSET = 0.0003  # m by which a crate's walls end within each other, so that no two faces fight for a pixel
BEAD = 0.0013  # m, the radius of a paper cup's rolled rim
THINNEST_FLOOR = 0.001  # m; a vessel with no more is drawn as a ring, such as a roll of tape
TOUCHING = 1e-4  # m between cylinders that count as stacked
RAYS, MAP_SIDE = 48, 128  # directions and texels from which an object's own shade is baked
PAPER_WHITE = (0.95, 0.94, 0.91)
FLESH, SKIN_DEPTH = (0.93, 0.7, 0.62), 0.001  # the colour of a cut face, and the metres of skin around it


@dataclass(frozen=True)
class _Picture:
    """A file's texture, in the form of the finishes' own. Equal ones are uploaded once."""

    content: bytes

    def __call__(self) -> Array:
        return decode_texture(self.content) / np.float32(255)


@lru_cache(maxsize=128)
def bake_object(_gl: Device, model: Model) -> tuple[Piece, ...]:
    """Mesh an object in its own frame, with its own shade baked in."""
    meshes = mesh_model(model)
    blockers = [Piece(Buffers(mesh), material) for material, mesh in meshes.items()]
    pieces = []
    for material, mesh in meshes.items():
        light = np.column_stack([bake_ambient(mesh, blockers, RAYS, MAP_SIDE), mesh.light[:, 1]])
        pieces.append(Piece(Buffers(replace(mesh, light=light)), material))
    return tuple(pieces)


def mesh_model(model: Model) -> dict[Material, Mesh]:
    things = []
    for part, skin in list_skins(model):
        material = FINISHES[part.finish or model.finish]
        picture = _Picture(skin.paint.texture) if skin.paint.texture else None
        things.append((replace(material, texture=picture, tile=1.0), mesh_skin(skin)))
    for parts in _group_stacks([part for part in model.parts if not isinstance(part, Imported)]):
        finish, colour = parts[0].finish or model.finish, np.array(parts[0].colour or model.colour)
        things.append(_apply_finish(_mesh_stack(parts, finish).painted(colour), parts[0], finish))
        things += mesh_details(parts[0], finish, parts[0].colour or model.colour)
        if isinstance(parts[0], Capsules) and parts[0].cut:
            things.append((FINISHES[finish], _mesh_face(parts[0]).painted((colour + np.multiply(3, FLESH)) / 4)))
    return join_by_material(things)


def _group_stacks(parts: Sequence[Part]) -> list[list[Part]]:
    """Put each part in a list of its own, but for cylinders that look alike and stand on each other."""
    stacks: list[list[Part]] = []
    for part in parts:
        below = stacks[-1][-1] if stacks else None
        if (
            isinstance(part, Cylinder)
            and isinstance(below, Cylinder)
            and (part.colour, part.finish) == (below.colour, below.finish)
            and np.allclose(np.subtract(part.at, below.at), (0, 0, below.height), atol=TOUCHING)
        ):
            stacks[-1].append(part)
        else:
            stacks.append([part])
    return stacks


def _mesh_stack(parts: Sequence[Part], finish: str) -> Mesh:
    part = parts[0]
    if isinstance(part, Box | Crate):
        walls = []
        for solid in part.primitives():
            size = 2 * np.array(solid.size)
            size -= 2 * INSET * (size > part.wall) if isinstance(part, Crate) else 0
            walls.append(rounded.box(size, solid.object_from_primitive[:3, 3], SOFT_EDGE if finish in FOOD else EDGE))
        return join(walls)
    if isinstance(part, Capsules):
        mesh = _mesh_cut_rod(part) if part.cut else rounded.rod(part.points, part.radii, SOFT_ROUNDING)
    elif isinstance(part, Sphere):
        mesh = rounded.lathe(sphere_profile(part.radius, 96), ROUNDING)
    elif isinstance(part, Vessel):
        mesh = _mesh_vessel(part, beaded=finish == "paper")
    else:
        discs = [disc for disc in parts if isinstance(disc, Cylinder)]
        steps = [(disc.radius, disc.at[2] - part.at[2] + z) for disc in discs for z in (0, disc.height)]
        rounding = SOFT_ROUNDING if len(discs) > 1 or finish in FOOD else ROUNDING
        flat = steps[-1][1] < 2 * discs[0].radius
        mesh = rounded.lathe([(0, 0), *steps, (0, steps[-1][1])], rounding, flat=flat)
    return mesh.moved(transform(part.at))


def _mesh_cut_rod(rod: Capsules) -> Mesh:
    """Mesh a longer rod and press its end flat, so that no groove shows where two halves meet."""
    end, way = np.array(rod.points[-1]), normalise(np.subtract(rod.points[-1], rod.points[-2]))
    mesh = rounded.rod([*rod.points[:-1], end + rod.radii[-1] * way], rod.radii, SOFT_ROUNDING)
    return replace(mesh, vertices=mesh.vertices - np.outer(((mesh.vertices - end) @ way).clip(min=0), way))


def _mesh_face(rod: Capsules) -> Mesh:
    radius, way = rod.radii[-1] - min(SKIN_DEPTH, rod.radii[-1] / 2), np.subtract(rod.points[-1], rod.points[-2])
    disc = rounded.lathe([(0, -SKIN_DEPTH), (radius, -SKIN_DEPTH), (radius, INSET), (0, INSET)], INSET, flat=True)
    return disc.moved(transform(np.add(rod.at, rod.points[-1]), rotation_with_z(way)))


def inner_profile(vessel: Vessel) -> Array:
    """Return the radii and heights (N, 2) of a vessel's inner wall, from its floor to its rim."""
    heights = np.array([vessel.floor, *vessel.heights[vessel.heights > vessel.floor]])
    slope = np.gradient(np.array(vessel.radii), vessel.heights)
    across = vessel.wall * np.minimum(np.hypot(1, slope), 2)  # a leaning wall is wider than it is thick
    return np.column_stack([np.maximum(np.interp(heights, vessel.heights, vessel.radii - across), 0), heights])


def _mesh_vessel(vessel: Vessel, beaded: bool) -> Mesh:
    outside = zip(vessel.radii, vessel.heights, strict=True)
    lean = np.arctan2(vessel.radii[-1] - vessel.radii[-2], vessel.heights[1])
    lip = vessel.radii[-1] - vessel.wall * np.cos(lean), vessel.height + vessel.wall * np.sin(lean)
    profile = [(0, 0), *outside, lip, *inner_profile(vessel)[-2::-1], (0, vessel.floor)]
    if vessel.floor <= THINNEST_FLOOR and not beaded:
        hole, top = (vessel.radii[0] - vessel.wall, 0), vessel.height - vessel.wall / 4  # where its staves end
        profile = [hole, *((radius, min(height, top)) for radius, height in profile[1:-1]), hole]
    body = rounded.lathe(profile, min(ROUNDING, vessel.wall / 2))
    if not beaded:
        return body
    angles = np.linspace(-np.pi, np.pi, 17)
    centre = vessel.radii[-1] - BEAD / 2, vessel.height - BEAD
    ring = BEAD * np.column_stack([np.cos(angles), np.sin(angles)]) + centre
    return join([body, rounded.lathe(ring, rounded.STEP)])


def _apply_finish(mesh: Mesh, part: Part, finish: str) -> tuple[Material, Mesh]:
    """Choose a part's material, and paint on it what sets its finish apart besides the texture."""
    local, material = mesh.vertices - part.at, FINISHES[finish]
    if finish == "paper" and isinstance(part, Vessel):  # printed on the outside alone
        inward = (local[:, :2] * mesh.normals[:, :2]).sum(axis=1) < 0
        unprinted = inward | (mesh.normals[:, 2] > 0.5) | (local[:, 2] > part.height - 2.2 * BEAD)
        mesh = _mix(mesh, PAPER_WHITE, 0.95 * unprinted)
    elif finish == "fruit" and isinstance(part, Capsules):  # greener towards the ends, which are dark
        along = mesh.uv[:, 0]
        to_end = np.minimum(along, along.max() - along)
        mesh = _mix(mesh, mesh.colours * (0.72, 0.9, 0.9), np.clip(1.2 - to_end / 0.04, 0, 1))
        mesh = _mix(mesh, (0.25, 0.18, 0.1), np.clip(2.0 - to_end / 0.004, 0, 1))
    elif finish == "crumpled" and isinstance(part, Sphere):
        mesh = crumple(mesh)
    elif finish == "bread":  # pale where it is cut or did not brown, with seeds if it is a dome
        top = local[:, 2] > local[:, 2].max() - TOUCHING
        reach = np.hypot(local[:, 0], local[:, 1])
        domed = reach[top].max() < 0.6 * reach.max()
        pale = np.clip(1 - local[:, 2] / 0.012, 0, 1) if domed else np.clip(mesh.normals[:, 2], 0, 1) ** 2
        mesh, material = _mix(mesh, (0.96, 0.86, 0.64), 0.8 * pale), SEEDED if domed else material
    return material, mesh


def _mix(mesh: Mesh, colour: Array | tuple[float, float, float], share: Array) -> Mesh:
    return mesh.painted(mesh.colours + (colour - mesh.colours) * share[:, None])
