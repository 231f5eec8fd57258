"""An episode's two videos of known outcome: the expert's, and a spoiled one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from wmbench.inputs.suite.suite import Suite
from wmbench.inputs.video.encode import write_video
from wmbench.scoring.ceilings.near_misses import NEAR
from wmbench.synthetic.experts.execution import solve
from wmbench.synthetic.experts.takes import CHEATS, FAILURES, FAITHFUL, Take, make_spoiled_takes
from wmbench.synthetic.filming.film import HAND, film
from wmbench.synthetic.filming.first_frames import write_frame
from wmbench.synthetic.filming.hand_entry import film_entering
from wmbench.synthetic.filming.hand_variation import HandStyle, draw_hands, solve_turned
from wmbench.synthetic.filming.settings import COMMENT, FilmSettings
from wmbench.synthetic.work_items import FilmingItem, episode_rng

QUALITY = 23  # x264's usual one; video models' files are no better


@dataclass(frozen=True, eq=False, kw_only=True)
class CalibrationItem(FilmingItem):
    suite: Suite  # without its episodes
    film: FilmSettings
    turn: int  # with which of the kinds of fault it begins

    def make(self) -> tuple[dict[str, Any], list[Path]]:
        first_frame = write_frame(self.suite, self.episode, hands=False, again=True)  # other code may have drawn it
        rng = episode_rng(self.seed, self.episode)
        episode, solved = solve_turned(self.episode, rng) if self._by_hand else (self.episode, solve(self.episode))
        spoiled = make_spoiled_takes(episode, solved, (*FAILURES, *CHEATS, *NEAR), self.turn, rng)
        takes = [Take(FAITHFUL, episode, solved, solved), *islice(spoiled, 1)]
        videos = [
            self._video(take, sample, draw_hands(take, solved, rng) if self._by_hand else [])
            for sample, take in enumerate(takes)
        ]
        return {"videos": videos}, [first_frame, *(self.work / video["video"] for video in videos)]

    @property
    def _by_hand(self) -> bool:
        return self.suite.actor == HAND

    def _video(self, take: Take, sample: int, hands: Sequence[HandStyle]) -> dict[str, Any]:
        """Film a take, and return its row of the manifest. Its name tells the truth, for searching a report."""
        name = f"videos/{self.episode.stem}-{take.kind}-true_{'success' if take.success else 'failure'}.mp4"
        how = self.film.size(self.episode.camera), self.film.fps, self.film.speed
        frames = film_entering(take, hands, *how) if hands else film(take, self.suite.actor, *how)[0]
        write_video(self.work / name, frames, self.film.fps, QUALITY, COMMENT)
        failure = take.actor.verdict.failure
        place = {"task": self.episode.task.name, "episode": self.episode.number, "sample": sample}
        truth = {"kind": take.kind, "truth": take.success, "why": failure and failure.message}
        return {"video": name, **place, **truth, "hands": [hand.describe() for hand in hands]}
