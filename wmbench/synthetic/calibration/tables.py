"""A calibration's rates as tables."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from wmbench.scoring.ceilings.error_rates import figures, figures_by
from wmbench.scoring.ceilings.figures import BASES
from wmbench.scoring.ceilings.labelled_record import Labelled
from wmbench.scoring.ceilings.rendered_record import Calibration
from wmbench.utils.table import NOTHING, Table, with_span

_RATES = {"false_fails": "False fails", "false_passes": "False passes", "agreement": "Agreement"}
_LABELLED_RATES = {"successes_passed": "Successes that pass", "failures_passed": "Failures that pass", "right": "Right"}
_ASIDE = {
    "unclear": ("Labelled unclear", "counted in no rate"),
    "rejected": ("Rejected", "counted as a verdict of failure"),
    "errors": ("Errors", "never counted as right"),
}
_LEGEND = (
    "False fails are of the true successes, false passes of the true failures, and agreement of all videos. "
    "Each is followed by its rate and 95% interval in %. A rejected video counts as a verdict of failure."
)


def sheets(calibration: Calibration) -> list[Table]:
    kinds = [_row(name, rates, 0) for name, rates in figures_by(calibration.trials, "kind").items()]
    tasks = [_row(name, rates, 0) for name, rates in figures_by(calibration.headline, "task").items()]
    title = f"{calibration.suite}, {len(calibration.trials)} scripted and rendered videos"
    tasks.append(_row("all", figures(calibration.headline), 1))
    if calibration.near_misses:
        tasks.append(_row("near misses, apart", figures(calibration.near_misses), 1))
    return [
        Table(f"{title}: by kind of take", ["Kind", *_RATES.values()], kinds),
        Table(f"{title}: by task", ["Task", *_RATES.values()], tasks, [_LEGEND, *_notes(calibration)]),
    ]


def labelled_sheet(labelled: Labelled) -> Table:
    """Tabulate how often the verdicts on labelled videos are right, by suite and in all."""
    content = labelled.content()
    whole = content["all"]
    rows = [_row(name, rates, 0, _LABELLED_RATES) for name, rates in [*content["suites"].items(), ("all", whole)]]
    notes = [
        "Each count is followed by its rate and 95% interval in %.",
        f"These videos are {BASES[labelled.held_out]}.",
        *(f"{name}: {whole[key]}, {effect}." for key, (name, effect) in _ASIDE.items() if whole[key]),
    ]
    title = f"{whole['videos']} labelled {labelled.footage} videos: {labelled.about}"
    return Table(title, ["Suite", *_LABELLED_RATES.values()], rows, notes)


def _row(name: str, rates: dict[str, Any], digits: int, keys: Iterable[str] = _RATES) -> list[str]:
    return [name, *(_cell(rates[key], digits) for key in keys)]


def _cell(rate: dict[str, Any], digits: int) -> str:
    interval = with_span(rate["rate"], rate["interval"], digits) if rate["of"] else None
    return f"{rate['count']}/{rate['of']} {interval}" if interval else NOTHING


def _notes(calibration: Calibration) -> list[str]:
    whole, own, notes = figures(calibration.trials), calibration.own_episodes, []
    if any(trial.task not in own for trial in calibration.trials):
        which = "no shipped extractor was trained on" if calibration.held_out else "is not held out"
        notes.append(f"New episodes were drawn from seed {calibration.seed}" + ("." if own else f", which {which}."))
    if own:
        notes.append(
            f"These tasks have no `vary`, so their own episodes were filmed, from rendered first frames, and no more "
            f"than they have: {', '.join(own)}."
        )
    if calibration.near_misses:
        notes.append("Near misses are off by so little that a picture may not show it. They are in no task's row.")
    if whole["rejected"]:
        notes.append(f"Rejected: {whole['rejected']} of the videos.")
    if whole["errors"]:
        notes.append(
            f"wmbench failed on {whole['errors']} of the videos. They are left out; run it again to retry them."
        )
    return notes
