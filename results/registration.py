"""Print the tables of accuracy.md: how spoiled first frames register, and whether their episode is told.

python -m results.registration CLONE
"""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from wmbench.core.geometry import Array
from wmbench.inputs.suite.assets import find_assets
from wmbench.inputs.suite.first_frames import list_starts
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.video.decode import read_image
from wmbench.inputs.video.first_frames import Start
from wmbench.inputs.video.framing import identify_frame
from wmbench.utils.errors import RejectedError

SIZES = ((1280, 704), (832, 480), (720, 480), (512, 288))
SUITES = {"robowm-robot": 1, "robowm-human": 1, "sim-robot": 5, "sim-human": 5}  # and the step between episodes


def spoiled(picture: Array, random: np.random.Generator) -> tuple[Array, Array, Array]:
    """The picture as a careless model might draw it, and the scale and shift of its pixels."""
    whole, size = np.array(picture.shape[1::-1]), np.array(SIZES[random.integers(len(SIZES))])
    kept = (whole * random.uniform((0.75, 0.85), 1)).astype(int)
    (x, y), bars = random.integers(0, whole - kept + 1), random.integers(2) * (size * [0.08, 0]).astype(int)
    frame = cv2.resize(
        picture[y : y + kept[1], x : x + kept[0]], (size - 2 * bars).tolist(), None, 0, 0, cv2.INTER_AREA
    )
    frame = cv2.GaussianBlur(frame, (0, 0), random.uniform(0.5, 3) * size[0] / 1280) / 255
    frame = 255 * frame ** random.uniform(0.75, 1.3) * random.uniform(0.8, 1.15, 3) + random.uniform(-12, 12, 3)
    frame = np.pad(frame.clip(0, 255).astype(np.uint8), ((0, 0), (bars[0], bars[0]), (0, 0)))
    place = (random.uniform((0, 0.1), (0.8, 1)) * size).astype(int).tolist()
    cv2.putText(frame, "Model", place, cv2.FONT_HERSHEY_SIMPLEX, size[0] / 700, (255, 255, 255), 2)
    frame = cv2.imdecode(cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, 50])[1], cv2.IMREAD_COLOR)
    scale = (size - 2 * bars) / kept
    return frame, scale, (0.5 - np.array([x, y])) * scale - 0.5 + bars


@cache
def starts(suite: str, clone: Path) -> list[Start]:
    return list(list_starts(find_assets(load_suite(suite), clone)).values())


def trial(suite: str, clone: Path, index: int) -> tuple[float, str]:
    """The error in px of a frame that is filed rightly, NaN if it is rejected, and its fate as the next episode."""
    every = starts(suite, clone)
    own, wrong = every[index], every[(index + 1) % len(every)]
    frame, scale, shift = spoiled(read_image(own.path), np.random.default_rng(index))
    try:
        corners = np.array([[0, 0], [own.camera.width - 1, own.camera.height - 1]])
        found = identify_frame(own.path, frame, own, every).camera.project(
            own.camera.position + own.camera.rays(corners)
        )
        error = np.linalg.norm((found - shift) / scale - corners, axis=1).max()
    except RejectedError:
        error = np.nan
    try:
        identify_frame(own.path, frame, wrong, every)
    except RejectedError as rejection:
        return error, "named" if f" of {own.name}, not" in str(rejection) else "rejected"
    return error, "accepted"


def main(clone: Path) -> None:
    print("| Suite | Filed rightly: accepted | Error, px | Filed as the next: named | only rejected | accepted |")
    print("|---|---|---|---|---|---|")
    for suite, step in SUITES.items():
        count = len(chosen := range(0, len(starts(suite, clone)), step))
        with ProcessPoolExecutor() as pool:
            errors, fates = zip(*pool.map(trial, [suite] * count, [clone] * count, chosen), strict=True)
        counts = " | ".join(str(Counter(fates)[fate]) for fate in ("named", "rejected", "accepted"))
        error = f"{np.nanmedian(errors):.1f} / {np.nanmax(errors):.1f}"
        print(f"| {suite} | {np.isfinite(errors).sum()}/{count} | {error} | {counts} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
