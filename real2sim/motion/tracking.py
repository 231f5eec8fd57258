"""Following rigid sets of Gaussians through timed views, by making their pictures match."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import product

import cv2
import numpy as np

from real2sim.capture.views import View, pick_evenly
from wmbench.core.geometry import Array, apply, rotation_from_vector, transform
from wmbench.render.splats.gaussians import Splats, join_splats
from wmbench.render.splats.raster import Drawing, draw

MOST_VIEWS = 4  # of one time
MARGIN = 1.5  # of an object's radius, around it, that is looked at
SEARCH = (-1.0, -0.5, 0.0, 0.5, 1.0)  # of its radius: the level shifts from where it is expected that are tried first
BLURS = (0.25, 0.04)  # of its radius
USUAL_ERROR = 0.06  # of a colour; larger ones count for less, since they are of shadows and hands
TURN_COST = 0.08  # for a radian, as a share of that in every pixel; a plain round thing shows no turn
STARTS = 0.7  # of its mismatch at rest must be all that is left, for an object to start moving
MOST_STEPS, NUDGE, LONGEST_STEP = 6, 0.02, 0.4  # in radii and radians
STILL = 0.12  # of its radius; an object that never goes further has not moved
THICK = 0.02  # in the cameras' distance, of the table's Gaussians
BEHIND = 0.5


def track_poses(
    room: Splats,
    objects: Sequence[Splats],
    starts: Array,
    views: Mapping[float, Sequence[View]],
    progress: Callable[[int, int], None],
) -> Array:
    """Track objects from `starts` in the first of `views`, and return their poses (T, objects, 4, 4)."""
    times, poses = list(views), [starts]
    for index, time in enumerate(times[1:], start=1):
        now = poses[-1].copy()
        if index > 1:
            pace = (time - times[index - 1]) / (times[index - 1] - times[index - 2])
            now[:, :3, 3] += pace * (poses[-1] - poses[-2])[:, :3, 3]
        chosen = pick_evenly(views[time], MOST_VIEWS)
        for number, own in enumerate(objects):
            others = [other.moved(pose) for other, pose in zip(objects, now, strict=True) if other is not own]
            resting = np.array_equal(poses[-1][number], starts[number])
            now[number] = _align(own, now[number], poses[-1][number], join_splats([room, *others]), chosen, resting)
        poses.append(now)
        progress(index, len(times) - 1)
    return np.array(poses)


def radius_of(splats: Splats) -> float:
    return float(np.percentile(np.linalg.norm(splats.means, axis=1), 95))


def has_moved(splats: Splats, poses: Array) -> bool:
    """Tell whether an object's middle moves, or its outline turns: the turns of a round thing are noise."""
    axis = np.linalg.eigh(np.cov(splats.means.T))
    arm = axis[1][:, 2] * np.sqrt(axis[0][2] - axis[0][1])
    points = apply(poses[:, None], [arm, -arm])
    return bool(np.linalg.norm(points - points[0], axis=-1).max() > 2 * STILL * radius_of(splats))


def _align(own: Splats, expected: Array, last: Array, rest: Splats, views: Sequence[View], resting: bool) -> Array:
    radius = radius_of(own)
    windows = [
        (crop, draw(rest, crop.camera)) for view in views if (crop := _crop_around(view, expected, last, radius))
    ]
    if not windows:
        return last

    def posed(change: Array) -> Array:
        return transform(expected[:3, 3] + radius * change[:3], rotation_from_vector(change[3:]) @ expected[:3, :3])

    def residuals(change: Array, blur: float) -> Array:
        moved = own.moved(posed(change))
        found = np.concatenate([_photometric_residuals(moved, view, behind, blur * radius) for view, behind in windows])
        return np.append(found, TURN_COST * USUAL_ERROR * change[3:] * np.sqrt(len(found)))

    def cost(change: Array, blur: float) -> float:
        return float(np.hypot(residuals(change, blur), USUAL_ERROR).mean() - USUAL_ERROR)

    tries = [np.array([x, y, 0, 0, 0, 0]) for x, y in product(SEARCH, repeat=2)]
    tries += [np.eye(6)[2] * z for z in SEARCH] + [np.append(last[:3, 3] - expected[:3, 3], np.zeros(3)) / radius]
    change = min(tries, key=lambda one: cost(one, BLURS[0]))
    for blur in BLURS:
        change = _gauss_newton(partial(residuals, blur=blur), change)
    return last if resting and cost(change, BLURS[-1]) > STARTS * cost(np.zeros(6), BLURS[-1]) else posed(change)


def _gauss_newton(residuals: Callable[[Array], Array], start: Array) -> Array:
    """Minimise residuals by Gauss-Newton, with differences that are wide enough to see past single pixels."""
    for _ in range(MOST_STEPS):
        now = residuals(start)
        slopes = np.column_stack([(residuals(start + NUDGE * axis) - now) / NUDGE for axis in np.eye(len(start))])
        weights = np.sqrt(USUAL_ERROR / np.hypot(now, USUAL_ERROR))
        step = -np.linalg.lstsq(slopes * weights[:, None], now * weights, rcond=1e-4)[0]
        start = start + step * min(1, LONGEST_STEP / max(np.abs(step).max(), NUDGE))
        if np.abs(step).max() < NUDGE:
            break
    return start


def _crop_around(view: View, expected: Array, last: Array, radius: float) -> View | None:
    camera, places = view.camera, np.array([expected[:3, 3], last[:3, 3]])
    if (depth := (places[0] - camera.position) @ camera.rotation[:, 2]) < radius:
        return None
    pixels, reach = camera.project(places), (1 + MARGIN) * radius * camera.fx / depth
    crop = view.crop(pixels.min(axis=0) - reach, pixels.max(axis=0) + reach)
    return crop.fitted(64) if min(crop.picture.shape[:2]) >= 4 else None


def _photometric_residuals(moved: Splats, view: View, behind: Drawing, blur: float) -> Array:
    front = draw(moved, view.camera, behind.depth + THICK)
    drawn = front.colour + front.light[..., None] * (behind.colour + BEHIND * behind.light[..., None])
    pixels = blur * view.camera.fx / np.linalg.norm(moved.means.mean(axis=0) - view.camera.position)
    blurred = cv2.GaussianBlur(drawn - view.picture / np.float32(255), (0, 0), float(pixels))
    return blurred[::2, ::2].ravel().astype(float)
