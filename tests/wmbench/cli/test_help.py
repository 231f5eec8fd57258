import shlex

import pytest
import typer

from wmbench.cli import options
from wmbench.cli.help import example, parameters, subcommands
from wmbench.cli.main import GROUPS, build_program
from wmbench.inputs.suite.locate import built_in_suites


def commands(command, path=()):
    yield path, command
    for name, below in subcommands(command).items():
        yield from commands(below, (*path, name))


@pytest.fixture(scope="module")
def program():
    return build_program()


def test_the_commands_stand_in_groups_in_80_columns(cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    lines = cli("-h").out.splitlines()
    assert [line[:-1] for line in lines if line.endswith(":")] == [*GROUPS, "Options"]
    assert max(map(len, lines)) <= 80


def test_every_command_answers_h_and_explains_each_option_without_python_types(cli, program):
    for path, command in commands(program):
        outcome = cli(*path, "-h")
        assert (outcome.status, outcome.out.startswith(" ".join(["Usage: wmbench", *path]))) == (0, True)
        assert not any(noise in outcome.out for noise in ("<str>", "<bool>", "<path>", "<list"))
        assert all(text for _, text in parameters(command)), path


def test_every_example_is_a_call_of_its_own_command(program):
    for path, command in commands(program):
        if not subcommands(command):
            words = shlex.split(example(command))
            assert words[: len(path) + 1] == ["wmbench", *path]
            command.make_context(path[-1], words[len(path) + 1 :], typer.Context(program))


def test_the_help_names_the_built_in_suites():
    assert options.SUITES.split(", ") == sorted(built_in_suites())


def test_tasks_starts_with_an_overview(cli):
    overview = cli("tasks").out.split("\n\n")[0].splitlines()
    assert [line.split()[0] for line in overview[3:-1]] == list(built_in_suites())
