import cv2
import numpy as np
import pytest
import yaml

from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.video.decode import read_image
from wmbench.inputs.video.register import register
from wmbench.render.studio import opengl
from wmbench.synthetic.demo.clips import CLIPS
from wmbench.synthetic.experts.takes import make_take
from wmbench.synthetic.filming.film import film
from wmbench.utils.errors import WmbenchError

GENERATE = "generate", "--suite", "sim-robot", "--task", "pick_cube", "--episodes", 2, "--seed", 1, "--out", "new"


@pytest.mark.gl
def test_generated_frames_show_their_episodes_and_a_film_starts_on_one(cli, tmp_path):
    assert cli(*GENERATE).status == 0
    suite = load_suite(tmp_path / "new")
    paths = [suite.folder / episode.first_frame for episode in suite.episodes]
    pictures = [read_image(path) for path in paths]
    for episode, picture in zip(suite.episodes, pictures, strict=True):
        cube = episode.scene.bodies["item"]
        x, y = episode.camera.project(cube.pose()[:3] @ (*cube.model.bounds().mean(axis=0), 1)).round().astype(int)
        assert picture.shape == (720, 1280, 3)
        assert np.corrcoef(picture[y, x], cube.model.colour)[0, 1] > 0.95

    take = make_take(suite.episodes[0], "faithful", np.random.default_rng(0))
    frames, samples = film(take, "robot", (640, 360), fps=10, speed=2)
    frame = next(frames)
    assert take.time[samples] == pytest.approx(np.arange(len(samples)) / 5, abs=take.time[1])
    found = register(pictures[0], frame)
    assert found.scale == pytest.approx([0.5, 0.5], abs=0.001)
    assert found.shift == pytest.approx([-0.25, -0.25], abs=0.2)
    small = [cv2.resize(picture, (640, 360), interpolation=cv2.INTER_AREA) for picture in pictures]
    own, other = ((cv2.blur(cv2.absdiff(frame, picture), (7, 7)) > 50).sum() for picture in small)
    assert 10 * own < other
    with pytest.raises(WmbenchError, match="robot"):
        film(take, "foot")

    paths[0].write_bytes(b"mine")
    paths[1].unlink()
    assert "Rendered 1 " in cli("frames", "--suite", "new").out
    assert paths[0].read_bytes() == b"mine"
    assert np.array_equal(read_image(paths[1]), pictures[1])


def test_without_gl_generate_says_what_to_install_and_writes_nothing(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("MUJOCO_GL", "disable")
    monkeypatch.setattr(opengl, "_device", opengl._device.__wrapped__)  # an earlier test may have opened one
    outcome = cli(*GENERATE)
    assert (outcome.status, "libegl1" in outcome.err, (tmp_path / "new").exists()) == (2, True, False)
    assert "lacks no first frame" in cli("frames", "--suite", "demo").out


@pytest.mark.parametrize(
    ("line", "said"), [("", "Add `frames: frames`"), ("first_frame: frames/pick.gif", "must end in .webp")]
)
def test_frames_needs_a_name_that_it_can_write(cli, own_suite, line, said):
    task = own_suite / "pick.yaml"
    task.write_text(task.read_text().replace("first_frame: frames/pick.png", line))
    outcome = cli("frames", "--suite", own_suite)
    assert (outcome.status, said in outcome.err) == (2, True)


@pytest.mark.parametrize("suffix", ["png", "webp", "jpg"])
def test_a_frame_from_before_a_change_of_its_scene_is_refused(cli, own_suite, monkeypatch, suffix):
    monkeypatch.setattr(
        "wmbench.synthetic.filming.first_frames.first_frame", lambda *_, **__: np.zeros((36, 64, 3), np.uint8)
    )
    task, frame = own_suite / "pick.yaml", own_suite / f"frames/new.{suffix}"
    content = yaml.safe_load(task.read_text().replace("frames/pick.png", f"frames/{frame.name}"))
    task.write_text(yaml.safe_dump(content, sort_keys=False))
    only, (episode,) = ("--suite", own_suite, "--task", "pick"), content["episodes"]
    assert (cli("frames", *only).status, cli("inputs", *only, "--out", "before").status) == (0, 0)
    episode["objects"]["item"]["at"][0] += 0.01
    task.write_text(yaml.safe_dump(content, sort_keys=False))
    for call in (("frames",), ("inputs", "--out", "after"), ("score", CLIPS[0].path, "--episode", 0)):
        outcome = cli(*call, *only)
        assert (outcome.status, f"{frame} was rendered before" in outcome.err) == (2, True)
    frame.unlink()
    assert (cli("frames", *only).status, cli("inputs", *only, "--out", "after").status) == (0, 0)


def test_photos_are_not_rendered(cli):
    assert "wmbench fetch" in cli("frames", "--suite", "robowm-robot").err
