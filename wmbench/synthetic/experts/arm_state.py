"""One arm while its part of a plan is written: its script so far, and what it holds."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from wmbench.core.geometry import Array, apply, invert
from wmbench.synthetic.experts.expected_state import ExpectedState, outline_points
from wmbench.synthetic.experts.grasps import Grip
from wmbench.synthetic.experts.script import Script

UP = np.array([0.0, 0.0, 1.0])
HOVER = 0.06  # m above where the tool goes down
OVERHEAD = 0.035  # m between what is carried and what it passes over

Option = TypeVar("Option")


class PlanningError(Exception):
    """A skill finds no way to do its part."""


@dataclass
class ArmState:
    world: ExpectedState
    script: Script
    attempt: int  # each skill takes its best option in attempt 0, its next best in 1, and so on
    compliant: bool
    other: ArmState | None = field(default=None, repr=False)
    shares: bool = False  # whether the other arm is about to take the same object
    held: str | None = None
    grip: Grip = field(init=False)
    tool_from_held: Array = field(init=False)

    @property
    def at(self) -> Array:
        return self.script.at

    @property
    def rotation(self) -> Array:
        return self.script.last.pose[:3, :3]

    @property
    def home(self) -> Array:
        """The tool's pose (4, 4) at the start."""
        return self.script.moves[0].pose

    def choose(self, options: Sequence[Option], lacking: str = "") -> Option:
        if not options:
            raise PlanningError(lacking)
        return options[self.attempt % len(options)]

    def go(self, name: str, at: Array | None = None, **rest: Any) -> None:
        """Add a move, as `Script.then` does. What it holds comes along."""
        self.script = self.script.then(name, at, **rest)
        if self.held:
            self.world.poses[self.held] = self.script.last.pose @ self.tool_from_held

    def wait_for(self, other: ArmState) -> None:
        if (ahead := other.script.seconds - self.script.seconds) > 1e-9:
            self.go("wait", seconds=ahead)

    def hover(self, name: str, at: Array, **rest: Any) -> None:
        """Go above a point, at a height that passes over all objects on the way."""
        over = np.append(at[:2], max(at[2] + HOVER, self.safe_height()))
        if self.at[2] < self.safe_height() - OVERHEAD / 2:
            self.go("lift" if self.held else "rise", np.append(self.at[:2], over[2]))
        self.go(name, over, **rest)

    def safe_height(self) -> float:
        """Return the height at which the tool and its load clear everything."""
        top = self.world.top(without=[self.held] if self.held else [])
        if not self.held:
            return top + OVERHEAD
        centres, radii = outline_points(self.world.model(self.held))
        return top + OVERHEAD + self.at[2] - (apply(self.world.poses[self.held], centres)[:, 2] - radii).min()

    def take(self, name: str, grip: Grip) -> None:
        back = apply(grip.pose, (0, 0, -HOVER / 2))
        self.hover(
            "approach",
            np.append(back[:2], grip.pose[2, 3]),
            rotation=grip.pose[:3, :3],
            opening=grip.opening,
            pointing=False,
        )
        if not np.allclose(back[:2], grip.pose[:2, 3]):  # fingers that lean come in along their length
            self.go("descend", back)
        self.close_on(name, grip)

    def close_on(self, name: str, grip: Grip) -> None:
        self.go("descend", grip.pose[:3, 3])
        self.go("close", opening=0.0)
        self.script, self.grip = Script((*self.script.moves[:-1], replace(self.script.last, width=grip.width))), grip
        if name in self.world.poses:
            self.held, self.tool_from_held = name, invert(grip.pose) @ self.world.poses[name]

    def let_go(self, opening: float) -> None:
        self.held = None
        self.go("open", opening=opening)
        self.go("leave", by=max(HOVER, self.safe_height() - self.at[2]) * UP)
