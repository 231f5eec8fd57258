"""NumPy files, which hold the frames of a video or the rows of a log."""

from __future__ import annotations

from pathlib import Path
from tokenize import TokenError

import numpy as np

from wmbench.core.geometry import Array
from wmbench.utils.errors import RejectedError


def map_npy(path: Path, way_out: str) -> Array:
    """Map a file's one array of real numbers into memory. Nothing is unpickled. `way_out` ends an error's message."""
    try:
        values = np.lib.format.open_memmap(path, "r")
    except (ValueError, SyntaxError, TypeError, OverflowError, RecursionError, TokenError) as error:
        if "Python objects" in str(error):
            raise RejectedError(f"{path} holds pickled objects, which are never loaded. {way_out}") from error
        raise RejectedError(f"{path} is truncated, empty or not an npy file. {way_out}") from error
    if values.dtype.kind not in "uif":
        raise RejectedError(f"{path} holds values of type {values.dtype}, not real numbers. {way_out}")
    if values.offset + values.nbytes < path.stat().st_size:
        raise RejectedError(f"{path} goes on after its first array. {way_out}")
    return np.asarray(values)
