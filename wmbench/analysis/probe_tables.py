"""The results of `probe score`, as tables."""

from __future__ import annotations

from collections.abc import Iterator

from wmbench.analysis import Data
from wmbench.analysis.ranking.leaderboard_records import range_columns
from wmbench.utils.table import NOTHING, Table

MOST_LISTED, POOR = 6, 0.5
# Each score's label, and how its raw measurement reads.
LABELS = {
    "sensitivity": ("1 Control sensitivity", "{:.2f} of the change is shown"),
    "variation": ("2 Trajectory variation", "the tool is {:.0f} mm off"),
    "diversity": ("3 Action diversity", "the tool is {:.0f} mm off"),
    "grounding": ("4 Interaction grounding", "untouched objects move {:.0f} mm"),
    "dynamics": ("5 Dynamics", "the object strays {:.0f} mm"),
    "optimism": ("Optimism (lower is better)", ""),
    "goal": ("Goal", "{:.0f}% succeed when executed"),
    "order": ("Order of events", "{:g} steps in turn"),
    "contact": ("Contact", "{:.0f} mm from the hand's place"),
    "embodiment": ("Embodiment", "a rigid arm in {:.0f}% of frames"),
    "transfer": ("Transfer, their mean", ""),
}
_ABOUT = {
    "probes": "Probes 3 and 5 score their weakest kind. Optimism is the share of failing actions that look done. "
    "For the ceiling on these cases, score the videos of `wmbench probe run CASES simulator`.",
    "transfer": "General video quality is not measured.",
}


def tables(result: Data) -> Iterator[Table]:
    rows = []
    for name, figure in result["scores"].items():
        label, reading = LABELS[name]
        parts = figure.get("kinds", {}) if figure else {}
        rows.append(_row(label, figure, reading))
        rows += [_row(f"  {kind}", part, reading) for kind, part in parts.items() if len(parts) > 1]
    title = f"{result['model']} on {result['suite']}" + (" (partial)" if result["partial"] else "")
    yield Table(title, ("", "Score", "95% interval", "Cases", "Measured"), rows, list(_notes(result)))


def records(result: Data) -> Iterator[Data]:
    for name, figure in result["scores"].items():
        for kind, part in {None: figure, **figure.get("kinds", {})}.items() if figure else ():
            place = {"model": result["model"], "suite": result["suite"], "probe": name, "kind": kind}
            low, high = part["interval"]
            figures = {"score": part["score"], "low": low, "high": high, "raw": part["raw"], "cases": part["cases"]}
            yield place | figures | range_columns(part.get("range")) | {"uneven_samples": result["uneven_samples"]}


def sentences(case: Data) -> list[str]:
    """Say what was measured in one case."""
    found = [
        f"{LABELS[name][0].lstrip('12345 ')} scores {100 * one['score']:.0f}. {one['sentence']}"
        for name, one in case["measures"].items()
    ]
    if case["kind"] != "transfer":
        outcome = "do" if case["succeeds"] else "fail"
        found.insert(0, f"The commands are of the kind '{case['kind']}', and {outcome} the task.")
    return found


def worst(result: Data) -> list[str]:
    """Write a line for each of the lowest scores of a video, one of each kind first."""
    poor = [
        (one["score"], case, name, one)
        for case in result["cases"]
        if case["status"] == "scored"
        for name, one in case["measures"].items()
    ]
    firsts = {
        (name, case["kind"]): (case, one)
        for score, case, name, one in sorted(poor, key=lambda entry: -entry[0])
        if score < POOR
    }
    lines = [f"{case['task']} {case['episode']}, {case['kind']}: {one['sentence']}" for case, one in firsts.values()]
    return lines[:MOST_LISTED]


def _row(label: str, figure: Data | None, reading: str) -> list[str]:
    if figure is None:
        return [label, NOTHING, NOTHING, "0", "no cases"]
    raw = reading.format(figure["raw"]) if figure["raw"] is not None else ""
    raw = f"{figure['unclear']} unclear" if figure.get("unclear") else raw
    score = " to ".join(f"{end:.0f}" for end in figure.get("range") or [figure["score"]])
    return [label, score, "[{:.0f}, {:.0f}]".format(*figure["interval"]), str(figure["cases"]), raw]


def _notes(result: Data) -> Iterator[str]:
    yield _ABOUT[result["kind"]]
    if result["missing"] or result["rejected"]:
        yield f"Videos that count as the worst: {result['missing']} missing and {result['rejected']} rejected."
    if result["error"]:
        yield f"wmbench's own errors: {result['error']}. A score that they could move is a range."
    if result.get("uneven_samples"):
        yield "The cases have uneven samples. Each counts once, as the mean of its own."
    yield from result["notes"]
