"""The run of `wmbench demo`, which scores the bundled clips."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wmbench.analysis.report.build import write_report
from wmbench.inputs import plugins
from wmbench.scoring.batch import run_all
from wmbench.scoring.config import ScoreConfig
from wmbench.scoring.prepare import prepare
from wmbench.scoring.results.run_folder import Run
from wmbench.synthetic.demo import clips
from wmbench.utils.errors import NotFetchedError


@dataclass(frozen=True)
class Demo:
    runs: list[Run]  # of the arm's clips, and then of the hand's
    page: Path
    no_hand: str | None  # why the hand's clips were left out

    @property
    def as_expected(self) -> bool:
        """Tell whether every faithful clip succeeded, and every cheating one failed."""
        return all(
            row.status == "scored" and row.success == (clips.clip_of(row.task, row.sample, row.suite).cheat is None)
            for run in self.runs
            for row in run.rows
        )


def run_demo(out: Path | None, **workers: Any) -> Demo:
    """Score the clips without a download, and write their report. `workers` are the options of `run_all`."""

    def score(folder: Path, suite: str, **options: Any) -> Run:
        return run_all([prepare(folder, suite, ScoreConfig(model="scripted", cache=False, **options))], **workers)[0]

    runs, no_hand = [score(clips.FOLDER, clips.SUITE, out=out)], None
    try:
        with plugins.offline():
            plugins.load("extractor", "retarget")()
    except NotFetchedError as error:
        no_hand = str(error)
    else:
        hand = runs[0].folder / "hand"
        runs.append(score(clips.HAND_FOLDER, clips.HAND_SUITE, out=hand, tasks=[clips.HAND_TASK], episode=0))
    return Demo(runs, write_report([run.folder for run in runs]), no_hand)
