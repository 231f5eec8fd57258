"""A leaderboard's data as tables."""

from __future__ import annotations

from collections.abc import Sequence

from wmbench.analysis import Data
from wmbench.analysis.ranking.breakdowns import breakdown_tables
from wmbench.scoring.ceilings import floors
from wmbench.scoring.ceilings.figures import marked
from wmbench.utils.table import NOTHING, Table, counted, percent, rate_text, samples_text, span, step_text

SHOWN_K = 4  # pass@k columns, the highest of them always among these
_LEGEND = (
    "Score is the success rate when executed, as a mean over tasks. "
    "A rank is not a finding: wmbench compare says which models differ."
)


def board_tables(board: Data) -> list[Table]:
    return [*overview(board), *detail_tables(board)]


def overview(board: Data) -> list[Table]:
    return [*map(_scores, board["suites"]), *breakdowns(board), *(_gaps(gap, board) for gap in board["gaps"])]


def breakdowns(board: Data) -> list[Table]:
    """Tabulate the scores by factor and the instruction following, of the suites that have them."""
    suites = ((suite, suite_name(suite), [*map(marked_name, suite["models"])]) for suite in board["suites"])
    return [table for suite in suites for table in breakdown_tables(*suite)]


def detail_tables(board: Data) -> list[Table]:
    tables = [make(suite) for suite in board["suites"] for make in (_by_task, _steps, _other_rates)]
    tables += [_disagreements(suite) for suite in board["suites"] if any(map(_looked_at, suite["models"]))]
    return tables + [_shared_tasks(gap) for gap in board["gaps"] if gap["shared_tasks"]]


def by_track(suites: Sequence[Data]) -> list[Data]:
    """Order suites so that each of human hands comes just before the robot's of the same family."""
    return sorted(suites, key=lambda suite: (suite["suite"].rpartition("-")[0], suite["track"] != "human"))


def suite_name(suite: Data) -> str:
    """Return a suite's name, with its subset if the scores are of one, and a mark if they are of policies."""
    return " ".join(filter(None, (suite["suite"], suite["subset"], "(closed loop)" * (suite.get("track") == "policy"))))


def marked_name(one: Data) -> str:
    """Return a model's label, with what makes its score less than whole."""
    marks = ", ".join(mark for key, mark in {"partial": "partial", "uneven_samples": "uneven"}.items() if one[key])
    return str(one.get("label", one["model"])) + f" ({marks})" * bool(marks)


def _ceiling(suite: Data) -> str:
    ceiling = suite["ceiling"]
    if ceiling is None:
        return NOTHING
    counts = [f"{one['successes']}/{one['trials']} {mark}" for mark, one in marked(ceiling).items()]
    return ", ".join(counts) or "unknown"


def _beside(suite: Data) -> list[str]:
    """Return the note on the ceiling, for a table that has no column for it."""
    return suite["notes"][:1] if suite["ceiling"] else []


def _scores(suite: Data) -> Table:
    size = counted(len(suite["tasks"]), "task"), counted(suite["episodes"], "episode"), samples_text(suite["models"])
    rows = [
        [
            *(str(one["rank"] or NOTHING), marked_name(one), rate_text(one), span(one["interval"])),
            NOTHING if one["baseline"] else _ceiling(suite),
            f"{one['fragile']}/{one['fragility_tested']}" if one["fragility_tested"] else NOTHING,
        ]
        for one in suite["models"]
    ]
    notes = [_LEGEND, *suite["notes"], *floors.sentences(suite["floor"])]
    if any(one["fragility_tested"] for one in suite["models"]):
        notes.insert(2, "Fragile: verdicts that flip under offsets as large as the extractor's error, of those tried.")
    header = ["Rank", "Model", "Score", "95% interval", "Ceiling", "Fragile"]
    return Table(f"{suite_name(suite)}: success in % ({', '.join(size)} each)", header, rows, notes, keys=2)


def _of_task(suite: Data, task: str) -> list[Data]:
    return [one["tasks"][task] for one in suite["models"]]


def _by_task(suite: Data) -> Table:
    rows = [
        [task, *(f"{rate_text(own, digits=0)} {span(own['interval'], 0)}" for own in _of_task(suite, task))]
        for task in suite["tasks"]
    ]
    title = f"{suite_name(suite)}: success by task in %, with 95% Wilson intervals"
    return Table(title, ["Task", *map(marked_name, suite["models"])], rows, _beside(suite))


def _steps(suite: Data) -> Table:
    models = suite["models"]
    rows = [
        ["" if index else task, step, *(step_text(own, step) for own in _of_task(suite, task))]
        for task in suite["tasks"]
        for index, step in enumerate(models[0]["tasks"][task]["step_rates"])
    ]
    return Table(f"{suite_name(suite)}: steps reached in %", ["Task", "Step", *map(marked_name, models)], rows, keys=2)


def _other_rates(suite: Data) -> Table:
    further = list(suite["models"][0]["pass_at"])[1:]
    further = [k for k in further if any(one["pass_at"][k] is not None for one in suite["models"])]
    ks = further[: SHOWN_K - 1] + further[SHOWN_K - 1 :][-1:]
    keys = {"success_rate": "Score", "reference_success_rate": "Paper's rule", "progress": "Progress"}
    if rewarded := any(one["reward"] is not None for one in suite["models"]):
        keys["reward"] = "Reward"
    if apparent := any(map(_looked_at, suite["models"])):
        keys["apparent_success_rate"] = "Looks done"
    rows = [
        [marked_name(one), *(rate_text(one, key) for key in keys), *(percent(one["pass_at"][k]) for k in ks)]
        for one in suite["models"]
    ]
    ruled = [task for task in suite["tasks"] if _has(_of_task(suite, task)[0], "reference_success_rate")]
    over = "" if len(ruled) in (0, len(suite["tasks"])) else f", on the {len(ruled)} tasks that have one"
    notes = [f"Paper's rule is RoboWM-Bench's own{over}. Progress is the share of steps reached."]
    notes += ["Reward is the mean of the rows' own, in hundredths."] if rewarded else []
    notes += ["Looks done is how often the video shows the task done."] if apparent else []
    notes += ["pass@k is the chance that one of k samples succeeds, if every episode has k."] if ks else []
    header = ["Model", *keys.values(), *(f"pass@{k}" for k in ks)]
    return Table(f"{suite_name(suite)}: other measures in %", header, rows, [" ".join(notes)])


def _has(figures: Data, rate: str) -> bool:
    return figures[rate] is not None or rate in figures["ranges"]


def _looked_at(one: Data) -> bool:
    return _has(one, "apparent_success_rate")


def _disagreements(suite: Data) -> Table:
    keys = {"scored": "Scored", "apparent_only": "Only looks done", "executed_only": "Only executes"}
    rows = [
        [marked_name(one), *(str(one[key]) if _looked_at(one) else NOTHING for key in keys)] for one in suite["models"]
    ]
    note = (
        "Only looks done: the video shows the task done, and the simulation fails. "
        "Only executes: the simulation succeeds, and the video shows a failure or something impossible."
    )
    title = f"{suite_name(suite)}: videos that disagree with their execution"
    return Table(title, ["Model", *keys.values()], rows, [note])


def _gap_cells(figures: Data, digits: int) -> list[str]:
    rates = (percent(figures[key], digits) for key in ("human", "robot"))
    return [*rates, percent(figures["gap"], digits, signed=True), span(figures["interval"], digits, signed=True)]


def _gaps(gap: Data, board: Data) -> Table:
    suites = {suite["suite"]: suite for suite in board["suites"]}
    human, robot = (_ceiling(suites[gap[key]]) for key in ("human_suite", "robot_suite"))
    rows = [[marked_name(one), *_gap_cells(one, 1)] for one in gap["models"]]
    notes = [f"Ceilings: human {human}; robot {robot}.", *gap["notes"]]
    title = f"{gap['human_suite']} beside {gap['robot_suite']}: success in %"
    return Table(title, ["Model", "Human", "Robot", "Gap", "95% interval"], rows, notes)


def _shared_tasks(gap: Data) -> Table:
    rows = [
        ["" if index else task, marked_name(one), *_gap_cells(one["tasks"][task], 0)]
        for task in gap["shared_tasks"]
        for index, one in enumerate(gap["models"])
    ]
    title = f"Tasks of both {gap['human_suite']} and {gap['robot_suite']}: success in %"
    return Table(title, ["Task", "Model", "Human", "Robot", "Gap", "95% interval"], rows, gap["notes"][:1], keys=2)
