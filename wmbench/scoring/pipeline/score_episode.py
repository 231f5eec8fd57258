"""The whole of wmbench in one function: read the clip, extract the actions, execute them, and judge the rollout."""

from __future__ import annotations

from dataclasses import dataclass, field

from wmbench.core.actions import Actions
from wmbench.core.judge.verdict import Verdict, judge
from wmbench.core.rollout import Rollout
from wmbench.core.scene.surfaces import Surfaces
from wmbench.inputs.video.clip import Clip
from wmbench.scoring.pipeline.extraction import Companions, check_followable, read_clip
from wmbench.scoring.pipeline.job import Job
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.utils.profiling import stage


@dataclass(eq=False)
class Stages:
    """What each stage has produced so far. It outlasts an error, so that earlier stages can still be stored."""

    clip: Clip | None = None
    actions: Actions | None = None
    rollout: Rollout | None = None
    verdict: Verdict | None = None
    companions: Companions = field(default_factory=dict)  # the files beside the video that the extractor asked for


def score_episode(job: Job, pipeline: Pipeline, stages: Stages) -> None:
    """Take one video to its verdict. If `stages` has actions already, from the cache or a log, start from those."""
    scene, task = job.episode.scene, job.episode.task
    if stages.actions is None:
        with stage("extract"):
            stages.clip = read_clip(job, stages.companions)
            check_followable(stages.clip)
            stages.actions = pipeline.extractor.extract(stages.clip, scene.robots, Surfaces.of(scene))
    with stage("execute"):
        stages.rollout = pipeline.engine.execute(scene, stages.actions, task.settle)
    with stage("judge"):
        stages.verdict = judge(stages.rollout, task)
