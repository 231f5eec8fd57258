"""Printing. Markup is off everywhere, so that brackets in users' names stay text."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import typer
from rich import box
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
from rich.table import Table
from rich.text import Text

INTERRUPTED = 130  # the exit status that shells give to Ctrl-C
# Control codes but for the line break, and the marks that turn the direction of writing.
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def escape(text: str) -> str:
    """Spell out the characters with which a name could command the terminal."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


class _Console(Console):
    def render_str(self, text: str, **options: Any) -> Text:
        """Escape every string that is printed, be it a line, a title or a table's cell."""
        return super().render_str(escape(text), **options)


def console(stderr: bool = False) -> Console:
    return _Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def say(text: str) -> None:
    """Print a line without wrapping it, so that paths in it can be copied."""
    console().print(text, soft_wrap=True)


def warn(text: str) -> None:
    print(escape(" ".join(text.splitlines())), file=sys.stderr)


def print_json(content: Any) -> None:
    print(json.dumps(content, indent=2))


def new_table(*columns: str, title: str | None = None) -> Table:
    table = Table(title=title, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD)
    table.pad_edge, table.collapse_padding = False, True  # so that five columns fit in 80
    for column in columns:
        table.add_column(column, overflow="fold")
    return table


@contextmanager
def progress_bar(label: str, lines: bool = False) -> Iterator[Callable[..., None]]:
    """A function of (done, total, label=None) that moves a bar on a terminal, and does nothing elsewhere.

    With `lines` it prints one there for each quarter of the work.
    """
    if lines and not sys.stderr.isatty():
        yield _in_lines(label)
        return
    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    with Progress(*columns, console=console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(escape(label), total=None)
        yield lambda done, total, label=None: bar.update(
            task, completed=done, total=total, description=label and escape(label)
        )


def _in_lines(usual: str) -> Callable[..., None]:
    said = set[str]()

    def tell(done: int, total: int | None, label: str | None = None) -> None:
        quarters = 4 * done // total if total else 0
        if (line := f"{label or usual}: {25 * quarters}%" if quarters else f"{label or usual}...") not in said:
            said.add(line)
            warn(line)

    return tell


@contextmanager
def resumable() -> Iterator[None]:
    """Answers Ctrl-C with how to go on."""
    try:
        yield
    except KeyboardInterrupt:
        warn("Interrupted. What was done is kept: run the same command again to go on from there.")
        raise typer.Exit(INTERRUPTED) from None
