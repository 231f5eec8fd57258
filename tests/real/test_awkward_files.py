"""Videos and logs that rebuild situations from public bug reports."""

import pytest

import wmbench

pytestmark = pytest.mark.real_data


@pytest.mark.parametrize(
    ("name", "options", "status", "words"),
    [
        ("still_beside_truth", (), "rejected", "shows the scene twice, in panels 1 and 2 of 2"),
        ("grid_truth_above_still", (), "rejected", "shows the scene twice, in panels 1 and 4 of 6"),
        ("grid_truth_above_still", ("--panel", 4), "scored", ""),
        ("negative", (), "rejected", "colours are inverted"),
    ],
)
def test_none_passes(cli, data, name, options, status, words):
    episode = ("--suite", "robowm-robot", "--assets", data / "robowm", "--task", "discard_trash", "--episode", 0)
    cli("score", data / f"awkward/videos/{name}.mp4", *episode, *options, "--jobs", 1, "--out", "run")
    (row,) = wmbench.load_run("run").rows
    assert (row.status, row.success) == (status, False)
    assert words in row.failure.message


@pytest.mark.parametrize(("name", "count"), [("ros_order", 1), ("droid8", 1), ("opposite_fingers", 1), ("v3", 3)])
def test_real_motions_succeed_from_any_lerobot_dataset(cli, data, name, count):
    cli("execute", data / "awkward/lerobot" / name, "--suite", "robowm-robot", "--jobs", 1, "--out", "run")
    assert [row.success for row in wmbench.load_run("run").rows if row.status != "missing"] == [True] * count
