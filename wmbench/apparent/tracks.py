"""Where a video shows the scene's objects."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from wmbench.geometry import Array


@dataclass(frozen=True, eq=False)
class Tracks:
    """Each mapping is by the name of an object that could be followed. All values are arrays, to be stored as such."""

    time: Array  # (N,) s on the video's clock, of the frames that were looked at
    pixels: Mapping[str, Array]  # (N, 2) of its centre, in the clip's camera; NaN while it is hidden or lost
    centres: Mapping[str, Array]  # (N, 3) m in the world, without gaps; the distance from the camera is an estimate
    measures: Mapping[str, Array] = field(default_factory=dict)  # (N, ...) whatever else judging needs, by any key
