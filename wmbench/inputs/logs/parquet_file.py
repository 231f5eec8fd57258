"""Logs in parquet: an episode of a LeRobot dataset, or a table with a column for each joint."""

from __future__ import annotations

from pathlib import Path

from wmbench.inputs.logs.checks import check_start_pose
from wmbench.inputs.logs.columns import by_name, check_in_order, check_one_episode
from wmbench.inputs.logs.header import state_columns
from wmbench.inputs.logs.lerobot import ACTION, EPISODE, FRAME, INFO, STATE, TIME, feature_names, joins_episodes
from wmbench.inputs.logs.parquet_table import Table, opened_parquet
from wmbench.inputs.logs.rows import WIDTH, Rows, check_count
from wmbench.utils.errors import RejectedError


def read_parquet(path: Path, episode: int | None = None) -> Rows:
    """Read the rows of a log. Of a file of LeRobot 3, they are those whose `episode_index` is `episode`."""
    with opened_parquet(path) as whole:
        joined = joins_episodes(path) and EPISODE in whole.names and len(whole.distinct(EPISODE)) > 1
        table = episode_of(whole, episode) if joined and episode is not None else whole
        source, names = table.source, table.names
        check_count(path, table.count)
        if STATE not in names and ACTION not in names:
            return by_name(source, names, lambda index, strict: table.scalars(names[index], strict))
        if EPISODE in names:
            check_one_episode(source, table.scalars(EPISODE))
        if TIME not in names and FRAME in names:
            check_in_order(source, FRAME, table.scalars(FRAME))
        return _motion(table)


def episode_of(table: Table, index: int | None) -> Table:
    """Keep the rows of one episode."""
    if index is None or EPISODE not in table.names or not (rows := table.where(EPISODE, index)).count:
        raise RejectedError(f"{table.source.path} does not hold this episode. Check its `{EPISODE}`.")
    return rows


def _motion(table: Table) -> Rows:
    """Read what the arm did if that was recorded, and else what it was told to do.

    RoboWM-Bench's converter fills both columns with zeros, as places for an inverse dynamics model to write to.
    """
    if STATE in table.names and (rows := _feature(table, STATE)).states.any():
        return rows
    if ACTION not in table.names or not (rows := _feature(table, ACTION)).states.any():
        raise RejectedError(
            f"{table.source.path} has only zeros for `{STATE}` and `{ACTION}`: no motion was written to it."
        )
    check_start_pose(table.source, rows.states, f"`{ACTION}`")
    return rows


def _feature(table: Table, feature: str) -> Rows:
    source, names = table.source, feature_names(table.source.path, feature)
    time = table.scalars(TIME) if TIME in table.names else None
    if len(names) < 2:  # LeRobot also gives a whole vector one name
        return Rows(source, table.vectors(feature, WIDTH), time)
    described = f"{source.path}, by the `names` of `{feature}` in its {INFO},"
    if (width := table.width(feature)) != len(names):
        raise RejectedError(f"{described} has {len(names)} numbers a row, but it holds {width}. Correct the names.")
    values = table.vectors(feature, width)
    if not values.any():
        return Rows(source, values)
    columns, names_joints = state_columns(described, names)
    if not names_joints:
        check_start_pose(source, values[:, columns], f"`{feature}`")
    return Rows(source, values[:, columns], time, names[columns[-1]])
