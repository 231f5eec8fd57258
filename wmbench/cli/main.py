"""The `wmbench` program."""

from __future__ import annotations

import atexit
import gc
import io
import signal
import sys
from collections.abc import Callable, Sequence
from typing import Annotated

import typer

import wmbench
from wmbench.cli import (
    audit,
    benchmark,
    calibrate,
    demos,
    engines,
    generate,
    probe,
    ranking,
    replay,
    report,
    scoring,
    setup,
    sweep,
)
from wmbench.cli.output import warn
from wmbench.cli.repeated_options import refuse_repeats
from wmbench.inputs import plugins
from wmbench.utils.errors import WmbenchError
from wmbench.utils.resource_errors import DISK, explain_shortage, shortage_of

COMMANDS: tuple[Callable[..., None], ...] = (
    scoring.demo,
    scoring.score,
    scoring.execute,
    scoring.reexecute,
    sweep.sweep,
    ranking.leaderboard,
    ranking.compare,
    ranking.correlate,
    report.report,
    replay.replay,
    engines.export,
    audit.audit,
    setup.tasks,
    setup.inputs,
    generate.generate,
    generate.frames,
    calibrate.calibrate,
    demos.demos,
    setup.fetch,
    setup.doctor,
    engines.conformance,
    benchmark.benchmark,
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"wmbench {wmbench.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Execute the motion in generated videos, and report whether the task really gets done."""


def _terminate(number: int, _frame: object) -> None:
    """Unwind the stack, which ends the command's processes and removes its temporary files."""
    signal.signal(number, signal.SIG_DFL)  # a second signal ends it at once
    sys.exit(128 + number)


def main(arguments: Sequence[str] | None = None) -> None:
    if arguments is None:  # collecting garbage during the imports and at the exit would be a tenth of a quick repeat
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
        signal.signal(signal.SIGTERM, _terminate)
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors in ("strict", "surrogateescape"):
        sys.stdout.reconfigure(errors="backslashreplace")  # users' names may not fit the terminal's encoding
    app = typer.Typer(callback=_root, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    named = [command for command in COMMANDS if arguments[:1] == [command.__name__]]
    for command in named or COMMANDS:
        app.command()(command)
    if not named:
        app.add_typer(probe.app, name="probe")
        for name, point in plugins.installed("command").items():
            app.add_typer(point.load(), name=name)
    try:
        refuse_repeats(app, arguments)
        app(arguments, prog_name="wmbench")
    except Exception as error:
        if (line := _explain(error)) is None:
            raise
        warn(line)
        sys.exit(2)


def _explain(error: Exception) -> str | None:
    """Put `error` into one line, unless it is a fault of wmbench."""
    if shortage_of(error) not in (None, DISK):  # whatever it was taken for on its way here
        return explain_shortage(error)
    if isinstance(error, WmbenchError):
        return str(error)
    name = error.filename if isinstance(error, OSError) else None
    if shortage := explain_shortage(error):
        return f"Cannot write {name or 'the output or a temporary file'}. {shortage}"
    if isinstance(error, OSError):
        return f"Cannot use {name}: {error.strerror}." if name else str(error)
    return None
