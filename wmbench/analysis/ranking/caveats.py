"""Sentences on what a reader of the figures must know. They travel with the data, into every export."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from wmbench.analysis import Data
from wmbench.analysis.ranking.entries import Entry, are_uneven, make_entries
from wmbench.scoring.ceilings.figures import on_robot, sentences
from wmbench.scoring.results.baselines import describe_baselines
from wmbench.scoring.results.loop_runs import describe_loops
from wmbench.scoring.results.run_folder import Run
from wmbench.scoring.results.summary import summarise
from wmbench.scoring.unsupported_tasks import left_out
from wmbench.utils.table import count_text


def on_ceiling(ceiling: Data | None, runs: Sequence[Run]) -> str:
    if any(run.is_of_policy for run in runs):
        return "Policies: these acted in the loop. Do not set their scores beside those of videos."
    if ceiling is None:
        return "No ceiling: these runs executed joint logs, and used no extractor."
    return f"Ceiling of the extractor: {' '.join(sentences(ceiling)) or 'not measured as it is set up.'}"


def on_entries(entries: Sequence[Entry]) -> list[str]:
    """Say why scores are partial, or are not of the whole suite."""
    runs, models = [entry.run for entry in entries], [entry for entry in entries if not entry.baseline]
    every, entries = sorted(entries, key=lambda entry: entry.label), models or entries
    tasks = {task for entry in entries for task in entry.tasks}
    omitted = sorted({task for entry in entries for task in entry.run.info.get("omitted_tasks", ())} - tasks)
    notes = [*describe_baselines(runs), *describe_loops(runs)]
    if unmeasured := on_robot(runs):
        notes.append(unmeasured)
    if unfit := entries[0].run.info.get("left_out"):
        notes.append(f"Left out, since its robot cannot do them: {', '.join(unfit)}.")
    if subset := entries[0].run.info["settings"].get("subset"):
        notes.append(f"Subset: these scores are of {subset}. Do not set them beside scores of the whole suite.")
    if omitted:
        notes.append(
            f"Partial: only {len(tasks)} of the suite's {len(tasks) + len(omitted)} tasks were run, "
            f"so this is not the suite's score. Left out: {', '.join(omitted)}."
        )
    notes += sorted({f"Left out: {sentence}" for entry in entries for sentence in left_out(entry.run.info)})
    entries = sorted(entries, key=lambda entry: entry.label)
    notes += [note for entry in every for note in _on_entry(entry)]
    return [*notes, *_on_uneven(entries), *_on_seeds(entries)]


def on_fragility(entries: Sequence[Entry]) -> list[str]:
    repeats = {entry.label: (entry.run.info.get("fragility") or {}).get("repeats") for entry in entries}
    if len({*repeats.values()} - {None}) < 2:
        return []
    counts = ", ".join(f"{label} {number}" for label, number in sorted(repeats.items()) if number)
    return [f"The fragile counts cannot be compared: more repeats find more, and --fragility differs ({counts})."]


def _on_uneven(entries: Sequence[Entry]) -> list[str]:
    if not are_uneven(entries):
        return []
    labels: dict[tuple[int, int], list[str]] = {}
    for entry in entries:
        labels.setdefault(entry.sample_range, []).append(entry.label)
    counts = "; ".join(f"{count_text(*ends)} for {', '.join(own)}" for ends, own in sorted(labels.items()))
    return [
        f"Samples an episode are uneven: {counts}. Each episode counts once, as the mean of its own. That is fair only "
        "if none was dropped for being bad: with --samples, absent ones fail."
    ]


def _on_seeds(entries: Sequence[Entry]) -> list[str]:
    """Say if samples may have been left out, which shows only as a gap in seed numbers that all runs share."""
    doubt = "so wmbench cannot tell whether bad samples were left out"
    if loose := [entry.label for entry in entries if len(entry.seeds) > entry.samples]:
        return [f"Unchecked: the episodes of {', '.join(loose)} differ in their seed numbers, {doubt}."]
    if len({seed for entry in entries for seed in entry.seeds}) > max(entry.samples for entry in entries):
        return [f"Unchecked: the runs differ in their seed numbers, {doubt}."]
    return []


def _on_entry(entry: Entry) -> Iterator[str]:
    rows, (own,) = entry.rows, make_entries([entry.run])
    statuses = Counter(row.status for row in rows)
    missing, rejected, errors = statuses["missing"], statuses["rejected"], statuses["error"]
    if missing:
        yield f"Partial: {entry.label} lacks {missing} of {len(rows)} files, which count as failures."
    if entry.absent and own.rows and (rate := summarise(own.rows)["success_rate"]) is not None:
        less = _describe_shortfall(own, entry)
        yield f"{entry.label} was run on {less}. Its own summary.json, on only that, has {rate:.1%}."
    elif entry.run.info.get("omitted_episodes"):
        yield f"Partial: {entry.label} was run on one episode."
    if own.samples > entry.samples:
        yield f"Of the {own.samples} samples an episode of {entry.label}, only the first {entry.samples} are used."
    if rejected and entry.run.is_of_policy:
        yield f"{entry.label} hung, crashed or gave a bad action in {rejected} of {len(rows)} episodes, which fail."
    elif rejected:
        yield f"{entry.label} had {rejected} of {len(rows)} files rejected, which count as failures."
    if refused := statuses["refused"]:
        yield f"A safety filter refused {refused} of {len(rows)} videos of {entry.label}, which count as failures."
    if errors:
        yield (
            f"Partial: wmbench failed on {errors} of {len(rows)} files of {entry.label}, which therefore has a range "
            "and no rank: from all of them failing to all passing. Run it again to retry them."
        )
    if len(makers := sorted({row.model for row in own.rows if row.status != "missing"})) > 1:
        yield f"Mixed: the files of {entry.label} are of several models: {', '.join(makers)}."


def _describe_shortfall(own: Entry, owed: Entry) -> str:
    episodes = [sum(len(entry.tasks[task]) for task in own.tasks) for entry in (own, owed)]
    counts = {
        "tasks": (len(own.tasks), len(owed.tasks)),
        "episodes": tuple(episodes),
        "samples an episode": (own.samples, owed.samples),
    }
    fewer = " and ".join(f"{had} of {asked} {unit}" for unit, (had, asked) in counts.items() if had < asked)
    return fewer or "fewer samples"
