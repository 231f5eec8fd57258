"""Splat files: the PLY of 3D Gaussian Splatting, antimatter15's `.splat`, SuperSplat's compressed PLY, and SPZ."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import numpy as np

from wmbench.render.splats import harmonics
from wmbench.render.splats.compressed import decompress, read_harmonics
from wmbench.render.splats.gaussians import Splats
from wmbench.render.splats.ply import encode_ply, parse_ply, read_columns
from wmbench.render.splats.spz import parse_spz
from wmbench.utils.errors import WmbenchError, unknown
from wmbench.utils.files import write_bytes

WRITTEN = (".ply", ".splat")
SUFFIXES = (*WRITTEN, ".spz")
FLATNESS = 1e-3  # the thickness that a 2D Gaussian gets, as a share of its smaller scale
MOST_BROKEN = 0.01  # of the Gaussians may be no numbers and be left out; trainers do leave a few
FARTHEST = 1e12  # in any unit; a larger number is no place or size
_RECORD = np.dtype([("mean", "<f4", 3), ("scale", "<f4", 3), ("rgba", "u1", 4), ("quat", "u1", 4)])
_SCALES, _QUAT, _COLOUR = ([f"{name}_{i}" for i in range(n)] for name, n in (("scale", 3), ("rot", 4), ("f_dc", 3)))


def read_splats(path: Path) -> Splats:
    check_suffix(path, SUFFIXES)
    try:
        content = path.read_bytes()
    except OSError as error:
        raise WmbenchError(f"Cannot read {path}: {error.strerror}.") from error
    try:
        with np.errstate(all="ignore"):
            is_ply = path.suffix.lower() == ".ply" or content.startswith((b"ply\n", b"ply\r"))
            parse = _decode_ply if is_ply else parse_spz if path.suffix.lower() == ".spz" else _decode_records
            return _drop_broken(parse(content))
    except ValueError as error:
        way_out = "Copy it again, or export it again as a 3D Gaussian Splatting PLY."
        raise WmbenchError(f"{path} cannot be read as splats: {error}. {way_out}") from error


def write_splats(path: Path, splats: Splats) -> None:
    """Write a .ply, or a .splat, which keeps no view-dependent colour and has 8 bits for colours and rotations."""
    check_suffix(path)
    write_bytes(path, _encode_ply(splats) if path.suffix.lower() == ".ply" else _encode_records(splats))


def check_suffix(path: Path, suffixes: tuple[str, ...] = WRITTEN) -> None:
    if path.suffix.lower() not in suffixes:
        raise WmbenchError(f"{path}: {unknown('splat format', path.suffix, suffixes)}")


def _decode_ply(content: bytes) -> Splats:
    tables = parse_ply(content)
    if "vertex" not in tables:
        raise ValueError("it has no vertices")
    if "chunk" in tables:
        return decompress(tables)
    table = tables["vertex"]
    if _SCALES[0] not in (names := table.dtype.names or ()):
        raise ValueError("it is a point cloud or a mesh, whose vertices have no `scale_0`")
    if "red" in names and _COLOUR[0] not in names:
        white = 1 if table["red"].dtype.kind == "f" else np.iinfo(table["red"].dtype).max
        constant = (read_columns(table, "red", "green", "blue") / white - 0.5) / harmonics.CONSTANT
    else:
        constant = read_columns(table, *_COLOUR)
    sh = np.concatenate([constant[:, None], read_harmonics(table)], axis=1)
    scales = np.exp(read_columns(table, *_SCALES[: 3 if _SCALES[2] in names else 2]))
    if scales.shape[1] == 2:
        scales = np.column_stack([scales, FLATNESS * scales.min(axis=1)])
    opacities = 1 / (1 + np.exp(-read_columns(table, "opacity")[:, 0]))
    return Splats(read_columns(table, *"xyz"), scales, read_columns(table, *_QUAT), opacities, sh)


def _encode_ply(splats: Splats) -> bytes:
    opacities, count = np.clip(splats.opacities, 1e-6, 1 - 1e-6), 3 * (splats.sh.shape[1] - 1)
    groups = [
        ("xyz", splats.means),
        (("nx", "ny", "nz"), np.zeros_like(splats.means)),
        (_COLOUR, splats.sh[:, 0]),
        ([f"f_rest_{i}" for i in range(count)], splats.sh[:, 1:].swapaxes(1, 2).reshape(len(splats), count)),
        (["opacity"], np.log(opacities / (1 - opacities))[:, None]),
        (_SCALES, np.log(np.maximum(splats.scales, 1e-20))),
        (_QUAT, splats.quats),
    ]
    return encode_ply({name: column for names, values in groups for name, column in zip(names, values.T, strict=True)})


def _decode_records(content: bytes) -> Splats:
    if len(content) % _RECORD.itemsize:
        raise ValueError(f"its {len(content)} bytes are no whole number of Gaussians of {_RECORD.itemsize}")
    records = np.frombuffer(content, _RECORD)
    rgba = records["rgba"] / 255
    sh = (rgba[:, None, :3] - 0.5) / harmonics.CONSTANT
    return Splats(records["mean"], records["scale"], records["quat"] / 128 - 1, rgba[:, 3], sh)


def _encode_records(splats: Splats) -> bytes:
    splats = splats[np.argsort(-splats.scales.prod(axis=1) * splats.opacities, kind="stable")]  # for streaming viewers
    records = np.empty(len(splats), _RECORD)
    records["mean"], records["scale"] = splats.means, splats.scales
    records["rgba"] = np.clip(np.rint(np.column_stack([splats.colours, splats.opacities]) * 255), 0, 255)
    records["quat"] = np.clip(np.rint(splats.quats * 128 + 128), 0, 255)
    return records.tobytes()


def _drop_broken(splats: Splats) -> Splats:
    if not len(splats):
        raise ValueError("it holds no Gaussians")
    lengths = np.linalg.norm(splats.quats, axis=1)
    good = (lengths > 0) & (splats.scales >= 0).all(axis=1)
    for values in vars(splats).values():
        good &= (np.abs(values) < FARTHEST).reshape(len(splats), -1).all(axis=1)
    if (~good).sum() > MOST_BROKEN * len(splats):
        raise ValueError(f"{(~good).sum()} of its {len(splats)} Gaussians have impossible values")
    kept = replace(splats, quats=splats.quats / lengths[:, None])[good]
    return Splats(**{name: values.astype(np.float32) for name, values in vars(kept).items()})
