"""Niantic's SPZ. Versions 2 and 3 are one gzip stream, and version 4 has a zstd stream for each attribute."""

from __future__ import annotations

import gzip
import struct
import zlib

import numpy as np

from wmbench.core.geometry import Array
from wmbench.render.splats import harmonics
from wmbench.render.splats.gaussians import Splats, complete_quats

VERSIONS = (2, 3, 4)
COLOUR_SCALE = 0.15  # by which the constant harmonic is shrunk to fit a byte
PLY_FROM_SPZ = np.diag([1.0, -1.0, -1.0, 1.0])  # SPZ has y up and z back; a PLY has y down and z forward
_HEADER = struct.Struct("<4sIIBBBB")


def parse_spz(content: bytes) -> Splats:
    """Decode a file into the axes of a PLY. Raise `ValueError` with the cause if it is damaged."""
    try:
        content = gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
        magic, version, count, degree, fraction_bits, _, _ = _HEADER.unpack_from(content)
        if magic != b"NGSP":
            raise ValueError("it does not start as an SPZ file does")
        if version not in VERSIONS or degree > 4 or not count:
            raise ValueError(f"it is SPZ version {version}, with {count} Gaussians of degree {degree}")
        higher = (degree + 1) ** 2 - 1
        sizes = count * np.array([9, 1, 3, 3, 3 if version == 2 else 4, 3 * higher])
        body = _decompress_streams(content, sizes[sizes > 0].tolist()) if version == 4 else content[_HEADER.size :]
    except (OSError, EOFError, zlib.error, struct.error) as error:
        raise ValueError("it is cut short or damaged") from error
    if len(body) < sizes.sum():
        raise ValueError(f"it is cut short, within its {count} Gaussians")
    places, alphas, colours, scales, turns, sh, _ = np.split(np.frombuffer(body, np.uint8), sizes.cumsum())
    means = (np.pad(places.reshape(-1, 3), ((0, 0), (1, 0))).view("<i4") >> 8) / 2.0**fraction_bits  # of 24 bits
    constant = (colours.reshape(count, 1, 3) / np.float32(255) - 0.5) / COLOUR_SCALE
    sh = np.concatenate([constant, sh.reshape(count, higher, 3) / np.float32(128) - 1], axis=1)
    quats = np.roll(_unpack_quats(turns, version), 1, axis=1)
    scales = np.exp(scales.reshape(count, 3) / 16 - 10)
    splats = Splats(means.reshape(count, 3), scales, quats, alphas / 255, sh[:, : harmonics.COUNTS[-1]])
    return splats.moved(PLY_FROM_SPZ)


def _decompress_streams(content: bytes, sizes: list[int]) -> bytes:
    import pyarrow

    (table,) = struct.unpack_from("<I", content, _HEADER.size)
    lengths = struct.unpack_from(f"<{2 * len(sizes)}Q", content, table)  # of each stream, packed and unpacked
    if list(lengths[1::2]) != sizes:
        raise ValueError("its streams do not fit its number of Gaussians")
    start, streams = table + 8 * len(lengths), []
    for packed, size in zip(lengths[::2], sizes, strict=True):
        streams.append(pyarrow.decompress(content[start : start + packed], size, "zstd"))
        start += packed
    return b"".join(streams)


def _unpack_quats(turns: Array, version: int) -> Array:
    """Unpack quaternions (N, 4) as xyzw."""
    if version == 2:  # a byte for each of x, y and z
        return complete_quats(turns.reshape(-1, 3) / 127.5 - 1, 3)
    words = turns.view("<u4").astype(np.int64)[:, None]  # 2 bits name the largest; the others have a sign and 9 bits
    fields = words >> np.array([20, 10, 0])
    return complete_quats(np.where(fields & 512, -1, 1) * (fields & 511) / 511 / np.sqrt(2), words >> 30)
