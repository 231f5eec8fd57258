import json

import numpy as np
import pyarrow as pa
import pytest

from wmbench.inputs.logs import read_log

from .writers import NAMES, WRITERS, csv, lerobot, lines, motion, text, timed

ROWS = motion()


def assert_same_actions(path, original):
    actions, expected = read_log(path).actions(), read_log(original).actions()
    for name in ("time", "joints", "gripper"):
        assert np.array_equal(getattr(actions, name), getattr(expected, name)), (path, name)


def assert_reads(path, rate=20):
    log = read_log(path)
    assert np.array_equal(log.joints, ROWS[:, :7])
    assert np.array_equal(log.opening, ROWS[:, 7:].sum(axis=1))
    assert np.array_equal(log.time, np.arange(len(ROWS)) / rate)


@pytest.mark.parametrize("form", WRITERS)
def test_every_format_gives_the_same_log(tmp_path, form):
    assert_reads(WRITERS[form](tmp_path / "größe 日志", ROWS))


@pytest.mark.real_data
def test_every_real_log_gives_the_same_actions_in_every_format(data, tmp_path):
    originals = sorted((data / "robowm/GT").glob("*/*.json"))
    assert len(originals) >= 63
    for original in originals:
        rows = np.array([json.loads(line) for line in original.read_text().splitlines()])
        for write in WRITERS.values():
            assert_same_actions(write(tmp_path / "log", rows), original)


@pytest.mark.parametrize(
    "names",
    [
        [*(f"q{n}" for n in range(7)), "left_finger", "right_finger"],
        [*(f"fr3_joint{n}" for n in range(1, 8)), "fr3_finger_joint1", "fr3_finger_joint2"],
        [*(f"Joint {n} (rad)" for n in range(1, 8)), "Gripper L (m)", "Gripper R (m)"],
        [*(f"J_{n}" for n in range(1, 8)), "f1", "f2"],
        [f"motor_{n}" for n in range(9)],
        [f"Gelenk {n}" for n in range(1, 10)],
    ],
    ids=lambda names: names[0],
)
def test_named_columns_are_found_in_any_order_and_among_others(tmp_path, names):
    rng = np.random.default_rng(0)
    names = ["t", *names, *(f"dq{n}" for n in range(7)), "finger_force", "timestep"]
    table = np.column_stack([timed(ROWS, 30), rng.normal(size=(len(ROWS), 8)), np.arange(len(ROWS))])
    for _ in range(10):
        order = rng.permutation(len(names))
        delimiter = rng.choice([",", ";", "\t", ", "])
        assert_reads(text(tmp_path / "log", lines(table[:, order], [names[n] for n in order], delimiter)), 30)


@pytest.mark.parametrize(
    "content",
    [
        "".join(f",,{line},,\n" for line in lines(ROWS).splitlines()),
        "".join(f"{n},{line}\n" for n, line in enumerate(lines(ROWS).splitlines(), 1)),
        lines(ROWS).replace("\n", "\n# a note, with commas\n").replace("-", "\u2212"),
        "#" + lines(ROWS[:1]) + lines(ROWS),
        "# " + lines(ROWS[:, ::-1], NAMES[::-1]),
        lines(ROWS[:0], NAMES) + lines(ROWS, ["rad"] * 7 + ["-", "-"]),
        "a title that happens to have exactly nine words\n" + lines(ROWS),
    ],
    ids=["margins", "row numbers", "comments", "a row commented out", "header in a comment", "units", "title"],
)
def test_a_table_reads_the_same_with(tmp_path, content):
    assert_reads(text(tmp_path / "log", content))


def test_a_text_file_of_another_suffix_is_told_by_its_content(tmp_path):
    assert_reads(text(tmp_path / "log", lines(ROWS, delimiter=" "), ".txt"))
    assert_reads(text(tmp_path / "log", json.dumps(ROWS.tolist()), ".txt"))


def test_uneven_times_are_kept_and_a_given_rate_replaces_them(tmp_path):
    time = 100 + np.random.default_rng(0).uniform(0.02, 0.2, len(ROWS)).cumsum()
    path = csv(tmp_path / "log", np.column_stack([time, ROWS]), ["time", *NAMES])
    assert read_log(path).actions().time == pytest.approx(time - time[0])
    assert read_log(path, 10).time[-1] == pytest.approx(1.1)
    assert read_log(csv(tmp_path / "log", timed(ROWS, 0.02), ["time", *NAMES]), 20).rate == 20


def test_lerobot_is_read_in_its_own_types_and_at_its_own_rate(tmp_path):
    state = pa.array(ROWS.tolist(), pa.list_(pa.float32(), 9))
    stamps = (np.arange(len(ROWS)) / 30).astype(np.float32)
    log = read_log(lerobot(tmp_path / "log", ROWS, **{"observation.state": state, "timestamp": stamps}))
    assert (log.rate, log.stamps) == (30, None)
    assert log.joints == pytest.approx(ROWS[:, :7], abs=1e-6)
    assert_reads(lerobot(tmp_path / "log", ROWS, **{"observation.state": None, "action": ROWS.tolist()}))
