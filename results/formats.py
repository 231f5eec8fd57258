"""Print the table of accuracy.md: the verdicts of the real clips, once they are encoded as video models emit them.

python -m results.formats DATA WORK, where DATA holds robowm/, real_robot/ and real_hand/
"""

import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

import wmbench
from wmbench.core.geometry import Array
from wmbench.inputs.video.decode import open_video, read_frames, read_image
from wmbench.inputs.video.encode import write_video
from wmbench.inputs.video.register import register
from wmbench.scoring.discovery.discover import discover

SUITES = {"robowm-robot": "real_robot", "robowm-human": "real_hand"}
QUALITY = 23  # H.264's default constant rate factor


@dataclass(frozen=True)
class Format:
    name: str
    size: tuple[int, int]
    fps: int
    frames: int  # the whole motion is fitted into these
    kept: tuple[float, float] = (1, 1)  # the middle of the view's width and height
    watermark: bool = False
    cut: int = 0  # frames of another scene at the end
    omitted: int = 0  # frames at the start
    drift: float = 0.0  # the camera pans by half this share of the width, and zooms by it


FORMATS = (
    Format("Wan 2.2, stretched", (832, 464), 16, 81),
    Format("Wan 2.2, cropped", (1248, 704), 24, 121, (0.997, 1)),
    Format("Wan 2.6", (1280, 720), 30, 150, (0.978, 1)),
    Format("Veo 3.1", (1280, 720), 24, 192),
    Format("Cosmos", (1280, 704), 16, 93, (1, 704 / 720)),
    Format("LVP", (832, 480), 16, 49, (0.975, 1)),
    Format("Sora, with a watermark and a cut", (1280, 720), 30, 130, watermark=True, cut=20),
    Format("Kling 2.6", (1920, 1080), 24, 121),
    Format("LTX-2", (1536, 1024), 24, 121, (0.844, 1)),
    Format("CogVideoX", (720, 480), 8, 49),
    Format("No conditioning frame, and 8% of drift", (832, 464), 16, 81, omitted=1, drift=0.08),
)


def uncropped(video: Path, first_frame: Array) -> list[Array]:
    """The video's frames, each pasted into its place in the whole view."""
    frames = list(read_frames(video))
    found = register(first_frame, frames[0])
    matrix, size = np.column_stack([np.diag(found.scale), found.shift]), first_frame.shape[1::-1]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return [cv2.warpAffine(frame, matrix, size, first_frame.copy(), flags, cv2.BORDER_TRANSPARENT) for frame in frames]


def emitted(frames: list[Array], form: Format) -> Iterator[Array]:
    whole = np.array(frames[0].shape[1::-1])
    (x, y), (width, height) = np.round(whole * np.subtract(1, form.kept) / 2).astype(int), whole
    for share in np.linspace(0, 1, form.frames)[form.omitted :]:
        frame = frames[round(share * (len(frames) - 1))]
        if form.drift:
            matrix = cv2.getRotationMatrix2D(whole / 2, 10 * form.drift * share, 1 + form.drift * share)
            frame = cv2.warpAffine(frame, matrix + np.array([[0, 0, form.drift * share * width / 2], [0, 0, 0]]), whole)
        frame = cv2.resize(frame[y : height - y, x : width - x], form.size, interpolation=cv2.INTER_AREA)
        if form.watermark:
            place = ((60, 90), (1050, 380), (90, 660))[min(int(3 * share), 2)]
            cv2.putText(frame, "Model", place, cv2.FONT_HERSHEY_SIMPLEX, 1.6, (255, 255, 255), 3)
        yield frame
    yield from [cv2.flip(frame, -1)] * form.cut


def write_formats(video: Path, first_frame: Path | None, stem: Path, formats: tuple[Format, ...] = FORMATS) -> None:
    """As samples 1, 2 and so on. The robot videos show only part of the view, and are pasted into their first frame."""
    opened = open_video(video)
    frames = list(opened.frames()) if opened.size == (1280, 720) else uncropped(video, read_image(first_frame))
    for sample, form in enumerate(formats, 1):
        write_video(stem.with_name(f"{stem.name}_seed{sample}.mp4"), emitted(frames, form), form.fps, QUALITY)


def main(data: Path, work: Path) -> None:
    changed: dict[int, list[str]] = {sample: [] for sample in range(1, len(FORMATS) + 1)}
    clips = 0
    for suite, folder in SUITES.items():
        found = [slot for slot in discover(data / folder, wmbench.load_suite(suite), (), [".mp4"]).slots if slot.path]
        pictures = [slot.episode.first_frame and data / "robowm" / slot.episode.first_frame for slot in found]
        if not (work / folder).exists():
            with ProcessPoolExecutor() as pool:
                stems = [work / folder / slot.episode.stem for slot in found]
                list(pool.map(write_formats, [slot.path for slot in found], pictures, stems))
        before, after = (
            wmbench.score(root / folder, suite, assets=data / "robowm", out=work / f"{folder} {name}", jobs=2).rows
            for root, name in ((data, "before"), (work, "after"))
        )
        verdicts = {(row.task, row.episode): (row.status, row.success) for row in before if row.source}
        clips += len(verdicts)
        for row in after:
            if row.source and (row.status, row.success) != verdicts[row.task, row.episode]:
                changed[row.sample].append(f"`{row.task}` {row.episode}")
    print("| As | Size | fps | Frames | Same verdict | Changed |\n|---|---|---|---|---|---|")
    for form, names in zip(FORMATS, changed.values(), strict=True):
        cells = [form.name, "{}x{}".format(*form.size), form.fps, form.frames + form.cut - form.omitted]
        print("| {} | {} | {} | {} |".format(*cells), f"{clips - len(names)}/{clips} | {', '.join(names)} |")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
