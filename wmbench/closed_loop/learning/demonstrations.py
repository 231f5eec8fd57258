"""The pictures, joints and actions of a LeRobot dataset's successful episodes. Nothing else of it is learnt from."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from pydantic import BaseModel, PositiveInt, ValidationError

from wmbench.core.geometry import Array
from wmbench.inputs.logs.lerobot import ACTION, EPISODE, INFO, STATE, episode_tables
from wmbench.inputs.logs.parquet_table import open_parquet
from wmbench.inputs.video.decode import read_frames
from wmbench.synthetic.datasets import lerobot
from wmbench.synthetic.datasets.export import ROBOT_TYPES
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import read_text

WIDTH, HEIGHTS = 160, (16, 320)  # px of the pictures that the network sees
MOST_FRAMES = 200_000  # they are all kept in memory, where so many take 9 GB
_VIDEO = f"videos/{lerobot.CAMERA}"
_COLUMNS = (EPISODE, "length", *(f"{part}/{key}_index" for part in ("data", _VIDEO) for key in ("chunk", "file")))
_SUCCESS, _TASK = "wmbench/success", "wmbench/task"


class _Feature(BaseModel):
    shape: list[PositiveInt]


class _Info(BaseModel):
    codebase_version: str
    robot_type: str
    fps: PositiveInt
    features: dict[str, _Feature]


@dataclass(frozen=True, eq=False)
class Demonstrations:
    """The frames of all episodes, one after another."""

    pictures: Array  # (N, height, WIDTH, 3) RGB bytes
    states: Array  # (N, values): each arm's angles and its opening
    actions: Array  # (N, values): their targets for the next frame
    lengths: list[int]  # frames of each episode
    fps: int
    size: tuple[int, int]  # the videos' width and height
    robot: str
    tasks: list[str]
    failures: int  # episodes that were left out

    def chunks(self, steps: int) -> Array:
        """Gather each frame's next actions (N, steps, values). An episode's last one is held."""
        last = np.repeat(np.cumsum(self.lengths) - 1, self.lengths)
        return self.actions[np.minimum(np.arange(len(last))[:, None] + np.arange(steps), last[:, None])]


def network_size(size: tuple[int, int]) -> tuple[int, int]:
    """Return the width and height at which the network sees videos of this width and height."""
    return WIDTH, int(np.clip(round(WIDTH * size[1] / size[0]), *HEIGHTS))


def shrink(picture: Array, size: tuple[int, int]) -> Array:
    return cv2.resize(picture, network_size(size), interpolation=cv2.INTER_AREA)


def read_demonstrations(root: Path) -> Demonstrations:
    """Read a folder that `wmbench demos` or `wmbench extract` wrote. Episodes that are labelled failures stay out."""
    info, every = _read_info(root), list(_list_episodes(root))
    episodes = [episode for episode in every if episode.get(_SUCCESS, True)]
    if not episodes:
        raise WmbenchError(f"{root} has no successful episode to imitate. Export some with --failures 0.")
    lengths = [episode["length"] for episode in episodes]
    if sum(lengths) > MOST_FRAMES:
        way_out = "Export fewer episodes, or with a lower --fps."
        raise WmbenchError(f"{root} has {sum(lengths):,} frames, and the limit is {MOST_FRAMES:,}. {way_out}")
    (height, width, _), (values,) = info.features[lerobot.CAMERA].shape, info.features[STATE].shape
    read = [_read_episode(root, episode, (width, height), values) for episode in episodes]
    pictures, states, actions = map(np.concatenate, zip(*read, strict=True))
    robot = {kind: name for name, kind in ROBOT_TYPES.items()}.get(info.robot_type, info.robot_type)
    tasks = sorted({episode[_TASK] for episode in episodes if _TASK in episode})
    failures = len(every) - len(episodes)
    return Demonstrations(pictures, states, actions, lengths, info.fps, (width, height), robot, tasks, failures)


def _read_info(root: Path) -> _Info:
    if not (root / INFO).is_file():
        way_out = "Make one with `wmbench demos`, or finish an interrupted one by repeating that command."
        raise WmbenchError(f"{root} is not a LeRobot dataset: it has no {INFO}. {way_out}")
    try:
        info = _Info.model_validate_json(read_text(root / INFO))
    except ValidationError as error:
        raise WmbenchError(f"{root / INFO} does not describe a LeRobot dataset. Restore it.") from error
    if info.codebase_version != lerobot.VERSION:
        raise WmbenchError(f"{root} is of LeRobot's format {info.codebase_version}, and must be of {lerobot.VERSION}.")
    for name, axes in {lerobot.CAMERA: 3, STATE: 1, ACTION: 1}.items():
        if name not in info.features or len(info.features[name].shape) != axes:
            raise WmbenchError(f"{root} has no feature `{name}` as `wmbench demos` writes it.")
    if info.robot_type == ROBOT_TYPES["hand"]:
        raise WmbenchError(f"{root} shows a hand, but a policy will see a robot. Export a suite such as sim-robot.")
    return info


def _list_episodes(root: Path) -> Iterator[dict[str, Any]]:
    for path in episode_tables(root):
        with open_parquet(path) as table:
            if missing := [name for name in _COLUMNS if name not in table.names]:
                raise WmbenchError(f"{path} has no column `{missing[0]}`. Restore it.")
            names = [*_COLUMNS, *(name for name in (_SUCCESS, _TASK) if name in table.names)]
            yield from (dict(zip(names, row, strict=True)) for row in zip(*table.lists(*names), strict=True))


def _read_episode(root: Path, episode: dict[str, Any], size: tuple[int, int], values: int) -> tuple[Array, ...]:
    index, length, *numbers = (episode[name] for name in _COLUMNS)
    data = root / lerobot.DATA.format(chunk_index=numbers[0], file_index=numbers[1])
    video = root / lerobot.VIDEO.format(video_key=lerobot.CAMERA, chunk_index=numbers[2], file_index=numbers[3])
    with open_parquet(data) as table:
        if missing := [name for name in (EPISODE, STATE, ACTION) if name not in table.names]:
            raise WmbenchError(f"{data} has no column `{missing[0]}`. Restore it.")
        rows = table.where(EPISODE, index)
        states, actions = (rows.vectors(name, values).astype(np.float32) for name in (STATE, ACTION))
    if len(states) != length or not np.isfinite([states, actions]).all():
        raise WmbenchError(f"{data} does not have {length} rows of finite numbers for episode {index}. Restore it.")
    pictures = np.array([shrink(frame, size) for frame in read_frames(video)])
    if len(pictures) != length:
        cause = f"{video} has {len(pictures)} frames, but episode {index} has {length}"
        raise WmbenchError(f"{cause}. Each episode needs a video of its own, as `wmbench demos` writes them.")
    return pictures, states, actions
