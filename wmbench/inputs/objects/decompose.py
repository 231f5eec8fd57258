"""Convex decomposition, which keeps a cup hollow and a handle open."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import fast_simplification
import numpy as np
import trimesh
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import ConvexHull, KDTree, QhullError

from wmbench.core.geometry import Array
from wmbench.core.scene.imported import DIGITS
from wmbench.core.scene.primitive import Primitive
from wmbench.inputs.objects.copies import cache_folder
from wmbench.inputs.objects.skins import enclosed_volume, open_edges, weld
from wmbench.utils.cache import code_digest, lookup, store
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError

TOLERANCE, TOLERANCES = 0.02, (0.001, 0.01)  # of an object's length; m at least and at most
SAMPLES = 30_000  # on a surface at most, to find how far it lies from its hull
MOST_SHELLS = 32  # that are decomposed one by one; more are merged first
FACES, SHRINKAGE = (1500, 4000, 10_000), 0.03  # that a shell is decimated to, until it loses no more of its volume
SMALL_HOLE, UNDERSIDE = 0.25, 0.1  # of a shell's length; of its height. A scan has such holes where it saw nothing.
MOST_VERTICES, SLACK = 64, 1e-4  # of a hull, as PhysX takes them; m by which leaving vertices out may shrink it
SMALLEST = 1e-10  # m^3 of a hull; less is a splinter that engines refuse
LONGEST_WAIT = 900  # s
WORKER = Path(__file__).with_name("coacd_worker.py")

_Shell = tuple[Array, Array]  # vertices (V, 3) and faces (F, 3)


def default_tolerance(length: float) -> float:
    return float(np.clip(TOLERANCE * length, *TOLERANCES))


def decompose(triangles: Array, tolerance: float, dent: float | None = None) -> list[Primitive]:
    """Cover a surface (F, 3, 3) with hulls that bridge no dent deeper than about `tolerance` metres.

    A shell with no deeper dent than `dent`, by default the same, becomes one hull.
    The same surface gives the same hulls, which are cached. Raise `ValueError` if CoACD cannot do it.
    """
    vertices, faces = weld(triangles)
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    faces = faces[np.sort(np.unique(np.sort(faces, axis=1), return_index=True, axis=0)[1])]  # some files double them
    clouds, concave = [], []
    for shell, is_closed in _split(vertices.round(DIGITS + 2), faces) if len(faces) else ():
        if _is_convex(*shell, dent or tolerance):
            clouds.append(shell[0])
        else:
            concave.append((shell, is_closed))
    if concave:  # Decimating and remeshing make pieces bulge, which would put a flat underside into the table.
        low, high = vertices.min(axis=0).round(DIGITS), vertices.max(axis=0).round(DIGITS)
        clouds += [points.clip(low, high) for points in _look_up_or_run(concave, tolerance)]
    return [Primitive.around(points) for points in map(_thin_out, clouds) if _hull_volume(points) > SMALLEST]


def _split(vertices: Array, faces: Array) -> Iterator[tuple[_Shell, bool]]:
    """Yield each closed shell, right side out, and then all the rest as one. Each comes with whether it is closed."""
    count, labels = _label(faces[:, [0, 1, 1, 2]].reshape(-1, 2), len(vertices))
    rest = np.ones(len(faces), bool)
    for label in np.unique(labels[faces[:, 0]]) if count <= MOST_SHELLS else ():
        own = labels[faces[:, 0]] == label
        points, closed = _cap(*_compact(vertices, faces[own]))
        if _is_manifold(closed) and abs(volume := enclosed_volume(points[closed])) > SMALLEST:
            rest &= ~own
            yield (points, closed[:, :: 1 if volume > 0 else -1]), True
    if rest.any():
        yield _compact(vertices, faces[rest]), False


def _is_convex(vertices: Array, faces: Array, dent: float) -> bool:
    """Tell whether a surface lies close under all of its hull, so that nothing could get in between."""
    if _hull_volume(vertices) <= SMALLEST:
        return False
    hull = trimesh.Trimesh(vertices, ConvexHull(vertices).simplices, process=False)
    surface = trimesh.Trimesh(vertices, faces, process=False)
    if not len(open_edges(faces)) and abs(surface.volume) > 0.99 * _hull_volume(vertices):
        return True
    near = KDTree(
        trimesh.sample.sample_surface(surface, int(min(20 * surface.area / dent**2 + 100, SAMPLES)), seed=0)[0]
    )
    return bool(
        near.query(trimesh.sample.sample_surface(hull, 3000, seed=0)[0], distance_upper_bound=dent)[0].max() < dent
    )


def _label(edges: Array, count: int) -> tuple[int, Array]:
    return connected_components(coo_array((np.ones(len(edges)), edges.T), (count, count)), directed=False)


def _compact(vertices: Array, faces: Array) -> _Shell:
    used, faces = np.unique(faces, return_inverse=True)
    return vertices[used], faces.reshape(-1, 3)


def _is_manifold(faces: Array) -> bool:
    edges = faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2).astype(np.int64) @ (faces.max() + 1, 1)
    return not len(open_edges(faces)) and len(np.unique(edges)) == len(edges)


def _cap(vertices: Array, faces: Array) -> _Shell:
    """Close a shell's small holes, and those in its underside. Another may be the mouth of a cup of no thickness."""
    edges, (_, _, height), low = open_edges(faces), np.ptp(vertices, axis=0), vertices[:, 2].min()
    length, loops = np.ptp(vertices, axis=0).max(), _label(edges, len(vertices))[1][edges[:, 0]]
    for loop in (edges[loops == label] for label in np.unique(loops)):
        rim = vertices[loop[:, 0]]
        if np.ptp(rim, axis=0).max() < SMALL_HOLE * length or rim[:, 2].max() < low + UNDERSIDE * height:
            faces = np.vstack([faces, np.column_stack([loop[:, ::-1], np.full(len(loop), len(vertices))])])
            vertices = np.vstack([vertices, rim.mean(axis=0)])
    return vertices, faces


def _decimate(vertices: Array, faces: Array) -> _Shell:
    """Decimate a closed shell as far as keeps it whole, since CoACD's time grows with its faces."""
    volume, length = enclosed_volume(vertices[faces]), np.ptp(vertices, axis=0).max()
    for count in (count for count in FACES if count < len(faces)):
        points, fewer = fast_simplification.simplify(vertices / length, faces, target_count=count, agg=5)
        if _is_manifold(fewer) and abs(enclosed_volume(length * points[fewer]) / volume - 1) < SHRINKAGE:
            return length * points, fewer
    return vertices, faces


def _look_up_or_run(shells: list[tuple[_Shell, bool]], tolerance: float) -> list[Array]:
    code = *map(code_digest, (Path(__file__), WORKER)), version("coacd"), version("fast-simplification")
    key, folder = digest(code, shells, tolerance), cache_folder()
    if folder and (found := lookup(folder / f"{key}.json", key)):
        return [np.array(points) for points in found]
    clouds = _run_coacd([_decimate(*shell) if is_closed else shell for shell, is_closed in shells], tolerance)
    if folder:
        with suppress(OSError, WmbenchError):  # a cache that cannot be written only costs time
            store(folder / f"{key}.json", key, [points.tolist() for points in clouds])
    return clouds


def _run_coacd(shells: list[_Shell], tolerance: float) -> list[Array]:
    with tempfile.TemporaryDirectory(prefix="wmbench-") as folder:
        source, target = Path(folder, "meshes.npz"), Path(folder, "hulls.npz")
        np.savez(source, *(array for shell in shells for array in shell))
        command = [sys.executable, "-P", str(WORKER), str(source), str(target), repr(tolerance)]
        alone = os.environ | {"OMP_NUM_THREADS": "1"}  # its pieces depend on how its threads take turns
        try:
            done = subprocess.run(command, cwd=folder, env=alone, capture_output=True, timeout=LONGEST_WAIT)
        except subprocess.TimeoutExpired as error:
            raise ValueError(f"its decomposition takes over {LONGEST_WAIT} s. Raise its `tolerance`") from error
        if not target.is_file():
            said = (done.stdout + done.stderr).decode(errors="replace").strip().rpartition("\n")[2][-120:]
            raise ValueError(f"CoACD cannot decompose it ({said or done.returncode}). Repair or remesh it")
        with np.load(target) as hulls:
            return [points.round(DIGITS) for points in hulls.values()]


def _hull_volume(points: Array) -> float:
    try:
        return float(ConvexHull(points).volume)
    except (QhullError, ValueError):
        return 0.0


def _thin_out(points: Array) -> Array:
    """Keep the vertices that shape a hull most: each time, the one that lies furthest outside those kept."""
    if _hull_volume(points) <= SMALLEST:
        return points
    points = points[ConvexHull(points).vertices]
    axes = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)[2]
    kept = set((points @ np.vstack([axes, -axes, np.eye(3), -np.eye(3)]).T).argmax(axis=0).tolist())
    if _hull_volume(points[sorted(kept)]) <= SMALLEST:
        kept = set(range(min(len(points), MOST_VERTICES)))
    while len(kept) < MOST_VERTICES:
        planes = ConvexHull(points[sorted(kept)]).equations
        outside = (points @ planes[:, :3].T + planes[:, 3]).max(axis=1)
        if outside.max() < SLACK:
            break
        kept.add(int(outside.argmax()))
    return points[sorted(kept)]
