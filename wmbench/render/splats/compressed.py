"""SuperSplat's compressed PLY, in which each 256 Gaussians are quantised between bounds of their own."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from wmbench.core.geometry import Array
from wmbench.render.splats import harmonics
from wmbench.render.splats.gaussians import Splats, complete_quats
from wmbench.render.splats.ply import read_columns

CHUNK = 256
SH_RANGE = 8.0  # of the higher coefficients, about zero


def decompress(tables: Mapping[str, Array]) -> Splats:
    chunks, vertices = tables["chunk"], tables["vertex"]
    if len(chunks) * CHUNK < len(vertices):
        raise ValueError(f"it has only {len(chunks)} chunks for {len(vertices)} Gaussians")

    def unpack(name: str, bits: Sequence[int]) -> Array:
        """Unpack a property's fields (N, len(bits)) to shares from 0 to 1, the highest first."""
        if name not in (vertices.dtype.names or ()) or vertices[name].dtype.kind != "u":
            raise ValueError(f"it has no property `uint {name}`")
        shifts, most = 32 - np.cumsum(bits), 2 ** np.array(bits) - 1
        return (vertices[name].astype(np.int64)[:, None] >> shifts & most) / most

    def between(shares: Array, *names: str) -> Array:
        own = np.arange(len(vertices)) // CHUNK
        low, high = (read_columns(chunks, *(f"{end}_{name}" for name in names))[own] for end in ("min", "max"))
        return low + (high - low) * shares

    means = between(unpack("packed_position", (11, 10, 11)), *"xyz")
    scales = np.exp(between(unpack("packed_scale", (11, 10, 11)), "scale_x", "scale_y", "scale_z"))
    rgba = unpack("packed_color", (8, 8, 8, 8))
    colours = between(rgba[:, :3], *"rgb") if "min_r" in (chunks.dtype.names or ()) else rgba[:, :3]
    sh = (colours[:, None] - 0.5) / harmonics.CONSTANT
    if "sh" in tables:
        if len(tables["sh"]) != len(vertices):
            raise ValueError("it has unequal numbers of `vertex` and `sh` rows")
        sh = np.concatenate([sh, ((read_harmonics(tables["sh"]) + 0.5) / 256 - 0.5) * SH_RANGE], axis=1)
    turns = unpack("packed_rotation", (2, 10, 10, 10))  # which component is the largest, and then the others
    quats = complete_quats((turns[:, 1:] - 0.5) * np.sqrt(2), np.rint(3 * turns[:, :1]))
    return Splats(means, scales, quats, rgba[:, 3], sh)


def read_harmonics(table: Array) -> Array:
    """Read the coefficients (N, K - 1, 3) after the first, from columns that hold all of red first."""
    count = sum(name.startswith("f_rest_") for name in table.dtype.names or ())
    if count % 3 or count // 3 + 1 not in harmonics.COUNTS:
        raise ValueError(f"it has {count} `f_rest` properties, and not 0, 9, 24 or 45")
    return read_columns(table, *(f"f_rest_{i}" for i in range(count))).reshape(len(table), 3, count // 3).swapaxes(1, 2)
