"""Any task as a Gymnasium environment."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AsyncVectorEnv, AutoresetMode, SyncVectorEnv, VectorEnv

from wmbench.closed_loop.budget import count_steps
from wmbench.closed_loop.cameras import CAMERAS, MAIN, WIDTH, Cameras, find_photo, picture_names, picture_size
from wmbench.closed_loop.controls import END_EFFECTOR, JOINT_POSITION, ActionError, Control
from wmbench.closed_loop.live_episode import RATE, LiveEpisode, check_rate
from wmbench.closed_loop.observation import Observation, observe, read_prompt
from wmbench.core.geometry import Array
from wmbench.core.judge.verdict import Verdict
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.suite import Episode, Suite
from wmbench.scoring.reward.reward import compute_reward
from wmbench.scoring.sources import numbered
from wmbench.synthetic.stands.suite import with_robot
from wmbench.utils.errors import WmbenchError, unknown

GIVE = 0.5  # rad or m by which a state may lie beyond the bounds of the actions, since limits are soft


class TaskEnv(gymnasium.Env[Observation, Array]):
    """`wmbench/Task-v0`: one task of a suite, with the engine, the judge and the reward of scoring.

    An episode terminates once its goal has held and would stay so if the arms stopped, with a reward of 1. After
    `max_steps` it is truncated, and judged as scoring would. That reward, from 0 to 0.8 for a failure, is its only one.

    Args:
        suite: A built-in suite's name, the path of a suite, or a loaded one.
        task: One of its tasks. By default the first.
        robot: Another robot in a rendered suite: a built-in one, or the path of a description.
        control: `joint_position`, `joint_velocity`, `end_effector` or `end_effector_delta`.
        rate: Steps a second.
        cameras: Which of `main` and `wrist` are drawn at each step. With none, no GL library is needed.
        width: The pictures' width in pixels. They have the proportions of the scene's camera.
        max_steps: The steps of an episode. By default those of five times the task's duration.
        assets: The folder of the suite's photos and prompts, if they are not where `wmbench fetch` puts them.
        render_mode: `rgb_array`, for which `render` draws the scene's camera.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": RATE}  # noqa: RUF012 (as Gymnasium declares it)

    def __init__(
        self,
        suite: Suite | Path | str = "sim-robot",
        task: str | None = None,
        robot: Path | str | None = None,
        control: str = JOINT_POSITION,
        rate: float = RATE,
        cameras: Sequence[str] = CAMERAS,
        width: int = WIDTH,
        max_steps: int | None = None,
        assets: Path | str | None = None,
        render_mode: str | None = None,
    ) -> None:
        check_rate(rate)
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise unknown("render mode", str(render_mode), self.metadata["render_modes"])
        if robot is not None:
            suite = with_robot(suite.file if isinstance(suite, Suite) else suite, robot)
        self.suite = suite if isinstance(suite, Suite) else load_suite(suite)
        self.task = self.suite.task_name(task) if task is not None else next(iter(self.suite.tasks))
        self.episodes = self.suite.select([self.task])
        self.episode = first = self.episodes[0]
        self.render_mode, self.metadata = (
            render_mode,
            self.metadata | {"render_fps": int(rate) if rate % 1 == 0 else rate},
        )
        self._max_episode_steps = count_steps(self.suite, self.task, rate, max_steps)  # the name that LeRobot asks for
        self._control, self._assets = Control(control, first.scene.robots, rate), assets
        self._names, self._size = picture_names(cameras or (), len(first.scene.robots)), picture_size(first, width)
        self._live: LiveEpisode | None = None
        self.action_space = self._box(control, 0.0)
        states = {"agent_pos": self._box(JOINT_POSITION, GIVE), "tool": self._box(END_EFFECTOR, GIVE)}
        pixels = spaces.Dict({name: spaces.Box(0, 255, (*self._size[::-1], 3), np.uint8) for name in self._names})
        self.observation_space = spaces.Dict({**states, **({"pixels": pixels} if self._names else {})})

    @property
    def task_description(self) -> str:
        """The prompt of the present episode."""
        return read_prompt(self.suite, self.episode, self._assets)

    @property
    def live(self) -> LiveEpisode:
        """The present episode, with its true `state` and the `actions` that `wmbench execute` can repeat."""
        if self._live is None:
            raise gymnasium.error.ResetNeeded("Call reset() first.")
        return self._live

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Start an episode. Without either argument it is a random one.

        Args:
            seed: Chooses the episode, counting round them, so that consecutive seeds visit them all.
            options: `{"episode": n}` starts the episode of that number.
        """
        super().reset(seed=seed)
        self.episode = episode = self._choose_episode(seed, options or {})
        self._live, self._rewarded = LiveEpisode(episode, self._control.rate), False
        self._control = Control(self._control.name, episode.scene.robots, self._control.rate)
        self._cameras = Cameras(episode, self._size, self._find_photo() if self._names or self.render_mode else None)
        return self._observe(), self._info(False)

    def step(self, action: Array) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Take one action. One that is not finite, or of another shape, raises `ValueError` and changes nothing.

        Args:
            action: For each arm, the numbers of the `control` and then the opening in metres.
        """
        live, chunk = self.live, self._control.read(action)
        if len(chunk) != 1:
            raise ActionError(f"A step takes one action, not {len(chunk)}.")
        live.step(*self._control.targets(chunk[0], live.targets[0]))
        is_last = live.steps == self._max_episode_steps
        success, reward = live.verdict().success if is_last else live.is_done(), 0.0
        if (success or is_last) and not self._rewarded:
            self._rewarded, reward = True, 1.0 if success else compute_reward(live.finish(), self.episode.task)
        return (
            self._observe(),
            reward,
            success,
            live.steps >= self._max_episode_steps and not success,
            self._info(success),
        )

    def verdict(self) -> Verdict:
        """Return the verdict that scoring gives the actions so far."""
        return self.live.verdict()

    def render(self) -> Any:
        """Draw the RGB picture of the scene's camera."""
        state = self.live.state
        return self._cameras.draw(MAIN, state)

    def _choose_episode(self, seed: int | None, options: dict[str, Any]) -> Episode:
        for name in options.keys() - {"episode"}:
            raise unknown("option of reset", str(name), ["episode"])
        if (number := options.get("episode")) is None:
            return self.episodes[
                self.np_random.integers(len(self.episodes)) if seed is None else seed % len(self.episodes)
            ]
        if not hasattr(number, "__index__"):
            raise WmbenchError(f"An episode is given by its number, not {number!r}.")
        return numbered(self.suite, self.task, operator.index(number))

    def _find_photo(self) -> Path | None:
        try:
            return find_photo(self.suite, self.episode, self._assets)
        except WmbenchError as error:
            if self._assets is not None or not self.suite.needs_clone:
                raise
            gymnasium.logger.warn("The scene is drawn in a rendered room, and not in its photo. %s", error)
            return None

    def _observe(self) -> Observation:
        state = self.live.state
        pictures = {name: self._cameras.draw(name, state) for name in self._names}
        return observe(self.episode.scene, state.joints, state.openings, pictures)

    def _info(self, success: bool) -> dict[str, Any]:
        return {"is_success": success, "episode_number": self.episode.number, "time": self.live.time}

    def _box(self, control: str, give: float) -> spaces.Box:
        """Make the space of a control's actions in all episodes, whose arms may stand in different places."""
        low, high = zip(
            *(Control(control, one.scene.robots, self._control.rate).bounds() for one in self.episodes), strict=True
        )
        return spaces.Box((np.min(low, axis=0) - give).astype("f4"), (np.max(high, axis=0) + give).astype("f4"))


def make_env(n_envs: int = 1, use_async_envs: bool = False, cfg: Any = None, **options: Any) -> VectorEnv:
    """Make a vector of environments of one task, as LeRobot's evaluation expects it.

    An environment whose episode ends is reset in the same step, and its last info is under `final_info`.

    Args:
        n_envs: How many environments.
        use_async_envs: Whether each has a process of its own. A script then needs `if __name__ == "__main__":`.
        cfg: LeRobot's config of the environment, if it gives one. Only its `task` is read.
        options: The arguments of `TaskEnv`, such as `suite` and `task`.
    """
    if n_envs < 1:
        raise WmbenchError(f"The number of environments must be at least 1, not {n_envs}.")
    defaults: dict[str, Any] = {"render_mode": "rgb_array", "task": getattr(cfg, "task", None) or None}
    makers = [partial(TaskEnv, **defaults | options)] * n_envs
    if use_async_envs:  # a forked GL context or torch can hang
        return AsyncVectorEnv(makers, context="spawn", autoreset_mode=AutoresetMode.SAME_STEP)
    return SyncVectorEnv(makers, autoreset_mode=AutoresetMode.SAME_STEP)
