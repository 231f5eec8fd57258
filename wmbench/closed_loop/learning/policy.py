"""Running a trained network in closed loop."""

from __future__ import annotations

from collections import deque
from pathlib import Path

import numpy as np
import torch

from wmbench.closed_loop.cameras import MAIN
from wmbench.closed_loop.learning.demonstrations import shrink
from wmbench.closed_loop.learning.policy_file import read_policy
from wmbench.closed_loop.observation import Observation
from wmbench.core.geometry import Array
from wmbench.utils.errors import WmbenchError


class LearnedPolicy:
    """The policy in a file that `wmbench policy train` wrote. It is small enough to need no GPU.

    It looks at every step, and takes the mean of all the chunks that reach this step (Zhao and co-authors,
    arXiv:2304.13705). That smooths the motion, and carries it through the pauses of the demonstrations.
    """

    control, cameras = "joint_position", (MAIN,)

    def __init__(self, path: Path | str) -> None:
        self.header, self._network = read_policy(Path(path))
        self.robot, self.rate, self.width = self.header.robot, self.header.rate, self.header.size[0]
        self._chunks: deque[Array] = deque(maxlen=self.header.chunk)  # the latest first

    def reset(self) -> None:
        self._chunks.clear()

    def __call__(self, observation: Observation) -> Array:
        picture, state = observation.get("pixels", {}).get(MAIN), observation["agent_pos"]
        if picture is None:
            raise WmbenchError(f"This policy needs the camera `{MAIN}`.")
        if len(state) > self.header.values:
            raise WmbenchError("This task has more arms than the policy's demonstrations had.")
        # A dataset that mixes tasks of one and two arms has zeros for the arm that is absent.
        padded = np.pad(state, (0, self.header.values - len(state))).astype(np.float32)
        with torch.inference_mode():
            inputs = (torch.from_numpy(one)[None] for one in (shrink(picture, self.header.size), padded))
            self._chunks.appendleft(self._network(*inputs)[0, :, : len(state)].numpy())
        return np.mean([chunk[age] for age, chunk in enumerate(self._chunks)], axis=0)
