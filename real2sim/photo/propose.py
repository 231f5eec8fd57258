"""Proposing the objects of a photo in which nothing is marked."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

import cv2
import numpy as np

from real2sim.photo import sam
from real2sim.photo.camera.estimate import CameraEstimate
from real2sim.photo.hints import ObjectHint
from real2sim.photo.outline import NEXT_TO, hull_of
from real2sim.photo.picture import Photo
from real2sim.photo.segment import STABLE, list_masks
from wmbench.core.geometry import Array

MOST_TRIED, MOST_PROPOSED = 24, 8
SIDE, AROUND = 320, 61  # px of the picture in which things stand out, and of the surroundings that they differ from
CONTRAST = 22.0  # of Lab colours in 8 bits, whose lightness counts half, since shadows and glare are no objects
GOOD, SOLID = 0.85, 0.75  # SAM's quality of a mask, and the share of its hull that it fills
AREAS = (0.0004, 0.12)  # of the picture
SIZES, REACH = (0.015, 0.4), (0.2, 1.0)  # m across an object, and from the base of an arm in view
ARM_RADIUS = 0.075  # m round the line through the arm's joints


def propose_objects(photo: Photo, estimate: CameraEstimate) -> dict[str, ObjectHint]:
    """Find compact things that stand out from their surroundings, and give each a click and a name."""
    taken, clicks = _mask_arm(photo, estimate), []
    for x, y in islice(_find_seeds(photo.working, taken), MOST_TRIED):
        click = tuple(photo.from_working([x, y]).round().tolist())
        best = max(list_masks(photo, sam.Prompt((click,))), key=lambda one: one.quality * one.stability)
        if best.quality < GOOD or best.stability < STABLE or (best.mask & taken).sum() > best.area / 3:
            continue
        if AREAS[0] < best.area / taken.size < AREAS[1] and _is_object(photo, estimate, best.mask):
            taken |= best.mask
            clicks.append(click)
    return {f"object_{n}": ObjectHint(click=(at,)) for n, at in enumerate(sorted(clicks[:MOST_PROPOSED]), 1)}


def _find_seeds(picture: Array, taken: Array) -> Iterator[tuple[int, int]]:
    """Yield the middles of what differs most from its surroundings, but for those that are `taken` meanwhile."""
    scale = SIDE / max(picture.shape)
    lab = cv2.cvtColor(cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), cv2.COLOR_RGB2LAB)
    contrast = np.linalg.norm((lab.astype(float) - cv2.medianBlur(lab, AROUND)) * (0.5, 1, 1), axis=-1)
    depth = cv2.distanceTransform((contrast > CONTRAST).astype(np.uint8), cv2.DIST_L2, 3)
    score = np.where(depth > 1.5, np.sqrt(depth) * contrast, 0)
    while score.any():
        row, column = map(int, np.unravel_index(score.argmax(), score.shape))
        cv2.circle(score, (column, row), int(2 * depth[row, column]) + 2, 0, cv2.FILLED)
        x, y = int(column / scale), int(row / scale)
        if not taken[y, x]:
            yield x, y


def _mask_arm(photo: Photo, estimate: CameraEstimate) -> Array:
    height, width = photo.working.shape[:2]
    mask = np.zeros((height, width), np.uint8)
    if arm := estimate.arm:
        camera = estimate.camera.resized(width, height)
        joints = np.vstack([np.zeros(3), arm.model.link_poses(arm.joints)[:, :3, 3]])
        for point in np.linspace(joints[:-1], joints[1:], 8).reshape(-1, 3):
            radius = ARM_RADIUS * camera.fx / np.linalg.norm(point - camera.position)
            cv2.circle(mask, camera.project(point).astype(int).tolist(), int(radius), 1, cv2.FILLED)
    return mask.view(bool)


def _is_object(photo: Photo, estimate: CameraEstimate, mask: Array) -> bool:
    hull = hull_of(mask)
    low, high = hull.min(axis=0), hull.max(axis=0)
    if (low < NEXT_TO).any() or (high >= np.array(mask.shape[::-1]) - NEXT_TO).any():
        return False
    foot = estimate.on_table(photo.from_working([[low[0], high[1]], high]))
    sized = estimate.source == "objects" or SIZES[0] < np.linalg.norm(foot[1] - foot[0]) < SIZES[1]
    reached = not estimate.arm or REACH[0] < np.linalg.norm(foot[0, :2]) < REACH[1]
    return bool(mask.sum() > SOLID * cv2.contourArea(hull) and np.isfinite(foot).all() and sized and reached)
