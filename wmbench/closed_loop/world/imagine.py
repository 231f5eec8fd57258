"""A policy in the loop with a world model. Nothing of the twin reaches either of them."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from wmbench.closed_loop.cameras import MAIN, Cameras, find_photo
from wmbench.closed_loop.loop import Loop
from wmbench.closed_loop.observation import observe
from wmbench.closed_loop.waypoints import Waypoints
from wmbench.closed_loop.world.models import World
from wmbench.core.geometry import Array
from wmbench.inputs.video.encode import write_video
from wmbench.scoring.pipeline.job import Job
from wmbench.synthetic.probes.commands import Commands
from wmbench.synthetic.probes.run_model import QUALITY

FPS = 12  # at most, of the video that is kept and judged; objects are followed at about 7


class Imagined:
    """An episode inside a world model. Each answer of the policy is one chunk for the model.

    The policy then sees the model's last frame, with the arm's last targets as its state.
    """

    def __init__(self, loop: Loop, job: Job, world: World) -> None:
        self._loop, self._world, self._scene = loop, world, job.episode.scene
        self._control, self._prompt, self._steps = loop.begin(job)
        views = Cameras(job.episode, loop.width, find_photo(loop.suite, job.episode, loop.assets))
        self._pictures, self._size = world.begin(job.episode, views, loop.cameras, loop.rate, self._steps), views.size
        self.first_frame = self._pictures[MAIN]
        self.targets = list[tuple[Array, Array]]()  # the joints (1, dof) and the opening (1,) of each step
        self.waypoints = Waypoints(self._scene.robots, loop.rate)  # the same, within the arm's limits
        self.calls = 0  # of the policy, and so of the model

    def play(self, video: Path, comment: str) -> None:
        """Go on to the last step, since nothing tells that the task is done, and write the `video`."""
        fps = max(round(min(self._loop.rate, FPS)), 1)
        write_video(video, self._film(fps), fps, QUALITY, comment)

    def _film(self, fps: int) -> Iterator[Array]:
        """Yield frames on the clock of the twin, whose steps take longer where the arm needs it."""
        written = 0
        while len(self.targets) < self._steps:
            taken, offered = self._act()
            answer = self._world.advance(self._pictures, self._commands(taken, offered))
            self._pictures, frames = {name: own[-1] for name, own in answer.items()}, answer[MAIN]
            clock, is_last = self.waypoints.plan.video_time[-taken - 1 :], len(self.targets) == self._steps
            while (written - is_last) / fps < clock[-1] - 1e-6:
                step = np.interp(written / fps, clock, np.arange(taken + 1))
                yield frames[round(step / offered * (len(frames) - 1))]
                written += 1

    def _act(self) -> tuple[int, int]:
        """Ask the policy and take its actions. Return how many were taken, and how many it gave."""
        plan, done, size = self.waypoints.plan, len(self.targets), self._size
        shown = {one: cv2.resize(self._pictures[one], size, interpolation=cv2.INTER_AREA) for one in self._loop.cameras}
        observation = observe(self._scene, plan.joints[-1], plan.gripper[-1], shown, self._prompt)
        chunk, self.calls = self._loop.ask(observation, self._control, done), self.calls + 1
        for action in chunk[: self._steps - done]:
            self.targets.append(self._control.targets(action, self.waypoints.plan.joints[-1]))
            self.waypoints.add(*self.targets[-1])
        return len(self.targets) - done, len(chunk)

    def _commands(self, taken: int, length: int) -> Commands:
        """Give the last `taken` steps, filled up to `length` by holding still: many models take one length only."""
        plan, rows = self.waypoints.plan, np.minimum(np.arange(length + 1) - taken - 1, -1)
        targets = np.column_stack([plan.joints[rows, 0], plan.gripper[rows, 0]])
        return Commands.following(np.arange(len(rows)) / self._loop.rate, targets, self._scene.robots[0], self._prompt)
