"""An episode made ready to be shown: its motion, its verdict and, if that can be found, its video."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from wmbench.analysis.replay.check import STEP_TOLERANCE, differences
from wmbench.analysis.replay.episode import Source, Subject
from wmbench.analysis.replay.execution import executed, read_edited
from wmbench.analysis.replay.selection import Where, choose_one
from wmbench.analysis.replay.source_video import Footage, find_footage
from wmbench.core.actions import Actions
from wmbench.core.geometry import Array
from wmbench.core.judge.verdict import Verdict, judge
from wmbench.core.rollout import Rollout
from wmbench.explain.diagnosis.diagnose import diagnose
from wmbench.render.splats.scene_splats import Looks, read_looks
from wmbench.scoring.results.episode_folder import ACTIONS


@dataclass(frozen=True, eq=False)
class Playback:
    source: Source | None
    subject: Subject
    rollout: Rollout
    verdict: Verdict  # of this rollout
    videos: Path | None = None
    edited: bool = False  # whether the actions are not the stored ones

    @property
    def title(self) -> str:
        return self.subject.label + (" with edited actions" if self.edited else "")

    @property
    def stored(self) -> Verdict:
        return self.subject.setup.verdict

    @property
    def changed(self) -> bool:
        """Whether the verdict is another than the stored one."""
        return any(differences(self.stored, "", self.verdict, "", STEP_TOLERANCE))

    @cached_property
    def footage(self) -> Footage:
        return find_footage(self.source, self.subject, self.videos)

    @cached_property
    def looks(self) -> Looks | None:
        """The Gaussians of a captured scene, if they are where `--suite` or the run says."""
        if self.source is None:
            return None
        folder = self.source.suite.splats if self.source.given_suite else self.source.run.info.get("splats")
        return read_looks(Path(folder), self.rollout.scene) if folder and Path(folder).is_dir() else None

    @cached_property
    def clock(self) -> Array:
        """The rollout's times (T,) on the video's clock, which runs on while the scene settles."""
        return self.rollout.video_time + np.maximum(self.rollout.time - self.rollout.actions_end, 0.0)

    def sample_at(self, time: float) -> int:
        """The rollout's sample that is nearest to a time on that clock."""
        return int(np.argmin(np.abs(self.clock - time)))

    def span(self) -> tuple[float, float]:
        """From the video's start until all has settled. An arm's lead-in is shown only if something happens in it."""
        shown = self.footage.shot.time if self.footage.shot else np.array([max(self.clock[0], 0.0)])
        events = [*self.verdict.steps.values(), self.verdict.failure and self.verdict.failure.time]
        times = [float(shown[0]), float(shown[-1]), *(time for time in events if isinstance(time, float))]
        return min(times) if min(times) >= shown[0] else float(self.clock[0]), max(*times, float(self.clock[-1]))


def playback(
    run: Where,
    task: str | None = None,
    episode: int | None = None,
    *,
    sample: int | None = None,
    actions: Actions | Path | str | None = None,
    videos: Path | str | None = None,
    suite: str | Path | None = None,
) -> Playback:
    """Of the stored motion, or of other `actions` in the same scene."""
    source, subject = choose_one(run, task, episode, sample, suite)
    setup, files, folder = subject.setup, subject.files, Path(videos) if videos else None
    if actions is not None:
        origin = "The actions" if isinstance(actions, Actions) else Path(actions)
        actions = actions if isinstance(actions, Actions) else read_edited(Path(actions))
        rollout = executed(setup, actions, origin)
        return Playback(source, subject, rollout, _explained(rollout, actions, subject), folder, edited=True)
    if files.motion:
        return Playback(source, subject, files.motion, setup.verdict, folder)
    actions = files.actions if setup.executed else Actions.still(setup.scene.robots)
    rollout = executed(setup, actions, files.folder / ACTIONS)
    shown = Playback(source, subject, rollout, setup.verdict, folder)
    if setup.executed and replace(shown, verdict=judge(rollout, setup.task)).changed:
        return replace(shown, verdict=_explained(rollout, actions, subject))  # a caption tells of what is shown
    return shown


def _explained(rollout: Rollout, actions: Actions, subject: Subject) -> Verdict:
    """The video is left out of the diagnosis, since it does not show this motion."""
    setup, evidence = subject.setup, subject.files.evidence
    verdict, camera = judge(rollout, setup.task), evidence.camera if evidence else setup.camera
    return replace(verdict, failure=diagnose(rollout, actions, setup.task, verdict, camera=camera).failure)
