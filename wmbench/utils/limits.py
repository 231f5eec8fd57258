"""Limits on what is scored. They lie far above real use, and turn a hang into a rejection."""

from __future__ import annotations

from pathlib import Path

from wmbench.utils.errors import RejectedError

LONGEST_DURATION = 600.0  # s
MOST_FRAMES = 150_000  # the longest duration at 250 frames a second
MOST_SAMPLES = 1000  # of an episode; each one that is owed is a row, even without a file
LARGEST_SIDE = 8192  # px; a frame may have as many pixels as a square of this side, twice those of 8K
LARGEST_FILE = 32 * 2**30  # bytes; 300 frames of 1080p take 7 GiB as an array of float32


def check_duration(path: Path, seconds: float, so_far: bool = False) -> None:
    """Reject a file that lasts too long. With `so_far`, the rest of it has not been read."""
    if seconds > LONGEST_DURATION:
        length = f"{'at least ' if so_far else ''}{round(seconds, 2):g} s"
        raise _over(f"{path} lasts {length}, and the limit is {LONGEST_DURATION:.0f} s. Check its rate, or cut it.")


def check_frame_count(path: Path, count: int) -> None:
    if count > MOST_FRAMES:
        raise _over(f"{path} has more than the limit of {MOST_FRAMES:,} frames. Lower its rate, or cut it.")


def check_pixels(path: Path, width: int, height: int) -> None:
    if width * height > LARGEST_SIDE**2:
        raise too_many_pixels(path)


def too_many_pixels(path: Path) -> RejectedError:
    return _over(f"{path} has more pixels a frame than the limit of {LARGEST_SIDE}x{LARGEST_SIDE}. Scale it down.")


def _over(message: str) -> RejectedError:
    return RejectedError(message, mode="over_limit")
