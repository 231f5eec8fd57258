"""Take the README's picture of the demo's report.

python -m results.screenshot DEMO_RUN docs/report.png
"""

import io
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Browser, sync_playwright

from wmbench.analysis.report.build import write_report

WIDTH = 1200  # px
PICTURED = "demo/scripted/put_on_plate/0/1"
PICTURED_AT = "2.1"  # s; the cup is in the air in the video, and on the table in the simulation


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--disable-background-networking", "--disable-lcd-text"],
            chromium_sandbox=os.geteuid() != 0,
        )


def picture(demo: Path, out: Path, work: Path) -> None:
    """Show the leaderboard above an episode."""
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


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        picture(Path(sys.argv[1]), Path(sys.argv[2]), Path(temporary))
