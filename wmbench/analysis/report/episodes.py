"""The page's list of episodes, and the files that each loads when it is opened."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from wmbench.analysis import Data
from wmbench.analysis.report.episode_clips import SUFFIXES, Preview, last_copy, make_clip
from wmbench.analysis.report.episode_data import write_data
from wmbench.analysis.report.failure_labels import mode_of
from wmbench.analysis.report.leaderboards import LabelledRun
from wmbench.analysis.report.output_folder import ReportFolder
from wmbench.analysis.report.privacy import PathRedactor, name_of, seen_from, short_source
from wmbench.scoring.results.row import Row
from wmbench.scoring.results.run_folder import Run
from wmbench.scoring.results.source_video import stored_episode
from wmbench.scoring.results.world_runs import DIRECT, EXECUTED, IMAGINED

CLIPS = ("all", "failures", "none")


@dataclass(frozen=True)
class Listing:
    report: ReportFolder
    clips: str  # one of CLIPS
    elsewhere: Sequence[Path]

    def episodes(
        self, runs: Sequence[LabelledRun], jobs: int, progress: Callable[[int, int], None] | None
    ) -> list[Data]:
        """List the episodes. Clips are made by `jobs` threads, and the rest here: the arm's model cannot be shared."""
        rows = [(index, one.run, row) for index, one in enumerate(runs) for row in one.run.rows]
        redact, listed = [PathRedactor(one.run) for one in runs], []
        pool = ThreadPoolExecutor(jobs)
        try:
            pending = [pool.submit(self._preview, run, row) for _, run, row in rows]
            for (index, run, row), clip in zip(rows, pending, strict=True):
                stored = stored_episode(run, row)
                data = stored and write_data(stored, run.has_videos, self.report.files)
                files = {"data": data, "clip": clip.result().name, "clip_remark": clip.result().remark}
                entry = {"run": index, **_entry(row, redact[index]), **files}
                listed.append({key: value for key, value in entry.items() if value is not None and value != []})
                if progress:
                    progress(len(listed), len(rows))
        finally:
            pool.shutdown(cancel_futures=True)
        return listed

    def last_copies(self, runs: Sequence[LabelledRun]) -> set[str]:
        """Name the files of clips that could not be made again. They stay, even if the page leaves them out."""
        rows = [(one.run, row) for one in runs for row in one.run.rows if not self._wants(row)]
        keys = (
            last_copy(run, row, stored, self.report.files) for run, row in rows if (stored := stored_episode(run, row))
        )
        return files_of([{"clip": key} for key in keys if key])

    def _wants(self, row: Row) -> bool:
        return self.clips == "all" or (self.clips == "failures" and not row.success)

    def run(self, one: LabelledRun) -> Data:
        path = seen_from(self.report.page.parent, one.run.folder)
        shown = path or name_of(one.run.folder)
        return {
            "suite": one.suite,
            "model": one.label,
            "argument": shlex.quote(f"./{shown}" if shown.startswith("-") else shown),
            "from_page": path is not None,
        }

    def _preview(self, run: Run, row: Row) -> Preview:
        stored = stored_episode(run, row)
        if stored is None:
            return Preview()
        if run.is_of_policy and not run.has_videos:
            return Preview(remark="These are a policy's actions, so there is no video.")
        if not run.has_videos:
            return Preview(remark="This is a joint log, so there is no video.")
        if not self._wants(row):
            return Preview(remark=f"The video was left out of this report by --clips {self.clips}.")
        return make_clip(run, row, stored, self.elsewhere, self.report.files)


def files_of(episodes: Sequence[Data]) -> set[str]:
    kinds = [("data", ".js"), *(("clip", suffix) for suffix in SUFFIXES)]
    return {episode[key] + suffix for episode in episodes for key, suffix in kinds if key in episode}


def _entry(row: Row, redact: PathRedactor) -> Data:
    failure = row.failure
    return {
        "task": row.task,
        "task_argument": shlex.quote(row.task) if shlex.quote(row.task) != row.task else None,
        "episode": row.episode,
        "sample": row.sample,
        "outcome": row.status if row.status != "scored" else "success" if row.success else "failure",
        "steps": list(row.steps.items()),
        "mode": mode_of(row),
        "message": failure and redact(failure.message, row.source),
        "unmet": redact(row.unmet),
        "failed_at": failure and failure.time,
        "apparent": row.apparent_success,
        "appearance": redact(row.appearance),
        "progress": [row.notes.get(note) for note in (IMAGINED, EXECUTED, DIRECT)] if IMAGINED in row.notes else None,
        "executed_only": row.executed_only or None,
        "flags": list(row.flags),
        "warnings": [redact(warning, row.source) for warning in row.warnings],
        "source": row.source and short_source(row.source),
        "reward": row.reward if row.status == "scored" else None,
        "slowdown": row.slowdown,
        "reference": row.reference_success,
        "fragile": [row.flips, row.repeats] if row.fragile else None,
        "example": row.example or None,
    }
