"""LeRobot's dataset format, v3.0, written without LeRobot or pandas."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from wmbench.core.geometry import Array
from wmbench.synthetic.datasets import statistics
from wmbench.utils.files import replacing, write_json

VERSION = "v3.0"
CAMERA = "observation.images.main"
CHUNK = 1000  # files in a folder
EPISODES_A_FILE = 1000  # of numbers; so many stay under LeRobot's usual size of a file
KEYFRAMES = 2  # frames apart, as in LeRobot's own videos: training reads single frames at random
_FILE = "chunk-{chunk_index:03d}/file-{file_index:03d}"
DATA, VIDEO, EPISODES = f"data/{_FILE}.parquet", f"videos/{{video_key}}/{_FILE}.mp4", f"meta/episodes/{_FILE}.parquet"
INFO = "meta/info.json"

Data = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Demo:
    """One episode."""

    video: int  # the number of its file, which is at `video_path` already
    text: str
    columns: Mapping[str, Array]  # (T,) or (T, N) each
    histogram: Array  # (3, 256) of all its frames
    labels: Mapping[str, Any]  # of the whole episode

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))


def video_path(root: Path, file: int) -> Path:
    return root / VIDEO.format(video_key=CAMERA, **_place(file))


def write_dataset(
    root: Path, demos: Sequence[Demo], names: Mapping[str, list[str]], robot: str, fps: int, size: tuple[int, int]
) -> Data:
    """Write all but the videos, and return `info.json`. That comes last, since it makes the folder a dataset."""
    texts = {text: index for index, text in enumerate(dict.fromkeys(demo.text for demo in demos))}
    starts = np.cumsum([0, *map(len, demos)]).tolist()
    frames = [_frames(demo, index, starts[index], texts[demo.text], fps) for index, demo in enumerate(demos)]
    for file, first in enumerate(range(0, len(demos), EPISODES_A_FILE)):
        _write(root / DATA.format(**_place(file)), [*map(_table, frames[first : first + EPISODES_A_FILE])])
    episodes = [_episode(demo, index, frames[index], fps) for index, demo in enumerate(demos)]
    _write(root / EPISODES.format(**_place(0)), [pa.Table.from_pylist(episodes)])
    _write(root / "meta/tasks.parquet", [_tasks(list(texts))])
    every = {name: np.concatenate([one[name] for one in frames]) for name in frames[0]}
    write_json(root / "meta/stats.json", _statistics(every, np.sum([demo.histogram for demo in demos], axis=0)))
    info = {
        "codebase_version": VERSION,
        "robot_type": robot,
        "total_episodes": len(demos),
        "total_frames": starts[-1],
        "total_tasks": len(texts),
        "chunks_size": CHUNK,
        "data_files_size_in_mb": 100,
        "video_files_size_in_mb": 200,
        "fps": fps,
        "splits": {"train": f"0:{len(demos)}"},
        "data_path": DATA,
        "video_path": VIDEO,
        "features": {
            CAMERA: _camera(size, fps),
            **{name: _feature(one, names.get(name)) for name, one in every.items()},
        },
    }
    write_json(root / INFO, info)
    return info


def _place(file: int) -> dict[str, int]:
    return dict(zip(("chunk_index", "file_index"), divmod(file, CHUNK), strict=True))


def _frames(demo: Demo, episode_index: int, start: int, task_index: int, fps: int) -> dict[str, Array]:
    count = np.arange(len(demo), dtype=np.int64)
    return {
        **demo.columns,
        "timestamp": (count / fps).astype(np.float32),
        "frame_index": count,
        "episode_index": np.full_like(count, episode_index),
        "index": start + count,
        "task_index": np.full_like(count, task_index),
    }


def _table(columns: Mapping[str, Array]) -> pa.Table:
    return pa.table(
        {
            name: pa.FixedSizeListArray.from_arrays(values.ravel(), values.shape[1]) if values.ndim == 2 else values
            for name, values in columns.items()
        }
    )


def _episode(demo: Demo, index: int, frames: Mapping[str, Array], fps: int) -> Data:
    places = {"data": index // EPISODES_A_FILE, f"videos/{CAMERA}": demo.video, "meta/episodes": 0}
    found = _statistics(frames, demo.histogram)
    return {
        "episode_index": index,
        "tasks": [demo.text],
        "length": len(demo),
        "dataset_from_index": int(frames["index"][0]),
        "dataset_to_index": int(frames["index"][-1]) + 1,
        **{f"{part}/{key}": number for part, file in places.items() for key, number in _place(file).items()},
        f"videos/{CAMERA}/from_timestamp": 0.0,
        f"videos/{CAMERA}/to_timestamp": len(demo) / fps,
        **demo.labels,
        **{f"stats/{name}/{key}": value for name, figures in found.items() for key, value in figures.items()},
    }


def _statistics(frames: Mapping[str, Array], histogram: Array) -> Data:
    numbers = {name: statistics.describe_numbers(values) for name, values in frames.items()}
    return {CAMERA: statistics.describe_pictures(histogram, len(frames["index"])), **numbers}


def _tasks(texts: list[str]) -> pa.Table:
    """Tabulate the tasks. LeRobot takes the texts from a pandas index, which only this metadata makes them."""
    types = {"task_index": ("int64", "int64"), "task": ("unicode", "object")}
    columns = [
        {"name": name, "field_name": name, "pandas_type": kind, "numpy_type": dtype, "metadata": None}
        for name, (kind, dtype) in types.items()
    ]
    pandas = {"index_columns": ["task"], "column_indexes": [], "columns": columns}
    return pa.table({"task_index": list(range(len(texts))), "task": texts}, metadata={"pandas": json.dumps(pandas)})


def _feature(values: Array, names: list[str] | None) -> Data:
    return {"dtype": str(values.dtype), "shape": list(values.shape[1:]) or [1], "names": names}


def _camera(size: tuple[int, int], fps: int) -> Data:
    width, height = size
    video = {"height": height, "width": width, "codec": "h264", "pix_fmt": "yuv420p", "fps": fps, "channels": 3}
    info = {f"video.{key}": value for key, value in (video | {"g": KEYFRAMES}).items()}
    return {
        "dtype": "video",
        "shape": [height, width, 3],
        "names": ["height", "width", "channels"],
        "info": info | {"has_audio": False, "is_depth_map": False},
    }


def _write(path: Path, tables: Sequence[pa.Table]) -> None:
    """Write each table as a row group, so that a reader of one episode need not load the others."""
    with replacing(path) as temporary, pq.ParquetWriter(temporary, tables[0].schema) as writer:
        for table in tables:
            writer.write_table(table)
