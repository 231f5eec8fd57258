"""From a model to its report in one call."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, redirect_stdout
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from wmbench.analysis.report.build import write_report
from wmbench.generation.generate import Tally, run_generator, run_service
from wmbench.generation.plan import Model, Plan, make_plan
from wmbench.generation.protocol import Service
from wmbench.generation.secrets import redact
from wmbench.scoring.batch import Progress, run_all
from wmbench.scoring.config import ScoreConfig
from wmbench.scoring.prepare import prepare
from wmbench.scoring.results.lock import locked
from wmbench.scoring.results.run_folder import Run
from wmbench.utils.errors import WmbenchError, unknown
from wmbench.utils.files import make_folder

_WORKERS = ("jobs", "cluster", "timeout")
_OF_SCORE = {one.name for one in fields(ScoreConfig)} - {"logs", "model", "samples"}
_UNSEEN_WEIGHTS = "wmbench cannot see a function's weights: if they have changed, choose another --videos and --out."


def evaluate(
    model: Model,
    suite: Path | str,
    *,
    name: str | None = None,
    seeds: int = 1,
    settings: Mapping[str, str | float | bool] | None = None,
    videos: Path | str | None = None,
    generator: str | None = None,
    confirm: Callable[[int, float], bool] | bool = False,
    resubmit: bool = False,
    progress: Progress | None = None,
    warn: Callable[[str], None] | None = None,
    **scoring: Any,
) -> Run:
    """Have a model make the videos that are missing, score them, write the report into the run, and return the run.

    Args:
        model: A diffusers folder or Hub name; `function(image, prompt, **settings)`, which returns frames and their
            rate, or its `module:function`; or a Veo model.
        suite: As in `score`.
        name: The model's name in the results.
        seeds: How many videos of each episode, with seeds from 0.
        settings: Keywords for the model. They are recorded, so none may be a key.
        videos: The folder of its videos. By default `videos` in `out`, or else one below `generated/`.
        generator: The plugin that runs the model. By default `model` tells it.
        confirm: Whether a service may be paid; or a function that decides by the numbers of videos and of seconds.
        resubmit: Whether to order again the videos that may have been paid for, and did not arrive.
        progress: Called with the videos done and their total, first as they are made and then as they are scored.
        warn: Called with each warning, such as on a video that was not made. By default it is printed.
        scoring: The other keywords of `score`, such as `out`, `subset` and `jobs`.
    """
    workers = {key: scoring.pop(key) for key in _WORKERS if key in scoring}
    if strangers := scoring.keys() - _OF_SCORE:
        raise unknown("keyword of evaluate called", min(strangers), {*_OF_SCORE, *_WORKERS})
    config = ScoreConfig(options=scoring.pop("options", None) or {}, **scoring, model=name, samples=seeds)
    with without_keys():
        plan = make_plan(model, suite, config, generator=generator, settings=settings, videos=videos, resubmit=resubmit)
        agree(plan, confirm)
        generate(plan, progress, warn)
    run = score_generated(plan, progress=progress, **workers)
    write_report(run.folder, jobs=workers.get("jobs", 1), warn=warn)
    return run


@contextmanager
def without_keys() -> Iterator[None]:
    """Cut the environment's keys from an error. A model's prints go to standard error, so that JSON stays whole."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except WmbenchError as error:
        if (safe := redact(str(error))) == str(error):
            raise
        raise WmbenchError(safe) from None


def agree(plan: Plan, confirm: Callable[[int, float], bool] | bool) -> None:
    """Raise unless the plan costs nothing, or its cost is confirmed."""
    listing = plan.listing()
    if isinstance(plan.generator, Service) and (listing["new"] or plan.awaited()):
        plan.generator.connect()
    if listing["paid"] and listing["new"]:
        agreed = confirm(listing["new"], listing["seconds"]) if callable(confirm) else confirm
        if agreed is not True:
            raise WmbenchError(
                f"Nothing was ordered. {listing['new']} videos, of {listing['seconds']:g} s in all, would be paid for. "
                "To agree without being asked, give --yes, or confirm=True in Python."
            )


def generate(plan: Plan, progress: Progress | None = None, warn: Callable[[str], None] | None = None) -> None:
    """Make what the plan's folder lacks, and then free the model."""
    folder, generator, agreed = plan.folder, plan.generator, set(plan.due())
    make_folder(folder.folder)
    with closing(generator), locked(folder.folder):
        if isinstance(generator, Service) and (agreed or plan.awaited()):
            generator.connect()
        folder.check(plan.requests)  # another call may have been here meanwhile
        folder.claim()
        due = [request for request in plan.due() if request in agreed]
        running = plan.awaited()
        total = len(plan.requests)
        tally = Tally(total - len(due) - len(running), total, progress or _ignore, warn or _print)
        if folder.model["generator"] == "function" and (kept := plan.listing()["made"]):
            tally.warn(f"Reused: {kept} videos in {folder.folder}. {_UNSEEN_WEIGHTS}")
        tally.progress(tally.done, total)
        try:
            if isinstance(generator, Service):
                run_service(generator, due, running, folder, tally)
            else:
                run_generator(generator, due, folder, tally)
        finally:
            folder.write_manifest()
    standings = {request: folder.standing(request) for request in plan.requests}
    for request in (request for request, standing in standings.items() if standing == "doubtful"):
        tally.warn(f"Lost: {request.stem} may have been paid for, and did not arrive. --resubmit orders it again.")
    if not {"made", "refused"} & {*standings.values()}:
        raise WmbenchError("No video was made, so there is nothing to score.")


def score_generated(plan: Plan, **workers: Any) -> Run:
    """Score the plan's videos, and record in the run how they were made."""
    prepared = prepare(plan.folder.manifest, plan.subset.suite, plan.config)
    records = [record for request in plan.requests if (record := plan.folder.record(request))]
    generation = without_folders(plan.folder.model) | {
        "other_models": _distinct([without_folders(one.model) for one in records if one.model != plan.folder.model]),
        "videos": [record.model_dump(exclude={"model", "state", "operation", "reason"}) for record in records],
    }
    return run_all([replace(prepared, details=prepared.details | {"generation": generation})], **workers)[0]


def without_folders(values: Mapping[str, Any]) -> dict[str, Any]:
    """Cut each absolute path to its last part, since a run is shared."""
    cut = {key: without_folders(value) for key, value in values.items() if isinstance(value, dict)}
    paths = {key: Path(value) for key, value in values.items() if isinstance(value, str)}
    return {**values, **cut, **{key: path.name for key, path in paths.items() if path.is_absolute()}}


def _distinct(models: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    return [model for index, model in enumerate(models) if model not in models[:index]]


def _print(warning: str) -> None:
    print(warning, file=sys.stderr)


def _ignore(*_: object) -> None:
    """Stand in for a callback that was not given."""
