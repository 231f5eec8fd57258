"""One line of `results.jsonl`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from wmbench.core.judge.verdict import Failure

Status = Literal["scored", "missing", "rejected", "refused", "error"]
NOT_EXECUTED_MODES = ("no_hand", "scene_cut", "too_few_frames")  # the only failures for which nothing is executed


@dataclass(frozen=True)
class Row:
    """The outcome for one sample of one episode."""

    model: str  # that in the file's name, else the run's
    suite: str
    task: str
    episode: int
    sample: int
    status: Status
    steps: dict[str, float | None]  # when each step was reached, on the video's clock
    success: bool = False  # whether the goal held at the end
    progress: float = 0.0  # the share of steps reached in order
    reference_success: bool | None = None  # under RoboWM-Bench's own rule, where the task has one
    failure: Failure | None = None
    source: str | None = None  # the video or log, relative to the folder that was scored
    actions: str | None = None  # relative to the run
    slowdown: float | None = None  # how many times longer the executed motion took than the video's
    notes: dict[str, float] = field(default_factory=dict)  # the extractor's measurements
    warnings: tuple[str, ...] = ()  # the extractor's remarks, such as when the hand was lost
    example: bool = False  # whether the task is an example, which stays out of the suite's rates
    fragile: bool | None = None  # whether an offset as large as the extractor's error flips `success`; None if untried
    repeats: int = 0  # executions with such an offset
    flips: int = 0  # those of them whose success differs from this row's
    apparent_success: bool | None = None  # whether the task looks done in the video; None if that cannot be told
    appearance: str | None = None  # the reason for that, in a sentence
    unmet: str | None = None  # of a failed execution, the judge's sentence on the condition that was not met
    flags: tuple[str, ...] = ()  # what is impossible in the video, even of a success: distorted, moved_untouched
    executed_only: bool = False  # whether it succeeds although the video looks failed or has flags; follows from those
    reward: float | None = None  # 1 for a success, and up to 0.8 for a failure; None for an error, and in older runs
    smoothness: float | None = None  # the spectral arc length of the tools' speed; higher is smoother
    time_over_limits: float | None = None  # s of the video in which the arm cannot keep up with it, or reach it
    misfit: float | None = None  # m by which a rigid arm or hand misses the video's, on average; None for a log
    factor: str | None = None  # what its episode changes, such as `light`, `all` or `none`, if its suite says
    layout: int | None = None  # the number that its episode shares with variants of the same scene, if there are any
    did_other: bool | None = None  # whether it did what its scene's other prompt asks; None if there is no other

    def __post_init__(self) -> None:
        object.__setattr__(self, "executed_only", self.success and (self.apparent_success is False or bool(self.flags)))

    @property
    def executed(self) -> bool:
        """Whether an engine ran it. The diagnosis of one that did may also name a cut, or too few frames."""
        return self.status == "scored" and bool(
            self.unmet or not self.failure or self.failure.mode not in NOT_EXECUTED_MODES
        )
