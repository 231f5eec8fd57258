"""What `--robot` does to a command's `--suite`."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import wmbench
from wmbench.cli.output import progress_bar, resumable, warn


def choose_suite(suite: str, robot: str | None) -> str:
    """Return the suite that a command works on, and name the tasks that its robot cannot do."""
    if robot is None:
        return suite
    with resumable(), progress_bar("Standing the robot") as progress:
        path = wmbench.with_robot(suite, robot, progress=progress)
    loaded = wmbench.load_suite(path)
    warn(*(f"{loaded.robot.name} cannot do {task}: {reason}." for task, reason in loaded.left_out.items()))
    return suite if loaded.sha256 == wmbench.load_suite(suite).sha256 else str(path)


def render_frames(suite: str, tasks: Sequence[str], subset: str | None, episode: int | None = None) -> None:
    """Render those first frames of a robot's suite that a command needs, unless they exist."""
    from wmbench.scoring.discovery.episode_list import find_subset
    from wmbench.synthetic.filming.first_frames import write_frames

    loaded = wmbench.load_suite(suite)
    needed = tuple(one for one in find_subset(loaded, subset).select(tasks) if episode in (None, one.number))
    with resumable(), progress_bar("Rendering first frames") as progress:
        write_frames(replace(loaded, episodes=needed), progress=progress)
