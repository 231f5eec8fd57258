"""Splat files that other programs wrote."""

from pathlib import Path

import numpy as np
import pytest

from wmbench.render.splats.files import read_splats

pytestmark = pytest.mark.real_data


@pytest.mark.parametrize("name", ["2dgs.ply", "rgb.ply"])
def test_a_ply_without_a_third_scale_or_harmonics_gives_the_rope(cli, data, name):
    assert "Wrote 8957 Gaussians" in cli("real2sim", "convert", data / "awkward/splats" / name, "--out", "a.ply").out
    read, rope = read_splats(Path("a.ply")), read_splats(data / "splats/rope.splat")
    assert np.allclose(read.means, rope.means) and np.allclose(read.colours, rope.colours, atol=1.01 / 255)
    assert np.allclose(read.scales[:, :2], rope.scales[:, :2], rtol=1e-4)
    assert (read.scales[:, 2] < 0.01 * read.scales[:, 0]).all() == (name == "2dgs.ply")


@pytest.mark.parametrize(("name", "far"), [("v2.spz", 1), ("v4.spz", -1)])
def test_an_spz_file_gives_its_grid_in_the_axes_of_a_ply(cli, data, name, far):
    """Both are of a grid that runs to z = -1. Only version 4 was turned into SPZ's axes when it was written."""
    assert cli("real2sim", "convert", data / "awkward/splats" / name, "--out", "a.ply").status == 0
    read = read_splats(Path("a.ply"))
    assert read.means == pytest.approx(np.array([[-1, 0, far], [0, 0, far], [-1, 0, 0], [0, 0, 0]]))
    assert (read.scales, read.opacities) == (pytest.approx(0.1, rel=0.02), pytest.approx(0.9, abs=0.01))
    if name == "v4.spz":
        assert read.colours[:, :2] == pytest.approx(np.array([[1, 1], [2, 1], [1, 2], [2, 2]]) / 3, abs=0.01)
