import os
import pickle
import re

import numpy as np
import pyarrow as pa
import pytest

from wmbench.inputs.logs import SUFFIXES, read_log
from wmbench.utils.csv_reader import MOST_LINES
from wmbench.utils.errors import RejectedError

from .writers import NAMES, WRITERS, csv, indexed, json_lines, lerobot, lines, motion, npy, parquet, text, timed

ROWS = motion()
TIMED = ["time", *NAMES]


def assert_refused(path, cause, mode="unreadable"):
    with pytest.raises(RejectedError) as caught:
        read_log(path)
    assert re.fullmatch(rf".*{re.escape(str(path))}.*{cause}.*", str(caught.value)), caught.value
    assert caught.value.mode == mode


def spoiled(row, column, value, rows=ROWS):
    rows = rows.copy()
    rows[row, column] = value
    return rows


@pytest.mark.parametrize("write", [json_lines, csv, npy, lerobot])
@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (ROWS * ([180 / np.pi] * 7 + [1, 1]), "1, .*not degrees"),
        (spoiled(4, 2, np.nan), "5, holds NaN"),
        (spoiled(4, 8, np.inf), "5, .*infinite"),
        (ROWS[:, :8], "1, has 8 numbers.*gripper's width"),
        (ROWS.T, "1, has 12 numbers.*transposed"),
        (np.hstack([ROWS, ROWS[:, 8:]]), "1, has 10 numbers"),
        (ROWS * ([1] * 7 + [1000] * 2), "1, .*not in millimetres"),
        (ROWS * ([1] * 7 + [25] * 2), r"1, .*not normalised to 0\.\.1"),
        (ROWS * ([1] * 7 + [2] * 2), "1, .*not the width"),
        (ROWS * ([1] * 7 + [-1] * 2), "1, .*never negative"),
    ],
    ids=range(10),
)
def test_wrong_numbers_are_named_with_their_row(tmp_path, write, rows, cause):
    assert_refused(write(tmp_path / "log", rows), f", (line|row) {cause}")


@pytest.mark.parametrize(
    ("rows", "names", "cause"),
    [
        (spoiled(5, 0, 0.01, timed(ROWS)), TIMED, "line 7, .*goes backwards"),
        (spoiled(5, 0, 0.2, timed(ROWS)), TIMED, "line 7, .*stands still"),
        (timed(ROWS, 0.02), TIMED, "not milliseconds"),
        (timed(ROWS, 0.02), (), "not milliseconds"),
        (timed(ROWS, 1), TIMED, "not milliseconds"),
        (timed(ROWS), ["time (ms)", *NAMES], "another unit"),
        (ROWS, [f"{name}_deg" for name in NAMES], "not degrees"),
        (timed(ROWS), ["Zeit", *NAMES], "'Zeit' that rises like a clock"),
        (timed(timed(ROWS)), ["wall_time", "sim_time", *NAMES], "several columns of times"),
        (timed(ROWS, 1)[::-1], ["frame", *NAMES], "line 3, is out of order"),
        (timed(ROWS, 1), ["episode", *NAMES], "holds 12 episodes"),
        (spoiled(slice(None), 7, 0.02, timed(ROWS[:, :8])), (), "only 8 numbers after it"),
        (ROWS, list("abcdefghi"), "do not name 7 joints"),
        (ROWS, [*NAMES[:6], "joint6", *NAMES[7:]], "once each"),
        (ROWS, [*NAMES[:7], "gripper_width", "gripper_command"], "do not name"),
        (ROWS / 100, [f"ee_{n}" for n in range(9)], "no pose of the arm"),
        (ROWS[:0], NAMES, "no row of numbers"),
    ],
    ids=range(17),
)
def test_a_table_that_could_be_misread_is_refused(tmp_path, rows, names, cause):
    assert_refused(csv(tmp_path / "log", rows, names), cause)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (",,,,,,,0.04,0.04\n" + lines(ROWS), "line 1, holds NaN"),
        (",".join(["#N/A"] * 9) + "\n" + lines(ROWS), "line 1, has '#N/A'"),
        (lines(ROWS) + "#####,0,0,-2,0,2,0,0,0\n", "line 13, has '#####'"),
        ("O,0,0,-2,0,2,0,0,0\n" + lines(ROWS), "line 1, has 'O'"),
        (lines(ROWS, NAMES) * 2, "line 14, has 'joint1'"),
        (lines(ROWS, NAMES).replace(".", ","), "decimal comma"),
        (lines(ROWS, NAMES)[:-60], "line 13, .*cut short"),
        (lines(ROWS)[:-60], "line 12, .*cut short"),
        (lines(ROWS)[:-6], "line 12, .*cut short"),
        (lines(ROWS[:0], NAMES) + lines(ROWS, ["deg"] * 7 + ["m"] * 2), "not degrees"),
    ],
    ids=range(10),
)
def test_a_damaged_row_is_never_taken_for_a_title_or_a_comment(tmp_path, content, cause):
    assert_refused(text(tmp_path / "log", content), cause)


def test_rows_that_were_sorted_under_their_index_are_refused(tmp_path):
    path = indexed(tmp_path / "log", ROWS, range(9))
    header, *rows = path.read_text().splitlines()
    assert_refused(text(path, "\n".join([header, *sorted(rows)])), "out of order")


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"episode_index": np.arange(12) // 6}, "holds 2 episodes"),
        ({"timestamp": np.arange(12) * 50}, "not milliseconds"),
        ({"timestamp": ["0"] * 12}, "one plain number"),
        ({"observation.state": [None, *ROWS[1:].tolist()]}, "row 1, has 0 numbers in `observation.state`"),
        ({"observation.state": ["text"] * 12}, "lists of numbers"),
        ({"observation.state": (0 * ROWS).tolist(), "action": (0 * ROWS).tolist()}, "only zeros"),
        ({"observation.state": None, "action": (ROWS / 100).tolist()}, "no pose of the arm in `action`"),
        ({"observation.state": None, "action": None}, "do not name 7 joints"),
    ],
    ids=range(8),
)
def test_a_parquet_file_without_one_motion_is_refused(tmp_path, changes, cause):
    assert_refused(lerobot(tmp_path / "log", ROWS, **changes), cause)


def test_parquet_metadata_that_contradicts_itself_does_not_abort_the_process(tmp_path):
    path = lerobot(tmp_path / "log", ROWS)
    optional, required = b"\x25\x02\x18\x09timestamp", b"\x25\x00\x18\x09timestamp"
    assert optional in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(optional, required))
    assert_refused(path, "damaged")


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_what_is_no_log_at_all_is_named(tmp_path, suffix):
    assert_refused(text(tmp_path / "empty", "", suffix), "empty")
    assert_refused(text(tmp_path / "lfs", "version https://git-lfs.github.com/spec/v1\n", suffix), "git lfs pull")
    (tmp_path / f"link{suffix}").symlink_to("gone")
    assert_refused(tmp_path / f"link{suffix}", "link to gone, which does not exist")
    os.mkfifo(tmp_path / f"pipe{suffix}")
    assert_refused(tmp_path / f"pipe{suffix}", "not a file")
    os.truncate(text(tmp_path / "huge", "", suffix), 3 * 10**9)
    assert_refused(tmp_path / f"huge{suffix}", "the limit is", "over_limit")


def test_limits_are_checked_before_the_numbers_are_loaded(tmp_path):
    with (tmp_path / "log.npy").open("wb") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": (10**12, 9)})
    assert_refused(tmp_path / "log.npy", "truncated")
    assert_refused(npy(tmp_path / "log", np.zeros((MOST_LINES + 1, 9), np.int8)), "200,000 rows", "over_limit")
    assert_refused(parquet(tmp_path / "log", {"action": np.zeros(MOST_LINES + 1)}), "200,000 rows", "over_limit")
    packed = pa.FixedSizeListArray.from_arrays(np.zeros(11 * 10**6, np.int8), 10**6)
    assert_refused(parquet(tmp_path / "log", {"action": packed}), "unpacks to more than", "over_limit")
    assert_refused(text(tmp_path / "log", "[]\n" * (MOST_LINES + 1), ".json"), "200,000", "over_limit")
    assert_refused(csv(tmp_path / "log", spoiled(11, 0, 601, timed(ROWS)), TIMED), "limit is 600 s", "over_limit")


def test_nothing_is_unpickled(tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "sprung"),)

    assert_refused(npy(tmp_path / "log", np.array([Trap()])), "pickled objects")
    (tmp_path / "log.npy").write_bytes(pickle.dumps(Trap()))
    assert_refused(tmp_path / "log.npy", "not an npy file")
    assert not (tmp_path / "sprung").exists()
    assert not hasattr(pa, "PyExtensionType")


@pytest.mark.parametrize("form", ["json.dump", "npy", "lerobot"])
def test_a_cut_file_is_refused(tmp_path, form):
    path = WRITERS[form](tmp_path / "log", ROWS)
    content = path.read_bytes()
    for size in np.random.default_rng(0).integers(8, len(content), 20):
        path.write_bytes(content[:size])
        assert_refused(path, "(cut short|truncated|breaks off)")


@pytest.mark.parametrize("form", ["json.dump", "header", "german excel", "savetxt header", "npy", "lerobot"])
def test_damaged_bytes_are_read_or_refused_in_one_line(tmp_path, form):
    rng, path = np.random.default_rng(0), WRITERS[form](tmp_path / "log", ROWS[:3])
    whole, refused = np.frombuffer(path.read_bytes(), np.uint8), 0
    for _ in range(50):
        content = whole.copy()
        content[rng.integers(len(content), size=3)] = rng.integers(128, size=3)
        path.write_bytes(content.tobytes())
        try:
            read_log(path).actions()
        except RejectedError as error:
            assert len(str(error).splitlines()) == 1
            refused += 1
    assert refused > 5
