"""Refusing an option that is given twice, of which the parser would silently keep the last."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import typer

from wmbench.cli.help import Command, subcommands
from wmbench.utils.errors import WmbenchError


def refuse_repeats(command: Command, arguments: Sequence[str]) -> None:
    """Raise if the command that `arguments` name gets an option more often than it can use it."""
    rest = list(arguments)
    while rest and rest[0] in subcommands(command):
        command = command.commands[rest.pop(0)]
    context = typer.Context(command, resilient_parsing=True, **command.context_settings)
    _, _, given = command.make_parser(context).parse_args(rest)
    for option, count in Counter(given).items():
        if count > 1 and not option.multiple and (option.secondary_opts or not option.is_flag):
            names = " or ".join([*option.opts, *option.secondary_opts])
            raise WmbenchError(
                f"{names} is given {count} times, and takes one value. Keep one, or run the command once for each."
            )
