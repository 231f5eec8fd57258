"""Tasks that an engine cannot execute. They get no rows, so that they are not charged to the model."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # the command line imports this module before it knows the command
    from wmbench.core.scene.scene import Scene
    from wmbench.sim.physx.backends import Backend


def refused_tasks(host: Backend | None, scenes: Iterable[tuple[str, Scene]]) -> dict[str, str]:
    """Return the reason for each of these tasks of which the engine refuses a scene."""
    return {task: reason for task, scene in scenes if host and (reason := host.refusal(scene))}


def left_out(info: Mapping[str, Any]) -> list[str]:
    """Write a sentence for each refused task in a `run.json`, or in the listing of a dry run."""
    refused = info.get("refused_tasks") or {}
    return [f"{task} is not scored, and counts neither way. {reason}" for task, reason in refused.items()]
