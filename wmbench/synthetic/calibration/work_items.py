"""An episode's two videos of known outcome: the expert's, and a spoiled one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from wmbench.inputs.video.encode import write_video
from wmbench.scoring.ceilings.near_misses import NEAR
from wmbench.synthetic.experts.execution import NoExpertError, solve
from wmbench.synthetic.experts.takes import CHEATS, FAILURES, FAITHFUL, Take
from wmbench.synthetic.experts.turned_wrist import turned
from wmbench.synthetic.filming.film import HAND, film
from wmbench.synthetic.filming.first_frames import frame_path, write_frame
from wmbench.synthetic.filming.hand_entry import film_entering
from wmbench.synthetic.filming.hand_variation import Manner, draw_hands
from wmbench.synthetic.filming.selection import spoiled_takes
from wmbench.synthetic.filming.settings import COMMENT
from wmbench.synthetic.filming.work_items import Shot

QUALITY = 23  # x264's usual one; video models' files are no better


@dataclass(frozen=True, eq=False, kw_only=True)
class Pair(Shot):
    own_code = ("synthetic/calibration/work_items.py",)

    def make(self) -> tuple[dict[str, Any], list[Path]]:
        frame_path(self.suite, self.episode).unlink(missing_ok=True)  # other code may have drawn it
        first_frame, rng = write_frame(self.suite, self.episode, hands=False), self.rng()
        try:
            episode, solved = turned(self.episode, rng) if self._by_hand else (self.episode, solve(self.episode))
        except NoExpertError as error:
            return {"videos": [], "unplanned": str(error)}, [first_frame]
        spoiled = spoiled_takes(episode, solved, (*FAILURES, *CHEATS, *NEAR), self.turn, rng)
        takes = [Take(FAITHFUL, episode, solved, solved), *islice(spoiled, 1)]
        videos = [
            self._video(take, sample, draw_hands(take, solved, rng) if self._by_hand else [])
            for sample, take in enumerate(takes)
        ]
        return {"videos": videos}, [first_frame, *(self.work / video["video"] for video in videos)]

    @property
    def _by_hand(self) -> bool:
        return self.suite.actor == HAND

    def _video(self, take: Take, sample: int, hands: Sequence[Manner]) -> dict[str, Any]:
        """Film a take, and return its row of the manifest. Its name tells the truth, for searching a report."""
        name = f"videos/{self.episode.stem}-{take.kind}-{true_outcome(take.success)}.mp4"
        how = self.film.size(self.episode.camera), self.film.fps, self.film.speed
        frames = film_entering(take, hands, *how) if hands else film(take, self.suite.actor, *how)[0]
        write_video(self.work / name, frames, self.film.fps, QUALITY, COMMENT)
        failure = take.actor.verdict.failure
        place = {"task": self.episode.task.name, "episode": self.episode.number, "sample": sample}
        truth = {"kind": take.kind, "truth": take.success, "why": failure and failure.message}
        return {"video": name, **place, **truth, "hands": [hand.describe() for hand in hands]}


def true_outcome(success: bool) -> str:
    return "true_success" if success else "true_failure"
