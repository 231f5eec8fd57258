"""Energy that comes from nowhere."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from scipy.ndimage import label, maximum_filter1d

from wmbench.core.geometry import Array, apply
from wmbench.core.judge.condition import members
from wmbench.core.judge.contact import touching
from wmbench.core.rollout import Rollout
from wmbench.core.scene.scene import Model
from wmbench.core.scene.shapes import Primitive
from wmbench.synthetic.audit.flaw import Flaw

GRAVITY = 9.81  # m/s^2
MOST_GAIN = 0.005  # m that the gain would raise the object by; speeds from samples and sprung contacts make up to 1 mm
AROUND_TOUCH = 5  # samples; a contact flickers, and may begin between two


def check_energy(rollout: Rollout) -> Iterator[Flaw]:
    """Check that the objects' potential and kinetic energy only falls while no arm touches any."""
    masses, scene = point_masses(rollout), rollout.scene
    if not masses:
        return
    weights = GRAVITY * np.array([mass for _, mass in masses.values()])
    energy = weights * np.column_stack([_height(points, rollout.time) for points, _ in masses.values()])
    touched = touching(rollout, set(masses), members(scene, "robot"))
    stretches, count = label(~maximum_filter1d(touched, AROUND_TOUCH))
    for number in range(1, count + 1):
        samples = np.flatnonzero(stretches == number)
        change = energy[samples] - energy[samples[0]]
        peak = int(np.argmax(change.sum(axis=1)))
        most = int(np.argmax(change[peak]))
        if (rise := change[peak].sum() / weights[most]) > MOST_GAIN:
            name = list(masses)[most]
            message = f"With no arm touching it, '{name}' gains the energy to rise by {1000 * rise:.0f} mm."
            remedy = f"Keep '{name}' from being pressed into anything: give it room, or thicker and heavier parts."
            yield Flaw("energy", message, remedy, float(rollout.video_time[samples[peak]]))
            return


def _height(points: Array, time: Array) -> Array:
    """Return the energy (T,) of points (T, N, 3) over their weight: at the start, then between each two samples."""
    speeds = np.diff(points, axis=0) / np.diff(time)[:, None, None]
    moving = (points[1:, :, 2] + points[:-1, :, 2]) / 2 + (speeds**2).sum(axis=-1) / (2 * GRAVITY)
    return np.concatenate([points[:1, :, 2], moving]).mean(axis=1)


def point_masses(rollout: Rollout) -> dict[str, tuple[Array, float]]:
    """Reduce each object that can move to points (T, N, 3), and its whole mass, which they share equally."""
    scene = rollout.scene
    found = {
        name: (apply(rollout.world_from_body[name][:, None], _equivalent_points(body.model)), body.model.mass)
        for name, body in scene.bodies.items()
        if not body.model.fixed
    }
    for name, points in rollout.points.items():
        soft = scene.cloths[name] if name in scene.cloths else scene.liquids[name]
        found[name] = (points.reshape(len(points), -1, 3), soft.model.mass)
    return found


@lru_cache(maxsize=256)
def _equivalent_points(model: Model) -> Array:
    """Find six points (6, 3) with the object's centre of mass and inertia."""
    solids = model.primitives()
    points = np.concatenate([apply(solid.object_from_primitive, _star(np.diag(_spread(solid)))) for solid in solids])
    weights = np.repeat([solid.volume() for solid in solids], 6)
    variances, axes = np.linalg.eigh(np.cov(points.T, aweights=weights, bias=True))
    return np.average(points, axis=0, weights=weights) + _star((axes * np.sqrt(variances.clip(min=0))).T)


def _star(deviations: Array) -> Array:
    """Make six points whose standard deviations are the rows of `deviations` (3, 3)."""
    return np.sqrt(3) * np.concatenate([deviations, -deviations])


def _spread(solid: Primitive) -> Array:
    """Return the standard deviations (3,) of its mass. A capsule is taken as a cylinder, a hull as a box."""
    if solid.kind in ("box", "hull"):
        return np.divide(solid.size, np.sqrt(3))
    radius = solid.size[0]
    return np.array([radius / 2, radius / 2, solid.volume() / (2 * np.pi * radius**2) / np.sqrt(3)])
