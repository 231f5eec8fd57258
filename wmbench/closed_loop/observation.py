"""What a policy sees, under LeRobot's names. It holds nothing of the objects but their pictures.

pixels: By camera, an RGB picture (H, W, 3) of bytes. It is absent if there are no cameras.
agent_pos: For each arm, its joints' angles in rad and its opening in m, as `observation.state` of the demos.
tool: For each arm, the tool's position in the world, its quaternion and the opening, as `tool` of the demos.
task: The prompt. Only `policy run` adds it; the environment has it as `task_description`.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from wmbench.core.geometry import Array, quat_from_rotation
from wmbench.core.scene.scene import Scene
from wmbench.inputs.suite.assets import find_assets
from wmbench.inputs.suite.suite import Episode, Suite

Observation = dict[str, Any]


def observe(
    scene: Scene, joints: Array, openings: Array, pictures: Mapping[str, Array], prompt: str | None = None
) -> Observation:
    """Make the observation of arms at `joints` (arms, dof) and `openings` (arms,)."""
    tools = scene.tool_poses(joints)
    quats, start = quat_from_rotation(tools[:, :3, :3]), _start_quats(scene)
    quats *= np.where((quats * start).sum(axis=1, keepdims=True) < 0, -1, 1)  # of q and -q, the nearer to the start's
    return {
        **({"pixels": dict(pictures)} if pictures else {}),
        "agent_pos": np.column_stack([joints, openings]).ravel().astype(np.float32),
        "tool": np.column_stack([tools[:, :3, 3], quats, openings]).ravel().astype(np.float32),
        **({} if prompt is None else {"task": prompt}),
    }


def read_prompt(suite: Suite, episode: Episode, assets: Path | str | None = None) -> str:
    """Return an episode's prompt. Only one that is kept in a file needs the suite's `assets`."""
    return find_assets(suite, assets).prompt(episode) if episode.prompt_file else episode.prompt or ""


@lru_cache(maxsize=64)
def _start_quats(scene: Scene) -> Array:
    return quat_from_rotation(scene.tool_poses(np.array([robot.joints for robot in scene.robots]))[:, :3, :3])
