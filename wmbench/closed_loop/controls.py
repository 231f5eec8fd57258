"""What an action means. It has a block of numbers for each arm, the left's first, which ends in the opening in metres.

    joint_position: The joints' angles in rad.
    joint_velocity: The joints' speeds in rad/s.
    end_effector: The tool's position x, y, z in the world in m, and its quaternion w, x, y, z.
    end_effector_delta: The tool's shift in m and its rotation vector in rad, along the world's axes.

Speeds and deltas are added to the last targets.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wmbench.core.geometry import Array, invert, rotation_from_quat, rotation_from_vector, transform
from wmbench.core.robot.ik import EXACT, POSITION_FIRST, solve_ik
from wmbench.core.robot.model import FULL_POSE
from wmbench.core.robot.robot import Robot
from wmbench.utils.errors import WmbenchError, unknown

JOINT_POSITION, JOINT_VELOCITY = "joint_position", "joint_velocity"
END_EFFECTOR, END_EFFECTOR_DELTA = "end_effector", "end_effector_delta"
CONTROLS = (JOINT_POSITION, JOINT_VELOCITY, END_EFFECTOR, END_EFFECTOR_DELTA)
TOOL_SPEED, TOOL_TURNING = 1.0, 2.5  # m/s and rad/s, at the bounds of a delta
FAR_BEYOND = 2.0  # times the range of an action's entry
IK_ITERATIONS = 20  # a step's target is near the last, and one out of reach must not cost more than the physics


class ActionError(WmbenchError, ValueError):
    """An action is not finite numbers of the right shape."""


@dataclass(frozen=True, eq=False)
class Control:
    """One way of commanding a scene's arms. It needs no simulator."""

    name: str
    robots: tuple[Robot, ...]
    rate: float  # steps a second

    def __post_init__(self) -> None:
        check_control(self.name)

    @property
    def size(self) -> int:
        """The numbers in an action."""
        own = {END_EFFECTOR: 7, END_EFFECTOR_DELTA: 6}.get(self.name, self.robots[0].model.dof)
        return len(self.robots) * (own + 1)

    def bounds(self) -> tuple[Array, Array]:
        """Return the lowest and the highest action (size,). One beyond them is clipped."""
        low, high = zip(*map(self._bounds_of_arm, self.robots), strict=True)
        return np.concatenate(low), np.concatenate(high)

    def read(self, answer: Any) -> Array:
        """Convert one action or several, as an array, a tensor or lists, to a chunk (N, size)."""
        if isinstance(answer, Mapping):  # as the policies of openpi and of LeRobot answer
            answer = answer.get("actions", answer.get("action", answer))
        try:
            chunk = np.array(answer.detach().cpu().double().numpy() if hasattr(answer, "detach") else answer, float)
        except (TypeError, ValueError) as error:
            raise ActionError(f"An action must be {self._layout()}, not a {type(answer).__name__}.") from error
        while chunk.ndim > 2 and len(chunk) == 1:  # a batch of one
            chunk = chunk[0]
        if len(self.robots) > 1 and chunk.shape[-2:] == (len(self.robots), self.size // len(self.robots)):
            chunk = chunk.reshape(*chunk.shape[:-2], self.size)
        if chunk.ndim not in (1, 2) or chunk.shape[-1] != self.size or not chunk.size:
            found = "None" if answer is None else f"of the shape {chunk.shape}"
            raise ActionError(f"An action must be {self._layout()}, not {found}.")
        if not np.isfinite(chunk).all():
            kind, entry = "NaN" if np.isnan(chunk).any() else "infinite", np.argwhere(~np.isfinite(chunk))[0, -1]
            raise ActionError(f"An action is {kind}, first at index {entry}.")
        return chunk.reshape(-1, self.size)

    def targets(self, action: Array, joints: Array) -> tuple[Array, Array]:
        """Return the joints (arms, dof) and openings (arms,) that an `action` asks for, after the targets `joints`."""
        blocks, model = np.reshape(action, (len(self.robots), -1)).astype(float), self.robots[0].model
        if self.name == JOINT_POSITION:
            wanted = blocks[:, :-1]
        elif self.name == JOINT_VELOCITY:
            wanted = joints + np.clip(blocks[:, :-1], -model.max_speed, model.max_speed) / self.rate
        else:
            wanted = np.array([self._reach(*arm) for arm in zip(self.robots, blocks, joints, strict=True)])
        return np.clip(wanted, model.lower, model.upper), np.clip(blocks[:, -1], 0, model.gripper.max_opening)

    def doubt_units(self, chunk: Array) -> str | None:
        """Say if actions (N, size) lie so far beyond their bounds that they are likely in other units."""
        low, high = self.bounds()
        beyond = np.argwhere(np.maximum(low - chunk, chunk - high) > FAR_BEYOND * (high - low))
        if not len(beyond):
            return None
        row, entry = beyond[0]
        bounds = f"{low[entry]:.3g} to {high[entry]:.3g}"
        cause = f"An action had {chunk[row, entry]:.3g} at index {entry}, and was clipped to {bounds}."
        return f"{cause} Angles are in radians, and positions and the opening in metres."

    def _reach(self, robot: Robot, block: Array, joints: Array) -> Array:
        model, (low, high) = robot.model, self._bounds_of_arm(robot)
        now, within = robot.world_from_base @ model.tool_pose(joints), np.clip(block, low, high)
        if self.name == END_EFFECTOR_DELTA:
            pose = transform(now[:3, 3] + within[:3], rotation_from_vector(within[3:6]) @ now[:3, :3])
        else:  # a quaternion of zeros keeps the orientation
            largest = np.abs(block[3:7]).max()
            pose = transform(within[:3], rotation_from_quat(block[3:7] / largest) if largest else now[:3, :3])
        config = replace(EXACT if model.dof >= FULL_POSE else POSITION_FIRST, iterations=IK_ITERATIONS, tolerance=1e-6)
        return solve_ik(model, invert(robot.world_from_base) @ pose, joints, config)

    def _bounds_of_arm(self, robot: Robot) -> tuple[Array, Array]:
        model = robot.model
        if self.name == JOINT_POSITION:
            low, high = model.lower, model.upper
        elif self.name == JOINT_VELOCITY:
            low, high = -model.max_speed, model.max_speed
        elif self.name == END_EFFECTOR:
            base, reach = robot.world_from_base[:3, 3], np.linalg.norm(model.chain[:, :3, 3], axis=1).sum()
            low, high = np.r_[base - reach, -np.ones(4)], np.r_[base + reach, np.ones(4)]
        else:
            high = np.repeat([TOOL_SPEED, TOOL_TURNING], 3) / self.rate
            low = -high
        return np.append(low, 0.0), np.append(high, model.gripper.max_opening)

    def _layout(self) -> str:
        arms, dof = len(self.robots), self.robots[0].model.dof
        parts = {
            JOINT_POSITION: f"{dof} joint angles",
            JOINT_VELOCITY: f"{dof} joint speeds",
            END_EFFECTOR: "a position, a quaternion",
            END_EFFECTOR_DELTA: "a shift, a rotation vector",
        }
        return f"{self.size} numbers ({parts[self.name]} and the opening{f', for each of {arms} arms' * (arms > 1)})"


def check_control(name: str) -> None:
    if name not in CONTROLS:
        raise unknown("control", name, CONTROLS)
