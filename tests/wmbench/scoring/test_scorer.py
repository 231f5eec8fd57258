import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
import torch
from PIL import Image

import wmbench
from wmbench.inputs import plugins
from wmbench.inputs.video.decode import open_video
from wmbench.inputs.video.readers.memory import convert_frames
from wmbench.synthetic.demo.clips import clip_of
from wmbench.synthetic.demo.script import scripted_actions

from ...real.reward_trials import reward_of
from .third_party import CRASHES, RAISES

PICK = {"task": "pick", "episode": 0, "fps": 10}
FRAMES = np.random.default_rng(0).integers(0, 256, (5, 18, 32, 3), np.uint8)
GUIDE = Path(wmbench.__file__).parents[1] / "docs/training.md"


def tensor(frames=FRAMES):
    return torch.from_numpy(frames).float()


@pytest.fixture(scope="module")
def clips():
    """The frames of the demo's faithful pick and of its cheat."""
    return [np.stack(list(open_video(clip_of("pick", sample).path).frames())) for sample in (0, 1)]


@pytest.mark.parametrize(
    ("given", "tolerance"),
    [
        (FRAMES, 0),
        (FRAMES[None] / 255, 0),
        (FRAMES.transpose(3, 0, 1, 2) / 127.5 - 1, 0),
        (np.asfortranarray(FRAMES), 0),
        (torch.from_numpy(FRAMES).permute(0, 3, 1, 2).contiguous(), 0),
        ((tensor() / 255).permute(0, 3, 1, 2).contiguous().requires_grad_()[None], 0),
        ((tensor() / 127.5 - 1).permute(3, 0, 1, 2).contiguous().bfloat16(), 1),
        (list(tensor().permute(0, 3, 1, 2) / 255), 0),
        ([Image.fromarray(frame).convert("RGBA") for frame in FRAMES], 0),
        ([[Image.fromarray(frame) for frame in FRAMES]], 0),
    ],
    ids=lambda value: type(value).__name__,
)
def test_frames_come_as_models_return_them(given, tolerance):
    assert np.abs(np.array(convert_frames(given), int) - FRAMES).max() <= tolerance


def test_a_stated_range_settles_an_unclear_one_and_clips_what_overshoots():
    washed_out = (FRAMES / 127.5 - 1) / 4
    with pytest.raises(wmbench.WmbenchError, match=r"not clearly.*value_range="):
        convert_frames(washed_out)
    assert np.array_equal(convert_frames(washed_out, (-0.25, 0.25)), FRAMES)
    assert np.array_equal(convert_frames(FRAMES / 255, (0.2, 0.4)), ((FRAMES.astype(int) - 51) * 5).clip(0, 255))


@pytest.mark.parametrize(
    ("frames", "more", "words"),
    [
        (np.zeros((3, 3, 32, 32)), {}, "does not tell frames from colours"),
        (np.stack([FRAMES] * 2), {}, "Use score_batch"),
        (FRAMES[0], {}, "one picture"),
        ([], {}, "empty list"),
        ([FRAMES[0], FRAMES[0, 1:]], {}, "frames differ"),
        (SimpleNamespace(frames=FRAMES), {}, "are a SimpleNamespace"),
        ("absent.mp4", {}, "no file"),
        (FRAMES, {"fps": None}, "fps="),
        (FRAMES, {"fps": 0}, "fps must lie"),
        (FRAMES, {"episode": 7}, "no episode 7"),
        (FRAMES, {"episode": "0"}, "by its number"),
        (FRAMES, {"task": "pik"}, "Did you mean 'pick'"),
        (FRAMES / 255, {"value_range": (1, 0)}, "value_range is"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_wrong_call_raises(rig, frames, more, words):
    with pytest.raises(wmbench.WmbenchError, match=words):
        wmbench.Scorer(rig.suite).score(frames, **PICK | more)


def test_it_gives_the_rows_of_a_run_under_autocast_and_leaves_no_trace(clips, tmp_path, monkeypatch):
    for sample, frames in enumerate(clips):
        (tmp_path / "videos/pick").mkdir(parents=True, exist_ok=True)
        np.save(tmp_path / f"videos/pick/episode_000000_seed{sample}.npy", frames)
    (tmp_path / "empty").mkdir()

    def state():
        generators = torch.get_rng_state().tolist(), np.random.get_state()[1].tolist()
        return generators, torch.get_num_threads(), torch.is_grad_enabled(), torch.is_autocast_enabled("cpu")

    with monkeypatch.context() as patch, torch.autocast("cpu", torch.bfloat16):
        patch.chdir(tmp_path / "empty")
        for name in ("WMBENCH_CACHE", "XDG_CACHE_HOME", "XDG_STATE_HOME"):
            patch.setenv(name, str(tmp_path / "empty"))
        before, scorer = state(), wmbench.Scorer("demo")
        scores = [scorer.score((tensor(one).permute(0, 3, 1, 2) / 255).requires_grad_(), **PICK) for one in clips]
        assert state() == before
    assert not any((tmp_path / "empty").iterdir())
    run = wmbench.score(tmp_path / "videos", "demo", tasks=["pick"], fps=10, out=tmp_path / "run")
    assert [score.success for score in scores] == [True, False]
    for score, row in zip(scores, run.rows, strict=True):
        names = ("success", "progress", "steps", "reward", "smoothness", "time_over_limits", "misfit")
        assert [getattr(score.row, name) for name in names] == [getattr(row, name) for name in names]
        assert np.array_equal(score.actions.joints, wmbench.Actions.load(run.folder / row.actions).joints)
    assert (scores[1].row.apparent_success, run.rows[1].apparent_success) == (None, True)
    episode = scorer.suite.episode("pick", 0)
    honest = reward_of(scripted_actions(episode.scene, clip_of("pick", 1).cheat), episode.scene, episode.task)
    assert 0 < scores[1].reward <= honest + 0.01 and 0 <= scores[1].row.misfit < 0.001


def test_a_bad_video_is_a_failure_that_earns_nothing(clips):
    broken = clips[0][:4] / 255
    broken[2, 5, 5] = np.nan
    videos = [broken, np.zeros_like(clips[0][:4]), clips[0][[0] * 8]]
    scores = wmbench.Scorer("demo", jobs=1).score_batch(videos, **PICK)
    assert [(score.success, score.failure.mode) for score in scores] == [
        (False, mode) for mode in ("unreadable", "wrong_scene", "no_motion")
    ]
    assert [score.reward for score in scores] == pytest.approx([0, 0, 0], abs=0.005)


def test_melting_the_arm_earns_nothing_but_an_arm_that_is_never_followed_raises(monkeypatch):
    scorer = wmbench.Scorer("sim-robot")
    picture = np.array(scorer.inputs(task="pick", episode=0)[0].resize((640, 360)))
    melted = picture.copy()
    melted[:170, 220:420] = cv2.GaussianBlur(picture, (0, 0), 14)[:170, 220:420]
    assert scorer.score([melted] * 3, **PICK).reward == 0  # Half of the hand is left, which can be followed.
    melted[:180, 130:420] = cv2.GaussianBlur(picture, (0, 0), 14)[:180, 130:420]
    score = scorer.score([melted] * 3, **PICK)
    assert (score.reward, score.row.status, score.failure.mode) == (0, "rejected", "cannot_follow")
    monkeypatch.setattr("idm.tracking.RIGID_WITHIN", -1)
    monkeypatch.setattr("idm.tracking.HAND_WITHIN", -1)
    with pytest.raises(wmbench.ScoringError, match="cannot follow this robot"):
        scorer.score([picture] * 3, **PICK)


def test_faults_raise_and_workers_stay_warm(rig):
    def videos(*lengths):
        return [[rig.picture] * length for length in lengths]

    with wmbench.Scorer(rig.suite, jobs=2) as scorer:
        for _ in range(2):
            scores = scorer.score_batch(videos(3, 2, 4), task=["pick"] * 3, episode=torch.zeros(3, dtype=int), fps=10)
            assert [score.reward for score in scores] == pytest.approx([1, 0, 1], abs=0.005)
        assert len({process for _, process in rig.told()}) <= 2
        (rig.folder / "trouble").touch()
        with pytest.raises(wmbench.ScoringError, match="ZeroDivisionError: by request"):
            scorer.score(*videos(RAISES), **PICK)
        with pytest.raises(wmbench.ScoringError, match="crashed") as caught:
            scorer.score_batch(videos(CRASHES, 3), **PICK)
        assert [score and score.success for score in caught.value.scores] == [None, True]
        with pytest.raises(wmbench.WmbenchError, match="2 videos and 1 episode"):
            scorer.score_batch(videos(3, 3), task="pick", episode=[0], fps=10)


def test_converting_frames_imports_no_torch():
    code = "import sys, wmbench.scoring.scorer; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_an_extractor_is_loaded_again_only_when_its_file_changes(tmp_path, monkeypatch):
    from idm.weights import SHIPPED

    loads, make, weights = [], plugins.make_extractor, tmp_path / SHIPPED.name
    monkeypatch.setattr(plugins, "make_extractor", lambda *given: loads.append(given) or make(*given))
    weights.write_bytes(SHIPPED.read_bytes())
    np.save(tmp_path / "black.npy", np.zeros((2, 36, 64, 3), np.uint8))
    for out in ("first", "second"):
        wmbench.score(
            tmp_path / "black.npy", "demo", tasks=["pick"], episode=0, fps=10, weights=weights, out=tmp_path / out
        )
    assert len(loads) == 1
    weights.write_bytes(b"no weights")
    with pytest.raises(wmbench.WmbenchError, match=re.escape(weights.name)):
        wmbench.Scorer("demo", weights=weights)


def test_the_manuals_examples_run(clips, tmp_path, monkeypatch):
    def pipe(image, prompt, num_videos_per_prompt=1):
        """Stand in for a model, whose third video alone is faithful."""
        assert image.width > image.height and "cube" in prompt
        videos = [clips[1][:8], clips[1][:4], clips[0], clips[0][:8]] if num_videos_per_prompt == 4 else clips[:1]
        return SimpleNamespace(frames=[[Image.fromarray(frame) for frame in video] for video in videos])

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("wmbench.scoring.scorer.DEFAULT_JOBS", 1)
    names = {"pipe": pipe}
    for code in re.findall(r"^```python\n(.*?)^```", GUIDE.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE):
        assert sum(map(bool, code.splitlines())) <= 10
        exec(code.replace('"sim-robot"', '"demo"'), names)
    assert names["validate"](pipe) == {"success": 1, "reward": 1}
    assert names["best"] is names["scores"][2]
    assert np.array_equal(wmbench.Actions.load("best.npz").joints, names["best"].actions.joints)
