"""Training and running a policy, on painted demonstrations in which an arm turns towards a dot."""

import json
import shutil

import cv2
import numpy as np
import pytest
import torch
from safetensors.numpy import save_file

import wmbench
from wmbench.closed_loop.env import TaskEnv
from wmbench.closed_loop.learning import optimisation
from wmbench.closed_loop.learning.demonstrations import read_demonstrations
from wmbench.closed_loop.learning.policy import LearnedPolicy
from wmbench.closed_loop.learning.training import train_policy
from wmbench.closed_loop.policies.load import load_policy
from wmbench.core.robot.model import FRANKA
from wmbench.inputs.video.encode import write_video
from wmbench.synthetic.datasets import lerobot, statistics
from wmbench.synthetic.datasets.columns import names
from wmbench.utils.errors import WmbenchError

SIZE, FPS, FRAMES = (320, 40), 2, 5
START = np.append(FRANKA.home, 0.08).astype(np.float32)


def paint(angle):
    picture = np.full((*SIZE[::-1], 3), 120, np.uint8)
    return cv2.circle(picture, (round(160 + 200 * angle), 20), 6, (220, 30, 30), -1)


def write_dataset(root, angles, failures=(), robot="franka_fr3"):
    """The arm turns to each of `angles` in two steps. In the `failures`, it turns away from the dot."""
    demos = []
    for number, angle in enumerate([*angles, *failures]):
        success, path = number < len(angles), np.tile(START, (FRAMES + 1, 1))
        path[:, 0] = np.minimum(np.arange(FRAMES + 1) / 2, 1) * (angle if success else -angle)
        write_video(lerobot.video_path(root, number), [paint(angle)] * FRAMES, FPS)
        columns, counts = {"observation.state": path[:-1], "action": path[1:]}, statistics.histogram(paint(angle))
        demos.append(lerobot.Demo(number, "Turn.", columns, counts, {"wmbench/success": success}))
    lerobot.write_dataset(root, demos, names(1, FRANKA), robot, FPS, SIZE)
    return root


@pytest.fixture(scope="module")
def demos(tmp_path_factory):
    return write_dataset(tmp_path_factory.mktemp("demos"), np.linspace(-0.5, 0.5, 12), failures=[0.3])


@pytest.fixture(scope="module")
def few(tmp_path_factory):
    return write_dataset(tmp_path_factory.mktemp("few"), [-0.4, 0.4])


def turn(policy, angle):
    policy.reset()
    state = START
    for _ in range(FRAMES):
        state = policy({"pixels": {"main": paint(angle)}, "agent_pos": state})
    return state[0]


def test_a_trained_policy_turns_to_dots_that_it_never_saw_and_an_untrained_one_does_not(demos, tmp_path):
    angles, errors = np.array([-0.36, 0.27, -0.18, 0.45]), {}
    for steps in (0, 120):
        training = train_policy(demos, tmp_path / f"{steps}.safetensors", steps=steps)
        policy = LearnedPolicy(tmp_path / f"{steps}.safetensors")
        errors[steps] = np.abs([turn(policy, angle) for angle in angles] - angles)
    assert errors[120].max() < 0.05 and errors[0].mean() > 0.2
    assert (policy.robot, policy.rate, policy.width) == ("franka", FPS, SIZE[0])
    assert (training.header.episodes, training.remarks) == (12, ["Left out, since they fail: 1 of the episodes."])
    with pytest.raises(WmbenchError, match="more arms"):
        policy({"pixels": {"main": paint(0)}, "agent_pos": np.tile(START, 2)})


def test_a_chunk_holds_its_episodes_last_action_and_never_runs_into_the_next(few):
    turns = read_demonstrations(few).chunks(3)[..., 0]
    assert turns[[0, FRAMES - 1, FRAMES]] == pytest.approx(np.array([[-0.2, -0.4, -0.4], [-0.4] * 3, [0.2, 0.4, 0.4]]))


def test_an_interrupted_training_ends_in_the_same_file_and_nothing_else_is_overwritten(few, tmp_path, monkeypatch):
    whole, resumed, other = (tmp_path / f"{name}.safetensors" for name in ("whole", "resumed", "other"))
    monkeypatch.setattr(optimisation, "CHECKPOINT_EVERY", -1)
    generator, seen = torch.get_rng_state(), []

    def interrupt_once(done, total, label):
        if "pictures" in label:
            seen.append(done)
            if seen == [1, 2]:
                raise KeyboardInterrupt

    train_policy(few, whole, steps=4)
    with pytest.raises(KeyboardInterrupt):
        train_policy(few, resumed, steps=4, progress=interrupt_once)
    with pytest.raises(WmbenchError, match="other demonstrations or settings"):
        train_policy(few, resumed, steps=5)
    for _ in range(2):
        train_policy(few, resumed, steps=4, progress=interrupt_once)
    with pytest.raises(WmbenchError, match="would be lost"):
        train_policy(few, resumed, steps=4, seed=1)
    assert seen == [1, 2, 3, 4] and resumed.read_bytes() == whole.read_bytes()
    assert sorted(tmp_path.iterdir()) == [resumed, whole] and torch.equal(generator, torch.get_rng_state())
    train_policy(few, other, steps=4, seed=1)
    assert turn(LearnedPolicy(other), 0.2) != turn(LearnedPolicy(whole), 0.2)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda root: (root / lerobot.INFO).unlink(), "not a LeRobot dataset"),
        (lambda root: (root / lerobot.INFO).write_text("{}"), "does not describe"),
        (lambda root: lerobot.video_path(root, 1).unlink(), "file-001.mp4"),
        (lambda root: write_video(lerobot.video_path(root, 1), [paint(0)] * 3, FPS), "has 3 frames"),
        (lambda root: next(root.glob("data/*/*")).write_text("cut"), "damaged"),
        (lambda root: write_dataset(root, [], failures=[0.3]), "no successful episode"),
        (lambda root: write_dataset(root, [0.3], robot="human_hand"), "shows a hand"),
    ],
)
def test_an_unusable_dataset_is_refused_with_its_cause(few, tmp_path, spoil, cause):
    spoil(shutil.copytree(few, tmp_path / "demos"))
    with pytest.raises(WmbenchError, match=cause):
        train_policy(tmp_path / "demos", tmp_path / "policy.safetensors", steps=1)
    assert [path.name for path in tmp_path.iterdir()] == ["demos"]


@pytest.mark.parametrize(
    ("header", "cause"),
    [({"kind": "imitation policy", "format_version": 2}, "newer wmbench"), ({"format_version": 2}, "not a policy")],
)
def test_another_file_is_not_taken_for_a_policy(tmp_path, header, cause):
    save_file({"weight": np.zeros(1)}, tmp_path / "other.safetensors", {"wmbench": json.dumps(header)})
    with pytest.raises(WmbenchError, match=cause):
        LearnedPolicy(tmp_path / "other.safetensors")


@pytest.mark.gl
def test_the_recipe_runs_and_the_policy_meets_what_the_demonstrations_showed(cli, tmp_path):
    film = ("--episodes", 1, "--failures", 0, "--width", 160, "--fps", 2, "--jobs", 1)
    assert cli("demos", "--suite", "sim-robot", "--task", "pick_cube", *film, "--out", "demos").status == 0
    assert "is untrained" in cli("policy", "train", "demos", "--steps", 0, "--out", "new/p.safetensors").out
    suite, data = tmp_path / "demos/wmbench/suite", read_demonstrations(tmp_path / "demos")
    run = wmbench.run_policy(load_policy("new/p.safetensors", {}), suite, max_steps=2, out="run")
    assert [(row.status, row.success) for row in run.rows] == [("scored", False)]
    assert [run.info["settings"][name] for name in ("rate", "width", "cameras")] == [2, 160, ["main"]]

    env = TaskEnv(suite, rate=data.fps, cameras=["main"], width=data.size[0])
    seen, _ = env.reset()
    assert np.abs(seen["pixels"]["main"] - data.pictures[0].astype(float)).mean() < 5  # the codec's loss
    assert seen["agent_pos"] == pytest.approx(data.states[0], abs=1e-3)
    assert any(env.step(action)[2] for action in data.actions)
