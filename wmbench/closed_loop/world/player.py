"""One episode three times: in the world model, with the same actions in the twin, and directly in the twin."""

from __future__ import annotations

import hashlib
import json
import tempfile
import traceback
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from wmbench.closed_loop.cameras import picture_names
from wmbench.closed_loop.live_episode import LiveEpisode
from wmbench.closed_loop.loop import Loop, play_live
from wmbench.closed_loop.played import Played, forfeit, score_played
from wmbench.closed_loop.policies.protocol import PolicyError
from wmbench.closed_loop.world.imagine import Imagined
from wmbench.closed_loop.world.judge_video import judge_video
from wmbench.closed_loop.world.models import World, WorldError
from wmbench.closed_loop.world.parting import find_parting
from wmbench.closed_loop.world.progress import progress_in_twin
from wmbench.core.robot.model import FRANKA
from wmbench.inputs.plugins import Extractor
from wmbench.inputs.suite.suite import Suite
from wmbench.scoring.config import ScoreConfig
from wmbench.scoring.pipeline.job import Job
from wmbench.scoring.pipeline.outcome import Outcome
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.scoring.results.episode_folder import EVIDENCE, SETUP, VIDEO
from wmbench.scoring.results.world_runs import DIRECT, EXECUTED, IMAGINED, PARTED, STAND_INS
from wmbench.utils.errors import RejectedError, WmbenchError

MOST_FAILURES = 3  # of the model in a row; then the fault is not that of one episode
_TOGETHER = "The video does not part from the twin."


class WorldPlayer:
    """The player of `run_policy` for a `world`, of which `recorded` is what the run says."""

    def __init__(
        self, world: World, recorded: Mapping[str, Any], suite: Suite, weights: Path | str | None, cameras_given: bool
    ) -> None:
        self._world, self._cameras_given, self._failures = world, cameras_given, 0
        self._notice = STAND_INS[recorded["name"]] if recorded["stand_in"] else ""
        self._extractor, self._pipeline = _load_extractor(suite, weights), Pipeline("mujoco")

    def __call__(self, loop: Loop, job: Job) -> Outcome:
        self._check_cameras(loop)
        with tempfile.TemporaryDirectory() as folder:
            try:
                outcome, self._failures = self._play_in_world(loop, job, Path(folder, VIDEO)), 0
            except PolicyError as error:
                outcome = forfeit(job, error)
                outcome.row = replace(outcome.row, notes={IMAGINED: 0.0, EXECUTED: 0.0})
            except (WorldError, RejectedError) as error:
                return self._blame_world(job, str(error).replace(f"{folder}/", ""))
        try:
            direct, warnings = _progress(play_live(loop, job)[0]), []
        except PolicyError as error:
            direct, warnings = 0, [job.shareable(f"In the twin alone: {error}")]
            outcome.lasting &= forfeit(job, error).lasting
        row = outcome.row
        outcome.row = replace(row, notes=row.notes | {DIRECT: float(direct)}, warnings=(*row.warnings, *warnings))
        return outcome

    def _blame_world(self, job: Job, message: str) -> Outcome:
        self._failures += 1
        if self._failures == MOST_FAILURES:
            raise WmbenchError(f"The world model failed on {MOST_FAILURES} episodes in a row. {message}")
        return Outcome(job.failed("error", "world_failed", message), trace=job.shareable(traceback.format_exc()))

    def _play_in_world(self, loop: Loop, job: Job, video: Path) -> Outcome:
        imagined = Imagined(loop, job, self._world)
        imagined.play(video, self._notice)
        twin = LiveEpisode(job.episode, loop.rate)
        for targets in imagined.targets:
            if not twin.is_done():
                twin.step(*targets)
        shown = judge_video(video, imagined.first_frame, job.episode, self._extractor, imagined.waypoints.at_rest())
        parting, content = find_parting(shown.evidence, shown.seen, twin.finish()), video.read_bytes()
        notes: dict[str, float] = {"steps": twin.steps, "policy_calls": imagined.calls}
        notes |= {IMAGINED: shown.progress, EXECUTED: _progress(twin)}
        notes |= {PARTED: parting.time} if parting else {}
        files = {VIDEO: content, EVIDENCE: shown.evidence.to_bytes()}
        outcome = score_played(job, Played(twin.actions, notes, files), self._pipeline)
        if outcome.row.status == "scored":
            outcome.row = replace(
                outcome.row,
                source=f"{job.folder}/{VIDEO}",
                apparent_success=shown.apparent.success,
                appearance=f"{shown.apparent.reason} {parting.sentence if parting else _TOGETHER}",
                warnings=(*outcome.row.warnings, *map(job.shareable, shown.warnings)),
            )
            setup = json.loads(outcome.files[SETUP]) | {"source_sha256": hashlib.sha256(content).hexdigest()}
            outcome.files[SETUP] = json.dumps(setup).encode() + b"\n"
        return outcome

    def _check_cameras(self, loop: Loop) -> None:
        declared = () if self._cameras_given else loop.policy.loaded.declared.get("cameras", ())
        for name in {*loop.cameras, *picture_names(declared, arms=1)} - {*self._world.cameras}:
            way_out = "Give the model `cameras`, as the manual says, or run the policy with --cameras main."
            raise WmbenchError(f"{loop.policy.name} needs the {name} camera, which the world model lacks. {way_out}")


def _progress(live: LiveEpisode) -> int:
    return progress_in_twin(live.finish(), live.actions, live.episode.task, live.verdict())


def _load_extractor(suite: Suite, weights: Path | str | None) -> Extractor | None:
    """Load the suite's extractor, or return None if no weights were given and none ship for its robot."""
    try:
        return Pipeline.for_videos("mujoco", suite, ScoreConfig(weights=weights).extractor_options).extractor
    except WmbenchError:
        if weights or suite.robot == FRANKA:
            raise
        return None
