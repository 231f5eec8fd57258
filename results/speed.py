"""Print the table of analysis.md: `wmbench benchmark` on 40 clips of each track, at 1280x720.

python -m results.speed DATA WORK, where DATA holds robowm/, real_robot/ and real_hand/
"""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import numpy as np

import wmbench
from results.formats import QUALITY, SUITES, uncropped
from wmbench.inputs.video.decode import open_video, read_image
from wmbench.inputs.video.encode import write_video
from wmbench.scoring.discovery.discover import discover
from wmbench.scoring.sources import Slot

# Frames and their rate. The whole motion is fitted into them, as a model would.
LENGTHS = {"as filmed": None, "8 s at 24 fps": (192, 24), "5 s at 30 fps": (150, 30)}
CLIPS, SOFT_CLIPS = 40, 4


def write_as(slot: Slot, clone: Path, length: tuple[int, int] | None, path: Path) -> None:
    """The robot videos show only part of the view, and are pasted into their first frame."""
    video = open_video(slot.path)
    whole = video.size == (1280, 720)
    frames = list(video.frames()) if whole else uncropped(slot.path, read_image(clone / slot.episode.first_frame))
    count, fps = length or (len(frames), round(1 / video.time[1]))
    write_video(path, (frames[round(index)] for index in np.linspace(0, len(frames) - 1, count)), fps, QUALITY)


def fill(folder: Path, slots: list[Slot], clone: Path, length: tuple[int, int] | None, clips: int) -> None:
    """With the `slots` in turn, as further samples. The benchmark does not notice that they are copies."""
    for index, slot in zip(range(clips), cycle(slots), strict=False):
        first, path = (folder / f"{slot.episode.stem}_seed{sample}.mp4" for sample in (0, index // len(slots)))
        if not first.exists():
            write_as(slot, clone, length, first)
        if not path.exists():
            shutil.copy(first, path)


def folders(data: Path, work: Path) -> Iterator[tuple[str, str, str, Path]]:
    """Each set's suite, scenes, length and folder."""
    for suite, source in SUITES.items():
        slots = [slot for slot in discover(data / source, wmbench.load_suite(suite), (), [".mp4"]).slots if slot.path]
        soft = [slot for slot in slots if slot.episode.scene.cloths or slot.episode.scene.liquids]
        groups = {"rigid": ([slot for slot in slots if slot not in soft], CLIPS)}
        groups |= {slot.episode.task.name: ([slot], SOFT_CLIPS) for slot in soft}
        for scenes, (chosen, clips) in groups.items():
            for name, length in LENGTHS.items() if scenes == "rigid" else [("as filmed", None)]:
                folder = work / f"{suite} {scenes} {name}"
                fill(folder, chosen, data / "robowm", length, clips)
                yield suite, scenes, name, folder


def main(data: Path, work: Path) -> None:
    sets = list(folders(data, work))
    print("| Suite | Scenes | Length | Clips | Footage s | Decoding s | Scoring s | Of the footage | Peak GB |")
    print("|---" * 9 + "|")
    for suite, scenes, length, folder in sets:
        command = ["benchmark", folder, "--suite", suite, "--assets", data / "robowm", "--jobs", "2", "--json"]
        found = json.loads(subprocess.check_output([sys.executable, "-m", "wmbench", *command]))
        times = [f"{found[name]:.0f}" for name in ("footage", "decoding", "scoring")]
        figures = [f"{found['scoring'] / found['footage']:.2f}", f"{found['peak_memory'] / 1e9:.1f}"]
        print("|", " | ".join([suite, scenes, length, str(found["scored"]), *times, *figures]), "|", flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
