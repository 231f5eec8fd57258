"""Explaining a verdict in its row: what the video appears to show, and why the execution failed."""

from __future__ import annotations

from dataclasses import fields, replace

from wmbench.core.actions import Actions
from wmbench.core.judge.verdict import Verdict
from wmbench.core.retiming import clipping
from wmbench.explain.apparent.apparent_success import apparent_success
from wmbench.explain.diagnosis.diagnose import diagnose
from wmbench.explain.evidence import Evidence
from wmbench.scoring.pipeline.extraction import Files, Reading
from wmbench.scoring.pipeline.job import Job
from wmbench.scoring.pipeline.score_episode import Stages
from wmbench.scoring.pipeline.warn_on_error import warn_on_error
from wmbench.scoring.results.episode_folder import ACTIONS, EVIDENCE
from wmbench.scoring.results.episode_setup import Setup
from wmbench.scoring.results.row import Row
from wmbench.scoring.results.run_folder import package_versions
from wmbench.scoring.reward.motion_measures import measure_misfit, measure_smoothness, measure_time_over_limits
from wmbench.scoring.reward.reward import compute_reward
from wmbench.utils.profiling import stage


def explain(job: Job, stages: Stages, reading: Reading, files: Files) -> Row:
    """Make the row of a scored file. It rests on the stored `files`, so that cached actions give the same one."""
    episode, actions = job.episode, Actions.from_bytes(files[ACTIONS])
    evidence = Evidence.from_bytes(files[EVIDENCE]) if EVIDENCE in files else None
    row = replace(job.row, status="scored", actions=f"{job.folder}/{ACTIONS}", notes=reading.notes)
    warnings = list(reading.warnings)
    if evidence and job.follow_objects:
        with stage("objects"), warn_on_error("Judging what the video claims", warnings):
            seen = replace(actions, trace=evidence.trace)
            claimed = apparent_success(evidence.tracks, seen, evidence.camera, episode.scene, episode.task)
            row = replace(row, apparent_success=claimed.success, appearance=claimed.reason)
    if (rollout := stages.rollout) and (verdict := stages.verdict):
        warnings += clipping(actions, episode.scene.robot_model)
        unmet = verdict.failure.message if verdict.failure else None
        row = replace(row, slowdown=round(rollout.slowdown, 3), unmet=unmet, reward=None, **vars(verdict))
        if other := episode.task.other:
            row = replace(row, did_other=bool(other.held(rollout)[-1]))
        with stage("judge"), warn_on_error("Grading the motion", warnings):
            model, trace = episode.scene.robot_model, evidence.trace if evidence else None
            row = replace(
                row,
                reward=compute_reward(rollout, episode.task),
                smoothness=measure_smoothness(actions, model),
                time_over_limits=measure_time_over_limits(actions, model, trace),
                misfit=measure_misfit(trace),
            )
        with stage("diagnose"), warn_on_error("The diagnosis", warnings):
            row = replace(row, **vars(diagnose(rollout, actions, episode.task, verdict, evidence, episode.camera)))
    else:
        row = replace(row, failure=reading.nothing, slowdown=1.0, reward=0.0)
    if row.failure and row.failure.mode == "too_few_frames":  # or it would count as a video that only looks done
        row = replace(row, apparent_success=None, appearance="The video has too few frames to tell.")
    return replace(row, warnings=tuple(warnings))


def pack_setup(job: Job, row: Row, engine: str, content: str | None, executed: bool) -> bytes:
    """Make the `episode.json` with which the row can be executed again. `content` is the sha256 of its file."""
    return Setup(
        episode=row.episode,
        sample=row.sample,
        task=job.episode.task,
        scene=job.episode.scene,
        camera=job.episode.camera,
        engine=engine,
        versions=package_versions(),
        source_sha256=content,
        fps=job.fps,
        executed=executed,
        verdict=Verdict(**{field.name: getattr(row, field.name) for field in fields(Verdict)}),
    ).to_bytes()
