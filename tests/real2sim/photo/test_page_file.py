"""The page as a file, which needs no server: whatever is done on it is a hints file."""

import io
import shlex

import numpy as np
import pytest
from PIL import ExifTags, Image

from real2sim.photo.hints import PhotoHints, read_hints
from real2sim.photo.page.command import write_page
from real2sim.photo.page.html import render_page
from real2sim.photo.picture import open_photo

from .browsing import NEEDS_BROWSER, User, open_browser

pytestmark = NEEDS_BROWSER
HOSTILE = "</textarea></script><img src=x onerror='window.ran=1'> & {{7*7}}: \"é\" #1"
SIZE, SPOT = (2000, 3400), (500, 2600)  # of the upright photo, and a red spot on it


@pytest.fixture(scope="module")
def browser():
    with open_browser() as browser:
        yield browser


@pytest.fixture(scope="module")
def photo(tmp_path_factory):
    """Stored on its side, as a phone does, and larger than the page shows it."""
    picture, exif = Image.new("RGB", SIZE, "grey"), Image.Exif()
    picture.paste("red", (SPOT[0] - 40, SPOT[1] - 40, SPOT[0] + 40, SPOT[1] + 40))
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Artist] = 6, "a private name"
    path = tmp_path_factory.mktemp("page") / "it's <b> & $(x).JPG"
    picture.transpose(Image.Transpose.ROTATE_90).save(path, exif=exif)
    return path


@pytest.fixture(scope="module")
def address(photo):
    write_page(photo, photo.with_name("my suite"), None, None, photo.with_name("page.html"))
    return photo.with_name("page.html").as_uri()


def download(user):
    with user.page.expect_download() as event:
        commands = user.save()
    user.page.keyboard.press("Escape")
    return read_hints(event.value.path()), event.value.suggested_filename, commands


def test_marks_by_pointer_are_saved_in_the_upright_photos_own_pixels(browser, address, photo):
    with User(browser, address, SIZE) as user:
        page = user.page
        red = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), int)
        spot = np.argwhere(red @ (1, -1, -1) > 200).mean(axis=0)[::-1] + 0.5
        page.mouse.click(*spot)
        user.enter("Roter Würfel")
        user.state("height", "4,5")
        user.state("width", "2 in")
        user.drag((1500, 2000), (900, 1200))
        user.enter("table")
        page.get_by_label("Cut from outline").check()
        user.click((1000, 1300))
        page.locator("#objects li").first.click()
        user.field("on").select_option(label="table_2")
        page.get_by_label("Push").check()
        page.select_option("#direction", "towards")
        user.click((1800, 3000))
        page.fill("#prompt", HOSTILE)
        page.select_option("#reference", "rectangle")
        for corner in [(200, 200), (1800, 200), (1800, 900), (200, 700)]:
            user.click(corner)
        user.drag((200, 700), (200, 900))
        page.fill("#side-0", "300 mm")
        page.fill("#side-1", "12")
        page.locator("#objects [name=name]").last.fill("Mat")  # what refers to it follows
        hints, name, (command,) = download(user)
        assert page.evaluate("window.ran") is None and page.title().startswith(photo.name)
        assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")

    cube, mat = hints.objects["roter_wurfel"], hints.objects["mat"]
    marked = [*cube.click, mat.box[:2], mat.box[2:], *mat.exclude, hints.goal.towards, hints.camera.corners[3]]
    expected = [SPOT, (900, 1200), (1500, 2000), (1000, 1300), (1800, 3000), (200, 900)]
    assert np.array(marked) == pytest.approx(np.array(expected), abs=12)  # a pixel of the screen is eight
    assert (cube.height, cube.width, cube.on, hints.camera.size) == (0.045, 0.0508, "mat", (0.3, 0.12))
    assert (hints.goal.template, hints.goal.object, hints.goal.prompt) == ("push", "roter_wurfel", HOSTILE)
    assert shlex.split(command)[3:] == [str(photo), "--hints", name, "--out", str(photo.with_name("my suite"))]


def test_it_works_by_keyboard_and_saves_no_size_that_it_could_not_read(browser, address):
    with User(browser, address, SIZE) as user:
        page, press = user.page, user.page.keyboard.press
        page.focus("#stage")
        for key in ("ArrowLeft", "Enter"):
            press(key)
        user.enter("cup")
        for key in ("+", "+", "ArrowDown", "ArrowDown", "Enter"):
            press(key)
        user.enter("cup")
        for key in ("Delete", "Control+z"):
            press(key)
        for text in ("1,000 mm", "5 feet", "0", "400"):
            user.state("height", text)
            press("Control+s")
            user.wait_for(f"Nothing was saved. “{text}” cannot be used")
        user.state("height", "0,125 m")
        objects = download(user)[0].objects
    (x, y), (same_x, lower) = objects["cup"].click[0], objects["cup_2"].click[0]
    assert x == same_x < SIZE[0] / 2 and lower > y == pytest.approx(SIZE[1] / 2, abs=1)
    assert objects["cup_2"].height == 0.125


def test_a_drawer_is_known_by_its_name_and_is_what_gets_opened(browser, address):
    with User(browser, address, SIZE) as user:
        user.page.get_by_label("Open").check()
        for name, pixel in {"chest": (1000, 1000), "top drawer": (1000, 1600)}.items():
            user.click(pixel)
            user.enter(name)
        user.field("handle").click()
        user.click((1200, 1800))
        hints = download(user)[0]
    drawer = hints.objects["top_drawer"]
    assert (drawer.shape, drawer.of, hints.goal.object) == ("drawer", "chest", "top_drawer")
    assert drawer.handle == pytest.approx((1200, 1800), abs=12)


def test_hints_pass_through_the_page_unchanged(browser, tmp_path):
    Image.new("RGB", (640, 480)).save(tmp_path / "table.png")
    hints = PhotoHints(
        robot="robots/my, arm.yaml",
        camera={"focal": 900, "table_height": -0.02},
        objects={
            "constructor": {"box": [1, 2, 300, 400], "fixed": True, "mass": 2.5, "on": "table", "length": 0.31234},
            "Null": {"click": [[5, 6], [7, 8]], "of": "constructor", "handle": [9, 9], "shape": "drawer"},
            "007": {"click": [50, 60], "exclude": [1, 1], "on": "Null"},
        },
        goal={"template": "put_on", "object": "007", "target": "constructor", "name": "tidy", "prompt": HOSTILE},
    )
    text = render_page(open_photo(tmp_path / "table.png"), hints, served=False, commands=[("Run", "wmbench")])
    (tmp_path / "page.html").write_text(text, encoding="utf-8")
    with User(browser, (tmp_path / "page.html").as_uri(), (640, 480)) as user:
        assert user.page.input_value("#prompt") == HOSTILE
        assert download(user)[0] == hints
