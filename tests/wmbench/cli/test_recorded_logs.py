"""Joint logs as robots and datasets record them."""

import json
import shutil

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import wmbench
from wmbench.inputs.logs import read_log
from wmbench.inputs.suite.load import load_suite

JOINTS = [f"panda_joint{number}" for number in range(1, 8)]
FINGERS = ["panda_finger_joint1", "panda_finger_joint2"]
V2, V3 = "data/chunk-000/episode_000000.parquet", "data/chunk-000/file-000.parquet"


@pytest.fixture(scope="module")
def picking(write_log, tmp_path_factory):
    """Rows (T, 9) that pick up the demo's cube."""
    log = read_log(write_log(tmp_path_factory.mktemp("log") / "pick.json", "pick"))
    return np.column_stack([log.joints, log.opening / 2, log.opening / 2])


def write_dataset(folder, episodes, names, file=V2):
    (folder / file).parent.mkdir(parents=True, exist_ok=True)
    (folder / "meta").mkdir(exist_ok=True)
    (folder / "meta/info.json").write_text(json.dumps({"features": {"observation.state": {"names": names}}}))
    columns = {
        "observation.state": np.vstack(episodes).tolist(),
        "timestamp": np.concatenate([np.arange(len(rows)) / 20 for rows in episodes]),
        "episode_index": np.repeat(range(len(episodes)), [len(rows) for rows in episodes]),
    }
    pq.write_table(pa.table(columns), folder / file, row_group_size=50)
    return folder / file


def write_table(path, rows, names):
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, rows, delimiter=",", header=",".join(names), comments="")
    return path


def executed(cli, suite="demo", task="pick"):
    cli("execute", "logs", "--suite", suite, "--task", task, "--jobs", 1, "--out", "run")
    return wmbench.load_run("run").rows


def test_a_datasets_names_give_the_order_even_if_only_they_change(cli, tmp_path, picking):
    order = [8, 1, 2, 0, 7, 3, 4, 6, 5]
    write_dataset(tmp_path / "logs/pick", [picking[:, order]], {"motors": [(JOINTS + FINGERS)[n] for n in order]})
    assert [row.success for row in executed(cli)] == [True]
    write_dataset(tmp_path / "logs/pick", [picking[:, order]], list("abcdefghi"))
    (row,) = executed(cli)
    assert (row.status, "do not name 7 joints" in row.failure.message) == ("rejected", True)


def test_one_gripper_number_with_0_for_open(cli, tmp_path, picking):
    write_dataset(tmp_path / "logs/pick", [np.c_[picking[:, :7], 1 - picking[:, 7] / 0.04]], [*JOINTS, "gripper"])
    assert [row.success for row in executed(cli)] == [True]


@pytest.mark.parametrize("joint", ["fr3_joint{}", "joint_{}.pos", "q{}", "right_arm_Joint {}", "A{}"])
@pytest.mark.parametrize(
    ("names", "scale", "offset"),
    [
        (FINGERS, (1, -1), 0),
        (["finger_left", "finger_right"], (-1, 1), 0),
        (["gripper.pos"], -25, 1),
        (["gripper"], 25, 0),
        (["gripper"], -50, 1),
        (["gripper"], 2500, 0),
        (["panda_finger_joint1"], 1, 0),
        (["gripper_width"], 2, 0),
        (["opening"], 2, 0),
    ],
)
def test_any_order_spelling_and_gripper_reads_the_same(tmp_path, picking, joint, names, scale, offset):
    rows = np.c_[picking[:, :7], picking[:, 7:8] * scale + offset]
    names, order = [*map(joint.format, range(1, 8)), *names], np.random.default_rng(0).permutation(rows.shape[1])
    rows, names = rows[:, order], [names[index] for index in order]
    for path in (write_dataset(tmp_path, [rows], names), write_table(tmp_path / "log.csv", rows, names)):
        log = read_log(path)
        assert np.allclose(np.c_[log.joints, log.opening], np.c_[picking[:, :7], 2 * picking[:, 7]])


def test_a_gripper_number_that_could_mean_two_things_is_rejected(cli, tmp_path, picking):
    write_table(tmp_path / "logs/pick_0.csv", np.c_[picking[:, :7], 0.08 - 2 * picking[:, 7]], [*JOINTS, "gripper"])
    (row,) = executed(cli)
    assert (row.status, "on no known scale" in row.failure.message) == ("rejected", True)


def starts(suite, task, count):
    """Short logs that stand at the first episodes' poses."""
    return [np.tile([*one.scene.robots[0].joints, 0.04, 0.04], (40, 1)) for one in suite.select([task])[:count]]


def test_each_episode_in_a_file_of_version_3_gets_its_own_rows(cli, tmp_path, robot_suite):
    logs = starts(robot_suite, "pick", 3)
    write_dataset(tmp_path / "logs/pick", logs, JOINTS + FINGERS, V3)
    rows = executed(cli, "robowm-robot")
    assert [row.status for row in rows[:4]] == ["scored"] * 3 + ["missing"]
    for row, log in zip(rows, logs, strict=False):
        assert np.array_equal(np.load(tmp_path / "run" / row.actions)["joints"][:, 0], log[:, :7])


def test_logs_numbered_from_1_are_rejected_with_the_episode_that_they_fit(cli, tmp_path, robot_suite, monkeypatch):
    monkeypatch.setenv("WMBENCH_CACHE", str(tmp_path / "shared"))
    first, second = starts(robot_suite, "pick", 2)
    shutil.copy(write_table(tmp_path / "logs/pick_0.csv", first, JOINTS + FINGERS), tmp_path / "logs/pick_1.csv")
    write_table(tmp_path / "logs/pick_2.csv", second, JOINTS + FINGERS)
    np.save(tmp_path / "logs/pick_3.npy", starts(robot_suite, "pick", 4)[3][:, [1, 2, 0, 3, 4, 5, 6, 7, 8]])
    right, *wrong = executed(cli, "robowm-robot")[:4]
    assert (right.status, {row.status for row in wrong}) == ("scored", {"rejected"})
    for row, cause in zip(wrong, ["of pick episode 0,", "of pick episode 1,", "in another order"], strict=True):
        assert cause in row.failure.message


def test_logs_numbered_from_1_are_not_executed_where_all_episodes_start_alike(cli, tmp_path):
    for number, log in enumerate(starts(load_suite("sim-robot"), "pick", None), 1):
        write_table(tmp_path / f"logs/pick_{number}.csv", log, JOINTS + FINGERS)
    outcome = cli("execute", "logs", "--suite", "sim-robot", "--task", "pick")
    assert (outcome.status, "pick counts from 0, and its files from 1" in outcome.err) == (2, True)
