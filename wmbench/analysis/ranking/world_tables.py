"""A world model's ranking of policies as tables, and as flat records."""

from __future__ import annotations

from collections.abc import Iterator

from wmbench.analysis import Data
from wmbench.analysis.ranking.correlation import FEW_MODELS
from wmbench.analysis.ranking.correlation_tables import coefficient
from wmbench.scoring.results.world_runs import STAND_INS
from wmbench.utils.table import NOTHING, Table, counted, percent

_SIDES = ("imagined", "executed", "direct")
_MEANING = (
    "Each cell has the success in percent, and the progress from 0 to 5. Imagined is what the video shows. Executed is "
    "the same actions in the twin. Direct is the policy in the twin alone, where it sees what really happens. "
    "Parted counts the videos that left the twin, and At is the median time."
)


def world_tables(result: Data) -> Iterator[Table]:
    for world in result["worlds"]:
        yield from tables_of_world(world)


def title_of_world(world: Data) -> str:
    return f"Policies in {world['world']}, on {counted(world['episodes'], 'episode')} of {world['suite']}"


def tables_of_world(world: Data) -> Iterator[Table]:
    """Yield the table of a world model's policies and, if it can rank them, that of its agreement with the twin."""
    rows = [
        [
            one["policy"],
            *(f"{percent(one[side]['success'], 0)}% / {one[side]['progress']:.1f}" for side in _SIDES),
            str(one["parted"]),
            NOTHING if one["parted_at"] is None else f"{one['parted_at']:.1f} s",
        ]
        for one in world["policies"]
    ]
    notes = [STAND_INS[world["stand_in"]]] if world["stand_in"] else []
    notes.append(_MEANING)
    if unclear := sum(one["unclear"] for one in world["policies"]):
        notes.append(f"Videos that do not tell whether the task is done, and count as not done: {unclear}.")
    if world["left_out"]:
        notes.append(f"Left out, since not every policy has a result: {counted(world['left_out'], 'episode')}.")
    header = ["Policy", "Imagined", "Executed", "Direct", "Parted", "At"]
    yield Table(title_of_world(world), header, rows, notes + [world["conclusion"]] * (not world["ranks"]))
    if world["ranks"]:
        rows = [
            [f"{one['measure'].capitalize()}, against {one['against']}"]
            + [coefficient(one[name]) for name in ("pearson", "spearman", "mmrv")]
            for one in world["agreement"]
        ]
        notes = [
            "MMRV is the true margin that a wrong order costs, as a share of 1 or in levels of progress; 0 is best."
        ]
        notes += [f"With only {len(world['policies'])} policies, a high correlation can be chance."] * (
            len(world["policies"]) < FEW_MODELS
        )
        title = f"The ranking in {world['world']}, and in the twin"
        yield Table(title, ["Imagined", "Pearson", "Spearman", "MMRV"], rows, [*notes, world["conclusion"]])


def world_records(result: Data) -> Iterator[Data]:
    for world in result["worlds"]:
        heading = {name: world[name] for name in ("world", "suite", "episodes", "ranks")}
        figures = {
            f"{one['measure']}_{name}": one[name]
            for one in world["agreement"]
            for name in ("pearson", "spearman", "mmrv")
            if one["against"] == "direct"
        }
        for one in world["policies"]:
            scores = {f"{side}_{measure}": value for side in _SIDES for measure, value in one[side].items()}
            yield heading | {"policy": one["policy"], **scores, "parted": one["parted"]} | figures
