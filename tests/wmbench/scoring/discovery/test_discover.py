import pytest

from wmbench import WmbenchError, load_suite
from wmbench.scoring.discovery.discover import discover

CUBE, COOK = "Task01_Franka_Tableware_Cube", "Task11_Bi_Franka_Tableware_Cook"


@pytest.fixture(scope="module")
def human_suite():
    return load_suite("robowm-human")


def counted(suite):
    return sum(not episode.task.example for episode in suite.episodes)


def submitted(found):
    return [(slot.episode.task.name, slot.episode.number, slot.model) for slot in found.slots if slot.path]


def find(folder, suite, names, tasks=(), model=None):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return discover(folder, suite, tasks, (".mp4",), model)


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


def test_an_episode_owes_no_sample_that_only_another_has(tmp_path, robot_suite):
    names = [
        f"close_drawer/episode_00000{episode}_seed{seed}.mp4" for episode, seed in ((0, 1), (0, 2), (1, 2), (2, 77))
    ]
    slots = find(tmp_path, robot_suite, names, ["close_drawer"]).slots
    assert [(slot.episode.number, slot.sample) for slot in slots] == [(0, 1), (0, 2), (1, 2), (2, 77)]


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


def test_the_references_layouts_are_read_and_its_by_products_are_no_models(tmp_path, human_suite):
    names = [f"{CUBE}/3/3_veo_rgb.mp4", f"{CUBE}/7_wan_2.6_rgb.mp4", f"{COOK}/4/4_veo_rgb.mp4"]
    copies = [f"{COOK}/4/4_veo_rgb_left_black.mp4", f"{COOK}/4/4_veo_right_black_rgb.mp4"]
    strays = [f"{CUBE}/3/3_veo/video_annot.mp4", f"{CUBE}/4/5_veo_rgb.mp4", f"old/{CUBE}/6/6_veo_rgb.mp4"]
    found = find(tmp_path, human_suite, names + copies + strays)
    assert submitted(found) == [("pick_cube", 3, "veo"), ("pick_cube", 7, "wan_2.6"), ("cook", 4, "veo")]
    assert len(found.slots) == counted(human_suite) + 1
    assert found.unmatched == [tmp_path / name for name in strays]
    assert submitted(find(tmp_path / CUBE, human_suite, [])) == submitted(found)[:2]


def test_a_model_is_picked_by_its_whole_name_and_never_guessed(tmp_path, human_suite):
    names = [f"{CUBE}/3/3_wan_rgb.mp4", f"{CUBE}/3/3_wan_26_rgb.mp4", f"{CUBE}/4/4_veo_rgb.mp4"]
    with pytest.raises(WmbenchError, match=r"Give --model: veo, wan, wan_26\.$"):
        find(tmp_path, human_suite, names)
    found = find(tmp_path, human_suite, [], model="wan")
    assert (submitted(found), found.other_models) == ([("pick_cube", 3, "wan")], ["veo", "wan_26"])
    with pytest.raises(WmbenchError, match=r"no videos to score of the model 'sora'.*veo, wan, wan_26"):
        find(tmp_path, human_suite, [], model="sora")
    found = find(tmp_path, human_suite, ["pick_cube/episode_000003.mp4"], model="sora")
    assert submitted(found) == [("pick_cube", 3, None)]


def test_one_video_in_both_of_the_references_layouts_is_refused(tmp_path, human_suite):
    with pytest.raises(WmbenchError, match="same sample"):
        find(tmp_path, human_suite, [f"{CUBE}/3/3_veo_rgb.mp4", f"{CUBE}/3_veo_rgb.mp4"])


def test_an_examples_samples_make_nothing_missing(tmp_path, human_suite):
    found = find(tmp_path, human_suite, ["cook/episode_000004_seed1.mp4", "cook/episode_000004_seed2.mp4"])
    assert len(found.slots) == counted(human_suite) + 2
