"""Print the tables of report.md, or take the README's picture of the demo's report.

python results/report.py picture DEMO_RUN docs/report.png
python results/report.py times DEMO_RUN [RUN...]
"""

import io
import json
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Browser, sync_playwright

import wmbench
from wmbench.analysis.report.build import write_report
from wmbench.scoring.results.source_video import stored_episode

MODELS, EPISODES_EACH = 5, 500
OPENINGS = 5
WIDTH = 1200  # px
PICTURED = "demo/scripted/put_on_plate/0/1"
PICTURED_AT = "2.1"  # s; the cup is in the air in the video, and on the table in the simulation
PAINTED = "() => new Promise(done => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-background-networking", "--disable-lcd-text"],
            chromium_sandbox=os.geteuid() != 0,
        )


def picture(demo: Path, out: Path, work: Path) -> None:
    """The leaderboard, above an episode."""
    with chromium() as browser:
        page = browser.new_page(viewport={"width": WIDTH, "height": 1000}, color_scheme="light")
        address = write_report(demo, out=work).as_uri()
        page.goto(address)
        page.add_style_tag(content=".board-head { visibility: hidden }")
        top, card = (page.locator(part).first.bounding_box() for part in (".notice", ".card"))
        board = page.screenshot(clip=_between(top["y"] - 16, card["y"] + card["height"]))
        page.goto(f"{address}#open={PICTURED}")
        page.add_style_tag(
            content="#facts, #replay { display: none } #viewer { width: calc(100vw - 48px) }"
            "#viewer::backdrop { background: var(--page) }"
        )
        page.wait_for_function("video.readyState > 1")
        page.fill("#seek", PICTURED_AT)
        page.evaluate("viewer.focus(); dispatchEvent(new Event('resize'))")
        page.wait_for_function("!video.seeking && video.readyState > 1")
        box = page.locator("#viewer").bounding_box()
        episode = page.screenshot(clip=_between(0, box["y"] + box["height"] + 16))
    upper, lower = (Image.open(io.BytesIO(content)) for content in (board, episode))
    whole = Image.new("RGB", (WIDTH, upper.height + lower.height))
    whole.paste(upper)
    whole.paste(lower, (0, upper.height))
    whole.save(out, optimize=True)


def _between(top: float, bottom: float) -> dict[str, float]:
    return {"x": 0, "y": top, "width": WIDTH, "height": bottom - top}


def copies(demo: Path, work: Path) -> list[Path]:
    """Runs made of the demo's episodes. Each copy's files differ, so that none shares its data with another."""
    run, folders = wmbench.load_run(demo), [work / f"copy {index}" for index in range(MODELS)]
    for folder in folders:
        rows = []
        for number in range(EPISODES_EACH):
            row, episode = run.rows[number % len(run.rows)], f"episodes/{number}"
            shutil.copytree(stored_episode(run, row).folder, folder / episode)
            setup = json.loads((folder / episode / "episode.json").read_text())
            setup["versions"]["copy"] = f"{folder.name}/{number}"
            (folder / episode / "episode.json").write_text(json.dumps(setup))
            rows.append(replace(row, episode=number // len(run.rows), actions=f"{episode}/actions.npz"))
        (folder / "results.jsonl").write_text("".join(json.dumps(asdict(row)) + "\n" for row in rows))
        (folder / "run.json").write_text(
            json.dumps(run.info | {"settings": run.info["settings"] | {"model": folder.name}})
        )
    return folders


def cost(work: Callable[[], object]) -> str:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return f"{time.perf_counter() - wall:.1f} s ({time.process_time() - cpu:.1f} s of CPU)"


def in_browser(address: str) -> dict[str, float]:
    """Median seconds until the result is painted, each in a fresh tab."""
    seconds: dict[str, list[float]] = {}
    with chromium() as browser:
        for _ in range(OPENINGS):
            page = browser.new_page()
            page.goto(address)
            seconds.setdefault("Opening the page", []).append(page.evaluate(PAINTED) / 1000)
            for label, action, done in (
                ("Searching", "filters.text.value = 'cube'; filters.text.dispatchEvent(new Event('input'))", "true"),
                ("Opening an episode, up to its video", "list.querySelector('a').click()", "video.readyState > 1"),
            ):
                start = page.evaluate(f"() => {{ const start = performance.now(); {action}; return start; }}")
                page.wait_for_function(done)
                seconds.setdefault(label, []).append((page.evaluate(PAINTED) - start) / 1000)
            page.close()
    return {label: median(values) for label, values in seconds.items()}


def megabytes(folder: Path, pattern: str) -> float:
    return sum(path.stat().st_size for path in folder.rglob(pattern)) / 1e6


def times(demo: Path, runs: list[Path], work: Path) -> None:
    folders, site = copies(demo, work), work / "site"
    print(f"| {MODELS * EPISODES_EACH:,} episodes | |\n|---|---|")
    for label in ("First build", "Repeat"):
        print(f"| {label} | {cost(lambda: write_report(folders, out=site))} |")
    print(f"| The page; the episodes' data | {megabytes(site, '*.html'):.1f} MB; {megabytes(site, '*.js'):.0f} MB |")
    for label, seconds in in_browser((site / "report.html").as_uri()).items():
        print(f"| {label} | {seconds:.2f} s |")
    print("\n| Suite | Videos | Footage s | First build | Repeat | Clips MB |\n|---|---|---|---|---|---|")
    for index, run in enumerate(map(wmbench.load_run, [demo, *runs])):
        lengths = [stored.evidence.time[-1] for row in run.rows if (stored := stored_episode(run, row))]
        out = work / str(index)
        first, repeat = (cost(lambda run=run, out=out: write_report(run.folder, out=out)) for _ in range(2))
        cells = (
            run.rows[0].suite,
            len(lengths),
            f"{sum(lengths):.0f}",
            first,
            repeat,
            f"{megabytes(out, '*.mp4'):.1f}",
        )
        print("|", " | ".join(map(str, cells)), "|")


if __name__ == "__main__":
    command, demo, *paths = sys.argv[1:]
    with TemporaryDirectory() as temporary:
        if command == "picture":
            picture(Path(demo), Path(paths[0]), Path(temporary))
        else:
            times(Path(demo), list(map(Path, paths)), Path(temporary))
