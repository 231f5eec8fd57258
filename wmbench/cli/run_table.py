"""A run as a table on the terminal."""

from __future__ import annotations

import shlex
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wmbench.cli.output import print_tables, say, warn, warn_some
from wmbench.scoring.results.baselines import BLIND, baseline_of, describe_baselines
from wmbench.scoring.results.loop_runs import describe_loops
from wmbench.scoring.unsupported_tasks import left_out
from wmbench.utils.table import Table, rate_text, samples_text

if TYPE_CHECKING:
    from wmbench.scoring.results.run_folder import Run

MOST_MODES = 5


def verdict_word(success: bool) -> str:
    return "success" if success else "failure"


def print_run(run: Run) -> None:
    summary = run.summary
    _print_table(summary)
    _print_score(run, summary)
    _print_breakdowns(summary)
    _print_loop(run.info["settings"])
    _print_causes(summary)
    if run.info.get("fragility"):
        _print_fragility(summary, run.info["fragility"])
    if len(summary["models"]) > 1:
        shares = ", ".join(f"{model} ({videos})" for model, videos in summary["models"].items())
        say(f"Mixed: these videos are of several models: {shares}. To score one, give --model.")
    if others := run.info.get("other_models"):
        say(f"Left out: the videos of {', '.join(others)}.")
    _print_floor(run)
    _print_ceiling(run)
    say(f"Run: {run.folder}")
    say(f"To see each episode: wmbench report {shlex.quote(str(run.folder))}")


def _print_loop(settings: dict[str, Any]) -> None:
    """Say how a policy was connected. Agents and planners have no control to choose."""
    if "control" in settings:
        cameras = settings["cameras"]
        seen = f"the cameras {', '.join(cameras)}, {settings['width']} px wide" if cameras else "no camera"
        say(f"Closed loop: {settings['control']} at {settings['rate']:g} Hz, with {seen}. This is no score of videos.")


def _print_table(summary: dict[str, Any]) -> None:
    title = f"{summary['model']} on {summary['suite']}" + f" {summary['subset']}" * bool(summary["subset"])
    title += " (partial)" * summary["partial"]
    rows = []
    for name, task in summary["tasks"].items():
        steps = ", ".join(f"{step} {count}" for step, count in task["steps_reached"].items() if task["scored"])
        only = str(task["executed_only"] or "")
        rows.append([name + " (example)" * task["example"], *_rates([task]), only, steps, _not_scored(task)])
    only = str(summary["executed_only"] or "")
    rows.append(["all submitted", *_rates(summary["tasks"].values()), only, "", _not_scored(summary)])
    header = ["Task", "Success", "Paper's rule", "Only executes", "Steps reached", "Not scored"]
    if not summary["executed_only"]:
        header, *rows = ([*row[:3], *row[4:]] for row in (header, *rows))
    print_tables(Table(title, header, rows, prose=2, styles={len(rows) - 1: "bold"}))


def _print_score(run: Run, summary: dict[str, Any]) -> None:
    from wmbench.analysis.ranking.entry_scores import score_interval

    scored = [task for task in summary["tasks"].values() if not task["example"]]
    if interval := score_interval(run):
        tasks = len(scored) + len(summary["omitted_tasks"])
        over = f"all {tasks}" if len(scored) == tasks else f"only {len(scored)} of the suite's {tasks}"
        say(f"Score: {_in_percent(summary, 'success_rate')}, the mean over {over} tasks.")
        say(f"Interval: {interval[0]:.1%} to {interval[1]:.1%}, at 95%.")
    if summary["subset"]:
        say(f"Subset: this is the score on {summary['subset']}. Say so when you report it.")
    if errors := sum(task["error"] for task in scored):
        say(f"Errors: wmbench failed on {errors}, so the score is a range: from all of these failing to all passing.")
    if summary["uneven_samples"]:
        say(f"Uneven: episodes have {samples_text([summary])}. Each counts once, as the mean of its own.")
    if summary["missing"]:
        owed = summary["rows"] - summary["examples"]
        say(f"Partial: {summary['missing']} of {owed} are missing, and count as failures in the score.")
    if examples := [name for name, task in summary["tasks"].items() if task["example"]]:
        say(f"Examples, which are not part of the score: {', '.join(examples)}.")


def _in_percent(summary: dict[str, Any], rate: str) -> str:
    return rate_text(summary, rate).replace(" to", "% to") + "%"


def _print_breakdowns(summary: dict[str, Any]) -> None:
    if len(factors := summary.get("factors", {})) > 1:
        rates = ", ".join(f"{name} {_in_percent(one, 'success_rate')}" for name, one in factors.items())
        say(f"By factor: {rates}.")
    if followed := summary.get("instructions"):
        asked, other = (_in_percent(followed, rate) for rate in ("asked_rate", "other_rate"))
        say(f"Instructions: in scenes with two prompts, {asked} do what was asked, and {other} do the other.")


def _print_causes(summary: dict[str, Any]) -> None:
    if summary["apparent_success_rate"] is not None or "apparent_success_rate" in summary["ranges"]:
        looks = f"{summary['apparent_successes']} of {summary['scored']} scored videos look done"
        untold = summary["scored"] - summary["apparent_told"]
        unknown = f" {untold} could not be told, and count as not." if untold else ""
        both = f"{looks}, and {summary['apparent_only']} of those fail when executed"
        say(f"Looks done: {_in_percent(summary, 'apparent_success_rate')}. {both}.{unknown}")
    if summary["executed_only"]:
        share = f"{summary['executed_only']} of {summary['successes']} successes in the simulation"
        say(f"Only executes: in {share}, the video shows a failure or something impossible. They count; watch them.")
    if modes := [f"{mode.replace('_', ' ')} {count}" for mode, count in summary["failure_modes"].items()]:
        rest = sum(list(summary["failure_modes"].values())[MOST_MODES:])
        say(f"Failures: {', '.join(modes[:MOST_MODES])}{f', others {rest}' if rest else ''}.")


def _print_floor(run: Run) -> None:
    from wmbench.scoring.ceilings import figures, floors

    for sentence in (*describe_baselines([run]), *describe_loops([run])):
        say(sentence)
    if baseline_of(run) != BLIND and (floor := floors.floor([run], figures.scored_tasks(run.rows))):
        say(f"Floor: a blind motion scores {floor['text']}")


def _print_ceiling(run: Run) -> None:
    from wmbench.scoring.ceilings import figures

    if ceiling := figures.ceiling([run]):
        unmeasured = "not measured for this extractor as it is set up. `wmbench calibrate` measures it."
        for sentence in figures.sentences(ceiling) or [unmeasured]:
            say(f"Ceiling: {sentence}")
    if note := figures.on_robot([run]):
        say(note)


def _print_fragility(summary: dict[str, Any], test: dict[str, Any]) -> None:
    offsets = f"{test['across'] * 1000:g} mm across and {test['along'] * 1000:g} mm along the line of sight"
    tasks = ", ".join(f"{name} {task['fragile']}" for name, task in summary["tasks"].items() if task["fragile"])
    which = f" {summary['fragile_successes']} of them are successes. By task: {tasks}." if tasks else ""
    share = f"{summary['fragile']} of {summary['fragility_tested']} verdicts"
    say(f"Fragile: {share} flip in {test['repeats']} repeats with offsets of {offsets}.{which}")


def print_problems(run: Run) -> None:
    """List on standard error the files that were not scored or showed nothing to follow, and any warnings."""
    failures = [(row, row.failure) for row in run.rows if row.failure and not row.unmet]
    problems = {
        "Ambiguous": [f"{entry['source']} {entry['reason']}" for entry in run.info.get("ambiguous", [])],
        "Left out": left_out(run.info),
        "Kept": [kept_sentence(run.info["archived"])] if run.info.get("archived") else [],
        "Ignored": [f"{name} is not named like an episode of the suite." for name in run.info["unmatched"]],
        "Warning": [f"{row.source}: {warning}" for row in run.rows for warning in row.warnings],
        "Failed": [f"{row.source}: {failure.message}" for row, failure in failures if row.status == "scored"],
        "Rejected": [failure.message for row, failure in failures if row.status == "rejected"],
        "Refused": [
            f"{row.task} {row.episode}, sample {row.sample}: {failure.message}"
            for row, failure in failures
            if row.status == "refused"
        ],
        "Error": [f"{row.source}: {failure.message}" for row, failure in failures if row.status == "error"],
    }
    for kind, messages in problems.items():
        warn_some(kind, messages, run.folder)
    print_withdrawn(run.folder)


def kept_sentence(sources: Sequence[str]) -> str:
    """Say that the results of these files, which are gone, still count."""
    subject = f"{sources[0]} is" if len(sources) == 1 else f"{sources[0]} and {len(sources) - 1} more are"
    return f"{subject} gone. Such results still count; --prune drops them."


def print_withdrawn(folder: Path) -> None:
    """Say so if the report in `folder` has been withdrawn."""
    from wmbench.scoring.results.stale_outputs import is_withdrawn

    if is_withdrawn(folder):
        warn(f"The report was out of date, and is withdrawn. Run: wmbench report {shlex.quote(str(folder))}")


def _rates(tasks: Collection[dict[str, Any]]) -> tuple[str, str]:
    """Write the successes under our rule, and under the paper's for the tasks that have one."""
    rule = "reference_success_rate"
    with_rule = [task for task in tasks if task[rule] is not None or rule in task["ranges"]]
    return _of_submitted(tasks, "successes"), _of_submitted(with_rule, "reference_successes")


def _of_submitted(tasks: Collection[dict[str, Any]], count: str) -> str:
    """Leave out the percentage where errors or uneven samples keep it from being a rate."""
    number, submitted, errors = (sum(task[key] for task in tasks) for key in (count, "submitted", "error"))
    sizes = {task[key] for task in tasks for key in ("fewest_samples", "most_samples") if task[key]}
    if errors or len(sizes) > 1:
        return f"{number}/{submitted + errors}"
    return f"{number}/{submitted} {number / submitted:.0%}" if submitted else "-"


def _not_scored(counts: dict[str, Any]) -> str:
    statuses = ("missing", "rejected", "refused", "error")
    return ", ".join(f"{counts[status]} {status}" for status in statuses if counts[status])
