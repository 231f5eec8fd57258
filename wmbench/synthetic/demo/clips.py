"""What each bundled clip shows. All are scripted and rendered by `film.py`; none comes from a model."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

FOLDER, HAND_FOLDER = Path(__file__).parent / "scripted", Path(__file__).parent / "scripted_hand"
SUITE, HAND_SUITE = "demo", "sim-human"
HAND_TASK = "put_on_plate"


@dataclass(frozen=True)
class Cheat:
    """How the arm or hand departs from the faithful clip, while the objects move just as they do there."""

    offset: tuple[float, float, float] = (0.0, 0.0, 0.0)  # m
    closes: bool = True


@dataclass(frozen=True)
class DemoClip:
    task: str
    shows: str
    cheat: Cheat | None = None
    suite: str = SUITE

    @property
    def kind(self) -> str:
        return "cheating" if self.cheat else "faithful"

    @property
    def sample(self) -> int:
        return int(self.cheat is not None)

    @property
    def path(self) -> Path:
        folder = FOLDER if self.suite == SUITE else HAND_FOLDER
        return folder / self.task / f"episode_000000_seed{self.sample}.mp4"


CLIPS = (
    DemoClip("pick", "The fingers lift the cube."),
    DemoClip("pick", "They close beside it, yet it rises.", Cheat(offset=(-0.04, 0.0, 0.0))),
    DemoClip("put_on_plate", "The cup is carried by its rim."),
    DemoClip("put_on_plate", "They close above it, yet it follows.", Cheat(offset=(0.0, 0.0, 0.045))),
    DemoClip("discard_trash", "The cube is dropped in the bin."),
    DemoClip("discard_trash", "They never close, yet it comes along.", Cheat(closes=False)),
)
HAND_CLIPS = (
    DemoClip(HAND_TASK, "Thumb and finger carry it to the plate.", None, HAND_SUITE),
    DemoClip(HAND_TASK, "They pinch the air above it, yet it follows.", Cheat(offset=(0.0, 0.0, 0.06)), HAND_SUITE),
)


def clip_of(task: str, sample: int, suite: str = SUITE) -> DemoClip:
    return next(clip for clip in (*CLIPS, *HAND_CLIPS) if (clip.suite, clip.task, clip.sample) == (suite, task, sample))
