"""Where a video shows the scene's objects."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from wmbench.core.geometry import Array

# The measures of an object. Each is there only for the kinds of object that it suits.
KNOWN = "known"  # (N,) it is seen, or it is clear what hides it
HOLDER = "holder"  # (N,) the arm whose hand it appears to move with, or -1
TURN = "turn"  # (N, 3, 3) its rotation in the world, as that hand's since it took hold
SLIDE = "slide"  # (N,) m on its slide, or rad on its hinge
COVER = "cover"  # (N, 3) a cloth's length, width and area on the table, as shares of those at the start


@dataclass(frozen=True, eq=False)
class Tracks:
    """The paths of the objects that could be tracked, by name. All values are arrays, to be stored as such."""

    time: Array  # (N,) s on the video's clock, of the frames that were looked at
    pixels: Mapping[str, Array]  # (N, 2) of its centre, in the clip's camera; NaN while it is hidden or lost
    centres: Mapping[str, Array]  # (N, 3) m in the world, without gaps; the distance from the camera is an estimate
    measures: Mapping[str, Array] = field(default_factory=dict)  # (N, ...) whatever else judging needs, by any key


def measure_key(name: str, measure: str) -> str:
    """Name the entry of `Tracks.measures` that holds a measure of an object."""
    return f"{name}/{measure}"
