"""An episode's two videos of known outcome: the expert's, and a spoiled one."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from wmbench.experts.perform import NoExpertError, solve
from wmbench.experts.takes import CHEATS, FAILURES, FAITHFUL, Take
from wmbench.shoots.casting import spoiled_takes
from wmbench.shoots.film import COMMENT
from wmbench.shoots.shots import Shot
from wmbench.studio.film import film
from wmbench.studio.frames import frame_path, write_frame
from wmbench.video.encode import write_video

QUALITY = 23  # x264's usual one; video models' files are no better


@dataclass(frozen=True, eq=False, kw_only=True)
class Pair(Shot):
    own_code = ("calibration/filming.py",)

    def make(self) -> tuple[dict[str, Any], list[Path]]:
        frame_path(self.suite, self.episode).unlink(missing_ok=True)  # other code may have drawn it
        first_frame = write_frame(self.suite, self.episode)
        try:
            solved = solve(self.episode)
        except NoExpertError as error:
            return {"videos": [], "unplanned": str(error)}, [first_frame]
        spoiled = spoiled_takes(self.episode, solved, (*FAILURES, *CHEATS), self.turn, self.rng())
        takes = [Take(FAITHFUL, self.episode, solved, solved), *islice(spoiled, 1)]
        videos = [self._video(take, sample) for sample, take in enumerate(takes)]
        return {"videos": videos}, [first_frame, *(self.work / video["video"] for video in videos)]

    def _video(self, take: Take, sample: int) -> dict[str, Any]:
        """Its row of the manifest. The name tells the truth, so that a report can be searched for it."""
        name = f"videos/{self.episode.stem}-{take.kind}-{true_outcome(take.success)}.mp4"
        frames, _ = film(take, self.suite.actor, self.film.size(self.episode.camera), self.film.fps, self.film.speed)
        write_video(self.work / name, frames, self.film.fps, QUALITY, COMMENT)
        failure = take.actor.verdict.failure
        place = {"task": self.episode.task.name, "episode": self.episode.number, "sample": sample}
        return {"video": name, **place, "kind": take.kind, "truth": take.success, "why": failure and failure.message}


def true_outcome(success: bool) -> str:
    return "true_success" if success else "true_failure"
