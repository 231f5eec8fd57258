"""Checking a call of `score` or `execute`, and listing its work."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from wmbench.core.judge.verdict import Failure
from wmbench.core.robot.model import FRANKA
from wmbench.inputs.suite.assets import find_assets
from wmbench.inputs.suite.first_frames import list_starts
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.suite import Episode, Suite
from wmbench.inputs.video.first_frames import Start
from wmbench.scoring.config import ScoreConfig
from wmbench.scoring.discovery.demo_suites import suite_of_logs
from wmbench.scoring.pipeline.episode_logs import StartPoses
from wmbench.scoring.pipeline.job import Job
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.scoring.plan import Plan, make_plan
from wmbench.scoring.results.portable_paths import portable, without_folders
from wmbench.scoring.results.row import Row
from wmbench.scoring.results.run_folder import check_replaceable
from wmbench.scoring.sources import Slot
from wmbench.utils.cache import shared_cache
from wmbench.utils.errors import WmbenchError

_starts_of = lru_cache(maxsize=4)(list_starts)  # a sweep's runs share them


@dataclass(frozen=True, eq=False)
class Prepared:
    """A checked call, of which nothing is written yet."""

    suite: Suite
    out: Path | None
    settings: dict[str, Any]  # as in run.json, but for the extractor's default tracker
    rows: list[Row]  # as they stand if nothing is found out
    jobs: list[Job]  # one for each file
    pipeline: Pipeline
    details: dict[str, Any]  # more of run.json
    cache: Path | None  # of the actions that runs share
    in_script: bool  # whether a plugin is defined in the running script, which no other process can import


def prepare(source: Path | str, suite: Suite | Path | str, config: ScoreConfig) -> Prepared:
    """Check a call of `score` or `execute`, and list its work. Raise `WmbenchError` if it is wrong, and write nothing.

    It loads no model and decodes no picture. If one is broken, `run_all` says so before it begins any run.
    Give a loaded `suite` to several calls, so that it is read once.
    """
    suite = suite if isinstance(suite, Suite) else load_suite(suite)
    suite = suite_of_logs(Path(source), suite) if config.logs else suite
    options = config.extractor_options
    pipeline = (
        Pipeline(config.engine, None, options) if config.logs else Pipeline.for_videos(config.engine, suite, options)
    )
    plan = make_plan(Path(source), suite, config)
    if plan.refusal:
        raise WmbenchError(plan.refusal)
    filled = [slot.episode for slot in plan.found.slots if slot.path]
    starts = {} if config.logs else _starts(suite, config.assets, filled)
    rows = [_blank_row(slot, plan) for slot in plan.found.slots]
    poses = StartPoses.of(suite) if config.logs else None
    job = partial(Job, starts=tuple(starts.values()), panel=config.panel, poses=poses)
    jobs = [
        job(row, slot.episode, slot.path, slot.fps or config.fps, starts.get(slot.episode), archived=slot.archived)
        for row, slot in zip(rows, plan.found.slots, strict=True)
        if slot.path
    ]
    in_script = pipeline.in_script
    settings = plan.settings | pipeline.settings() | {"fragility": config.fragility}
    settings |= {"panel": config.panel} if config.panel else {}
    if out := Path(config.out) if config.out else None:
        check_replaceable(out, settings)
    details = describe_suite(suite) | _not_scored(plan)
    return Prepared(suite, out, settings, rows, jobs, pipeline, details, shared_cache(config.cache), in_script)


def describe_suite(suite: Suite) -> dict[str, Any]:
    """Return what `run.json` records of its suite."""
    details: dict[str, Any] = {"suite_sha256": suite.sha256, "scenes_sha256": suite.scenes_sha256}
    details |= {"robot": suite.robot.name, "left_out": dict(suite.left_out)} if suite.robot != FRANKA else {}
    return details | ({"splats": str(suite.splats)} if suite.splats else {})


def _starts(suite: Suite, folder: Path | str | None, scored: Sequence[Episode]) -> dict[Episode, Start]:
    """Find the suite's first frames. Those of the `scored` episodes must be there; examples alone need no assets."""
    needed = dict.fromkeys(episode for episode in scored if episode.first_frame or not episode.task.example)
    try:
        assets = find_assets(suite, folder)
    except WmbenchError:
        if needed:
            raise
        return {}
    for episode in needed:
        assets.first_frame(episode)
    return _starts_of(assets)


def _not_scored(plan: Plan) -> dict[str, object]:
    """Return what `run.json` records of the files, tasks and episodes that have no row."""
    listing, tasks, number = plan.listing(), plan.settings["tasks"], plan.settings["episode"]
    above = plan.found.base.parents
    owed = dict.fromkeys(one.task.name for one in plan.subset.episodes if not one.task.example)
    return {
        "unmatched": [_stored_name(entry["source"], plan) for entry in listing["extra"]],
        "ambiguous": [
            {"source": _stored_name(entry["source"], plan), "reason": without_folders(entry["reason"], above)}
            for entry in listing["ambiguous"]
        ],
        "archived": [slot.archived.row.source for slot in plan.found.slots if slot.archived],
        "omitted_tasks": [name for name in owed if name not in tasks],
        "omitted_episodes": [one.number for one in plan.subset.select(tasks) if number not in (None, one.number)],
        "refused_tasks": plan.refused_tasks,
        "other_models": plan.found.other_models,
    }


def _stored_name(name: str, plan: Plan) -> str:
    """Keep the name of a file that a manifest lists outside its own folder from being absolute."""
    return portable(Path(name), plan.found.base) if Path(name).is_absolute() else name


def _source(slot: Slot, plan: Plan) -> str | None:
    if slot.archived:
        return slot.archived.row.source
    path = slot.path or slot.listed
    return _stored_name(plan.found.name(path), plan) if path else None


def _blank_row(slot: Slot, plan: Plan) -> Row:
    row = blank_row(slot.episode, slot.model or plan.settings["model"], plan.settings["suite"])
    if slot.refused:
        failure = Failure("refused", None, None, f"A safety filter refused it: {slot.refused}")
        row = replace(row, status="refused", failure=failure)
    return replace(row, sample=slot.sample, source=_source(slot, plan))


def blank_row(episode: Episode, model: str, suite: str) -> Row:
    """Make the row of an episode's sample of which nothing is found out."""
    task = episode.task
    return Row(
        model=model,
        suite=suite,
        task=task.name,
        episode=episode.number,
        sample=0,
        status="missing",
        steps=dict.fromkeys(task.steps),
        reference_success=False if task.reference else None,
        example=task.example,
        reward=0.0,
        factor=episode.factor,
        layout=episode.entry.layout if episode.entry else None,
        did_other=False if task.other else None,
    )
