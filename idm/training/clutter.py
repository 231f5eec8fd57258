"""Random objects that stand around a rendered arm, or are in its hand."""

from __future__ import annotations

import numpy as np
from numpy.random import Generator

from idm.training.poses import TOOL_DOWN
from wmbench.core.geometry import Array, rotation_about_z, rotation_from_vector, transform
from wmbench.core.scene.scene import Model
from wmbench.core.scene.shapes import Box, Capsules, Crate, Cylinder, Part, Sphere, Vessel


def random_objects(rng: Generator, widest: float) -> dict[str, Model]:
    """Draw objects to hold and objects to stand about, in random proportions, for fingers that open to `widest`."""
    parts: dict[str, Part] = {}
    for index in range(6):
        rim = rng.uniform(0.03, 0.052)
        radii = (rim * rng.uniform(0.6, 0.9), rim)
        parts[f"cup{index}"] = Vessel(height=rng.uniform(0.06, 0.12), radii=radii, wall=0.0025, floor=0.005)
        side = widest * rng.uniform(0.25, 0.5 if index < 3 else 0.85)
        parts[f"block{index}"] = Box(size=(side * rng.uniform(1, 1 + index / 3), side, side))
    for index in range(3):  # these leave the fingers little room to close
        parts[f"ball{index}"] = Sphere(radius=widest * rng.uniform(0.28, 0.45))
        parts[f"can{index}"] = Cylinder(radius=widest * rng.uniform(0.28, 0.45), height=widest * rng.uniform(0.15, 1.5))
    for index in range(2):
        radius, rim = widest * rng.uniform(0.08, 0.25), rng.uniform(0.08, 0.12)
        bend = tuple((x, 3 * x * x * (-1) ** index, radius) for x in np.linspace(-0.075, 0.075, 5))
        parts[f"rod{index}"] = Capsules(points=bend, radii=(radius,) * 4)
        parts[f"bin{index}"] = Vessel(height=rng.uniform(0.15, 0.26), radii=(0.8 * rim, rim), wall=0.004, floor=0.01)
        parts[f"plate{index}"] = Vessel(height=0.025, radii=(0.6 * rim, rim), wall=0.003, floor=0.006)
        parts[f"sheet{index}"] = Box(size=tuple(rng.uniform((0.06, 0.002, 0.06), (0.2, 0.012, 0.18))))
        parts[f"disc{index}"] = Cylinder(radius=rng.uniform(0.03, 0.07), height=rng.uniform(0.02, 0.05))
        parts[f"crate{index}"] = Crate(size=tuple(rng.uniform((0.15, 0.15, 0.07), (0.35, 0.3, 0.15))), wall=0.006)
    return {name: Model(parts=(part,), mass=0.1) for name, part in parts.items()}


def arrange(rng: Generator, objects: dict[str, Model], tool: Array, opening: float) -> dict[str, Array]:
    """Pose some of the objects: a few around the arm, and often one at the fingers."""
    floor = tool[2, 3] - rng.uniform(0.02, 0.3)
    poses = {}
    for name in rng.choice(list(objects), rng.integers(0, 5), replace=False):
        bearing = rng.uniform(0, 2 * np.pi)
        spot = tool[:2, 3] + rng.uniform(0.08, 0.4) * np.array([np.cos(bearing), np.sin(bearing)])
        poses[str(name)] = transform([*spot, floor - 0.03], rotation_about_z(rng.uniform(0, 2 * np.pi)))
    if rng.random() < 0.6:
        widths = {name: _grasp_width(model) for name, model in objects.items()}
        fitting = [name for name, width in widths.items() if width <= opening + 0.006]
        # Objects that fill the opening are picked more often, as they are in a real grasp.
        odds = np.array([7 if opening - widths[name] < 0.006 else 1 for name in fitting])
        name = str(rng.choice(fitting, p=odds / odds.sum()))
        poses[name] = tool @ _tool_from_held(rng, objects[name], max(opening - widths[name], 0))
    return poses


def _grasp_width(model: Model) -> float:
    part = model.parts[0]
    if isinstance(part, Vessel):
        return part.wall if part.radii[-1] < 0.06 else np.inf
    return 2 * part.radii[0] if isinstance(part, Capsules) else float(np.ptp(model.bounds()[:, 1]))


def _tool_from_held(rng: Generator, model: Model, gap: float) -> Array:
    part, height = model.parts[0], model.bounds()[1, 2]
    shift = np.array([rng.normal(0, 0.005), rng.uniform(-0.5, 0.5) * gap, height - rng.uniform(0.005, 0.025)])
    if isinstance(part, Vessel) and not (2 * part.radii[-1] < gap + 0.01 and rng.random() < 0.3):
        shift[1] += rng.choice([-1, 1]) * part.radii[-1] * 0.95  # by the rim, not around the body
    if rng.random() < 0.25:
        shift += rng.normal((0, 0, 0.03), 0.025)  # about to be grasped, just dropped, or missed
    return transform(shift, rotation_from_vector(rng.normal(0, 0.08, 3)) @ TOOL_DOWN)
