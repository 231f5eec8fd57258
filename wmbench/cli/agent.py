"""`wmbench agent`."""

from __future__ import annotations

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import wmbench
from wmbench.cli import options
from wmbench.cli.output import warn
from wmbench.cli.robot_option import choose_suite
from wmbench.utils.errors import require

if TYPE_CHECKING:
    from wmbench.scoring.results.run_folder import Run


def agent(
    suite: options.SuiteName,
    out: Annotated[Path, Option(help="The run folder. The same command goes on with the episodes that are left.")],
    name: Annotated[str, Option("--name", "--model", help="The agent's name in the results.")] = "agent",
    robot: options.RobotName = None,
    tasks: options.TaskNames = None,
    subset: options.SubsetName = None,
    budget: Annotated[
        int | None, Option(help="Control steps an episode, at 20 a second. Default: five times the task's duration.")
    ] = None,
    width: Annotated[int, Option(help="The width of the pictures in pixels.")] = 640,
    coach: Annotated[
        bool, Option("--coach", help="Add a tool that gives hints. The run is marked as coached.")
    ] = False,
    assets: options.AssetsFolder = None,
) -> None:
    """Serve a robot's tools to an agent, over MCP on stdio.

    Have your MCP client start this command. When the client leaves, its episodes are an ordinary run.

    Example: wmbench agent --suite sim-robot --task pick_cube --name mine --out runs/mine
    """
    require(["mcp"], "Serving an agent", "agents")
    from wmbench.closed_loop.agents.agent_run import AgentConfig, AgentRun
    from wmbench.closed_loop.agents.server import serve
    from wmbench.scoring.discovery.episode_list import find_subset

    chosen = find_subset(wmbench.load_suite(choose_suite(suite, robot)), subset)
    with AgentRun(chosen, tasks or (), out, name, AgentConfig(budget, width, coach), assets) as run:
        if sys.stdin.isatty():
            warn("This is an MCP server, for a client to start. Press Ctrl-D to end it.")
        serve(run, _print_end)


def _print_end(run: Run) -> None:
    """Say where the run is. Some clients show standard error to their agent, so it holds no verdict."""
    attempted = sum(row.status != "missing" for row in run.rows)
    with suppress(BrokenPipeError):
        warn(f"Attempted {attempted} of {len(run.rows)} episodes. Run: {run.folder}")
