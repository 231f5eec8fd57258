"""Print the table of reformatted videos in idm.md: the real videos in the sizes and lengths that video models emit.

python results/reformatted.py VIDEOS CLONE WORK, after idm.sh
"""

import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

import wmbench
from wmbench.core.geometry import Array
from wmbench.inputs.video.decode import read_frames, read_image
from wmbench.inputs.video.encode import write_video
from wmbench.inputs.video.register import register

FOLDS = ("03", "14", "25")
FORMATS = (((1280, 720), 121, 24), ((832, 480), 49, 16), ((720, 480), 49, 8), ((512, 288), 25, 8))  # px, frames, fps
QUALITY = 28  # H.264's constant rate factor


def uncropped(video: Path, first_frame: Array) -> list[Array]:
    """The video's frames, each pasted into its place in the whole view."""
    frames = list(read_frames(video))
    found = register(first_frame, frames[0])
    matrix, size = np.column_stack([np.diag(found.scale), found.shift]), first_frame.shape[1::-1]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return [cv2.warpAffine(frame, matrix, size, first_frame.copy(), flags, cv2.BORDER_TRANSPARENT) for frame in frames]


def main(videos: Path, clone: Path, work: Path) -> None:
    rows = []
    for fold in FOLDS:
        with TemporaryDirectory() as folder:
            for stem in (f"discard_trash/episode_00000{number}" for number in fold):
                frames = uncropped(videos / f"{stem}.mp4", read_image(clone / f"wm_inputs/{stem}.png"))
                for sample, (size, count, fps) in enumerate(FORMATS):
                    kept = np.linspace(0, len(frames) - 1, count).round().astype(int)
                    resized = [cv2.resize(frames[index], size, interpolation=cv2.INTER_AREA) for index in kept]
                    write_video(Path(folder, f"videos/{stem}_seed{sample}.mp4"), resized, fps, quality=QUALITY)
            weights, out = work / f"both{fold}.safetensors", Path(folder, "run")
            rows += wmbench.score(Path(folder, "videos"), "robowm-robot", assets=clone, out=out, weights=weights).rows
    successes = Counter(row.sample for row in rows if row.success)
    print("| Size | Frames | fps | Succeed |\n|---|---|---|---|")
    for sample, ((width, height), count, fps) in enumerate(FORMATS):
        print(f"| {width}x{height} | {count} | {fps} | {successes[sample]}/{2 * len(FOLDS)} |")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
