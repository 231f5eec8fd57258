import gzip
import struct

import numpy as np
import pyarrow
import pytest
import torch
from gsplat.exporter import export_splats

from wmbench import WmbenchError
from wmbench.render.splats.files import read_splats, write_splats

FORMATS = {"ply": ("a.ply", 1e-5, 16), "splat": ("a.splat", 0.02, 1), "ply_compressed": ("a.compressed.ply", 0.04, 16)}
SPZ = {f"spz{version}": ("a.spz", 0.04, 16) for version in (2, 3, 4)}


def as_spz(cloud, version):
    cloud = cloud.moved(np.diag([1.0, -1, -1, 1]))
    xyzw = np.roll(cloud.quats, -1, axis=1)
    if version == 2:
        turns = (xyzw[:, :3] * np.sign(xyzw[:, 3:]) + 1) * 127.5
    else:
        turns = []
        for quat in xyzw:
            word = largest = int(np.abs(quat).argmax())
            for part in np.delete(quat * np.sign(quat[largest]), largest):
                word = word << 10 | int(part < 0) << 9 | round(abs(part) * 511 * 2**0.5)
            turns.append(list(word.to_bytes(4, "little")))
    places = [list(round(value * 4096).to_bytes(3, "little", signed=True)) for value in cloud.means.ravel()]
    colours, scales = (cloud.sh[:, 0] * 0.15 + 0.5) * 255, (np.log(cloud.scales) + 10) * 16
    values = places, cloud.opacities * 255, colours, scales, turns, (cloud.sh[:, 1:] + 1) * 128
    streams = [np.rint(one).clip(0, 255).astype(np.uint8).tobytes() for one in values]
    header = struct.pack("<4sIIBBBB", b"NGSP", version, len(cloud), 3, 12, 0, 6 * (version == 4))
    if version < 4:
        return gzip.compress(header + b"".join(streams), mtime=0)
    packed = [pyarrow.compress(stream, "zstd", asbytes=True) for stream in streams]
    table = b"".join(struct.pack("<QQ", len(one), len(stream)) for one, stream in zip(packed, streams, strict=True))
    return header + struct.pack("<I12x", 32) + table + b"".join(packed)


def exported(cloud, kind):
    if kind in SPZ:
        return as_spz(cloud, int(kind[-1]))
    logits = np.log(cloud.opacities / (1 - cloud.opacities))
    values = cloud.means, np.log(cloud.scales), cloud.quats, logits, cloud.sh[:, :1], cloud.sh[:, 1:]
    return export_splats(*(torch.tensor(one, dtype=torch.float32) for one in values), format=kind)


def assert_alike(read, cloud, tolerance, harmonics):
    """In any order, and with either sign of a quaternion."""
    read = read[np.linalg.norm(read.means - cloud.means[:, None], axis=-1).argmin(axis=1)]
    assert read.sh.shape == (len(cloud), harmonics, 3)
    assert read.means == pytest.approx(cloud.means, abs=tolerance / 10)
    assert read.scales == pytest.approx(cloud.scales, rel=tolerance)
    assert np.abs((read.quats * cloud.quats).sum(axis=1)) == pytest.approx(1, abs=tolerance / 10)
    assert read.opacities == pytest.approx(cloud.opacities, abs=tolerance)
    assert read.sh == pytest.approx(cloud.sh[:, :harmonics], abs=tolerance)


@pytest.mark.parametrize("kind", FORMATS)
def test_what_gsplat_writes_is_read(cloud, tmp_path, kind):
    name, *precision = FORMATS[kind]
    (tmp_path / name).write_bytes(exported(cloud, kind))
    assert_alike(read_splats(tmp_path / name), cloud, *precision)


@pytest.mark.parametrize("kind", SPZ)
def test_spz_is_converted_with_its_rotations_and_harmonics(cli, cloud, tmp_path, kind):
    cloud = cloud[(np.abs(cloud.sh).max(axis=(1, 2)) < 1) & (np.abs(cloud.quats[:, 1]) > 0.1)]  # what a byte holds well
    (tmp_path / "a.spz").write_bytes(exported(cloud, kind))
    assert cli("real2sim", "convert", "a.spz", "--out", "a.ply").status == 0
    assert_alike(read_splats(tmp_path / "a.ply"), cloud, *SPZ[kind][1:])
    assert "Choose from: .ply, .splat." in cli("real2sim", "convert", "a.ply", "--out", "b.spz").err


@pytest.mark.parametrize("kind", ["ply", "splat"])
def test_what_is_written_reads_back(cloud, tmp_path, kind):
    name, *precision = FORMATS[kind]
    write_splats(tmp_path / name, cloud)
    assert_alike(read_splats(tmp_path / name), cloud, *precision)


@pytest.mark.parametrize("kind", FORMATS | SPZ)
def test_a_damaged_file_is_read_or_refused_by_name(cloud, tmp_path, kind):
    rng, whole, path, refused = np.random.default_rng(1), exported(cloud, kind), tmp_path / (FORMATS | SPZ)[kind][0], 0
    for _ in range(60):
        content = bytearray(whole[: rng.integers(len(whole))] if rng.random() < 0.3 else whole)
        for place in rng.integers(min(len(content), 2000), size=2):
            content[place] = rng.choice(list(b"09 \n-e\xff"))
        path.write_bytes(content)
        try:
            assert np.isfinite(read_splats(path).scales).all()
        except WmbenchError as error:
            refused += str(error).startswith(str(path)) and "export it again" in str(error)
    assert refused > 10


def test_the_commands_say_what_is_wrong_and_overwrite_nothing(cli, cloud, tmp_path):
    write_splats(tmp_path / "whole.ply", cloud)
    (tmp_path / "cut.ply").write_bytes((tmp_path / "whole.ply").read_bytes()[:9000])
    (tmp_path / "dots.ply").write_text("ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nend_header\n1\n")
    for source, out, cause in (
        ("cut.ply", "a.splat", "cut short"),
        ("dots.ply", "a.splat", "point cloud"),
        ("whole.ply", "cut.ply", "exists"),
    ):
        outcome = cli("real2sim", "convert", source, "--out", out)
        assert (outcome.status, outcome.err.count("\n"), cause in outcome.err) == (2, 1, True)
    assert cli("real2sim", "convert", "whole.ply", "--out", "a.splat").status == 0
    assert len(read_splats(tmp_path / "a.splat")) == len(cloud)
