"""A leaderboard as the one LaTeX table of a paper: models by tasks, between their floor and their ceiling."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

import wmbench
from wmbench.analysis import Data
from wmbench.analysis.ranking import DIGITS
from wmbench.analysis.ranking.citations import keys_of_board
from wmbench.analysis.ranking.leaderboard_tables import by_track, marked_name, suite_name
from wmbench.scoring.ceilings import floors
from wmbench.scoring.ceilings.figures import marked
from wmbench.utils.table import counted, ends_of, percent, printable, rate_text, samples_text
from wmbench.utils.table_formats import latex_text

ABSENT = "--"
PAGE_WIDTH = 125  # characters across a page, with 2 between cells, once the table is shrunk a little
MOST_COLUMNS = 14  # of models, floors and ceilings, unless there are even more tasks
NAME_WIDTH = 24  # characters in a line of a name
UPRIGHT_WIDTH = 12  # the same for the head of a column
MEAN = ("Mean", r"95\% interval")


@dataclass(frozen=True)
class Series:
    """The figures of one model on one suite, or those of its floor or ceiling. Cells are LaTeX."""

    name: str
    cells: Sequence[str]  # one for each task, and then those of MEAN
    bound: bool = False


def paper_table(board: Data) -> str:
    """Write one floating table. Models are its columns, unless it is narrower with tasks there."""
    suites = by_track(board["suites"])
    tasks = list(dict.fromkeys(task for suite in suites for task in suite["tasks"]))
    labels = list(dict.fromkeys(one["label"] for suite in suites for one in suite["models"]))
    groups = [(_heading(suite), list(_series(suite, tasks, labels))) for suite in suites]
    columns = sum(len(series) for _, series in groups)
    layout = _models_across if columns <= max(len(tasks) + len(MEAN), MOST_COLUMNS) else _tasks_across
    label = re.sub(r"[^A-Za-z0-9]+", "-", " ".join(["wmbench", *map(suite_name, suites)])).strip("-")
    lines = [
        f"% Written by wmbench {wmbench.__version__}. Needs \\usepackage{{booktabs,graphicx}}.",
        f"% Cite {', '.join(keys_of_board(board))}, which `wmbench leaderboard --out FILE.bib` writes.",
        r"\begin{table*}[tp]",
        r"\centering\small\setlength{\tabcolsep}{4pt}",
        rf"\caption{{{latex_text(_caption(suites))}}}",
        rf"\label{{tab:{label}}}",
        r"\medskip",
        r"\resizebox*{!}{\ifdim\totalheight>.7\textheight.7\textheight\else\totalheight\fi}{%",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
        *layout(groups, tasks),
        r"\bottomrule",
        r"\end{tabular}}}",
        r"\par\smallskip\scriptsize\raggedright",
        *(rf"\textbf{{{latex_text(suite_name(suite))}}}: {latex_text(_notes(suite))}\par" for suite in suites),
        r"\end{table*}",
    ]
    return "\n".join(lines) + "\n"


def _heading(suite: Data) -> str:
    name = suite_name(suite)
    return f"{suite['track'].capitalize()}: {name}" if suite["track"] else name


def _series(suite: Data, tasks: Sequence[str], labels: Sequence[str]) -> Iterator[Series]:
    """Yield a suite's models in the order of `labels`, which all suites share, and then its floor and ceiling."""
    models = sorted(suite["models"], key=lambda one: labels.index(one["label"]))
    lines = [_compared(models, task, 0) if task in suite["tasks"] else [ABSENT] * len(models) for task in tasks]
    lines += [_compared(models, None, 1), ["--".join(percent(end, 0) for end in one["interval"]) for one in models]]
    for one, cells in zip(models, zip(*lines, strict=True), strict=True):
        yield Series(marked_name(one), cells, bound=bool(one["baseline"]))
    floor = suite["floor"] or {"tasks": {}, "rate": None}
    yield _bound("Floor", floor["tasks"], floor["rate"], tasks)
    if suite["ceiling"]:
        yield _bound("Ceiling", suite["task_ceilings"], _ceiling(suite)[1], tasks)


def _compared(models: Sequence[Data], task: str | None, digits: int) -> list[str]:
    """Write rates, with the best model's in bold. None is bold if all are equal, or if errors leave the best open."""
    figures = [one["tasks"][task] if task else one for one in models]
    ends = {at: [round(end, DIGITS) for end in ends_of(figures[at])] for at, one in enumerate(models)}
    ends = {at: ends[at] for at, one in enumerate(models) if not one["baseline"]}
    best = {own for own, (low, _) in ends.items() if all(low >= other[1] for at, other in ends.items() if at != own)}
    texts = [rate_text(one, digits=digits).replace(" to ", "--") for one in figures]
    return [rf"\textbf{{{text}}}" if at in best and best != {*ends} else text for at, text in enumerate(texts)]


def _bound(name: str, rates: dict[str, float], mean: float | None, tasks: Sequence[str]) -> Series:
    cells = [percent(rates[task], 0) if task in rates else ABSENT for task in tasks]
    return Series(name, [*cells, ABSENT if mean is None else percent(mean), ""], bound=True)


def _ceiling(suite: Data) -> tuple[str | None, float | None]:
    """Return the footage and the rate of the ceiling that is shown: that of the suite's own tasks, if there is one."""
    if suite["task_ceilings"]:
        return "rendered", fmean(suite["task_ceilings"].values())
    shares = ((mark, one["successes"] / one["trials"]) for mark, one in marked(suite["ceiling"]).items())
    return next(shares, (None, None))


def _models_across(groups: Sequence[tuple[str, Sequence[Series]]], tasks: Sequence[str]) -> Iterator[str]:
    every = [one for _, series in groups for one in series]
    between = r"@{\hspace{1.5em}}"
    yield rf"\begin{{tabular}}{{l{between.join('r' * len(series) for _, series in groups)}}}"
    yield r"\toprule"
    yield _row(["", *(rf"\multicolumn{{{len(series)}}}{{c}}{{{_name(heading)}}}" for heading, series in groups)])
    last = 1
    for _, series in groups:
        yield rf"\cmidrule(lr){{{last + 1}-{(last := last + len(series))}}}"
    heads = _heads([one.name for one in every], tasks)
    yield _row(["Task", *(_styled(one, head) for one, head in zip(every, heads, strict=True))])
    for index, name in enumerate([*map(_name, tasks), *MEAN]):
        if index in (0, len(tasks)):
            yield r"\midrule"
        yield _row([name, *(_styled(one, one.cells[index]) for one in every)])


def _tasks_across(groups: Sequence[tuple[str, Sequence[Series]]], tasks: Sequence[str]) -> Iterator[str]:
    width = len(tasks) + len(MEAN)
    yield rf"\begin{{tabular}}{{l{'r' * width}}}"
    yield r"\toprule"
    yield _row(["Model", *_heads(tasks, [one.name for _, series in groups for one in series]), *MEAN])
    for heading, series in groups:
        yield r"\midrule"
        yield _row([rf"\multicolumn{{{width + 1}}}{{l}}{{\textsc{{{latex_text(heading)}}}}}"])
        yield from (_row([_styled(one, cell) for cell in (_name(one.name), *one.cells)]) for one in series)


def _heads(names: Sequence[str], rows: Sequence[str]) -> list[str]:
    """Write the names of columns, turned on their side if the page is too narrow for them."""
    wrapped = [_wrap(name, UPRIGHT_WIDTH) for name in names]
    widths = [max(5, *map(len, lines)) + 2 for lines in wrapped]
    if sum(widths) + min(max(map(len, rows)), NAME_WIDTH) <= PAGE_WIDTH:
        return [_stack(lines, "r", "b") for lines in wrapped]
    return [rf"\rotatebox{{90}}{{{_name(name)}}}" for name in names]


def _name(name: str) -> str:
    return _stack(_wrap(name, NAME_WIDTH), "l", "c")


def _wrap(name: str, width: int) -> list[str]:
    """Break a name into lines after its spaces, slashes, hyphens and underscores. Only a huge word is cut."""
    lines = [""]
    for part in re.findall(rf"[^ /_-]{{1,{NAME_WIDTH}}}[ /_-]?|.", printable(name)):
        if lines[-1] and len(lines[-1] + part.rstrip()) > width:
            lines.append("")
        lines[-1] += part
    return [line.strip() for line in lines]


def _stack(lines: Sequence[str], side: str, baseline: str) -> str:
    text = r"\\".join(map(latex_text, lines))
    return rf"\begin{{tabular}}[{baseline}]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}" if lines[1:] else text


def _styled(series: Series, cell: str) -> str:
    return rf"\textit{{{cell}}}" if series.bound and cell not in ("", ABSENT) else cell


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _caption(suites: Sequence[Data]) -> str:
    sentences = ["Success rate in % when the motion is executed in simulation, by task and as the mean over tasks."]
    if any(sum(not one["baseline"] for one in suite["models"]) > 1 for suite in suites):
        sentences.append("The best model is in bold, whether or not its lead is significant.")
    known = any(suite["floor"] for suite in suites)
    sentences.append(f"The floor is a blind motion: {floors.MEANING}." if known else "The floor was not measured.")
    footage = {suite_name(suite): mark for suite in suites if (mark := _ceiling(suite)[0])}
    if footage:
        clips = " and ".join(f"{mark} clips for {name}" for name, mark in footage.items())
        alike = f"{next(iter(footage.values()))} clips" if len({*footage.values()}) == 1 else clips
        sentences.append(f"The ceiling is the share of true successes that pass, in {alike}.")
    if len({suite["track"] for suite in suites} & {"human", "robot"}) == 2:
        sentences.append("Human and robot videos are read by different extractors, which confounds their gap.")
    return " ".join(sentences)


def _notes(suite: Data) -> str:
    size = f"{counted(suite['episodes'], 'episode')}, {samples_text(suite['models'])} each."
    floor = f"Floor: {suite['floor']['text'] if suite['floor'] else 'not measured.'}"
    return " ".join([size, floor, *suite["notes"]])
