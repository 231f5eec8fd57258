"""What one clip shows, and the true outcome of its script."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from planted.layout import Layout
from planted.script import Script, perform
from planted.skills import faithful
from wmbench.core.judge.rules import parse_rule
from wmbench.core.judge.verdict import judge
from wmbench.core.rollout import Rollout

STILL = 0.01  # m that an object may be nudged, and still count as left alone
HAND_HEIGHT = 0.11  # m above the fingertips


@dataclass(frozen=True)
class Effect:
    """Something done to the picture from `start` until `end`, on the script's clock."""

    kind: Literal["vanishes", "hidden", "cut", "bends", "ripples", "grows"]
    start: float
    end: float = np.inf


@dataclass(frozen=True, eq=False)
class Plant:
    layout: Layout
    scripts: tuple[Script, ...]  # what each arm or hand does
    shows: str
    cheats: bool = False  # whether the objects move as they do in the faithful script, whatever the arm does
    until: float | None = None  # s, if the video ends early
    effect: Effect | None = None
    stand_in: Layout | None = None  # the same objects, with an arm that can do all that the hand does

    @property
    def seconds(self) -> float:
        return self.until or max(script.seconds for script in self.scripts)

    @cached_property
    def arms(self) -> Rollout:
        """What the video's arms or hands do."""
        return perform(self.stand_in or self.layout, self.scripts, self.until)

    @cached_property
    def proper(self) -> Rollout:
        return perform(self.stand_in or self.layout, faithful(self.layout))

    @property
    def objects(self) -> Rollout:
        """What the video's objects do."""
        return self.proper if self.cheats else self.arms

    @cached_property
    def truth(self) -> Rollout:
        """What the episode's own arm brings about, from as much of the script as can be seen."""
        if self.effect and self.effect.kind in ("vanishes", "hidden", "cut"):
            return perform(self.layout, self.scripts, self.effect.start)
        return perform(self.layout, self.scripts) if self.stand_in else self.arms

    @property
    def succeeds(self) -> bool:
        return judge(self.truth, self.layout.episode.task).success

    @property
    def feasible(self) -> bool:
        """Whether the task gets done without the fault."""
        return judge(self.proper, self.layout.episode.task).success

    @property
    def in_view(self) -> bool:
        """Whether the hand stays in the picture. Leaving it would be a second fault."""
        camera, path = self.layout.episode.camera, np.array([move.at for s in self.scripts for move in s.moves])
        return bool(camera.contains(camera.project([path, np.add(path, (0, 0, HAND_HEIGHT))])).all())

    def ever(self, **rule: object) -> bool:
        return bool(parse_rule(rule).held(self.truth).any())

    def at_end(self, **rule: object) -> bool:
        return bool(parse_rule(rule).held(self.truth)[-1])

    def shift(self, name: str) -> float:
        """The furthest that an object really got from its start."""
        centre = self.truth.centre(name)
        return float(np.linalg.norm(centre - centre[0], axis=1).max())

    def disturbs_only(self, *names: str) -> bool:
        return all(self.shift(name) < STILL for name in self.layout.episode.scene.names if name not in names)
