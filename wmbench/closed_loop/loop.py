"""A policy in the loop with the twin, for one episode."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from wmbench.closed_loop.budget import count_steps
from wmbench.closed_loop.cameras import CAMERAS, WIDTH, Cameras, find_photo, picture_names, picture_size
from wmbench.closed_loop.controls import JOINT_POSITION, JOINT_VELOCITY, Control, check_control
from wmbench.closed_loop.live_episode import RATE, LiveEpisode, check_rate
from wmbench.closed_loop.observation import Observation, observe, read_prompt
from wmbench.closed_loop.played import Played
from wmbench.closed_loop.policies.guarded import GuardedPolicy
from wmbench.closed_loop.policies.protocol import PolicyError
from wmbench.core.geometry import Array
from wmbench.inputs.suite.suite import Episode, Suite
from wmbench.scoring.pipeline.job import Job
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError

DEFAULTS: dict[str, Any] = {"control": JOINT_POSITION, "rate": RATE, "cameras": CAMERAS, "width": WIDTH}


@dataclass(frozen=True, eq=False)
class Loop:
    """A policy, and how it is connected to the episodes of a suite. `wmbench.run_policy` documents the fields."""

    policy: GuardedPolicy
    suite: Suite
    control: str
    rate: float
    cameras: Sequence[str]
    width: int
    max_steps: int | None = None
    chunk: int | None = None
    assets: Path | str | None = None
    guessed: bool = False  # whether nobody has said that the policy's actions are joint positions

    @classmethod
    def of(cls, policy: GuardedPolicy, suite: Suite, **given: Any) -> Loop:
        """Take what is `given` and not None, else what the policy declares, else the default. Check all of it."""
        chosen = DEFAULTS | policy.loaded.declared | {name: one for name, one in given.items() if one is not None}
        if (robot := chosen.pop("robot", suite.robot.name)) != suite.robot.name:
            raise WmbenchError(f"{policy.name} is for the robot {robot}, not {suite.robot.name}. Give --robot {robot}.")
        loop = cls(policy, suite, guessed=policy.loaded.default_control and given.get("control") is None, **chosen)
        if isinstance(loop.rate, str) or not isinstance(loop.width, int):
            raise WmbenchError(f"The rate and width of {policy.name} must be numbers: {loop.rate!r}, {loop.width!r}.")
        if loop.chunk is not None and loop.chunk < 1:
            raise WmbenchError(f"A chunk has at least 1 action, not {loop.chunk}.")
        check_control(str(loop.control))
        check_rate(loop.rate)
        picture_size(suite.episodes[0], loop.width)
        count_steps(suite, suite.episodes[0].task.name, loop.rate, loop.max_steps)
        return replace(loop, rate=float(loop.rate), cameras=picture_names(loop.cameras, arms=1))

    def settings(self) -> dict[str, Any]:
        """Return what run.json records of it."""
        own = {name: getattr(self, name) for name in (*DEFAULTS, "max_steps", "chunk")}
        return {"policy": self.policy.name, **own}

    def begin(self, job: Job) -> tuple[Control, str, int]:
        """Reset the policy for a job. Return the episode's control, its prompt and the steps that it may take."""
        episode, task = job.episode, job.episode.task.name
        seed = int(digest(task, episode.number, job.row.sample)[:7], 16)
        self.policy.reset(seed=seed, task=task, episode=episode.number, robot=self.suite.robot)
        steps = count_steps(self.suite, task, self.rate, self.max_steps)
        return (
            Control(self.control, episode.scene.robots, self.rate),
            read_prompt(self.suite, episode, self.assets),
            steps,
        )

    def open_cameras(self, episode: Episode) -> Cameras:
        return Cameras(episode, self.width, find_photo(self.suite, episode, self.assets) if self.cameras else None)

    def ask(self, observation: Observation, control: Control, step: int) -> Array:
        """Return the actions (N, size) to take before the policy is asked again, after `step` steps."""
        joints = observation["agent_pos"].reshape(len(control.robots), -1)[:, :-1].copy()
        try:
            chunk = self.policy.ask(observation | {"step": step}, control)[: self.chunk]
        except PolicyError as error:
            clause = str(error)[0].lower() + str(error)[1:]
            raise PolicyError(f"At step {step}, {clause}", error.mode, error.trace) from None
        if self.guessed and step == 0:
            first = chunk[0].reshape(len(joints), -1)[:, :-1]
            if np.abs(first).max() < np.abs(first - joints).max():
                cause = f"The first action of {self.policy.name} is nearer to zero than to the arm's angles."
                raise WmbenchError(f"{cause} Say what it is: --control {JOINT_VELOCITY}, or {JOINT_POSITION}.")
        return chunk


def play(loop: Loop, job: Job) -> Played:
    """Let the policy act in the twin, until the task is done or its steps are used up."""
    live, calls = play_live(loop, job)
    return Played(live.actions, {"steps": live.steps, "policy_calls": calls})


def play_live(loop: Loop, job: Job) -> tuple[LiveEpisode, int]:
    """Do what `play` does, and return the episode as it ends, with the number of the policy's answers."""
    episode, (control, prompt, steps) = job.episode, loop.begin(job)
    live, cameras, calls = LiveEpisode(episode, loop.rate), loop.open_cameras(episode), 0
    while live.steps < steps and not live.is_done():
        state, calls = live.state, calls + 1
        observation = observe(episode.scene, *state[:2], cameras.pictures(loop.cameras, state), prompt)
        chunk = loop.ask(observation, control, live.steps)[: steps - live.steps]
        live.warning = live.warning or control.doubt_units(chunk)
        for action in chunk:
            live.step(*control.targets(action, live.targets[0]))
            if live.is_done():
                break
    return live, calls
