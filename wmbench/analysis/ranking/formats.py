"""Tables as Markdown, LaTeX and CSV. Whatever a name holds, it stays text."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from wmbench.utils.table import Sheet, printable

LATEX_WIDTH = 85  # characters of small type across one column of a page, with 2 between cells
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
# A bracket starts a link only if a `(` or `[` follows its partner; an underscore within a word starts nothing.
_MARKDOWN = re.compile(r"[\\`*|~$<>&#@]|(?<=\])[(\[:]|:(?=//)|(?<=www)\.|(?<![^\W_])_|_(?![^\W_])")
_LATEX = {
    **{sign: f"\\{sign}" for sign in "&%$#_{}"},
    **{sign: f"{{{sign}}}" for sign in "[]*`'"},  # after a row's end, or beside their like, these are commands
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
}
_FIGURES = re.compile(r"[-+]?[\d.]*( to [-+]?[\d.]+)?( ?\[[-+\d., ]+\])?")


def markdown(sheets: Iterable[Sheet]) -> str:
    blocks = []
    for sheet in sheets:
        rule = ["---" if index < sheet.keys else "---:" for index in range(len(sheet.header))]
        header, *rows = ([_markdown(cell) for cell in row] for row in (sheet.header, *sheet.rows))
        table = "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))
        blocks += [f"## {_markdown(sheet.title)}", table, *(_paragraph(note) for note in sheet.notes)]
    return "\n\n".join(blocks) + "\n"


def latex(sheets: Iterable[Sheet]) -> str:
    """Floating tables that need no package."""
    return "\n".join(_latex_table(part) for sheet in sheets for part in sheet.split(_fits_a_page))


def comma_separated(records: Sequence[dict[str, Any]]) -> str:
    file = io.StringIO()
    writer = csv.DictWriter(file, list(dict.fromkeys(key for record in records for key in record)), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _cell(value) for key, value in record.items()} for record in records)
    return file.getvalue()


def _markdown(text: str) -> str:
    return _MARKDOWN.sub(lambda sign: _ENTITIES.get(sign[0], f"\\{sign[0]}"), printable(text))


def _paragraph(text: str) -> str:
    """One that starts with a model's name must not become a list or code."""
    return re.sub(r"^(\d*)([-+.)])", r"\1\\\2", _markdown(text).strip())


def _latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", "".join(_LATEX.get(letter, letter) for letter in printable(text)))


def _latex_figures(text: str) -> str:
    if not _FIGURES.fullmatch(text):
        return _latex(text)
    return re.sub(r"[-+](?=\d)", r"$\g<0>$", text)


def _fits_a_page(sheet: Sheet) -> bool:
    """Long names in the key columns are no reason to split: every part would have them."""
    widths = [max(map(len, column)) + 2 for column in zip(sheet.header, *sheet.rows, strict=True)]
    return min(sum(widths[: sheet.keys]), LATEX_WIDTH // 3) + sum(widths[sheet.keys :]) <= LATEX_WIDTH


def _latex_table(sheet: Sheet) -> str:
    rows = [[*map(_latex, row[: sheet.keys]), *map(_latex_figures, row[sheet.keys :])] for row in sheet.rows]
    lines = [
        r"\begin{table}[htbp]",
        r"\centering\small",
        rf"\caption{{{_latex(sheet.title)}}}",
        rf"\begin{{tabular}}{{{'l' * sheet.keys}{'r' * (len(sheet.header) - sheet.keys)}}}",
        r"\hline",
        " & ".join(map(_latex, sheet.header)) + r" \\",
        r"\hline",
        *(" & ".join(row) + r" \\" for row in rows),
        r"\hline",
        r"\end{tabular}",
    ]
    if sheet.notes:
        lines += [r"\par\smallskip\footnotesize\raggedright", *(_latex(note) for note in sheet.notes)]
    return "\n".join([*lines, r"\end{table}", ""])


def _cell(value: Any) -> Any:
    """Spreadsheets run text that starts like a formula, unless an apostrophe stands before it."""
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
