"""The served page in headless Chromium, from a photo to a suite and to a verdict."""

import json
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from queue import SimpleQueue

import huggingface_hub
import numpy as np
import pytest
from PIL import Image

from real2sim.photo import sam, segment
from real2sim.photo.command import make_suite
from real2sim.photo.page.command import serve_page, write_page
from wmbench.core.scene.shapes import Box
from wmbench.inputs.suite.load import load_suite

from .browsing import NEEDS_BROWSER, User, open_browser
from .drawn import CAMERA, body, draw, pixel

pytestmark = NEEDS_BROWSER
SIZE = CAMERA.width, CAMERA.height


@pytest.fixture(scope="module")
def browser():
    with open_browser() as browser:
        yield browser


@contextmanager
def visit(browser, image, out):
    """Serve the page, and come to it as a launched browser does."""
    tickets = SimpleQueue()
    with ThreadPoolExecutor(1) as pool:
        served = pool.submit(serve_page, image, out, None, None, 0, lambda _, ticket: tickets.put(ticket))
        served.add_done_callback(lambda _: tickets.put(None))
        with User(browser, tickets.get() or served.result(), SIZE) as user:
            try:
                yield user
            finally:
                user.page.evaluate("fetch('finish', {method: 'POST', body: '{}'})")


def test_clicks_and_one_size_make_the_suite_that_their_hints_make(browser, monkeypatch, tmp_path):
    cube = body((0.42, 0.1), Box(size=(0.045, 0.045, 0.045)), yaw=0.5)
    block = body((0.48, -0.08), Box(size=(0.14, 0.1, 0.05)), yaw=-0.4)
    image, out = tmp_path / "table.png", tmp_path / "mine"
    Image.fromarray(draw(monkeypatch, [cube, block])).save(image)
    monkeypatch.setattr(segment, "prepare", lambda _: None)

    with visit(browser, image, out) as user:
        page = user.page
        page.select_option("#reference", "objects")
        for name, thing in {"Red cube": cube, "block": block}.items():
            user.click(pixel(thing))
            user.enter(name)
        user.wait_for("State one size of an object, or tell more under Scale.")
        assert page.locator("#drawing .outline").count() == 2 and not page.locator("#drawing .twin").count()
        page.get_by_label("Close").check()
        user.state("length", "14")
        user.wait_for("'red_cube' is on no slide or hinge")
        page.click("#save")
        user.wait_for("Nothing was saved.")
        assert not out.exists()

        page.get_by_label("Put on").check()
        user.wait_for(re.compile(r"^The twin is placed to ±\d+ mm"))
        lines = page.locator("#drawing .twin").first.bounding_box()
        middle = lines["x"] + lines["width"] / 2, lines["y"] + lines["height"] / 2
        assert middle == pytest.approx(user.on_screen(pixel(cube)), abs=4)
        assert page.input_value("#prompt").startswith("The hand picks up the red cube, lays it on the block")
        page.reload()  # which loses nothing
        page.fill("#prompt", "Stack <them>: now.")
        assert user.save() == [f"wmbench score VIDEO --suite {out} --task put_on --episode 0"]
        assert not page.inner_text("#saved-warnings")

    (episode,) = load_suite(out).episodes
    assert episode.prompt == "Stack <them>: now."
    assert np.ptp(episode.scene.bodies["red_cube"].model.bounds(), axis=0) == pytest.approx(0.045, rel=0.1)
    make_suite(image, tmp_path / "again/mine", out / "hints.yaml")
    assert load_suite(tmp_path / "again/mine").sha256 == load_suite(out).sha256

    write_page(image, out, None, None, tmp_path / "page.html")  # goes on from the suite's hints
    with User(browser, (tmp_path / "page.html").as_uri(), SIZE) as user:
        assert user.page.locator("#drawing .twin:not(.stale)").count() == 2
        user.state("height", "9")
        user.wait_for("fits nothing")
        assert user.page.locator("#drawing .twin.stale").count() == 2


@pytest.mark.real_data
def test_a_generated_video_is_marked_on_the_page_and_scored_by_its_command(browser, cli, data, tmp_path):
    try:
        huggingface_hub.hf_hub_download(sam.REPOSITORY, "config.json")
    except OSError as error:
        pytest.skip(f"{sam.REPOSITORY} cannot be downloaded: {error}")
    video = data / "validation/robot/lingbot-front/videos/lift_t5_05/episode_000000.mp4"
    command = [sys.executable, "-m", "wmbench", "real2sim", "photo", video, "--out", "mine", "--page", "--no-browser"]
    models = ["env", f"HF_HUB_CACHE={huggingface_hub.constants.HF_HUB_CACHE}"]  # which `cli` would hide
    with subprocess.Popen(models + command, stdout=subprocess.PIPE, text=True) as server:
        try:
            with User(browser, re.findall(r"http\S+", server.stdout.readline())[0], (512, 512)) as user:
                user.click((309, 406))
                user.enter("red cube")
                user.state("height", "4")
                (score,) = user.save()
                assert "videos of a robot arm" in user.page.inner_text("#saved")
                user.page.click("#finish")
                assert score in server.communicate()[0]
        finally:
            server.kill()
    assert server.returncode == 0
    assert cli(*shlex.split(score)[1:], "--out", "run").status == 0
    assert json.loads((tmp_path / "run/results.jsonl").read_text())["success"] is True
