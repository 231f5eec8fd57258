"""Least squares over the shapes of a photo, alone or together with its camera."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.optimize import least_squares

from real2sim.photo.camera.estimate import CameraEstimate
from real2sim.photo.creases import Creases
from real2sim.photo.outline import DIRECTIONS, Outline
from real2sim.photo.solid import CREASE_POINTS, Form, Solid, make_table
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array

TABLE = "table"
# Neighbouring points of an outline err alike, so all count for this many independent ones, and a crease for that many.
INDEPENDENT, INDEPENDENT_IN_CREASE = 20, 3
OUTLIER = 2.0  # sigmas at which a point has half its weight
STATED_SIGMA = 0.01  # of a stated size
NUDGE = 1e-4  # for derivatives by differences


@dataclass(frozen=True, eq=False)
class Thing:
    """One marked thing, as far as it is fitted."""

    form: Form
    values: Array
    below: str  # the thing that it stands on or belongs to, or the table
    outline: Outline
    sigma: float  # px, of a point of its outline
    stated: Mapping[str, float] = field(default_factory=dict)  # m
    creases: Creases | None = None

    def distances(self, solid: Solid, camera: Camera) -> tuple[Array, Array]:
        return self.outline.distances([camera.project(piece) for piece in solid.pieces])

    def size_errors(self, solid: Solid) -> Array:
        """Return the logarithms of its sizes over the stated ones."""
        return np.array([math.log(solid.stated_sizes[name] / size) for name, size in self.stated.items()])

    def residuals(self, values: Array, solid: Solid, camera: Camera, scaled: bool = True) -> Array:
        """Count in sigmas how badly a solid fits. Unless the scene is `scaled`, only ratios of stated sizes count."""
        outside, beyond = self.distances(solid, camera)
        weight = math.sqrt(INDEPENDENT * max(self.outline.seen, 0.2) / len(outside))
        parts = [
            _soften(outside / self.sigma) * self.outline.weights * weight * self.outline.trust,
            _soften(beyond / self.sigma) * math.sqrt(INDEPENDENT / 2 / len(DIRECTIONS)) * self.outline.trust,
            self.form.priors(values),
        ]
        if self.stated:
            errors = self.size_errors(solid)
            parts.append((errors if scaled else errors - errors.mean()) / STATED_SIGMA)
        if self.creases:
            across = self.creases.distances(camera.project(solid.creases))
            parts.append(_soften(across / self.sigma) * math.sqrt(INDEPENDENT_IN_CREASE / CREASE_POINTS))
        return np.concatenate(parts)


def _soften(sigmas: Array) -> Array:
    """Turn residuals into those whose squares are Cauchy's loss."""
    return np.sign(sigmas) * OUTLIER * np.sqrt(np.log1p((sigmas / OUTLIER) ** 2))


def fit_alone(thing: Thing, camera: Camera, below: Solid, gain: float) -> tuple[Thing, float]:
    """Fit one thing under a fixed camera, and return its cost in squared sigmas too."""

    def residuals(step: Array) -> Array:
        values = thing.values + step
        return thing.residuals(values, thing.form.place(values, camera, below), camera, scaled=False)

    step, cost, _ = _minimise(residuals, lambda at: differentiate(residuals, at), len(thing.values), 20, gain)
    return replace(thing, values=thing.values + step), cost + thing.form.complexity


def differentiate(function: Callable[[Array], Array], at: Array) -> Array:
    here = function(at)
    return np.column_stack([function(at + step) - here for step in NUDGE * np.eye(len(at))]) / NUDGE


def _minimise(
    residuals: Callable[[Array], Array], jacobian: Callable[[Array], Array], count: int, rounds: int, gain: float
) -> tuple[Array, float, Array]:
    """Find a step from zero, until a round saves less than `gain` of the cost. Return its cost and Jacobian too."""
    found = least_squares(residuals, np.zeros(count), jacobian, method="lm", x_scale="jac", ftol=gain, max_nfev=rounds)
    return found.x, 2 * found.cost, found.jac


@dataclass(frozen=True, eq=False)
class Layout:
    """The camera and all things, each listed after what it stands on."""

    prior: CameraEstimate  # of the working picture
    directions: Array  # (10, K), in which the camera and the table may move
    shift: Array  # (K,) sigmas along them
    things: Mapping[str, Thing] = field(default_factory=dict)
    cost: float = 0.0  # squared sigmas
    covariance: Array = field(default_factory=lambda: np.zeros((0, 0)))  # of `shift`, and then of all values

    @property
    def view(self) -> CameraEstimate:
        return self.prior.moved(self.directions @ self.shift)

    def solids(self) -> dict[str, Solid]:
        view = self.view
        solids = {TABLE: make_table(view.table_height)}
        for name, thing in self.things.items():
            solids[name] = thing.form.place(thing.values, view.camera, solids[thing.below])
        return solids

    def stepped(self, step: Array) -> Layout:
        """Add a step to `shift`, and then to the values of each thing."""
        shift, *steps = np.split(step, np.cumsum(self._counts)[:-1])
        things = zip(self.things.items(), steps, strict=True)
        moved = {name: replace(thing, values=thing.values + own) for (name, thing), own in things}
        return replace(self, shift=self.shift + shift, things=moved)

    @property
    def _counts(self) -> list[int]:
        return [len(self.shift), *(len(thing.values) for thing in self.things.values())]

    def _residuals(self) -> list[Array]:
        camera, solids = self.view.camera, self.solids()
        return [
            self.shift,
            *(thing.residuals(thing.values, solids[name], camera) for name, thing in self.things.items()),
        ]

    def _jacobian(self) -> Array:
        """Differentiate the residuals. A thing's values move only itself and what stands on it."""
        camera, solids, blocks = self.view.camera, self.solids(), self._residuals()
        here, ends = np.concatenate(blocks), np.cumsum([len(block) for block in blocks])
        rows = {name: slice(start, end) for name, start, end in zip(self.things, ends, ends[1:], strict=False)}
        steps = NUDGE * np.eye(len(self.shift))
        columns = [np.concatenate(replace(self, shift=self.shift + step)._residuals()) for step in steps]
        for name, thing in self.things.items():
            for step in NUDGE * np.eye(len(thing.values)):
                moved, column = dict[str, Solid](), here.copy()
                for other, one in self.things.items():
                    if other == name or one.below in moved:
                        values = one.values + step if other == name else one.values
                        moved[other] = one.form.place(values, camera, moved.get(one.below, solids[one.below]))
                        column[rows[other]] = one.residuals(values, moved[other], camera)
                columns.append(column)
        return (np.array(columns) - here).T / NUDGE

    def fitted(self, rounds: int = 25) -> Layout:
        """Fit the camera and all things together."""
        step, cost, jacobian = _minimise(
            lambda step: np.concatenate(self.stepped(step)._residuals()),
            lambda step: self.stepped(step)._jacobian(),
            sum(self._counts),
            rounds,
            2e-3,
        )
        cost += sum(thing.form.complexity for thing in self.things.values())
        covariance = np.linalg.inv(jacobian.T @ jacobian + 1e-6 * np.eye(len(step)))
        return replace(self.stepped(step), cost=cost, covariance=covariance)

    def sigmas(self, measure: Callable[[Layout], Array]) -> Array:
        """Estimate the standard deviations (N,) of any figures (N,) of the fitted layout."""
        slopes = differentiate(lambda step: measure(self.stepped(step)), np.zeros(len(self.covariance)))
        return np.sqrt(np.einsum("ni,ij,nj->n", slopes, self.covariance, slopes).clip(0))
