"""From what was read of a file to its row, and to the files with which it can be shown and executed again."""

from __future__ import annotations

from dataclasses import fields, replace

from wmbench.core.actions import Actions
from wmbench.core.judge.verdict import Verdict, judge
from wmbench.core.retiming import clipping
from wmbench.explain.apparent.apparent_success import claim
from wmbench.explain.diagnosis.diagnose import diagnose
from wmbench.explain.evidence import Evidence
from wmbench.scoring.pipeline.extraction import Files, Reading
from wmbench.scoring.pipeline.fragility import Fragility
from wmbench.scoring.pipeline.pipeline import Job, Pipeline
from wmbench.scoring.pipeline.warn_on_error import warn_on_error
from wmbench.scoring.results.episode_folder import ACTIONS, EVIDENCE, MOTION, SETUP
from wmbench.scoring.results.episode_setup import Setup
from wmbench.scoring.results.motion import motion_to_bytes
from wmbench.scoring.results.row import Row
from wmbench.scoring.results.run_folder import package_versions
from wmbench.utils.profiling import stage


def judged(
    pipeline: Pipeline, job: Job, reading: Reading, files: Files, fragility: Fragility, content: str | None
) -> tuple[Row, Files]:
    """`content` is the hash of the job's file."""
    episode, actions = job.episode, Actions.from_bytes(files[ACTIONS])
    evidence = Evidence.from_bytes(files[EVIDENCE]) if EVIDENCE in files else None
    row = replace(job.row, status="scored", actions=f"{job.folder}/{ACTIONS}", notes=reading.notes)
    warnings = list(reading.warnings)
    if evidence:
        with stage("objects"), warn_on_error("Judging what the video claims", warnings):
            seen = replace(actions, trace=evidence.trace)
            claimed = claim(evidence.tracks, seen, evidence.camera, episode.scene, episode.task)
            row = replace(row, apparent_success=claimed.success, appearance=claimed.reason)
    if reading.nothing:
        row = replace(row, failure=reading.nothing, slowdown=1.0, fragile=False if fragility.repeats else None)
    else:
        warnings += clipping(actions)
        with stage("execute"):
            rollout = pipeline.engine.execute(episode.scene, actions, episode.task.settle)
        with stage("judge"):
            verdict = judge(rollout, episode.task)
            row = replace(row, slowdown=round(rollout.slowdown, 3), **vars(verdict))
            row = replace(row, unmet=verdict.failure.message if verdict.failure else None)
        with stage("diagnose"), warn_on_error("The diagnosis", warnings):
            row = replace(row, **vars(diagnose(rollout, actions, episode.task, verdict, evidence, episode.camera)))
        files = files | {MOTION: motion_to_bytes(rollout)}
        if fragility.repeats:
            with stage("fragility"):
                row = fragility.marked(row, actions, episode, pipeline.engine)
    if row.failure and row.failure.mode == "too_few_frames":  # or it would count as a video that only looks done
        row = replace(row, apparent_success=None, appearance="The video has too few frames to tell.")
    setup = Setup(
        episode=row.episode,
        sample=row.sample,
        task=episode.task,
        scene=episode.scene,
        camera=episode.camera,
        engine=pipeline.engine_name,
        versions=package_versions(),
        source_sha256=content,
        fps=job.fps,
        executed=not reading.nothing,
        verdict=Verdict(**{field.name: getattr(row, field.name) for field in fields(Verdict)}),
    )
    return replace(row, warnings=tuple(map(job.shareable, warnings))), files | {SETUP: setup.to_bytes()}
