import json

import numpy as np
import pytest

from wmbench import Actions, WmbenchError
from wmbench.inputs.logs import JointLog, read_log
from wmbench.utils.errors import RejectedError

ROW = "[0, -0.3, 0, -2.2, 0, 1.9, 0.8, 0.04, 0.04]"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\n\n"])
def test_a_log_reads_back_however_it_was_saved(tmp_path, encoding, newline):
    rng = np.random.default_rng(0)
    rows = np.hstack([rng.uniform(-3, 3, (9, 7)), rng.uniform(0, 0.04, (9, 2))])
    (tmp_path / "log.json").write_bytes(newline.join(map(json.dumps, rows.tolist())).encode(encoding))
    log = read_log(tmp_path / "log.json")
    assert np.array_equal(log.joints, rows[:, :7])
    assert log.opening == pytest.approx(rows[:, 7:].sum(axis=1))
    assert log.time[-1] == pytest.approx(0.4)


def test_stopped_fingers_squeeze_and_half_opened_ones_let_go():
    log = JointLog(np.zeros((9, 7)), np.array([80, 70, 50, 30, 32, 50, 48, 30, 80]) / 1000)
    assert 1000 * log.actions().gripper[:, 0] == pytest.approx([80, 70, 0, 0, 0, 50, 48, 0, 80])


@pytest.mark.parametrize(
    ("opening", "targets"),
    [
        ([80, 75, 66, 66, 67, 73, 80], [80, 75, 51, 51, 51, 73, 80]),
        ([80, 78, 79, 80], [80, 78, 79, 80]),
        ([70, 70, 70], [70, 70, 70]),
        ([80, 65, 65, 65, 55, 55, 65, 65], [80, 65, 65, 65, 0, 0, 65, 65]),
    ],
)
def test_fingers_that_stop_on_a_wide_object_press_on_it(opening, targets):
    log = JointLog(np.zeros((len(opening), 7)), np.array(opening) / 1000)
    assert 1000 * log.actions().gripper[:, 0] == pytest.approx(targets)


def test_an_endless_log_is_refused(tmp_path):
    (tmp_path / "log.json").write_text(f"{ROW}\n" * 12_001)
    with pytest.raises(RejectedError, match="the limit is 600 s"):
        read_log(tmp_path / "log.json")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (ROW[:-9], "not complete JSON"),
        ("[" * 100_000, "not complete JSON"),
        ('{"q": 1}', "not a list of numbers"),
        (ROW.replace("0.8", "true"), "not a list of numbers"),
        ("[1, 2, 3]", "has 3 numbers"),
        (ROW.replace("0.8", "NaN"), "NaN"),
        (ROW.replace("-2.2", "-126"), "not degrees"),
        (ROW.replace("0.04", "40"), "in metres"),
    ],
    ids=range(8),
)
def test_a_bad_row_is_named_with_its_cause(tmp_path, line, cause):
    (tmp_path / "log.json").write_text(f"{ROW}\n{line}\n")
    with pytest.raises(RejectedError, match=rf"log\.json, line 2, .*{cause}"):
        read_log(tmp_path / "log.json")


def test_damaged_bytes_are_read_or_rejected_and_never_crash(tmp_path):
    rng, rejected = np.random.default_rng(0), 0
    for _ in range(300):
        content = np.frombuffer(f"{ROW}\n{ROW}\n".encode(), np.uint8).copy()
        content[rng.integers(len(content), size=2)] = rng.integers(256, size=2)
        (tmp_path / "log.json").write_bytes(content.tobytes()[: rng.integers(120)])
        try:
            assert np.isfinite(read_log(tmp_path / "log.json").joints).all()
        except RejectedError:
            rejected += 1
    assert rejected > 100


def test_actions_read_back_and_a_foreign_file_is_refused(tmp_path):
    actions = Actions(np.arange(3.0), np.ones((3, 2, 7)), np.zeros((3, 2)))
    actions.save(tmp_path / "a.npz")
    assert np.array_equal(Actions.load(tmp_path / "a.npz").joints, actions.joints)
    (tmp_path / "b.npz").write_text("not actions")
    with pytest.raises(WmbenchError, match=r"b\.npz"):
        Actions.load(tmp_path / "b.npz")
