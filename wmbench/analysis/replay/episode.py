"""The episode that is replayed: a row of a run, or an episode's folder on its own."""

from __future__ import annotations

from dataclasses import dataclass

from wmbench.scoring.results.episode_folder import SETUP, StoredEpisode
from wmbench.scoring.results.episode_setup import Setup
from wmbench.scoring.results.row import Row
from wmbench.scoring.results.run_folder import Run
from wmbench.scoring.results.source_video import stored_episode
from wmbench.utils.errors import WmbenchError


@dataclass(frozen=True, eq=False)
class Selected:
    """One sample of an episode that the user has named."""

    task: str
    episode: int
    sample: int
    stored: StoredEpisode | None  # None unless it was scored
    row: Row | None = None  # None, like the run, for a folder on its own
    run: Run | None = None

    @classmethod
    def from_row(cls, run: Run, row: Row) -> Selected:
        stored = stored_episode(run, row) if row.status == "scored" else None
        return cls(row.task, row.episode, row.sample, stored, row, run)

    @property
    def label(self) -> str:
        return label(self.task, self.episode, self.sample)

    @property
    def files(self) -> StoredEpisode:
        if self.stored and self.stored.folder.is_dir():
            return self.stored
        if self.stored:
            raise WmbenchError(f"The folder {self.stored.folder} is gone.")
        assert self.row
        if self.row.status == "scored":
            raise WmbenchError(f"The row of {self.label} names no actions inside its run.")
        reason = f" {self.row.failure.message}" if self.row.failure else ""
        raise WmbenchError(f"The status of {self.label} is '{self.row.status}', so it has nothing to replay.{reason}")

    @property
    def setup(self) -> Setup:
        if self.files.setup is None:
            raise WmbenchError(f"{self.files.folder} has lost its {SETUP}. Score its run again.")
        return self.files.setup


def label(task: str, episode: int, sample: int) -> str:
    return f"{task} episode {episode}" + (f" sample {sample}" if sample else "")
