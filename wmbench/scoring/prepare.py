"""Checking a call of `score` or `execute`, and listing its work."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from wmbench.inputs import plugins
from wmbench.inputs.suite.assets import find_assets
from wmbench.inputs.suite.first_frames import starts_of
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.suite import Episode, Suite
from wmbench.inputs.video.first_frames import Start
from wmbench.scoring.discovery.demo_suites import suite_of_logs
from wmbench.scoring.discovery.discover import Slot
from wmbench.scoring.pipeline.episode_logs import StartPoses
from wmbench.scoring.pipeline.pipeline import Job, Pipeline
from wmbench.scoring.plan import Plan, make_plan
from wmbench.scoring.results.portable_paths import portable, without_folders
from wmbench.scoring.results.row import Row
from wmbench.scoring.results.run_folder import check_replaceable
from wmbench.utils.cache import shared_cache
from wmbench.utils.errors import WmbenchError

_starts_of = lru_cache(maxsize=4)(starts_of)  # a sweep's runs share them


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
    in_script: bool  # whether a part is defined in the running script, which no other process can import


def prepare(
    videos: Path | str,
    suite: Suite | Path | str,
    *,
    logs: bool = False,
    assets: Path | str | None = None,
    out: Path | str | None = None,
    model: str | None = None,
    tasks: Sequence[str] = (),
    episode: int | None = None,
    fps: float | None = None,
    panel: int | None = None,
    engine: str = "mujoco",
    weights: Path | str | None = None,
    hand_tracker: str | None = None,
    hand_models: Path | str | None = None,
    fragility: int = 0,
    samples: int | None = None,
    cache: Path | str | bool = True,
    prune: bool = False,
) -> Prepared:
    """Check a call of `score`, or with `logs` of `execute`. Raises `WmbenchError`, and writes nothing.

    It loads no model and decodes no picture. If one is broken, `run_all` says so before it begins any run.
    With `samples`, every episode owes that many. `cache` is the folder of actions that runs share: by default the
    user's, and with False none. Give a loaded `suite` to several calls, so that it is read once.
    With `prune`, the results in `out` whose files are gone are dropped.
    """
    if fragility < 0:
        raise WmbenchError(f"The fragility is a number of repeats, and cannot be {fragility}.")
    if panel is not None and panel < 1:
        raise WmbenchError(f"Panels are counted from 1, so there is no panel {panel}.")
    suite = suite if isinstance(suite, Suite) else load_suite(suite)
    suite = suite_of_logs(Path(videos), suite) if logs else suite
    extractor = None if logs else suite.extractor
    pipeline = Pipeline(engine, extractor, _absolute(weights), hand_tracker or None, _absolute(hand_models))
    kept_in = Path(out) if out and not prune else None
    plan = make_plan(Path(videos), suite, logs, model, tasks, episode, fps, samples, engine, kept_in)
    if plan.refusal:
        raise WmbenchError(plan.refusal)
    starts = {} if logs else _starts(suite, assets, [slot.episode for slot in plan.found.slots if slot.path])
    rows, every_start = [_blank_row(slot, plan) for slot in plan.found.slots], tuple(starts.values())
    job = partial(Job, starts=every_start, panel=panel, poses=StartPoses.of(suite) if logs else None)
    jobs = [
        job(row, slot.episode, slot.path, slot.fps or fps, starts.get(slot.episode), archived=slot.archived)
        for row, slot in zip(rows, plan.found.slots, strict=True)
        if slot.path
    ]
    parts = [
        plugins.find(kind, name) for kind, name in (("engine", engine), ("extractor", extractor)) if name is not None
    ]
    in_script = any(part.module == "__main__" for part in parts)
    settings = plan.settings | pipeline.settings() | {"fragility": fragility} | ({"panel": panel} if panel else {})
    if out:
        check_replaceable(Path(out), settings)
    details = {"suite_sha256": suite.sha256, "scenes_sha256": suite.scenes_sha256, **_not_scored(plan, suite)}
    details |= {"splats": str(suite.splats)} if suite.splats else {}
    return Prepared(
        suite, Path(out) if out else None, settings, rows, jobs, pipeline, details, shared_cache(cache), in_script
    )


def _absolute(path: Path | str | None) -> Path | None:
    return Path(path).resolve() if path else None


def _starts(suite: Suite, folder: Path | str | None, scored: Sequence[Episode]) -> dict[Episode, Start]:
    """The suite's first frames. Those of the `scored` episodes must be there; examples alone need no assets."""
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


def _not_scored(plan: Plan, suite: Suite) -> dict[str, object]:
    """What `run.json` records of the files, tasks and episodes that have no row."""
    listing, tasks, number = plan.listing(), plan.settings["tasks"], plan.settings["episode"]
    above = plan.found.base.parents
    return {
        "unmatched": [_stored_name(entry["source"], plan) for entry in listing["extra"]],
        "ambiguous": [
            {"source": _stored_name(entry["source"], plan), "reason": without_folders(entry["reason"], above)}
            for entry in listing["ambiguous"]
        ],
        "archived": [slot.archived.row.source for slot in plan.found.slots if slot.archived],
        "omitted_tasks": [name for name, task in suite.tasks.items() if name not in tasks and not task.example],
        "omitted_episodes": [one.number for one in suite.select(tasks) if number not in (None, one.number)],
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
    task = slot.episode.task
    return Row(
        model=slot.model or plan.settings["model"],
        suite=plan.settings["suite"],
        task=task.name,
        episode=slot.episode.number,
        sample=slot.sample,
        status="missing",
        steps=dict.fromkeys(task.steps),
        reference_success=False if task.reference else None,
        source=_source(slot, plan),
        example=task.example,
    )
