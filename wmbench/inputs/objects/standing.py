"""Sizing a file's links and standing them on the table, with a refusal of what cannot be right."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from wmbench.core.geometry import Array, cross, rotation_from_vector, transform
from wmbench.core.scene.primitive import Primitive
from wmbench.core.scene.voxels import find_hollows
from wmbench.inputs.objects.link import Link
from wmbench.inputs.objects.schema import METRES, MeshFile

SHORTEST, LONGEST, LONGEST_LOOSE = 0.004, 2.5, 0.8  # m of an object's longest side
USUAL = 0.15  # m; the units that bring it nearest to this are suggested
TOPPLES, FALLS = 0.3, 0.1  # rad by which it rolls, and the share of its height that its centre of mass loses
ROLL_STEP, ROLL_STEPS = 0.002, 2000  # rad
_QUARTER = np.pi / 2
# The turns that bring each axis up. From y, it is the one that Blender and Isaac Sim make.
UPRIGHT = {
    **{"x": (0, -_QUARTER, 0), "y": (_QUARTER, 0, 0), "z": (0, 0, 0)},
    **{"-x": (0, _QUARTER, 0), "-y": (-_QUARTER, 0, 0), "-z": (np.pi, 0, 0)},
}


def bound(links: Collection[Link]) -> Array:
    corners = np.vstack([link.bounds() for link in links])
    return np.array([corners.min(axis=0), corners.max(axis=0)])


def upright(axis: str) -> Array:
    return transform(rotation=rotation_from_vector(np.array(UPRIGHT[axis], float)).round() + 0.0)


def choose_scale(entry: MeshFile, extent: Array, loose: bool) -> float:
    """Find the metres to a unit of a file whose upright box has the sides `extent` (3,)."""
    if not extent.max() > 0 or (entry.height and not extent[2] > 0):
        raise ValueError("has no extent")
    scale = entry.height / extent[2] if entry.height else METRES[entry.units] * entry.scale
    longest, length = LONGEST_LOOSE if loose else LONGEST, scale * extent.max()
    if SHORTEST <= length <= longest:
        return float(scale)
    kind = "a loose object" if loose else "an object"
    sides = " x ".join(f"{side:.3g}" for side in scale * extent)
    units = min(METRES, key=lambda units: abs(np.log(METRES[units] * extent.max() / USUAL)) + (units == "in"))
    would = METRES[units] * extent.max()
    way_out = (
        f"With `units: {units}` it is {100 * would:.3g} cm long. Or state" if SHORTEST < would < longest else "State"
    )
    limits = f"{1000 * SHORTEST:g} mm to {longest:g} m long"
    raise ValueError(f"would be {sides} m, and {kind} is {limits}. {way_out} its true `height`, in metres")


def settle(solids: Sequence[Primitive], up: str, stated: bool) -> Array:
    """Find the small turn (4, 4) that brings a loose object to rest.

    One that falls over, or whose hollow opens sideways, has the wrong axis `up`, unless the user has `stated` it.
    """
    if not stated and not _opens_upwards(solids):
        for axis in ("y", "z"):
            turned = [solid.moved(upright(axis) @ upright(up).T) for solid in solids]
            if axis != up and _opens_upwards(turned):
                raise ValueError(f"lies on its side, with its hollow open along {axis}. {_advise(axis, up)}")
    down, falls = _roll(solids)
    if falls and not stated:
        others = (axis for axis in ("y", "z", "x", "-y", "-z", "-x") if axis != up)
        stands = next((a for a in others if not _roll([s.moved(upright(a) @ upright(up).T) for s in solids])[1]), None)
        raise ValueError(f"falls over with {up} up. {_advise(stands, up)}")
    pivot, is_round = cross(down, np.array([0, 0, -1.0])), any(one.kind in ("capsule", "cylinder") for one in solids)
    if falls or is_round or np.linalg.norm(pivot) < 1e-4:  # the corners of a round solid only stand in for it
        return np.eye(4)
    return transform(rotation=rotation_from_vector(pivot / np.linalg.norm(pivot) * np.arccos(-down[2])))


def _advise(better: str | None, up: str) -> str:
    return (
        f"Write `up: {better}`, or `up: {up}` if that is meant" if better else "Turn it in the file, or state its `up`"
    )


def _opens_upwards(solids: Sequence[Primitive]) -> bool:
    """Tell whether it has a hollow like a cup's or a plate's: open above, and at least half as wide as itself."""
    extent = np.ptp([solid.bounds() for solid in solids], axis=(0, 1))
    return any(one.open_above and (np.array(one.size) > extent / 2).all() for one in find_hollows(solids))


def _roll(solids: Sequence[Primitive]) -> tuple[Array, bool]:
    """Roll it until its centre of mass sinks no more. Return what is then down (3,), and whether it fell."""
    centres, volumes = [one.object_from_primitive[:3, 3] for one in solids], [one.volume() for one in solids]
    whole = Primitive.around(np.vstack([solid.corners() for solid in solids]))
    assert whole.hull
    corners, down = whole.corners() - np.average(centres, axis=0, weights=volumes), np.array([0, 0, -1.0])
    for _ in range(ROLL_STEPS):
        contact = corners[np.argmax(corners @ down)]
        lever = contact - (contact @ down) * down
        down = down - ROLL_STEP * lever / max(float(np.linalg.norm(lever)), 1e-12)
        down /= np.linalg.norm(down)
    sides = np.vstack([down, whole.hull.planes[whole.hull.planes[:, :3] @ down > np.cos(5 * ROLL_STEP), :3]])
    heights = (corners @ sides.T).max(axis=0)
    down = sides[np.argmin(heights)]
    return down, bool(-down[2] < np.cos(TOPPLES) and heights.min() < (1 - FALLS) * -corners[:, 2].min())
