"""Using the page in headless Chromium as a person does."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
NEEDS_BROWSER = [pytest.mark.browser, pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on the PATH")]
_UNWANTED = (
    *("MediaRouter", "DialMediaRouteProvider", "OptimizationHints", "Translate"),  # they use the network
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"),  # they cost seconds
)
_ON_SCREEN = """([x, y, width, height]) => {
  const box = document.getElementById("photo").getBoundingClientRect();
  return [box.left + (x + 0.5) * box.width / width, box.top + (y + 0.5) * box.height / height];
}"""
LAPTOP, PATIENCE = {"width": 1280, "height": 640}, 300_000  # px; ms


@contextmanager
def open_browser():
    arguments = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
    arguments += ["--disable-software-rasterizer", f"--disable-features={','.join(_UNWANTED)}"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=arguments, chromium_sandbox=os.geteuid() != 0)


class User:
    """Someone at the page of a photo of `size`, who notes errors and requests that leave the machine."""

    def __init__(self, browser, address, size):
        self.page, self.size, self.problems = browser.new_page(viewport=LAPTOP), size, []
        self.page.set_default_timeout(PATIENCE)
        self.page.on("console", lambda message: message.type == "error" and self.problems.append(message.text))
        self.page.on("pageerror", lambda error: self.problems.append(str(error)))
        self.page.on("dialog", lambda dialog: dialog.accept())
        own = ("file:", "data:", "blob:", "http://127.0.0.1:")
        self.page.on("request", lambda request: request.url.startswith(own) or self.problems.append(request.url))
        self.page.goto(address)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.page.close()
        assert self.problems == []

    def on_screen(self, pixel):
        return self.page.evaluate(_ON_SCREEN, [*map(float, pixel), *self.size])

    def click(self, pixel):
        self.page.mouse.click(*self.on_screen(pixel))

    def drag(self, start, end):
        self.page.mouse.move(*self.on_screen(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.on_screen(end), steps=2)
        self.page.mouse.up()

    def enter(self, text):
        self.page.keyboard.insert_text(text)
        self.page.keyboard.press("Enter")

    def field(self, name):
        """Find a field of the chosen object."""
        return self.page.locator(f"#objects .selected [name={name}]")

    def state(self, side, text):
        self.field(side).fill(text)
        self.page.keyboard.press("Enter")

    def wait_for(self, words):
        self.page.locator("#status", has_text=words).wait_for()

    def save(self):
        """Save, and return the commands that the page gives."""
        self.page.click("#save")
        self.page.locator("#saved[open], #status :text('Nothing was saved')").wait_for()
        assert self.page.is_visible("#saved"), self.page.inner_text("#status")
        return self.page.locator("#commands code").all_inner_texts()
