"""Logs as numpy arrays. Only plain numbers are read, so nothing is ever unpickled."""

from __future__ import annotations

import io
import math
import tokenize
from pathlib import Path

import numpy as np
from numpy.lib import format as npy

from wmbench.inputs.logs.columns import by_order
from wmbench.inputs.logs.rows import LAYOUT, Rows, Source, check_count, check_widths
from wmbench.utils.bounded_read import first_bytes
from wmbench.utils.csv_reader import LARGEST_TABLE
from wmbench.utils.errors import RejectedError

WAY_OUT = "Save one array of floats, shaped (rows, 9), with numpy.save."


def read_npy(path: Path) -> Rows:
    start = first_bytes(path, LARGEST_TABLE, RejectedError)
    if not start.startswith(npy.MAGIC_PREFIX):
        kind = "empty" if not start else "an npz or torch archive" if start.startswith(b"PK") else "not an npy file"
        raise RejectedError(f"{path} is {kind}. {WAY_OUT}")
    file = io.BytesIO(path.read_bytes())
    try:
        read_header = npy.read_array_header_1_0 if npy.read_magic(file) == (1, 0) else npy.read_array_header_2_0
        shape, by_column, dtype = read_header(file)
    except (ValueError, TypeError, SyntaxError, RecursionError, tokenize.TokenError) as error:
        raise RejectedError(f"{path} is cut short or damaged within its npy header. {WAY_OUT}") from error
    if dtype.kind not in "fiu":
        content = "pickled objects, which are never loaded" if dtype.hasobject else "text, records or complex numbers"
        raise RejectedError(f"{path} holds {content}. {WAY_OUT}")
    # A batch of one episode, or one arm of several that there could be.
    sides = shape[1:] if len(shape) == 3 and shape[0] == 1 else shape[::2] if shape[1:-1] == (1,) else shape
    if len(sides) != 2 or min(sides) < 0:
        raise RejectedError(f"{path} has the shape {shape}. {LAYOUT} {WAY_OUT}")
    check_count(path, sides[0])
    check_widths(Source(path), [sides[1]] * sides[0])
    data, size = file.read(), math.prod(sides) * dtype.itemsize
    if len(data) != size:
        cause = "is cut short" if len(data) < size else "holds more than one array"
        raise RejectedError(f"{path} {cause}: it has {len(data):,} bytes of numbers, not {size:,}. {WAY_OUT}")
    table = np.frombuffer(data, dtype).reshape(sides, order="F" if by_column else "C")
    with np.errstate(invalid="ignore", over="ignore"):  # such values are reported with their row
        return by_order(Source(path), table.astype(float, order="C"))
