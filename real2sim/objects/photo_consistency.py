"""How well a shape explains the photos: through the right one, a pixel has its colour in the other views too."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from real2sim.capture.views import View, pick_evenly
from real2sim.objects import kernels
from real2sim.objects.shape_candidates import Shape
from real2sim.objects.space_carving import Blob, projections, stack_padded
from real2sim.train.initialisation import plane_depth
from wmbench.core.geometry import Array, apply
from wmbench.core.scene.shapes import Part
from wmbench.render.mesh import Mesh
from wmbench.render.primitives import CUBE_CORNERS, mesh_parts
from wmbench.render.splats.gaussians import Splats
from wmbench.render.splats.raster import draw

SIDE, MOST_VIEWS, PIXELS = 128, 20, 24_000
MARGIN = 5  # cells around the lump that are looked at
RANKS = (1, 2, 4, 6)  # of the views that a view is compared with, by distance; far ones tell more and see less
HIDDEN = 2.0  # cells behind another view's surface
WORST, UNSEEN = 40.0, 10.0  # of 255: the largest difference that counts, and that of a pixel with nothing to compare
FAR = 100.0  # m


class PhotoConsistency:
    """The parts of the views around one lump. What else stands there is `known`, or is among the `others`."""

    def __init__(self, blob: Blob, views: Sequence[View], others: Splats, known: Sequence[Shape]) -> None:
        corners = CUBE_CORNERS * MARGIN * blob.cell * 0.7
        some = blob.points[:: max(len(blob.points) // 2000, 1)]
        around = (np.vstack([some, some * (1, 1, 0)])[:, None] + corners).reshape(-1, 3)
        found = pick_evenly([crop for view in views if (crop := _crop(view, around))], MOST_VIEWS)
        self.count, cameras = len(found), [crop.camera for crop, _ in found]
        if self.count < 3:
            return
        self._cameras, self._pictures = projections(cameras), stack_padded([crop.picture for crop, _ in found])
        self._depths = stack_padded(
            [np.minimum(plane_depth(one), draw(others, one).depth).clip(max=FAR) for one in cameras]
        )
        for parts, pose in known:
            self._add(self._depths, mesh_parts(parts), pose)
        pixels = np.argwhere(stack_padded([mask for _, mask in found]))
        self._pixels = pixels[np.sort(np.random.default_rng(0).permutation(len(pixels))[:PIXELS])]
        eyes, rays = np.array([one.position for one in cameras]), stack_padded([one.pixel_rays() for one in cameras])
        self._rays = np.column_stack([eyes[self._pixels[:, 0]], rays[*self._pixels.T]])
        ranked = np.argsort(np.linalg.norm(eyes[:, None] - eyes, axis=-1), axis=1)
        self._others = np.ascontiguousarray(ranked[:, [rank for rank in RANKS if rank < self.count]])
        self._limits = np.array([HIDDEN * blob.cell, WORST, UNSEEN])

    def error(self, parts: Sequence[Part], pose: Array) -> float:
        """Measure a shape's photometric error in levels of 255. With no parts, it is that of the bare table."""
        return self.mesh_error(mesh_parts(parts) if parts else None, pose)

    def mesh_error(self, mesh: Mesh | None, pose: Array) -> float:
        depths = self._depths.copy()
        if mesh:
            self._add(depths, mesh, pose)
        seen = self._pictures, self._pixels, self._rays, self._cameras, self._others
        return float(kernels.photometric_error(depths, *seen, self._limits))

    def _add(self, depths: Array, mesh: Mesh, pose: Array) -> None:
        kernels.add_mesh(depths, self._cameras, apply(pose, mesh.vertices), mesh.faces)


def _crop(view: View, points: Array) -> tuple[View, Array] | None:
    """Crop a view to points, with the mask of their outline. Return None if most of them are out of the picture."""
    camera, pixels = view.camera, view.camera.project(points)
    if camera.contains(pixels).mean() < 0.5:
        return None
    crop = view.crop(pixels.min(axis=0), pixels.max(axis=0) + 2).fitted(SIDE)
    outline = cv2.convexHull(crop.camera.project(points).astype(np.int32))
    return crop, cv2.fillConvexPoly(np.zeros(crop.picture.shape[:2], np.uint8), outline, 1)
