"""A video's first shot: the frames up to any cut, as a camera that stood still would have taken them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from wmbench.geometry import Array
from wmbench.video.background import WORKING_SIDE, Background, mapped, warp_back
from wmbench.video.bars import mask_of, within_bars
from wmbench.video.decode import Video

LEAST_DRIFT = 0.002  # of the picture's width, about 2 mm on the table; a camera that moves less is taken as fixed
# Where its landmarks are not found, a frame still shows the scene if this share of it looks like the first frame,
# and this share like the last that showed it. The second is stricter, since only a cut changes a picture at once.
LIKE_FIRST, LIKE_LAST = 0.3, 0.5
LONGEST_BLINK = 0.3  # s; a flash or a few garbled frames are left out, and anything longer is a cut


@dataclass(frozen=True, eq=False)
class Shot:
    video: Video
    kept: Array  # (T,) indices of the video's frames
    frame_from_first: Array  # (T, 3, 3) homographies of pixels
    drift: float  # the background's largest shift, as a share of the picture's width
    cut: float | None  # s

    @property
    def time(self) -> Array:
        return self.video.time[self.kept]

    def frames(self) -> Iterator[Array]:
        motions = dict(zip(self.kept.tolist(), self.frame_from_first, strict=True))
        for index, frame in zip(range(self.kept[-1] + 1), self.video.frames(), strict=False):
            if index in motions:
                yield warp_back(frame, motions[index])

    def steadied(self, pixels: Array) -> Array:
        """Where pixels (T, ..., 2) of the kept frames, as they are in the file, lie in `frames`."""
        return np.array([mapped(*pair) for pair in zip(np.linalg.inv(self.frame_from_first), pixels, strict=True)])

    def notes(self) -> dict[str, float]:
        return {"camera_drift": round(self.drift, 4)} | ({} if self.cut is None else {"cut_at": round(self.cut, 3)})

    def warnings(self) -> Iterator[str]:
        yield from self.video.warnings
        if self.drift:
            moved = f"{self.drift * self.video.size[0]:.0f} px, {self.drift:.1%} of the picture's width"
            yield f"The camera drifts or zooms by up to {moved}. It was followed by the background."
        if blinks := np.setdiff1d(np.arange(self.kept[-1]), self.kept).tolist():
            first = self.video.time[blinks[0]]
            yield f"Frames that do not show the scene were left out: {len(blinks)}, the first at {first:.2f} s."
        if self.cut is not None:
            yield f"The video cuts away from the scene at {self.cut:.2f} s. It was scored up to the cut."


def first_shot(video: Video) -> Shot:
    size = np.maximum(np.round(np.multiply(video.size, WORKING_SIDE / max(video.size))), 3).astype(int)
    x, y = size / video.size
    small_from_full = np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]])
    greys = (
        cv2.resize(cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY), size.tolist(), interpolation=cv2.INTER_AREA)
        for frame in video.frames()
    )
    first = last = next(greys)
    shown = mask_of(within_bars(first[..., None]), size)
    background, kept, motions, shift = Background(first, shown), [0], [np.eye(3)], 0.0
    for index, grey in enumerate(greys, 1):
        if video.time[index] - video.time[kept[-1] + 1] > LONGEST_BLINK:
            break
        sighting = background.find(grey, motions[-1])
        if sighting is None and (
            background.likeness(last, grey) < LIKE_LAST
            or background.likeness(first, warp_back(grey, motions[-1])) < LIKE_FIRST
        ):
            continue
        kept.append(index)
        motions.append(sighting.frame_from_first if sighting else motions[-1])
        last, shift = grey, max(shift, sighting.shift if sighting else 0.0)
    cut = float(video.time[kept[-1] + 1]) if kept[-1] + 1 < len(video.time) else None
    if shift < LEAST_DRIFT * size[0]:
        return Shot(video, np.array(kept), np.tile(np.eye(3), (len(kept), 1, 1)), 0.0, cut)
    full = np.linalg.inv(small_from_full) @ motions @ small_from_full
    return Shot(video, np.array(kept), full, float(shift / size[0]), cut)
