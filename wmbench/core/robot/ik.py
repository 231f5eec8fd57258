"""Inverse kinematics of the arm, by damped least squares. Poses are in the arm's base frame."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from wmbench.core.geometry import Array
from wmbench.core.robot.franka import JOINTS, LOWER_LIMITS, UPPER_LIMITS
from wmbench.core.robot.kinematics import arm


@dataclass(frozen=True)
class IKConfig:
    rotation_weight: float = 1.0  # m for each rad; below 1, position wins where the arm cannot have both
    damping: float = 1e-3  # keeps steps short near singular poses
    longest_step: float = 0.4  # rad
    shortest_step: float = 1e-6  # rad; a shorter one is the last
    tolerance: float = 1e-4  # m and rad from a pose that is reached
    iterations: int = 60
    homing: float | tuple[float, ...] = 0.0  # share of the way home that the spare freedom takes the joints, or each
    lower: tuple[float, ...] = LOWER_LIMITS
    upper: tuple[float, ...] = UPPER_LIMITS

    @property
    def weights(self) -> Array:
        """The weights (6,) of a shift and a rotation vector."""
        return np.repeat([1.0, self.rotation_weight], 3)


EXACT = IKConfig()


def solve_ik(base_from_tool: Array, guess: ArrayLike, config: IKConfig = EXACT, home: Array | None = None) -> Array:
    """Find the joints (7,) near `guess` that bring the tool as near to a pose (4, 4) as it gets.

    A joint that would pass its limit stops there, and the others make up for it. `config.homing` leads to `home` (7,).
    """
    joints, lower, upper = np.array(guess, dtype=float), np.array(config.lower), np.array(config.upper)
    weights, damping = config.weights, config.damping * np.eye(6)
    homing = np.zeros(JOINTS) if home is None else np.multiply(config.homing, home - joints)
    for _ in range(config.iterations):
        error, jacobian = arm().linearise(base_from_tool, joints)
        if np.abs(error).max() < config.tolerance:
            break
        error, jacobian, free = error * weights, jacobian * weights[:, None], np.ones(JOINTS, bool)
        while True:
            usable = jacobian * free
            step = usable.T @ np.linalg.solve(usable @ usable.T + damping, error - usable @ homing) + homing * free
            blocked = ((joints <= lower) & (step < 0)) | ((joints >= upper) & (step > 0))
            if not blocked.any():
                break
            free &= ~blocked
        largest = float(np.abs(step).max())
        step *= config.longest_step / max(largest, config.longest_step)
        joints, homing = np.minimum(np.maximum(joints + step, lower), upper), np.zeros(JOINTS)
        if largest < config.shortest_step:
            break
    return joints


def solve_path(base_from_tool: Array, start: Array, config: IKConfig = EXACT) -> Array:
    """Find joints (T, 7) for poses (T, 4, 4), each from the one before. `start` (7,) is also their home."""
    path = [start]
    for pose in base_from_tool:
        path.append(solve_ik(pose, path[-1], config, start))
    return np.array(path[1:])


def solve_exactly(base_from_tool: Array, guess: ArrayLike, config: IKConfig = EXACT) -> Array | None:
    """Find joints (7,) near `guess` that reach a pose (4, 4), or return None."""
    joints = solve_ik(base_from_tool, guess, config)
    return joints if np.abs(arm().linearise(base_from_tool, joints)[0]).max() < config.tolerance else None
