"""How sure a fitted layout is, and what in it cannot be right."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from real2sim.photo.fittings import Front
from real2sim.photo.segment import HANDLE
from real2sim.photo.solid import Solid
from real2sim.photo.solve import Layout, Thing
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.utils.errors import WmbenchError

UNSURE, UNKNOWN = 0.015, 0.08  # m, the sigmas above which an object gets a warning, and the photo is refused
MOST_TILT = np.radians(8)  # the sigma of the camera's pitch, likewise
CONTRADICTION, SUSPICION = 0.15, 0.06  # shares by which a stated size differs from what the rest of the photo says
SIGNIFICANT = 25.0  # squared sigmas that it must also cost
STRAY, STRAY_SHARE, MOST_STRAY = 2.0, 0.05, 0.25  # px and share of its size; the share of an outline that may be so far
SMALLEST, LARGEST, FARTHEST = 0.005, 1.5, 4.0  # m: the sizes of what stands on a table, and its distance
LEAST_SLOPE = 0.05  # of a line of sight that meets the table


def measure_sigmas(layout: Layout, anchor: Array | None) -> dict[str, tuple[float, float]]:
    """Estimate the sigmas of each thing's position and of its least certain side, in metres.

    Positions count from the table's point at the pixel `anchor`, or else in the world, which is then the arm's.
    """

    def measure(one: Layout) -> Array:
        solids = one.solids()
        origin = np.zeros(3) if anchor is None else np.nan_to_num(one.view.on_table(anchor))
        return np.ravel([[solids[name].world_from_solid[:3, 3] - origin, solids[name].size] for name in one.things])

    sigmas = layout.sigmas(measure).reshape(-1, 2, 3)
    return {
        name: (float(np.linalg.norm(own[0])), float(own[1].max()))
        for name, own in zip(layout.things, sigmas, strict=True)
    }


def measure_residual(thing: Thing, solid: Solid, camera: Camera) -> tuple[float, bool]:
    """Return the mean pixels between a thing's outline and its shape's, and whether the shape explains it badly."""
    distances = np.abs(thing.distances(solid, camera)[0])
    stray = np.average(distances > max(STRAY, STRAY_SHARE * thing.outline.size), weights=thing.outline.weights)
    return float(distances.mean()), bool(
        stray > MOST_STRAY and not (isinstance(thing.form, Front) and thing.outline.trust < 1)
    )


def check_possible(layout: Layout) -> None:
    """Refuse things that cannot be standing on this table, or that no arm could open."""
    camera, solids, faces = layout.view.camera, layout.solids(), dict[str, int]()
    for name, thing in layout.things.items():
        towards, size = solids[name].world_from_solid[:3, 3] - camera.position, solids[name].size.max()
        lowest = camera.rays([thing.outline.corners[:, 0].mean(), thing.outline.corners[1, 1]])
        if thing.below == "table" and (lowest[2] > -LEAST_SLOPE or np.linalg.norm(towards) > FARTHEST):
            raise WmbenchError(
                f"'{name}' cannot stand on the table where it is seen. Check its mark, or state its `on`."
            )
        if not name.endswith(HANDLE) and not SMALLEST < size < LARGEST:
            raise WmbenchError(f"'{name}' would be {1000 * size:.0f} mm long. Check its mark, and the stated sizes.")
        if isinstance(thing.form, Front) and faces.setdefault(thing.below, thing.form.face) != thing.form.face:
            raise WmbenchError(
                f"'{name}' is in another side of '{thing.below}' than its other fronts. Mark one side's."
            )
        if isinstance(thing.form, Front) and thing.form.shut and name + HANDLE not in layout.things:
            raise WmbenchError(f"'{name}' is shut, and has nothing to be pulled by. Mark its `handle: [x, y]`.")


def check_tilt(layout: Layout) -> None:
    """Refuse objects that say no more of the camera's pitch than is usual, such as balls."""
    if layout.sigmas(lambda one: np.arcsin(one.view.camera.rotation[2, 2:]))[0] > MOST_TILT:
        cause = "The marked objects' shape does not tell how steeply the camera looks down."
        raise WmbenchError(f"{cause} Mark a box, cup or plate too, or lay a sheet of paper in view.")


def check_stated(layout: Layout) -> Iterator[str]:
    """Compare each stated size with what the photo says without it. Refuse a contradiction, and yield doubts."""
    for name, thing in layout.things.items():
        others = sum(len(one.stated) for one in layout.things.values()) - 1
        for side, stated in thing.stated.items() if others or layout.prior.source != "objects" else ():
            rest = {key: size for key, size in thing.stated.items() if key != side}
            free = replace(layout, things={**layout.things, name: replace(thing, stated=rest)}).fitted(10)
            seen = free.solids()[name].stated_sizes[side]
            if layout.cost - free.cost > SIGNIFICANT and (error := abs(np.log(seen / stated))) > SUSPICION:
                said = f"The {side} of '{name}' is stated as {1000 * stated:.0f} mm"
                doubt = f"{said}, but by all else it is {1000 * seen:.0f} mm."
                if error > CONTRADICTION:
                    raise WmbenchError(f"{doubt} Check the stated sizes, and what it stands `on`.")
                yield doubt


def check_sigmas(sigmas: dict[str, tuple[float, float]], source: str) -> Iterator[str]:
    """Refuse a photo that leaves an object's place or size open, and yield a warning for those that are unsure."""
    worst = {name: max(own) for name, own in sigmas.items()}
    more = "mark more boxes or round things, or lay a sheet of paper in view" if source == "objects" else "or its shape"
    if max(worst.values()) > UNKNOWN:
        name = max(worst, key=worst.__getitem__)
        raise WmbenchError(f"This photo leaves '{name}' open by {1000 * worst[name]:.0f} mm. State its sizes, {more}.")
    if unsure := [f"'{name}' ({1000 * sigma:.0f} mm)" for name, sigma in worst.items() if sigma > UNSURE]:
        yield f"A grasp may miss by what is unsure of {', '.join(unsure)}. State more sizes, {more}."
