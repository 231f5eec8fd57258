"""Turning and flipping frames as a player would."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np

from wmbench.core.geometry import Array
from wmbench.utils.errors import RejectedError

SLANT = 0.01  # rad; a tag within this of a right angle means one


@dataclass(frozen=True)
class Turn:
    transpose: bool = False
    step_x: int = 1  # -1 flips, after any transposing
    step_y: int = 1

    def size(self, width: int, height: int) -> tuple[int, int]:
        return (height, width) if self.transpose else (width, height)

    def apply(self, image: Array) -> Array:
        image = image.swapaxes(0, 1) if self.transpose else image
        return np.ascontiguousarray(image[:: self.step_y, :: self.step_x])


def tagged_turn(path: Path, frame: av.VideoFrame) -> Turn:
    """From the whole display matrix, since its angle alone cannot tell a flip from a turn."""
    tag = frame.side_data.get("DISPLAYMATRIX")
    if tag is None:
        return Turn()
    # The stored pixel (x, y) is shown at (a x + c y, b x + d y).
    (a, b), (c, d) = np.frombuffer(bytes(tag), np.int32).reshape(3, 3)[:2, :2].tolist()
    if abs(b) + abs(c) <= SLANT * (abs(a) + abs(d)):
        return Turn(False, -1 if a < 0 else 1, -1 if d < 0 else 1)
    if abs(a) + abs(d) <= SLANT * (abs(b) + abs(c)):
        return Turn(True, -1 if c < 0 else 1, -1 if b < 0 else 1)
    raise RejectedError(f"{path} is tagged to be shown turned by {frame.rotation} degrees. Export it upright.")
