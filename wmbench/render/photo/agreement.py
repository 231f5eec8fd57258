"""Whether a photo shows things where a camera puts them, and at that size.

An outline that lies on some edges proves little: half a cube's does too. So it is also tried larger, smaller and
elsewhere, and must fit about as well as the best of those.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, invert
from wmbench.render.mesh import Mesh
from wmbench.render.photo.contours import differences, trace_steps
from wmbench.render.photo.edges import HALF_CONTRAST, Edges
from wmbench.render.raster import rasterise

OBJECT_SPAN, ARM_SPAN = 48, 128  # px across an outline when it is compared, which blurs print and small errors away
SCALES = 1.07 ** np.arange(-11, 13)  # from less than half to more than twice its size
TOLERANCE = 0.04  # m by which a twin's thing may be misplaced or missized
TOLERATED = (0.075, 0.16)  # the least and the most share of its size that this may be
SEARCHED = 28  # px at that span
DIRECTIONS, SAMPLES = 12, 96
SMALLEST, FEWEST_SAMPLES = 10, 30  # px across an outline, and samples of it in view, below which it tells nothing
MARGIN = 0.14  # of support, by which another size or place must fit better
ABSENT = "is not in the picture where it should be"
FAINTEST = 0.5  # support below which an outline is not in the picture


@dataclass(frozen=True)
class Agreement:
    """How well a photo's edges support an outline, from 0 to 1."""

    here: float  # about where it is expected, and at about that size
    best: float  # at any size nearby
    scale: float  # of that best fit
    shift: float  # px to it

    @property
    def confirmed(self) -> bool:
        return self.here > max(FAINTEST, self.best - MARGIN)

    @property
    def resized(self) -> bool:
        """Whether the photo plainly shows it at another size."""
        return self.best > max(FAINTEST, self.here) + MARGIN and abs(np.log(self.scale)) > TOLERATED[1]

    def __str__(self) -> str:
        if self.resized:
            return f"fits the picture better at {self.scale:.1f} times its size"
        return f"fits the picture better {self.shift:.0f} px away" if self.best > FAINTEST + MARGIN else ABSENT


def compare_outlines(
    picture: Array, camera: Camera, meshes: Mapping[str, Mesh], arms: Mapping[str, Mesh] | None = None
) -> dict[str, Agreement]:
    """Compare the outlines of things with an RGB picture. Those that are too small or hidden are left out.

    Args:
        picture: What the camera shows, at any size.
        camera: In the meshes' world.
        meshes: The objects, by name.
        arms: Robots, which are compared in more detail.
    """
    camera, everything = camera.resized(*picture.shape[1::-1]), {**meshes, **(arms or {})}
    local = [mesh.moved(invert(camera.world_from_camera)).triangles for mesh in everything.values()]
    owners = np.repeat(np.arange(len(local)), list(map(len, local)))
    found, triangles = {}, np.concatenate([np.zeros((0, 3, 3)), *local])
    for index, name in enumerate(everything):
        span, size = OBJECT_SPAN if name in meshes else ARM_SPAN, np.ptp(everything[name].bounds, axis=0).max()
        if (outline := _trace(triangles, owners == index, camera, span)) is not None:
            found[name] = _search(picture, *outline, span, float(np.clip(TOLERANCE / size, *TOLERATED)))
        elif name in meshes and not camera.contains(camera.project(meshes[name].bounds.mean(axis=0))):
            found[name] = Agreement(0.0, 0.0, 1.0, 0.0)
    return found


def _trace(triangles: Array, own: Array, camera: Camera, span: int) -> tuple[Array, Array] | None:
    """Sample what shows of the outline of the `own` triangles (F,): pixels (N, 2) and normals (N, 2)."""
    size = np.array([camera.width, camera.height])
    pixels = np.clip(camera.seen_from(camera.world_from_camera).project(triangles[own].reshape(-1, 3)), 0, size - 1)
    low, extent = pixels.min(axis=0), np.ptp(pixels, axis=0)
    if extent.max() < SMALLEST:
        return None
    zoom, border = 2 * span / extent.max(), span // 4
    window = camera.mapped(zoom, border - zoom * low, tuple((zoom * extent + 2 * border).astype(int).tolist()))
    alone, (faces, _) = np.isfinite(rasterise(triangles[own], window)[1]), rasterise(triangles, window)
    steps = trace_steps(-differences(alone.astype(int)))
    pixels = (steps.pixels - border) / zoom + low
    shown = own[faces[steps.lower]] & camera.contains(pixels - 2) & camera.contains(pixels + 2)
    kept = np.flatnonzero(shown)
    kept = np.random.default_rng(0).permutation(kept)[: SAMPLES * span // OBJECT_SPAN]
    return (pixels[kept], steps.normals[kept]) if shown.sum() > max(FEWEST_SAMPLES, len(shown) / 4) else None


def _search(picture: Array, pixels: Array, normals: Array, span: int, tolerance: float) -> Agreement:
    """Slide the outline over the picture at each scale. The picture is resized, so that all have the same chance."""
    middle, extent = (pixels.min(axis=0) + pixels.max(axis=0)) / 2, np.ptp(pixels, axis=0).max()
    half, reach = span // 2 + SEARCHED + 2, np.arange(-SEARCHED, SEARCHED + 1)
    columns, rows = np.rint((pixels - middle) * span / extent + half - SEARCHED).astype(int).T
    directions = np.rint(np.arctan2(*normals.T[::-1]) / np.pi * DIRECTIONS).astype(int) % DIRECTIONS
    supports = []
    for scale in SCALES:
        strengths = _rate_edges(_crop(picture, middle, span / (extent * scale), half))
        windows = np.lib.stride_tricks.sliding_window_view(strengths, (len(reach),) * 2, axis=(1, 2))
        supports.append(windows[directions, rows, columns].mean(axis=0))
    support, distances = np.array(supports), np.hypot(*np.meshgrid(reach, reach))
    here = support[np.abs(np.log(SCALES)) < tolerance][:, distances <= tolerance * span].max()
    scale, *place = np.unravel_index(support.argmax(), support.shape)
    shift = distances[*place] * extent * SCALES[scale] / span
    return Agreement(float(here), float(support.max()), float(SCALES[scale]), float(shift))


def _crop(picture: Array, middle: Array, zoom: float, half: int) -> Array:
    """Cut a square around a pixel out of the picture, resized by `zoom`, with `half` px to each side."""
    side = max(round((2 * half + 1) / zoom), 2)
    patch = cv2.getRectSubPix(picture, (side, side), middle.tolist())
    return cv2.resize(patch, (2 * half + 1,) * 2, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)


def _rate_edges(picture: Array) -> Array:
    """Rate the edges (directions, H, W) of an RGB picture from 0 to 1, or those a pixel away."""
    contrast = Edges(picture).by_direction(np.arange(DIRECTIONS) * np.pi / DIRECTIONS)
    return np.array([cv2.dilate(one, np.ones((2, 2), np.uint8)) for one in contrast / (contrast + HALF_CONTRAST)])
