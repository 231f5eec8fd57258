"""Leaderboards, comparisons and correlations on the terminal."""

from __future__ import annotations

from typing import Any

from wmbench.analysis.ranking.leaderboard_tables import details, overview
from wmbench.cli.output import print_tables


def print_board(board: dict[str, Any]) -> None:
    """Print a leaderboard with the scores last, where they stay in sight."""
    print_tables(*details(board), *overview(board))
