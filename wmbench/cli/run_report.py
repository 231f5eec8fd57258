"""A run as a table on the terminal."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from wmbench.cli.output import console, new_table, say, warn

if TYPE_CHECKING:
    from wmbench.runs.folder import Run

MOST_LISTED = 10  # problems of each kind; the run folder has them all


def print_run(run: Run) -> None:
    summary = run.summary
    title = f"{summary['model']} on {summary['suite']}" + (" (partial)" if summary["partial"] else "")
    table = new_table("Task", "Success", "Paper's rule", "Steps reached", "Not scored", title=title)
    for name, task in summary["tasks"].items():
        steps = ", ".join(f"{step}\N{NO-BREAK SPACE}{count}" for step, count in task["steps_reached"].items())
        table.add_row(name, *_rates(task), steps if task["scored"] else "", _not_scored(task))
    table.add_section()
    table.add_row("all submitted", *_rates(summary), "", _not_scored(summary), style="bold")
    for column in table.columns[:3]:
        column.no_wrap = True
    console().print(table)
    if summary["success_rate"] is not None:
        counted = sum(task["success_rate"] is not None for task in summary["tasks"].values())
        tasks = len(summary["tasks"]) + len(summary["omitted_tasks"])
        over = f"all {tasks}" if counted == tasks else f"only {counted} of the suite's {tasks}"
        say(f"Score: {summary['success_rate']:.1%}, the mean over {over} tasks.")
    if summary["missing"]:
        say(f"Partial: {summary['missing']} of {summary['rows']} are missing, and count as failures in the score.")
    if run.info["extractor"]:
        say(f"Ceiling: {run.info['extractor'].get('ceiling') or 'not measured for these weights.'}")
    say(f"Run: {run.folder}")


def print_problems(run: Run) -> None:
    """List on standard error the files that were not scored."""
    problems = {
        "Ignored": [f"{name} is not named like an episode of the suite." for name in run.info["unmatched"]],
        "Rejected": [row.failure.message for row in run.rows if row.failure and row.status == "rejected"],
        "Error": [f"{row.source}: {row.failure.message}" for row in run.rows if row.failure and row.status == "error"],
    }
    for kind, messages in problems.items():
        for message in messages[:MOST_LISTED]:
            warn(f"{kind}: {message}")
        if len(messages) > MOST_LISTED:
            warn(f"{kind}: {len(messages) - MOST_LISTED} more, listed in {run.folder}.")


def _rates(counts: dict[str, Any]) -> tuple[str, str]:
    def of_submitted(number: int) -> str:
        return f"{number}/{counts['submitted']} {number / counts['submitted']:.0%}" if counts["submitted"] else "-"

    has_rule = counts["reference_success_rate"] is not None
    return of_submitted(counts["successes"]), of_submitted(counts["reference_successes"]) if has_rule else "-"


def _not_scored(counts: dict[str, Any]) -> str:
    return "\n".join(f"{counts[status]} {status}" for status in ("missing", "rejected", "error") if counts[status])
