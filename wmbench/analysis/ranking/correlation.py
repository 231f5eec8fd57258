"""The correlation of wmbench's scores with outside ones, such as a real robot's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from wmbench.analysis import Data
from wmbench.analysis.ranking import DIGITS, FORMAT_VERSION, scatter
from wmbench.analysis.ranking.correlation_tables import correlation_records, correlation_tables
from wmbench.analysis.ranking.export import check_targets, export
from wmbench.analysis.ranking.external_scores import read_outside
from wmbench.analysis.ranking.find_runs import Folders, as_paths, group_by_suite, load_distinct
from wmbench.analysis.ranking.name_matching import match
from wmbench.analysis.ranking.run_scores import collect_scores
from wmbench.scoring.results.run_folder import Run
from wmbench.utils.errors import WmbenchError, unknown
from wmbench.utils.stats import agreement
from wmbench.utils.table import counted

METRICS = {"success": "success_rate", "progress": "progress"}
FEW_MODELS = 10  # below this, the 95% interval around a Pearson of 0.6 includes 0


def correlate(
    runs: Folders,
    scores: Path | str,
    *,
    metric: str = "success",
    suite: str | None = None,
    column: str | None = None,
    samples: int | None = None,
    plot: Folders = (),
    out: Folders = (),
) -> Data:
    """Correlate the runs' scores with outside ones, and return what `wmbench correlate --json` prints.

    Args:
        runs, samples, out: As in `leaderboard`.
        scores: A CSV file with `model`, perhaps `task`, and a score.
        metric: `success`, or `progress` for the share of steps reached.
        suite: The suite's name, if the runs are of several.
        column: The scores' column, if the file has several.
        plot: A .png, .pdf or .svg file for the scatter plot, or a list of them.
    """
    if metric not in METRICS:
        raise unknown("metric", metric, METRICS)
    path, loaded = Path(scores), load_distinct(runs)
    check_targets(as_paths(out), [path])
    check_targets(as_paths(plot), [path], scatter.SUFFIXES)
    ours = collect_scores(_of_one_suite(loaded, suite), METRICS[metric], samples)
    outside = read_outside(path, ours["suite"], ours["tasks"], column)
    points, unmatched = match(path, outside, ours, METRICS[metric])
    if len(points) < 2:
        cause = f"{path} and the runs have fewer than two scores in common."
        raise WmbenchError(" ".join([cause, *_unmatched(unmatched)]))
    models, shared = _means(points)
    tasks = sorted({point["task"] for point in points} - {None})
    result = {
        **{"format_version": FORMAT_VERSION, "kind": "correlation", "suite": ours["suite"], "metric": metric},
        **{"file": str(path), "column": outside.name, "shares": outside.shares, "samples": ours["samples"]},
        "uneven_samples": ours["uneven_samples"],
        "models": _agreement(models),
        "shared_tasks": shared,
        "tasks": {task: _agreement([point for point in points if point["task"] == task]) for task in tasks},
        "pooled": _agreement(points) if tasks else None,
        "points": points,
        "unmatched": unmatched,
    }
    result["notes"] = [*_cautions(result), *_unmatched(unmatched), *ours["notes"]]
    export(as_paths(out), result, correlation_tables, correlation_records)
    for target in as_paths(plot):
        scatter.draw(result, target)
    return result


def _of_one_suite(runs: Sequence[Run], name: str | None) -> list[Run]:
    suites = group_by_suite(runs)
    if name is None and len(suites) > 1:
        raise WmbenchError(f"These runs are of several suites: {', '.join(suites)}. Give --suite.")
    if name is not None and name not in suites:
        raise unknown("run of the suite", name, suites)
    return suites[name or next(iter(suites))]


def _means(points: Sequence[Data]) -> tuple[list[Data], list[str]]:
    """Return one point a model, on both sides the mean over the tasks that every model has, and those tasks."""
    models = {point["model"] for point in points}
    tasks = [point["task"] for point in points]
    shared = {task for task in tasks if tasks.count(task) == len(models)}
    kept = [point for point in points if point["task"] in shared]
    means = [
        {side: fmean(point[side] for point in kept if point["model"] == name) for side in ("wmbench", "outside")}
        for name in sorted({point["model"] for point in kept})
    ]
    return means, sorted(shared - {None})


def _agreement(points: Sequence[Data]) -> Data:
    ours = [round(point["wmbench"], DIGITS) for point in points]
    theirs = [float(f"{point['outside']:.{DIGITS}g}") for point in points]
    pearson = agreement.pearson(ours, theirs)
    interval = agreement.pearson_interval(pearson, len(points))
    constant = "wmbench's" if len(set(ours)) == 1 else "the outside"
    why = "too few points" if len(points) < agreement.FEWEST_POINTS else f"{constant} scores are all equal"
    return {
        "points": len(points),
        "pearson": pearson,
        "pearson_interval": interval and list(interval),
        "spearman": agreement.spearman(ours, theirs),
        "mmrv": agreement.mean_maximum_rank_violation(simulated=ours, real=theirs) if len(points) > 1 else None,
        "undefined": why if pearson is None else None,
    }


def _cautions(result: Data) -> Iterator[str]:
    groups = {"the models": result["models"], **result["tasks"]}
    for why in sorted({figures["undefined"] for figures in groups.values()} - {None}):
        names = ", ".join(name for name, figures in groups.items() if figures["undefined"] == why)
        yield f"No correlation can be given for {names}: {why}."
    if (models := len({point["model"] for point in result["points"]})) < FEW_MODELS:
        yield f"With only {counted(models, 'model')}, a high correlation can be chance."
    if result["tasks"]:
        yield (
            f"The models' row takes each one's mean over the {len(result['shared_tasks'])} tasks that all have on both "
            "sides. The pooled row mixes tasks, so it also rewards agreeing on which tasks are hard."
        )
    unit = "as a share of 1" if result["shares"] else "in the file's own unit"
    yield f"MMRV is the outside margin that a wrong order costs, {unit}; 0 is best. Higher scores are taken as better."


def _unmatched(lists: dict[str, list[str]]) -> list[str]:
    return [f"Unmatched, {kind.replace('_', ' ')}: {', '.join(names)}." for kind, names in lists.items() if names]
