"""Whether a world model ranks policies as the twin does.

`policy rank --json` prints `format_version`, `kind` and `worlds`. Each has `world`, `stand_in`, `suite`, `episodes`,
`left_out`, `ranks` (whether it can), the `conclusion`, and:

    policies: Each with `policy`, `unclear`, `parted`, `parted_at`, and `imagined`, `executed` and `direct`, which have
        `success` and `progress`.
    agreement: Each with `measure`, `against`, `pearson`, `spearman` and `mmrv`. All are null if it cannot rank.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, median

from wmbench.analysis import Data
from wmbench.analysis.ranking import DIGITS, FORMAT_VERSION
from wmbench.analysis.ranking.entries import make_labels
from wmbench.analysis.ranking.export import check_targets, export
from wmbench.analysis.ranking.find_runs import Folders, as_paths, load_distinct
from wmbench.analysis.ranking.world_tables import world_records, world_tables
from wmbench.scoring.results.row import Row
from wmbench.scoring.results.run_folder import Run
from wmbench.scoring.results.world_runs import (
    DIRECT,
    DONE,
    EXECUTED,
    IMAGINED,
    PARTED,
    label_world,
    policy_of,
    world_of,
)
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError
from wmbench.utils.stats import agreement
from wmbench.utils.stats.rates import LEVEL
from wmbench.utils.table import counted

SIDES = {"imagined": IMAGINED, "executed": EXECUTED, "direct": DIRECT}
AGREES = 0.9  # the Spearman from which two rankings are called alike

Key = tuple[str, int, int]  # a task, an episode and a sample


def rank_policies(runs: Folders, *, out: Folders = ()) -> Data:
    """Compare a world model's ranking of policies with the twin's, and return what `policy rank --json` prints.

    Args:
        runs: Runs of `policy run --world`. Those of one world model and suite are ranked together.
        out: A .md, .csv, .tex or .json file to write as well, or a list of them.
    """
    loaded = load_distinct(runs)
    check_targets(as_paths(out))
    for run in (run for run in loaded if not world_of(run)):
        raise WmbenchError(f"{run.folder} is no run of `wmbench policy run --world`. Give it to `wmbench leaderboard`.")
    result = {"format_version": FORMAT_VERSION, "kind": "world_ranking", "worlds": rank_in_worlds(loaded)}
    export(as_paths(out), result, world_tables, world_records)
    return result


def rank_in_worlds(runs: Sequence[Run]) -> list[Data]:
    """Rank the runs of each world model and suite."""
    groups = defaultdict[str, list[Run]](list)
    for run in runs:
        groups[digest(world_of(run), run.info["suite_sha256"], run.info["settings"].get("max_steps"))].append(run)
    return [_rank(group) for group in groups.values()]


def _rank(runs: Sequence[Run]) -> Data:
    """Rank policies on the episodes that all have. One that a world model failed on says nothing of a policy."""
    world = world_of(runs[0]) or {}
    rows = [{(row.task, row.episode, row.sample): row for row in run.rows} for run in runs]
    whole = ({key for key, row in own.items() if row.notes.keys() >= {*SIDES.values()}} for own in rows)
    shared = sorted(set.intersection(*whole))
    labels = make_labels(list(map(policy_of, runs)), runs)
    policies = [
        _summarise(label, [own[key] for key in shared]) for label, own in zip(labels, rows, strict=True) if shared
    ]
    policies.sort(key=lambda one: (-one["direct"]["success"], -one["direct"]["progress"], one["policy"]))
    name = label_world(world)
    obstacle = _find_obstacle(name, [[own[key] for key in shared] for own in rows])
    figures = [
        {"measure": measure, "against": against, **_agree(() if obstacle else policies, measure, against)}
        for against in ("direct", "executed")
        for measure in ("success", "progress")
    ]
    return {
        "world": name,
        "stand_in": world["name"] if world["stand_in"] else None,
        "suite": runs[0].rows[0].suite,
        "episodes": len(shared),
        "left_out": len(set[Key]().union(*rows)) - len(shared),
        "ranks": not obstacle,
        "conclusion": obstacle or _conclude(name, len(policies), figures[0], figures[1]),
        "policies": policies,
        "agreement": figures,
    }


def _summarise(label: str, rows: Sequence[Row]) -> Data:
    """Give a policy's figures, each a mean over tasks."""
    tasks = [[row for row in rows if row.task == task] for task in dict.fromkeys(row.task for row in rows)]
    times = [row.notes[PARTED] for row in rows if PARTED in row.notes]
    sides = {
        side: {
            "success": round(fmean(fmean(row.notes[note] == DONE for row in own) for own in tasks), DIGITS),
            "progress": round(fmean(fmean(row.notes[note] for row in own) for own in tasks), DIGITS),
        }
        for side, note in SIDES.items()
    }
    unclear = sum(row.status == "scored" and row.apparent_success is None for row in rows)
    return {
        "policy": label,
        **sides,
        "unclear": unclear,
        "parted": len(times),
        "parted_at": median(times) if times else None,
    }


def _find_obstacle(world: str, rows: Sequence[Sequence[Row]]) -> str | None:
    """Say why no ranking follows from the videos of each policy's `rows`, if none does."""
    cannot = f"{world} cannot rank these policies"
    if not rows[0]:
        return f"{cannot}: no episode has a result for all of them."
    if len(rows) < agreement.FEWEST_POINTS:
        return f"A ranking needs {agreement.FEWEST_POINTS} policies in one world model, not {len(rows)}."
    imagined, direct = ([[row.notes[note] for row in own] for own in rows] for note in (IMAGINED, DIRECT))
    if (chance := _test_differences(imagined)) <= 1 - LEVEL:
        return None
    if all(own == imagined[0] for own in imagined):
        shown = "a success in every episode" if min(imagined[0]) == DONE else "the same progress in each episode"
        cause = f"it shows {shown}, whichever policy acts"
    else:
        cause = f"the progress that it shows differs no more than by chance (Friedman's test, p = {chance:.2f})"
    neither = f" On {counted(len(rows[0]), 'episode')}, the twin does not tell them apart either."
    return f"{cannot}: {cause}." + neither * (_test_differences(direct) > 1 - LEVEL)


def _test_differences(scores: Sequence[Sequence[float]]) -> float:
    """Return the p-value of the differences between policies' scores on the same episodes."""
    from scipy.stats import friedmanchisquare

    return 1.0 if all(own == scores[0] for own in scores) else float(friedmanchisquare(*scores).pvalue)


def _agree(policies: Sequence[Data], measure: str, against: str) -> Data:
    imagined, real = ([one[side][measure] for one in policies] for side in ("imagined", against))
    return {
        "pearson": agreement.pearson(imagined, real),
        "spearman": agreement.spearman(imagined, real),
        "mmrv": agreement.mean_maximum_rank_violation(simulated=imagined, real=real) if policies else None,
    }


def _conclude(world: str, policies: int, *figures: Data) -> str:
    if not (known := [one for one in figures if one["spearman"] is not None]):
        return f"The twin does not tell these policies apart, or their means in {world} are equal. Choose others."
    how = "as" if min(one["spearman"] for one in known) >= AGREES - 1e-9 else "otherwise than"
    told = " and ".join(f"{one['spearman']:z.2f} by {one['measure']}" for one in known)
    return f"{world} ranks these {policies} policies {how} the twin does: Spearman is {told}."
