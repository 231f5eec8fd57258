"""What an extractor saw of the arms or hands, frame by frame. It explains a verdict, and never decides one."""

from __future__ import annotations

from dataclasses import dataclass

from wmbench.core.geometry import Array


@dataclass(frozen=True, eq=False)
class Trace:
    time: Array  # (T,) s on the video's clock
    keypoints: Array  # (T, arms, K, 2) px of the clip's camera; NaN where one was not seen
    bones: Array  # (B, 2) the pairs of keypoints that a drawing joins
    residual: Array  # (T, arms) m by which the best rigid arm or hand misses the keypoints; NaN where it was lost
    tolerance: float  # m; a real arm's or hand's residual does not stay above this
    shortfall: Array  # (T, arms) m that the motion lies beyond the arm's reach
    subject: str  # "arm" or "hand"
