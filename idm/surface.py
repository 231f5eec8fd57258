"""Points all over an arm, from which its outline in any view is found without a renderer."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, invert

SPACING = 0.008  # m between the points
GRAZING = 0.12  # cosine between a normal and the line of sight, under which a point is on its link's outline
NEAREST = 0.1  # m from the camera
MASK_CELL = 0.002  # m
CLEAR = (0.004, 0.009, 0.014)  # m outward from a point of the outline, where no other part of the arm may be
_GAPS = cv2.getStructuringElement(cv2.MORPH_RECT, (7, 7))  # cells; it covers the gaps between the points


@dataclass(frozen=True, eq=False)
class Outline:
    """The points at which an arm stands out against what is behind it, in one view."""

    links: Array  # (N,)
    points: Array  # (N, 3) in the base frame
    outward: Array  # (N, 2) unit vectors in the picture


@dataclass(frozen=True, eq=False)
class Surface:
    """The links and the hand, without the fingers."""

    links: Array  # (N,) in rising order
    points: Array  # (N, 3) m, each in its link's frame
    normals: Array  # (N, 3)

    def outline(self, link_poses: Array, camera: Camera) -> Outline:
        """Find the outline of an arm at `link_poses`, for a `camera` in its base frame. It may leave the picture."""
        ends = np.searchsorted(self.links, np.arange(len(link_poses) + 1))
        corner = np.array([[camera.width / camera.fx], [camera.height / camera.fy]], np.float32)
        facing, rim = [], []
        for link, pose in enumerate(link_poses):
            points, normals = (values[ends[link] : ends[link + 1]] for values in (self.points, self.normals))
            from_link = (invert(camera.world_from_camera) @ pose).astype(np.float32)
            points, normals = (from_link[:3, :3] @ values.T for values in (points, normals))
            points += from_link[:3, 3:]
            cosine = (points * normals).sum(axis=0) / np.sqrt((points * points).sum(axis=0))
            shown = (cosine < GRAZING) & (np.abs(points[:2]) < corner * (points[2] - NEAREST)).all(axis=0)
            facing.append(points.compress(shown, axis=1))
            kept = shown & (cosine > -GRAZING)
            rim.append((np.full(kept.sum(), link), points[:, kept].T, normals[:, kept].T))
        links, points, normals = (np.concatenate(values) for values in zip(*rim, strict=True))
        outward = normals[:, :2] - points[:, :2] / points[:, 2:] * normals[:, 2:]
        outward /= np.linalg.norm(outward, axis=1, keepdims=True)
        free = _is_clear(np.concatenate(facing, axis=1), points, outward) if len(links) else links > 0
        outward = outward[free] * (camera.fy, camera.fx)
        outward /= np.linalg.norm(outward, axis=1, keepdims=True)
        return Outline(links[free], points[free] @ camera.rotation.T + camera.position, outward)


def _is_clear(facing: Array, points: Array, outward: Array) -> Array:
    """Mark the `points` (N, 3) with none of `facing` (3, M) on their `outward` side, all in the camera's frame."""
    nearest, margin = np.percentile(points[:, 2], 25), round(max(CLEAR) / MASK_CELL) + len(_GAPS)
    cells = facing[:2] / facing[2] * (nearest / MASK_CELL)
    corner = cells.min(axis=1) - margin
    columns, rows = (cells - corner[:, None]).astype(int)
    mask = np.zeros((rows.max() + margin, columns.max() + margin), np.uint8)
    mask[rows, columns] = 1
    mask = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, _GAPS)
    beside = (points[:, :2] / points[:, 2:] * nearest + np.multiply.outer(CLEAR, outward)) / MASK_CELL - corner
    return ~mask[beside[..., 1].astype(int), beside[..., 0].astype(int)].any(axis=0)
