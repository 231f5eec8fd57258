import subprocess
import sys
from dataclasses import replace

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import wmbench
from wmbench.closed_loop.cameras import Cameras
from wmbench.closed_loop.live_episode import LiveEpisode
from wmbench.render.splats.files import write_splats
from wmbench.render.splats.gaussians import Splats
from wmbench.render.splats.scene_splats import BACKGROUND


def make(**options):
    return gym.make("wmbench/Task-v0", **{"suite": "demo", "task": "pick", "cameras": (), **options})


def step_through(env, rows):
    env.reset(options={"episode": 0})
    for row in rows:
        _, reward, terminated, truncated, info = env.step(row)
        if terminated or truncated:
            return reward, terminated, info
        assert (reward, info["is_success"]) == (0, False)
    raise AssertionError("the episode did not end")


def test_it_is_registered_without_importing_gymnasium():
    code = "import sys, wmbench; assert 'gymnasium' not in sys.modules; import gymnasium as gym"
    code += "; gym.spec('wmbench/Task-v0')"
    subprocess.run([sys.executable, "-c", code], check=True)
    assert gym.make("wmbench:wmbench/Task-v0", suite="demo", cameras=()).unwrapped.task == "pick"


@pytest.mark.filterwarnings("ignore:.*symmetric and normalized")
def test_gymnasium_accepts_it():
    check_env(make().unwrapped, skip_render_check=True)


def test_a_success_ends_the_episode_with_a_reward_of_1(pick_rows):
    reward, terminated, info = step_through(make(), [*pick_rows, *[pick_rows[-1]] * 20])
    assert (reward, terminated, info["is_success"]) == (1, True, True)


def test_a_failure_gets_the_reward_that_execute_gives_its_log(pick_rows, tmp_path):
    rows = np.c_[pick_rows[:, :7], np.full(len(pick_rows), 0.08)]
    reward, terminated, info = step_through(make(max_steps=len(rows)), rows)
    np.save(tmp_path / "log.npy", np.c_[rows[:, :7], rows[:, 7] / 2, rows[:, 7] / 2])
    (row,) = wmbench.execute(tmp_path / "log.npy", "demo", tasks=["pick"], episode=0, out=tmp_path / "run").rows
    assert (terminated, info["is_success"], row.success) == (False, False, False)
    assert 0 < reward == pytest.approx(row.reward, abs=0.01)


def test_a_bad_call_changes_nothing_and_says_why():
    env = make().unwrapped
    observation, _ = env.reset()
    with pytest.raises(ValueError, match="NaN"):
        env.step(observation["agent_pos"] * np.nan)
    assert env.live.steps == 0
    with pytest.raises(wmbench.WmbenchError, match="no episode 7"):
        env.reset(options={"episode": 7})
    with pytest.raises(wmbench.WmbenchError, match="Did you mean 'joint_velocity'"):
        make(control="joint_vel")


def test_a_vector_visits_the_episodes_by_seed_and_tells_lerobot_what_it_asks():
    envs = wmbench.make_env(3, suite="sim-robot", task="lift_box", cameras=(), max_steps=2)
    observation, info = envs.reset(seed=[19, 20, 21])
    assert (info["episode_number"].tolist(), observation["agent_pos"].shape) == ([19, 0, 1], (3, 16))
    assert envs.call("_max_episode_steps") == (2, 2, 2)
    assert "two robot arms" in envs.call("task_description")[0]
    envs.step(observation["agent_pos"])
    *_, truncated, info = envs.step(observation["agent_pos"])
    assert (truncated.all(), info["final_info"]["is_success"].tolist()) == (True, [False] * 3)


@pytest.mark.gl
def test_the_cameras_show_the_object_where_it_is(pick_rows):
    env = make(cameras=("main", "wrist"), width=160).unwrapped
    env.reset()
    env.live.step(pick_rows[0, :7], pick_rows[0, 7:])
    lowest = pick_rows[np.argmax(pick_rows[:, 7] < 0.07) - 8]
    state, cameras = env.live.state._replace(joints=lowest[None, :7]), Cameras(env.episode, 160)
    aside = state._replace(
        world_from_body={name: pose for name, pose in state.world_from_body.items() if name != "item"}
    )
    for name in ("main", "wrist"):
        x, y = cameras.camera(name, state.joints).project(state.world_from_body["item"][:3, 3]).round().astype(int)
        difference = np.abs(cameras.draw(name, state).astype(int) - cameras.draw(name, aside)).max(axis=-1)
        assert difference[y - 2 : y + 3, x - 2 : x + 3].max() > 40, name
    assert env.step(pick_rows[1])[0] in env.observation_space


def test_a_captured_scene_is_drawn_from_its_splats(demo_suite, tmp_path):
    episode, grid = demo_suite.episode("pick", 0), np.mgrid[-1:1.5:0.1, -1:1:0.1].reshape(2, -1).T
    count, height = len(grid), episode.scene.table.height
    shapes = (
        np.c_[grid, np.full(count, height)],
        np.tile([0.1, 0.1, 0.001], (count, 1)),
        np.tile([1.0, 0, 0, 0], (count, 1)),
    )
    write_splats(tmp_path / BACKGROUND, Splats(*shapes, np.full(count, 0.99), np.tile([-2.0, 2, -2], (count, 1, 1))))
    pictures = Cameras(replace(episode, splats=tmp_path), 160).pictures(("main", "wrist"), LiveEpisode(episode).state)
    for picture in pictures.values():
        assert ((picture[..., 1] > 200) & (picture[..., 0] < 50)).mean() > 0.2
    assert not np.array_equal(*pictures.values())
