import pytest

from wmbench import WmbenchError
from wmbench.runs.discover import discover


def find(folder, suite, names, tasks=()):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return discover(folder, suite, tasks, (".mp4",))


def test_files_are_matched_by_name_and_never_renumbered(tmp_path, robot_suite):
    names = ["pick/episode_000007.mp4", "button/episode_2.MP4", "pick/._episode_000001.mp4", "pick/notes.txt"]
    strays = ["older/pick/episode_000001.mp4", "pick/episode_000010.mp4", "pikc/episode_000001.mp4"]
    found = find(tmp_path, robot_suite, names + strays)
    assert [slot.episode.stem for slot in found.slots if slot.path] == [
        "pick/episode_000007",
        "push_button/episode_000002",
    ]
    assert len(found.slots) == 68
    assert found.unmatched == [tmp_path / name for name in strays]


def test_leaving_out_a_sample_makes_it_missing(tmp_path, robot_suite):
    names = [
        f"close_drawer/episode_00000{episode}_seed{seed}.mp4" for episode, seed in ((0, 1), (0, 2), (1, 2), (2, 77))
    ]
    slots = find(tmp_path, robot_suite, names, ["close_drawer"]).slots
    assert [(slot.episode.number, slot.sample) for slot in slots if not slot.path] == [(1, 1), (2, 1)]


def test_two_files_for_one_sample_are_refused(tmp_path, robot_suite):
    with pytest.raises(WmbenchError, match="same sample"):
        find(tmp_path, robot_suite, ["pick/episode_000001.mp4", "pick/episode_000001_seed0.mp4"])


def test_a_linked_task_folder_is_followed_and_a_loop_is_not(tmp_path, robot_suite):
    find(tmp_path / "elsewhere", robot_suite, ["pick/episode_000001.mp4"])
    (tmp_path / "videos").mkdir()
    (tmp_path / "videos/push").symlink_to(tmp_path / "elsewhere/pick")
    (tmp_path / "videos/loop").symlink_to(tmp_path / "videos")
    assert [s.episode.stem for s in find(tmp_path / "videos", robot_suite, []).slots if s.path] == [
        "push/episode_000001"
    ]
