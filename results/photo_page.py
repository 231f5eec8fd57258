"""Time the way from a picture to a scored video, through the page in Chromium.

python -m results.photo_page DATA/validation [--screenshots FOLDER]

The clicks and sizes are model-labelled. Every cache of wmbench is empty; the networks are downloaded already.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page

from results.screenshot import chromium

WMBENCH = (sys.executable, "-m", "wmbench")
PATIENCE = 900_000  # ms
_ON_SCREEN = "([x, y]) => new DOMPoint(x, y).matrixTransform(document.getElementById('stage').getScreenCTM()).toJSON()"
# For each clip: its goal, each object's name and click, and the height of the first in centimetres.
CLIPS = {
    "hand/novaplan_blocks/np_color_sorting_step_1": ("Put on", {"red cube": (617, 322), "plate": (426, 440)}, "5.1"),
    "robot/lingbot-front/lift_t5_05": ("Lift", {"red cube": (309, 406)}, "4"),
}


def mark(page: Page, goal: str, clicks: dict[str, tuple[int, int]], height: str) -> None:
    for number, (name, pixel) in enumerate(clicks.items()):
        place = page.evaluate(_ON_SCREEN, pixel)
        page.mouse.click(place["x"], place["y"])
        page.keyboard.type(f"{name}\n")
        if number == 0:
            page.fill("[name=height]", height)
            page.keyboard.press("Enter")
    page.get_by_label(goal, exact=True).check()
    page.locator("#status", has_text="The twin is placed").wait_for()


def measure(validation: Path, clip: str, work: Path, screenshot: Path | None) -> str:
    suite, _, task = clip.rpartition("/")
    video = validation.resolve() / suite / "videos" / task / "episode_000000.mp4"
    options = {"cwd": work, "env": os.environ | {"WMBENCH_CACHE": "off"}, "text": True, "stdout": subprocess.PIPE}
    began = time.monotonic()
    command = [*WMBENCH, "real2sim", "photo", str(video), "--out", "suite", "--page", "--no-browser"]
    with subprocess.Popen(command, **options) as server:
        try:
            with chromium() as browser:
                page = browser.new_page(viewport={"width": 1366, "height": 768})
                page.set_default_timeout(PATIENCE)
                page.goto(re.findall(r"http\S+", server.stdout.readline())[0])
                mark(page, *CLIPS[clip])
                if screenshot:
                    page.screenshot(path=screenshot)
                page.click("#save")
                score = page.locator("#commands code").first.inner_text()
                page.click("#finish")
                marking = _wait(server)
        finally:
            server.kill()
    saved = time.monotonic()
    scoring = _wait(subprocess.Popen([*WMBENCH, *shlex.split(score)[1:]], **options))
    (row,) = (json.loads(path.read_text()) for path in work.glob("runs/*/results.jsonl"))
    seconds = (saved - began, time.monotonic() - saved, marking, scoring)
    return " | ".join([task, *(f"{one:.0f}" for one in seconds), f"{os.getloadavg()[0]:.0f}", str(row["success"])])


def _wait(process: subprocess.Popen[str]) -> float:
    """Let a command end, show what it printed, and return its seconds of processor time."""
    before = sum(os.times()[2:4])
    print(process.communicate()[0], file=sys.stderr)
    return sum(os.times()[2:4]) - before


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("validation", type=Path)
    parser.add_argument("--screenshots", type=Path)
    arguments = parser.parse_args()
    print("Clip | Page, s | Score, s | Page, CPU s | Score, CPU s | Load | Success")
    for clip in CLIPS:
        with TemporaryDirectory() as folder:
            picture = arguments.screenshots and arguments.screenshots / f"{Path(clip).name}.png"
            print(measure(arguments.validation, clip, Path(folder), picture), flush=True)
