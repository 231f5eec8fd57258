"""Leaderboards, comparisons and correlations on the terminal."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from rich.cells import cell_len
from rich.text import Text

from wmbench.analysis.ranking.leaderboard_tables import details, overview
from wmbench.cli.output import console, new_table, say
from wmbench.utils.table import Sheet, printable

NARROWEST_NAME = 15  # characters, to which names are folded before a table is split


def print_board(board: dict[str, Any]) -> None:
    """The scores come last, where they stay in sight."""
    print_sheets([*details(board), *overview(board)])


def print_sheets(sheets: Iterable[Sheet]) -> None:
    terminal = console()
    for part in (part for sheet in sheets for part in sheet.split(lambda part: _fits(part, terminal.width))):
        table = new_table()
        table.show_edge = False
        for index, (name, width) in enumerate(zip(part.header, _widths(part, terminal.width), strict=True)):
            justify: Any = "left" if index < part.keys else "right"
            table.add_column(Text(printable(name)), justify=justify, overflow="fold", max_width=width)
        for row in part.rows:
            table.add_row(*(Text(printable(cell)) for cell in row))
        terminal.print(Text(printable(part.title), style="bold"))
        terminal.print(table)
        for note in part.notes:
            terminal.print(Text(printable(note)))
        say("")


def _widths(sheet: Sheet, available: int) -> list[int]:
    """Figures are never folded. Names are, the longest first, as far as the table needs it."""
    cells = [[cell_len(printable(cell)) for cell in column] for column in zip(sheet.header, *sheet.rows, strict=True)]
    widths = [max(column) for column in cells]
    least = [
        max([min(max(column), NARROWEST_NAME), *(column[1:] if index >= sheet.keys else ())])
        for index, column in enumerate(cells)
    ]
    while _total(widths) > available and widths != least:
        widths[max(range(len(widths)), key=lambda index: widths[index] - least[index])] -= 1
    return widths


def _total(widths: list[int]) -> int:
    return sum(widths) + 2 * (len(widths) - 1)


def _fits(sheet: Sheet, available: int) -> bool:
    return _total(_widths(sheet, available)) <= available
