"""The page in headless Chromium. Every test also checks for console errors and for requests that leave the disk."""

import io
import os
import shlex
import shutil
import zipfile

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from wmbench.analysis.report.build import write_report

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
UNWANTED = (
    *("MediaRouter", "DialMediaRouteProvider", "OptimizationHints", "Translate"),  # they use the network
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "SpareRendererForSitePerProcess"),  # they cost seconds
)
HOSTILE = "</script><script>window.ran=1</script><img src=x onerror='window.ran=1'> & {{7*7}}"
INKS = {"read": [255, 210, 63], "track": [255, 110, 199], "arm": [53, 200, 255], "object": [88, 240, 140]}
HAS_INK = """ink => {
  const {data} = overlay.getContext("2d").getImageData(0, 0, overlay.width, overlay.height);
  return data.some((_, at) => at % 4 == 0 && ink.every((value, channel) => Math.abs(data[at + channel] - value) < 20));
}"""

pytestmark = [pytest.mark.browser, pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on the PATH")]


@pytest.fixture(scope="module")
def tab():
    arguments = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
    arguments += ["--disable-software-rasterizer", f"--disable-features={','.join(UNWANTED)}"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=CHROMIUM, args=arguments, chromium_sandbox=os.geteuid() != 0
        )
        yield browser.new_page(viewport={"width": 900, "height": 700}, offline=True)
        browser.close()


@pytest.fixture
def page(tab):
    """With the addresses that it asked for under `requests`."""
    tab.goto("about:blank")
    tab.requests, tab.problems = [], []
    listeners = {
        "request": lambda request: tab.requests.append(request.url),
        "console": lambda message: tab.problems.append(message.text) if message.type == "error" else None,
        "pageerror": lambda error: tab.problems.append(str(error)),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert tab.problems == []
    assert all(url.startswith(("file:", "data:")) for url in tab.requests)


@pytest.fixture(scope="module")
def address(shared_study, tmp_path_factory):
    """Of a report of two models that was zipped, and unzipped elsewhere."""
    folder = tmp_path_factory.mktemp("page")
    other = shared_study.copy(folder / "it's theirs", model=HOSTILE)
    _, failed = other.rows()
    failed["failure"] |= {"mode": HOSTILE, "message": HOSTILE}
    failed |= {"warnings": [HOSTILE], "apparent_success": False}
    missing = failed | {"sample": 0, "status": "missing", "failure": None, "actions": None}
    other.write_rows([missing, failed])
    write_report([shared_study.run, other.run], out=folder / "a #1.html", archive=True)
    with zipfile.ZipFile(folder / "a #1.zip") as archive:
        archive.extractall(folder / "sent")
    return (folder / "sent/a #1.html").as_uri()


def test_filters_cells_and_bars_narrow_the_list_and_live_in_the_address(page, address):
    page.goto(address)
    items = page.locator("#list li")
    assert items.count() == 4
    for name, value, count in (("outcome", "failure", 2), ("model", "mine", 1), ("mode", "missing", 0)):
        page.select_option(f"[name={name}]", value)
        assert items.count() == count
    page.go_back()
    expect(items).to_have_count(1)
    page.press("#clear", "Enter")
    page.check("[name=looks_done]")
    page.reload()
    assert "closed beside the cube" in items.inner_text()
    page.check("[name=executed_only]")
    assert (items.count(), "executed_only=1" in page.url) == (0, True)
    page.press(".heat td a >> nth=0", "Enter")
    assert (items.count(), page.url.partition("#")[2]) == (2, "suite=demo&model=mine&task=pick")
    page.click(".modes .bar >> nth=0")
    assert (items.count(), page.input_value("[name=mode]")) == (1, "missed_grasp")
    page.evaluate("location.hash = ''")
    expect(items).to_have_count(4)
    page.fill("[name=text]", "BESIDE cube")
    assert items.count() == 1


def test_the_video_plays_seeks_and_gives_way_to_the_settling(page, address):
    page.goto(address + "#model=mine")
    page.press("#list a >> nth=1", "Enter")
    at = "time => !video.seeking && video.readyState > 1 && Math.abs(video.currentTime - time) < 0.01"
    page.wait_for_function(at, arg=2.5)
    page.fill("#seek", "1")
    page.wait_for_function(at, arg=1)
    assert np.median(Image.open(io.BytesIO(page.locator("#stage").screenshot())).convert("L")) == pytest.approx(
        40, abs=4
    )
    page.keyboard.press(" ")
    page.wait_for_function("video.currentTime > 1.1 && seek.valueAsNumber > 1.1")
    page.click("#steps .failed")
    page.wait_for_function(at, arg=2.5)
    assert page.inner_text("#clock") == "2.50 s"
    page.evaluate("seek.value = video.duration - 0.05; seek.dispatchEvent(new Event('input')); play.click()")
    page.wait_for_function("video.ended && seek.valueAsNumber > video.duration + 0.1")
    page.press("#seek", "End")
    expect(page.locator("#phase")).to_contain_text("settles")
    page.keyboard.press(" ")
    page.wait_for_function("!video.paused && video.currentTime < 2")
    page.keyboard.press("p")
    expect(page.locator("#chips")).to_have_text("Success")
    page.keyboard.press("Escape")
    page.wait_for_function("location.hash == '#model=mine' && video.paused && !viewer.open")


def test_each_layer_is_drawn_until_it_is_switched_off(page, address):
    page.goto(address + "#open=demo/mine/pick/0/0")
    expect(page.locator("#plots figure")).to_have_count(3)
    for name, ink in INKS.items():
        assert page.evaluate(HAS_INK, ink)
        page.uncheck(f"#layers [name={name}]")
        assert not page.evaluate(HAS_INK, ink)


def test_users_text_stays_text_and_fits_a_phone(page, address):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(address)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.locator(".scores").get_by_text(HOSTILE).click()
    assert page.input_value("[name=model]") == HOSTILE
    page.click("#list a >> nth=1")
    expect(page.locator("#diagnosis")).to_have_text("There is no file for this episode.")
    page.click("#previous")
    expect(page.locator("#plots figure")).to_have_count(3)
    assert all(HOSTILE in page.inner_text(part) for part in ("#subtitle", "#chips", "#diagnosis", "#facts"))
    assert shlex.split(page.inner_text("#command")) == [
        "wmbench",
        "replay",
        "it's theirs",
        "pick",
        "0",
        "--sample",
        "1",
    ]
    assert page.evaluate("[window.ran, viewer.scrollWidth]") == [None, 360]
    page.set_viewport_size({"width": 900, "height": 700})


def test_thousands_of_episodes_are_listed_and_loaded_only_on_demand(page, study):
    first = study.rows()[1]
    study.write_rows([first, *(first | {"episode": number, "actions": None} for number in range(1, 2500))])
    page.goto(write_report(study.run, clips="none").as_uri())
    assert (page.inner_text("#count"), page.locator("#list li").count()) == ("2,500 of 2,500", 50)
    page.click("#more")
    assert page.locator("#list li").count() == 100
    assert len(page.requests) == 1
    page.click("#list a >> nth=0")
    expect(page.locator("#absent")).to_contain_text("--clips none")
    assert page.evaluate(HAS_INK, INKS["arm"])
    assert len(page.requests) == 2


def test_a_page_that_was_sent_without_its_files_says_so(page, study):
    write_report(study.run, clips="none")
    shutil.rmtree(study.run / "report_files")
    page.goto((study.run / "report.html").as_uri() + "#open=demo/mine/pick/0/1")
    expect(page.locator("#absent")).to_contain_text("beside its folder of files")
    assert page.problems.pop() == "Failed to load resource: net::ERR_FILE_NOT_FOUND"
