"""Fitting a model's sizes to several photos of one object, together with its pose in each."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import least_squares

from real2sim.place.edge_likelihood import Evidence
from real2sim.place.fit import OUTLIER, YAW, Match, Shape, X, Y, edge_residuals, match
from wmbench.core.geometry import Array
from wmbench.render.mesh import Mesh
from wmbench.render.primitives import is_round

REACHES = (8.0, 8.0, 6.0, 6.0, 4.0, 4.0, 3.0, 3.0, 3.0, 3.0)  # px; wider than a pose's, since guesses are coarse
# A size that the photos do not show keeps its guess: 1 mm costs as much as 0.03 px on every sample of one photo.
GUESS_WEIGHT = 30.0  # px/m


@dataclass(frozen=True, eq=False)
class View:
    """A photo, and the object roughly placed in it."""

    evidence: Evidence
    shape: Shape
    pose: Array


def fit_sizes(build: Callable[[Array], Mesh], guess: Array, views: Sequence[View]) -> tuple[Array, list[Array]]:
    """Fit a model's sizes to several photos, and return them with its pose in each.

    Args:
        build: Makes the model's mesh of given sizes. Its meshes may differ only in where their vertices are.
        guess: The sizes to start from, in metres.
        views: The photos, each with the object roughly placed.
    """
    sizes, poses = np.array(guess, dtype=float), np.array([view.pose for view in views], float)
    free = [X, Y] if is_round(build(sizes)) else [X, Y, YAW]

    def unpack(values: Array) -> tuple[Array, Array]:
        moved = poses.copy()
        moved[:, free] = values[len(guess) :].reshape(len(views), -1)
        return values[: len(guess)], moved

    def residuals(values: Array, matches: list[Match], scale: float) -> Array:
        sizes, poses = unpack(values)
        mesh, seen = build(sizes), zip(views, poses, matches, strict=True)
        edges = [edge_residuals(replace(view.shape, mesh=mesh), pose, found, scale) for view, pose, found in seen]
        return np.concatenate([GUESS_WEIGHT * (sizes - guess), *edges])

    for reach in REACHES:
        shapes = [replace(view.shape, mesh=build(sizes)) for view in views]
        matches = [match(one, view.evidence, pose, reach) for one, view, pose in zip(shapes, views, poses, strict=True)]
        arguments = matches, max(OUTLIER, reach / 2)
        sizes, poses = unpack(least_squares(residuals, np.append(sizes, poses[:, free]), args=arguments, ftol=1e-4).x)
    return sizes, list(poses)
