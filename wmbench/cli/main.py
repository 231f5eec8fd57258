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
    agent,
    audit,
    baseline,
    benchmark,
    best_samples,
    calibrate,
    captions,
    demos,
    engines,
    evaluate,
    extract,
    generate,
    plan,
    policy,
    probe,
    ranking,
    replay,
    scoring,
    setup,
    sweep,
)
from wmbench.cli.help import Command, restyle
from wmbench.cli.output import warn
from wmbench.cli.repeated_options import refuse_repeats
from wmbench.inputs import plugins
from wmbench.utils.errors import WmbenchError
from wmbench.utils.resource_errors import DISK, explain_shortage, shortage_of

# In the order of use. A name stands for a group of commands: `probe`, or one that a package plugs in.
GROUPS: dict[str, tuple[Callable[..., None] | str, ...]] = {
    "Get started": (scoring.demo, setup.doctor, setup.tasks, setup.fetch),
    "Score a model": (
        evaluate.evaluate,
        setup.inputs,
        scoring.score,
        scoring.execute,
        baseline.baseline,
        sweep.sweep,
        "probe",
    ),
    "Close the loop": ("policy", plan.plan, agent.agent),
    "See the results": (
        ranking.report,
        replay.replay,
        best_samples.select,
        ranking.leaderboard,
        ranking.compare,
        ranking.correlate,
    ),
    "Make tasks and data": (
        generate.generate,
        generate.frames,
        audit.audit,
        "real2sim",
        engines.export,
        demos.demos,
        captions.captions,
    ),
    "Check wmbench itself": (calibrate.calibrate, scoring.reexecute, engines.conformance, benchmark.benchmark),
    "Extractors": (extract.extract, "hands", "idm"),
}


def build_program(only: str | None = None) -> Command:
    """Build the tree of commands. If `only` names one of wmbench's own, the others are left out, which is quicker."""
    app = typer.Typer(callback=_root, no_args_is_help=True, add_completion=False, rich_markup_mode=None)
    entries = {getattr(one, "__name__", one): (title, one) for title, group in GROUPS.items() for one in group}
    own = {name: one for name, (_, one) in entries.items() if callable(one)}
    for command in [own[only]] if only in own else own.values():
        app.command()(command)
    if only not in own:
        app.add_typer(probe.app, name="probe")
        app.add_typer(policy.app, name="policy")
        for name, point in plugins.installed("command").items():
            app.add_typer(point.load(), name=name)
    program: Command = typer.main.get_command(app)
    order = [name for name in dict.fromkeys([*entries, *program.commands]) if name in program.commands]
    program.commands = {name: program.commands[name] for name in order}
    for name, command in program.commands.items():
        command.heading = entries[name][0] if name in entries else "From other packages"
    restyle(program)
    return program


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"wmbench {wmbench.__version__}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    """Execute the motion in generated videos, and report whether the task really gets done.

    `wmbench COMMAND -h` explains a command's options.
    """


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
    program = build_program(arguments[0] if arguments else None)
    try:
        refuse_repeats(program, arguments)
        program(arguments, prog_name="wmbench")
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
