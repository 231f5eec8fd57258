"""What passes between a run and its extractor, with a third party's extractors installed as entry points."""

import sys
from dataclasses import replace
from types import ModuleType

import cv2
import numpy as np
import pytest

import wmbench
from wmbench.inputs.video.decode import read_image
from wmbench.inputs.video.encode import write_video
from wmbench.synthetic.demo.script import scripted_actions
from wmbench.utils.errors import NothingToFollowError

LOST = "The hand was lost from 4.3 s to the end."
NO_HAND = "No hand was seen."


@pytest.fixture
def calls(tmp_path, monkeypatch, demo_suite):
    """Installs `plain` and `hands`. Both pick the cube up, but `hands` sees nothing in a video of two frames."""
    made, picking = [], scripted_actions(demo_suite.episode("pick", 0).scene)

    class Plain:
        def extract(self, clip, robots, surfaces):
            made.append(clip)
            return picking

        def describe(self):
            return {"name": "plain"}

    class Hands(Plain):
        def __init__(self, hand_tracker="first", hand_models=None, lost=LOST, seed=0):
            made.append((hand_tracker, hand_models))
            self.lost = f"{lost}{seed + 1 if seed else ''}"

        def extract(self, clip, robots, surfaces):
            made.append(surfaces)
            if len(clip.time) == 2:
                raise NothingToFollowError(NO_HAND, "no_hand")
            return replace(picking, warnings=(self.lost,))

    class Earlier(Plain):
        def extract(self, clip, robots):
            return picking

    module = ModuleType("third_party")
    module.Plain, module.Hands, module.Earlier = Plain, Hands, Earlier
    monkeypatch.setitem(sys.modules, "third_party", module)
    info = tmp_path / "site/third_party-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: third_party\nVersion: 1\n")
    points = [f"{name.lower()}=third_party:{name}" for name in ("Plain", "Hands", "Earlier")]
    (info / "entry_points.txt").write_text("\n".join(["[wmbench.extractors]", *points]))
    monkeypatch.syspath_prepend(info.parent)
    return made


@pytest.fixture
def suite(own_suite, calls):
    """The demo suite with the named extractor, and with a copy of `pick` as the example `extra`."""

    def make(extractor):
        header, pick = (own_suite / "suite.yaml").read_text(), (own_suite / "pick.yaml").read_text()
        (own_suite / "suite.yaml").write_text(header.replace("tasks: [", f"extractor: {extractor}\ntasks: [extra, "))
        extra = pick.replace("name: pick", "name: extra\nexample: true").replace("first_frame: frames/pick.png", "")
        (own_suite / "extra.yaml").write_text(extra)
        return own_suite

    return make


@pytest.fixture
def film(tmp_path, demo_suite):
    def write(name, frames=3, picture=None):
        picture = read_image(demo_suite.folder / "frames/pick.png") if picture is None else picture
        write_video(tmp_path / "videos" / name, [picture] * frames, 10)

    return write


def test_the_trackers_options_reach_the_extractor_and_tell_runs_apart(cli, suite, film, calls, tmp_path):
    film("extra/episode_0.mp4")
    command = ("score", "videos", "--suite", suite("hands"), "--jobs", 1)
    outcome = cli(*command, "--out", "a", "--hand-tracker", "second", "--hand-models", "models")
    assert (calls[0], type(calls[1]).__name__) == (("second", tmp_path / "models"), "Surfaces")
    run = wmbench.load_run("a")
    assert (run.info["settings"]["hand_tracker"], run.rows[0].warnings) == ("second", (LOST,))
    assert f"Warning: extra/episode_0.mp4: {LOST}" in outcome.err
    assert "another hand_tracker (second)" in cli(*command, "--out", "a", "--hand-models", "models").err
    assert "another hand_models" in cli(*command, "--out", "a", "--hand-tracker", "second").err
    assert [cli(*command, "--out", "b", *more).status for more in ((), ("--hand-tracker", "first"))] == [0, 0]
    outcome = cli(*command, "--weights", "w.safetensors")
    assert (outcome.status, outcome.err) == (2, "This suite's extractor, hands, takes no --weights. Leave it out.\n")


def test_an_extractor_declares_options_of_its_own(cli, suite, film):
    film("extra/episode_0.mp4")
    command = ("score", "videos", "--suite", suite("hands"), "--jobs", 1, "--option", "lost=Lost ")
    for seed in (1, 2):  # the second must not take the first's actions from the cache
        assert cli(*command, "--option", f"seed={seed}", "--out", f"run{seed}").status == 0
        run = wmbench.load_run(f"run{seed}")
        assert run.info["settings"]["options"] == {"lost": "Lost ", "seed": seed}
        assert run.rows[0].warnings == (f"Lost {seed + 1}",)
    assert "another options" in cli(*command[:-2], "--out", "run1").err
    assert "differ in their --option seed (1 and 2)" in cli("compare", "run1", "run2").err
    for wrong, words in (("size=3", "takes no --option size"), ("seed", "NAME=VALUE"), ("weights=w", "as --weights")):
        outcome = cli(*command, "--option", wrong)
        assert (outcome.status, words in outcome.err) == (2, True)


def test_an_extractor_with_the_earlier_signature_is_told_the_new_one(cli, suite, film):
    film("extra/episode_0.mp4")
    outcome = cli("score", "videos", "--suite", suite("earlier"), "--jobs", 1)
    assert (outcome.status, "needs extract(clip, robots, surfaces)" in outcome.err) == (2, True)


def test_a_video_without_a_hand_is_the_models_failure(cli, suite, film, demo_suite):
    film("pick/episode_0.mp4", frames=2)
    outcome = cli("score", "videos", "--suite", suite("hands"), "--task", "pick", "--out", "run")
    run = wmbench.load_run("run")
    (row,) = run.rows
    assert (outcome.status, row.status, row.success, row.progress) == (0, "scored", False, 0)
    assert (row.failure.mode, row.failure.message, run.summary["success_rate"]) == ("no_hand", NO_HAND, 0)
    assert f"Failed: pick/episode_0.mp4: {NO_HAND}" in outcome.err
    actions = wmbench.Actions.load(run.folder / row.actions)
    assert np.allclose(actions.time, [0, 0.1])
    assert (actions.joints == demo_suite.episode("pick", 0).scene.robots[0].joints).all()


def test_examples_are_shown_but_not_counted_and_rows_keep_their_own_model(cli, suite, film, calls, demo_suite):
    film("pick/0/0_veo_rgb.mp4")
    film("extra/0_human_rgb.mp4", picture=cv2.resize(read_image(demo_suite.folder / "frames/pick.png"), (320, 100)))
    folder = suite("plain")
    outcome = cli("score", "videos", "--suite", folder, "--jobs", 1, "--out", "run")
    whole = demo_suite.episode("pick", 0).camera
    assert np.allclose(calls[0].camera.matrix, whole.resized(320, 100).matrix)
    assert "extra" not in repr(calls[0])
    run = wmbench.load_run("run")
    assert [row.model for row in run.rows] == ["human", "veo", "videos", "videos"]
    assert (run.summary["successes"], run.summary["missing"], run.summary["omitted_tasks"]) == (2, 2, [])
    lines = ("videos on demo", "extra (example)", "2/2 100%", "33.3%, the mean over all 3 tasks", "2 of 3 are missing")
    for text in (*lines, "several models: human (1), veo (1)", "Ceiling: not measured for this extractor"):
        assert text in outcome.out

    alone = wmbench.score("videos", folder, tasks=["extra"]).summary
    assert (alone["model"], alone["successes"], alone["success_rate"], alone["partial"]) == ("human", 1, None, True)
    outcome = cli("score", "videos", "--suite", folder, "--model", "veo")
    assert "Left out: the videos of human." in outcome.out
    assert "example" not in outcome.out.lower()


def test_tasks_marks_examples_and_inputs_skips_them(cli, suite, tmp_path):
    folder = suite("plain")
    listed = cli("tasks", "--suite", folder).out
    assert "extra (example)" in listed
    assert "3 tasks, 3 episodes, and examples" in listed
    assert "not part of the score (extra)" in cli("inputs", "--suite", folder, "--out", "in").out
    assert len((tmp_path / "in/manifest.jsonl").read_text().splitlines()) == 3
    assert cli("inputs", "--suite", folder, "--out", "in", "--task", "extra").status == 2
