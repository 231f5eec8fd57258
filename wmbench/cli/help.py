"""The text of `--help`, made from the commands' docstrings and options. The manual's reference is made from it too."""

from __future__ import annotations

import inspect
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

EXAMPLE = "Example: "  # starts the last paragraph of a command's docstring

Command = Any  # Click's class, which some versions of Typer import and others copy


def restyle(command: Command) -> None:
    """Give a command, and all below it, plain help that names each option's value and not its Python type."""
    command.context_settings["help_option_names"] = ["-h", "--help"]
    command.format_help = partial(_write_help, command)
    command.collect_usage_pieces = lambda context: usage(command)
    for below in subcommands(command).values():
        restyle(below)


def subcommands(command: Command) -> dict[str, Command]:
    return getattr(command, "commands", {})


def usage(command: Command) -> list[str]:
    """Return the words that follow a command's name: its arguments and required options."""
    needed = [_spell(one) for one in command.params if one.required or one.param_type_name == "argument"]
    return ["COMMAND", "..."] if subcommands(command) else [*needed, "[OPTIONS]"]


def description(command: Command) -> list[str]:
    """Return the paragraphs of a command's help, without its example. The first is its summary."""
    return [text for text in _paragraphs(command) if not text.startswith(EXAMPLE)] or [""]


def example(command: Command) -> str:
    """Return a command's example, or for a group that of its first command. It is empty if there is none."""
    own = [text.removeprefix(EXAMPLE) for text in _paragraphs(command) if text.startswith(EXAMPLE)]
    return next(filter(None, [*own, *map(example, subcommands(command).values())]), "")


def parameters(command: Command) -> Iterator[tuple[str, str]]:
    """Yield how each argument and option is written, and what it does, with its default."""
    for one in command.params:
        given = isinstance(one.default, str | int | float | tuple | Path) and not isinstance(one.default, bool)
        values = one.default if isinstance(one.default, tuple) else [one.default]
        default = f" Default: {' '.join(map(str, values))}." if given and one.show_default else ""
        yield _spell(one), f"{one.help or ''}{default}"


def _paragraphs(command: Command) -> list[str]:
    return [" ".join(text.split()) for text in inspect.cleandoc(command.help or "").split("\n\n")]


def _spell(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        name = parameter.name.upper() + "..." * (parameter.nargs < 0)
        return name if parameter.required else f"[{name}]"
    names = ", ".join([*parameter.opts, *parameter.secondary_opts])
    value = parameter.metavar or parameter.opts[0].rpartition("-")[2].upper() + "..." * (parameter.nargs > 1)
    return names if parameter.is_flag else f"{names} {value}"


def _write_help(command: Command, context: Any, formatter: Any) -> None:
    command.format_usage(context, formatter)
    for text in description(command):
        formatter.write_paragraph()
        formatter.write_text(text)
    sections: dict[str, list[tuple[str, str]]] = {}
    for name, below in subcommands(command).items():
        rows = sections.setdefault(getattr(below, "heading", "Commands"), [])
        rows += [(name, description(below)[0]), *([("", f"$ {example(below)}")] if example(below) else [])]
    sections["Options"] = [*parameters(command), ("-h, --help", "Show this help.")]
    for title, rows in sections.items():
        with formatter.section(title):
            formatter.write_dl(rows, col_max=20)
    if example(command) and not subcommands(command):
        formatter.write(f"\n{EXAMPLE}{example(command)}\n")
