"""pycolmap's reader, in a process of its own.

pycolmap brings another zlib, with which Pillow aborts when it saves a PNG. It also trusts the counts in a binary file,
and a damaged one can keep it filling the memory.
"""

from __future__ import annotations

import signal
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import loky

IDLE_TIME = 10.0  # s after which the worker ends
LEAST_TIME, TIME_PER_BYTE = 1.0, 1e-6  # s of CPU after which a reading has run away; over ten times its need


def load_model(folder: Path, size: int) -> tuple[list[Any], list[Any]] | None:
    """Load a model of `size` bytes as its images and its points, or return None if it is damaged.

    An image is its name, its lens, and `camera_from_world` (7,) as a quaternion in xyzw and a shift.
    All that was understood is written again in binary, into the folder's `understood`.
    """
    try:
        return _start_worker().submit(_load, folder, LEAST_TIME + TIME_PER_BYTE * size).result()
    except loky.BrokenProcessPool:
        _start_worker.cache_clear()
        return None


@cache
def _start_worker() -> Any:
    return loky.ProcessPoolExecutor(1, timeout=IDLE_TIME)


def _load(folder: Path, cpu_time: float) -> tuple[list[Any], list[Any]] | None:
    import pycolmap

    model, result = pycolmap.Reconstruction(), None
    signal.setitimer(signal.ITIMER_PROF, cpu_time)  # its signal ends the process
    with suppress(Exception):  # a damaged file raises whatever the C++ code met first
        model.read(folder)
        images = [
            (one.name, _describe(one.camera), one.cam_from_world().params.copy()) for one in model.images.values()
        ]
        result = images, [point.xyz for _, point in sorted(model.points3D.items())]
    with suppress(Exception):
        (folder / "understood").mkdir()
        model.write_binary(folder / "understood")
    signal.setitimer(signal.ITIMER_PROF, 0)
    return result


def _describe(camera: Any) -> tuple[str, int, int, dict[str, float]]:
    names = ["k1" if name == "k" else name for name in camera.params_info.split(", ")]
    return camera.model.name, camera.width, camera.height, dict(zip(names, camera.params.tolist(), strict=True))
