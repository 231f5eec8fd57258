"""Fitting a model's sizes to several photos of one object, together with its pose in each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from real2sim.place.edge_likelihood import Evidence
from real2sim.place.fit import OUTLIER, YAW, Shape, X, Y, match
from wmbench.core.geometry import Array
from wmbench.render.mesh import Mesh
from wmbench.render.primitives import is_round

NUDGE = 1e-6  # m or rad, for derivatives
REACHES = (8.0, 8.0, 6.0, 6.0, 4.0, 4.0, 3.0, 3.0, 3.0, 3.0)  # px; wider than a pose's, since guesses are coarse
STEPS = 4  # of Gauss-Newton for each set of matches
# A size that the photos do not show keeps its guess: 1 mm costs as much as 0.03 px on every sample of one photo.
GUESS_WEIGHT = 30.0  # px/m


@dataclass(frozen=True, eq=False)
class View:
    """A photo, and the object roughly placed in it."""

    evidence: Evidence
    shape: Shape
    pose: Array


def fit_sizes(build: Callable[[Array], Mesh], guess: Array, views: Sequence[View]) -> tuple[Array, list[Array]]:
    """The sizes, in metres, and each view's pose. `build` makes meshes that differ only in where their vertices are."""
    sizes, poses = np.array(guess, dtype=float), [view.pose.copy() for view in views]
    free = [X, Y] if is_round(build(sizes)) else [X, Y, YAW]
    for reach in REACHES:
        mesh = build(sizes)
        matches = [match(replace(v.shape, mesh=mesh), v.evidence, p, reach) for v, p in zip(views, poses, strict=True)]
        for _ in range(STEPS):
            meshes = [build(sizes), *(build(sizes + nudge) for nudge in NUDGE * np.eye(len(sizes)))]
            unknowns = len(sizes) + len(free) * len(views)
            rows, misses = [GUESS_WEIGHT * np.eye(len(sizes), unknowns)], [GUESS_WEIGHT * (sizes - guess)]
            for index, (view, pose, (lines, offsets, strengths)) in enumerate(zip(views, poses, matches, strict=True)):
                trials = [(pose, mesh) for mesh in meshes] + [(pose + n, meshes[0]) for n in NUDGE * np.eye(4)[free]]
                pixels = np.array([view.shape.project(at, lines.points(mesh)) for at, mesh in trials])
                across = np.sum((pixels - lines.pixels) * lines.normals, axis=-1) - offsets
                weights = strengths / np.sqrt(len(lines) * (1 + (across[0] / max(OUTLIER, reach / 2)) ** 2))
                first = len(sizes) + len(free) * index
                rows.append(np.zeros((len(lines), unknowns)))
                rows[-1][:, np.r_[: len(sizes), first : first + len(free)]] = (weights * (across[1:] - across[0])).T
                rows[-1] /= NUDGE
                misses.append(weights * across[0])
            step = np.linalg.lstsq(np.concatenate(rows), -np.concatenate(misses))[0]
            sizes += step[: len(sizes)]
            for pose, change in zip(poses, step[len(sizes) :].reshape(len(views), -1), strict=True):
                pose[free] += change
    return sizes, poses
