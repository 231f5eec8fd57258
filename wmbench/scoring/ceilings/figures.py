"""What the extractor achieves on true successes: on labelled videos, by its own account, and on rendered ones."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from wmbench.scoring.ceilings.floors import floor
from wmbench.scoring.results.baselines import without_baselines
from wmbench.utils.stats.rates import wilson
from wmbench.utils.table import counted, percent

if TYPE_CHECKING:  # the command line imports this module before it knows the command
    from wmbench.scoring.results.row import Row
    from wmbench.scoring.results.run_folder import Run

Data = dict[str, Any]
OUT_OF_REACH = 0.01  # m by which an arm falls short of a hand's contact
BASES = {True: "held out", False: "not held out: the extractor was developed on them", None: "not known to be held out"}


def ceiling(runs: Sequence[Run]) -> Data | None:
    """Return the ceiling of the runs' one extractor, as the newest of them records it, or None for logs.

    Its own fields are of real clips. Those under `generated` are of labelled videos of any suite, and those under
    `rendered` of the runs' tasks, from a calibration.
    """
    newest_first = _newest_first(without_baselines(runs))
    said = newest_first[0].info.get("extractor")
    if not said:
        return None
    quote, tasks = _calibration(runs)
    records = [run.info.get("labelled") or {} for run in reversed(newest_first)]
    measured = {footage: labelled(one) for record in records for footage, one in record.items()}
    # What an extractor says of itself holds for the default robot.
    real = measured.get("real") or _real({} if "robot" in newest_first[0].info else said)
    return {**real, "generated": measured.get("generated"), "rendered": quote and rendered(quote, tasks)}


def on_robot(runs: Sequence[Run]) -> str | None:
    """Say what was not measured, and which failures may be the arm's, if it is not the default robot."""
    if (robot := runs[0].info.get("robot")) is None:
        return None
    found = ceiling(runs)
    known = {"floor": floor(runs, scored_tasks(runs[0].rows)), "ceiling": not found or marked(found)}
    lacking = " or ".join(name for name, measured in known.items() if not measured)
    beyond = sum(not row.success and _is_beyond_reach(row) for run in runs for row in run.rows)
    reach = f" In {counted(beyond, 'failure')}, the hand touched something beyond this arm's reach." * bool(beyond)
    unmeasured = f"No {lacking} was measured for {robot}. Those of the Franka do not hold for it." * bool(lacking)
    return (unmeasured + reach).strip() or None


def by_task(runs: Sequence[Run]) -> dict[str, float]:
    """Return the share of each task's rendered true successes that pass, if the runs quote a calibration."""
    quote, tasks = _calibration(runs)
    missed = {task: quote["tasks"][task]["false_fails"] for task in sorted(tasks)} if quote else {}
    return {task: 1 - count / among for task, (count, among) in missed.items() if among}


def scored_tasks(rows: Sequence[Row]) -> set[str]:
    """Return the tasks that the score is over, or the examples if there are no others."""
    return {row.task for row in rows if not row.example} or {row.task for row in rows}


def labelled(quote: Mapping[str, Any]) -> Data:
    """Word what a run records of its extractor's verdicts on labelled videos."""
    (passed, successes), (wrong, failures) = quote["successes_passed"], quote["failures_passed"]
    shares = _share(passed, successes, "successes") + f" and {_share(wrong, failures, 'failures')}" * bool(failures)
    errors = f" wmbench failed on {quote['errors']} of them." * bool(quote["errors"])
    return {
        "successes": passed,
        "trials": successes,
        "false_passes": wrong,
        "failures": failures,
        "held_out": quote["held_out"],
        "about": quote["about"],
        "text": f"{shares}, in {quote['about']}. These are {BASES[quote['held_out']]}.{errors}",
    }


def rendered(quote: Mapping[str, Any], tasks: Collection[str]) -> Data:
    (missed, successes), (passed, failures) = (
        [sum(quote["tasks"][task][key][index] for task in tasks) for index in (0, 1)]
        for key in ("false_fails", "false_passes")
    )
    if own := [task for task in quote["own_episodes"] if task in tasks]:
        basis = "the suite's own episodes" + ("" if len(own) == len(tasks) else " and new ones")
    else:
        basis = f"new episodes of seed {quote['seed']}" + ("" if quote["held_out"] else ", which is not held out")
    of_successes, of_failures = _share(successes - missed, successes, "successes"), _share(passed, failures, "failures")
    return {
        "successes": successes - missed,
        "trials": successes,
        "false_passes": passed,
        "failures": failures,
        "held_out": quote["held_out"],
        "seed": quote["seed"],
        "text": f"{of_successes} and {of_failures}, scripted on {basis}.",
    }


def marked(ceiling: Data | None) -> dict[str, Data]:
    """Return a ceiling's parts that have counts, under the word that each is shown with."""
    return {mark: counts for mark, counts in _by_footage(ceiling or {}).items() if counts["trials"]}


def sentences(ceiling: Data) -> list[str]:
    return [f"{mark.capitalize()} clips: {one['text']}" for mark, one in _by_footage(ceiling).items() if one["text"]]


def _is_beyond_reach(row: Row) -> bool:
    return any(name.startswith("reach_error") and metres > OUT_OF_REACH for name, metres in row.notes.items())


def _newest_first(runs: Sequence[Run]) -> list[Run]:
    return sorted(runs, key=lambda run: str(run.info.get("created")), reverse=True)


def _calibration(runs: Sequence[Run]) -> tuple[Data | None, set[str]]:
    """Return the newest quote of a calibration that has all of the runs' tasks, and those tasks."""
    tasks = scored_tasks([row for run in without_baselines(runs) for row in run.rows])
    quotes = (run.info.get("calibration") for run in _newest_first(runs))
    return next((quote for quote in quotes if quote and tasks <= quote["tasks"].keys()), None), tasks


def _by_footage(ceiling: Data) -> dict[str, Data]:
    every = {"generated": ceiling.get("generated"), "real": ceiling, "rendered": ceiling.get("rendered")}
    return {mark: one for mark, one in every.items() if one}


def _real(said: Mapping[str, Any]) -> Data:
    counts = {"successes": None, "trials": None, "held_out": None}
    return {**counts, **(said.get("ceiling_counts") or {}), "text": said.get("ceiling")}


def _share(count: int, among: int, outcome: str) -> str:
    ends = " to ".join(map(percent, wilson(count / among, among))) if among else None
    return f"{count}/{among} true {outcome} pass" + (f" ({ends}%)" if ends else "")
