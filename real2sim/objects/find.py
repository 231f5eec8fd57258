"""Taking a fitted scene apart: the objects, each with a model and its own Gaussians, and the room."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from real2sim.capture.views import View
from real2sim.objects.bodies import build_model, flatten_underside
from real2sim.objects.convex_cover import PIECES, distance_to_hull, signed_distance
from real2sim.objects.inpainting import inpaint_object, inpaint_table
from real2sim.objects.photo_consistency import PhotoConsistency
from real2sim.objects.shape_candidates import Guess
from real2sim.objects.shape_fitting import fit_shape, guess_shapes
from real2sim.objects.space_carving import CELLS, Blob, find_blobs
from real2sim.objects.surface import fit_surface
from wmbench.core.geometry import Array, apply, invert
from wmbench.core.scene.scene import Model
from wmbench.render.mesh import Mesh
from wmbench.render.primitives import mesh_parts
from wmbench.render.splats.gaussians import Splats, join_splats

AROUND = 2.5  # cells outside an object's hull in which Gaussians are its own
OVER_TABLE = 1.2  # cells; lower Gaussians are the table's, unless they are in the object
SAME = 0.3  # of a lump must lie in an earlier object's hull to be a part of it


@dataclass(frozen=True, eq=False)
class Thing:
    kind: str
    model: Model
    table_from_object: Array
    splats: Splats  # in its own frame
    surface: Mesh | None = None  # of one that is no simple shape; its model's parts are then only a rough cover


def segment_scene(
    splats: Splats,
    views: Sequence[View],
    away: float,
    wanted: Callable[[Array], bool],
    progress: Callable[[int, int], None],
) -> tuple[list[Thing], Splats]:
    """Split a scene into the objects that stand at `wanted` places, and the room.

    Lengths are in metres, the table is at z = 0, and the cameras are `away` from the origin.
    """
    cell, found, surfaces = away / CELLS, list[Guess](), list[Mesh | None]()
    blobs = [blob for blob in find_blobs(splats, views, away) if wanted(blob.points.mean(axis=0))]
    near = [mask_blob(blob, splats) for blob in blobs]
    for number, blob in enumerate(blobs):
        progress(number, len(blobs))
        if all(np.mean(distance_to_hull(_vertices(guess), blob.points) < AROUND * cell) < SAME for guess in found):
            others = splats[np.any([np.zeros(len(splats), bool), *near[number + 1 :]], axis=0) & ~near[number]]
            photos = PhotoConsistency(blob, views, others, [one.shape for one in found])
            if guess := fit_shape(blob, photos):
                found.append(guess)
                is_lump = guess.kind == PIECES
                surfaces.append(flatten_underside(fit_surface(guess.shape, photos, cell)) if is_lump else None)
    if not found:
        return [], splats
    owners, things = _assign_owners(found, splats, cell), []
    for number, guess in enumerate(found):
        (parts, pose), own = guess.shape, splats[owners == number]
        mesh, others = mesh_parts(parts), splats[(owners >= 0) & (owners != number)]
        if guess.kind != PIECES:  # those reach past the object here and there
            own = inpaint_object(own, mesh.moved(pose).triangles, others, views)
        colour = np.median(own.colours, axis=0) if len(own) else np.full(3, 0.5)
        model = build_model(parts, colour, surfaces[number])
        things.append(Thing(guess.kind, model, pose, own.moved(invert(pose)), surfaces[number]))
    whole = join_splats([thing.splats.moved(thing.table_from_object) for thing in things])
    return things, inpaint_table(splats[owners < 0], whole, [_vertices(guess)[:, :2] for guess in found], views, cell)


def find_real_blobs(splats: Splats, views: Sequence[View], away: float) -> list[Blob]:
    """Find the blobs that the photos bear out, without fitting their shapes."""
    blobs = find_blobs(splats, views, away)
    return [blob for blob in blobs if guess_shapes(blob, PhotoConsistency(blob, views, splats[:0], []))]


def mask_blob(blob: Blob, splats: Splats) -> Array:
    """Mark the Gaussians (N,) that belong to a blob."""
    return (blob.depth_at(splats.means) > -AROUND * blob.cell) & (splats.means[:, 2] > OVER_TABLE * blob.cell)


def _vertices(guess: Guess) -> Array:
    parts, pose = guess.shape
    return apply(pose, mesh_parts(parts).vertices)


def _assign_owners(found: Sequence[Guess], splats: Splats, cell: float) -> Array:
    """Assign each Gaussian (N,) the number of its object, or -1."""
    owners, nearest = np.full(len(splats), -1), np.full(len(splats), np.inf)
    for number, guess in enumerate(found):
        parts, pose = guess.shape
        near = np.flatnonzero(distance_to_hull(_vertices(guess), splats.means) < AROUND * cell)
        gap = signed_distance(parts, apply(invert(pose), splats.means[near]))
        own = ((splats.means[near, 2] > OVER_TABLE * cell) | (gap < cell / 2)) & (gap < nearest[near])
        owners[near[own]], nearest[near[own]] = number, gap[own]
    return owners
