"""Versioned npz files, with mappings of arrays under a prefix."""

from __future__ import annotations

import io
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from wmbench.core.geometry import Array
from wmbench.utils.formats import check_format


def packed(version: int, arrays: Mapping[str, Any]) -> bytes:
    file = io.BytesIO()
    np.savez_compressed(file, format_version=version, **arrays)
    return file.getvalue()


def unpacked(content: bytes, version: int) -> dict[str, Array]:
    """Read the arrays of an npz file of at most this version, or raise `ValueError`."""
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(content)) as file:
            arrays = dict(file)
    except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise ValueError(str(error)) from error
    check_format("An npz file", arrays["format_version"], version)
    return arrays


def prefixed(prefix: str, arrays: Mapping[str, Any]) -> dict[str, Any]:
    return {f"{prefix}/{name}": value for name, value in arrays.items()}


def below(prefix: str, arrays: Mapping[str, Array]) -> dict[str, Array]:
    return {name[len(prefix) + 1 :]: value for name, value in arrays.items() if name.startswith(f"{prefix}/")}
