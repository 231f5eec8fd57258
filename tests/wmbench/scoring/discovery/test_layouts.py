import os
import random
from pathlib import Path

import pytest

import wmbench
from wmbench.scoring.config import ScoreConfig
from wmbench.scoring.plan import make_plan

LEROBOT = "pick/videos/chunk-000/observation.images"


@pytest.fixture
def look(tmp_path, robot_suite):
    """Creates empty files, and lists what a run would make of them."""

    def listing(*names, at="", logs=False, tasks=(), episode=None, fps=16, model=None, suite=robot_suite):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).touch()
        found = make_plan(
            tmp_path / at, suite, ScoreConfig(logs=logs, model=model, tasks=tasks, episode=episode, fps=fps)
        ).listing()
        found["matched"] = {one["source"]: (one["task"], one["episode"], one["sample"]) for one in found["matched"]}
        return found | {kind: {one["source"]: one["reason"] for one in found[kind]} for kind in ("extra", "ambiguous")}

    return listing


def frames(folder, suffix=".png"):
    return [f"{folder}/{number:04d}{suffix}" for number in range(5)]


def test_layouts_may_be_mixed_and_litter_is_passed_over(look):
    meanings = {
        "pick/episode_000000.mp4": ("pick", 0, 0),
        "Pick-03_seed2.MP4": ("pick", 3, 2),
        "pick/episode_000004..mp4": ("pick", 4, 0),
        "pick/5.webp": ("pick", 5, 0),
        f"{LEROBOT}.top/episode_000006.mp4": ("pick", 6, 0),
        "put on plate 3.npy": ("put_on_plate", 3, 0),
        "seed1/push/episode_000003.mp4": ("push", 3, 1),
        "push_button_3.mp4": ("push_button", 3, 0),
    }
    litter = [".DS_Store", "._pick_1.mp4", "__MACOSX/pick_1.mp4", "Thumbs.db", "pick/episode_000000.hands.npz"]
    found = look(*meanings, *litter)
    assert (found["matched"], found["extra"], found["ambiguous"], found["refusal"]) == (meanings, {}, {}, None)


def test_each_extra_file_has_its_reason(look):
    extra = look("pick_1.mp4", "pick_10.mp4", "veo/pick_2.mp4", "final.mp4", *frames("pikc_3", ".webp"))["extra"]
    assert list(extra) == ["final.mp4", "pick_10.mp4", "pikc_3", "veo/pick_2.mp4"]
    assert "has no episode 10: it has 0 to 9" in extra["pick_10.mp4"]
    assert "lies in veo" in extra["veo/pick_2.mp4"]


def test_a_standard_name_outranks_the_others_whatever_lies_beside_it(look):
    rivals = ["pick_3.mp4", "Pick/episode_3.mp4", "pick/3.gif", "pick/episode_000003.npy", "pick/episode_000003.webp"]
    found = look("pick/episode_000003.mp4", *rivals, *frames("pick/episode_000003"), fps=None)
    assert (found["matched"], found["refusal"]) == ({"pick/episode_000003.mp4": ("pick", 3, 0)}, None)
    assert set(found["ambiguous"]) == {*rivals, "pick/episode_000003"}
    assert look("pull/3/3_veo_rgb.mp4", "pull_3_seed1.mp4")["refusal"] is None


def test_no_file_is_ever_filed_under_another_episode_or_twice(look):
    random_, truth = random.Random(1), {}
    forms = ["{0}/episode_{1:06d}_seed{2}.mp4", "{0}_{1}_sample{2}.mov", "seed{2}/{0}/{1}.mp4", "{0}/{1}/seed{2}.npy"]
    for _ in range(150):
        meaning = random_.choice(["pick", "push", "push_button", "pull"]), random_.randrange(12), random_.randrange(3)
        truth[random_.choice(forms).format(*meaning)] = meaning
    found = look(*truth)
    assert found["matched"].items() <= truth.items()
    assert len(set(found["matched"].values())) == len(found["matched"]) > 50
    assert sorted([*found["matched"], *found["extra"], *found["ambiguous"]]) == sorted(truth)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["pick_3.mp4", "pick/03.mp4"], "the same sample"),
        (["pick_3_seed1.mp4", "pick_3_sample1.mp4"], "the same sample"),
        ([f"{LEROBOT}.top/episode_000003.mp4", f"{LEROBOT}.wrist/episode_000003.mp4"], "two cameras"),
        (["pick/3_veo_rgb.mp4", "pick/3_wan_rgb.mp4"], "Give --model: veo, wan"),
    ],
)
def test_equal_claims_on_one_sample_stop_the_run(look, names, message):
    found = look("push_1.mp4", *names)
    assert message in found["refusal"]
    assert (list(found["matched"]), set(found["ambiguous"])) == (["push_1.mp4"], set(names))


def test_names_without_a_task_need_one_task_and_a_folder_of_nothing_else(look):
    assert "Give one --task" in look("3.mp4", "episode_000004.mp4", tasks=["pick", "push"])["refusal"]
    assert list(look(tasks=["button"])["matched"].values()) == [("push_button", 3, 0), ("push_button", 4, 0)]
    found = look("push/episode_000001.mp4", tasks=["push"])
    assert (list(found["matched"]), len(found["ambiguous"])) == (["push/episode_000001.mp4"], 2)


def test_a_tasks_own_folder_tells_the_task_and_no_option_overrules_it(look):
    found = look("Pick/3.mp4", "Pick/seed1/4.mp4", "Pick/push_5.mp4", at="Pick/seed1/..")
    assert list(found["matched"].values()) == [("pick", 3, 0), ("pick", 4, 1)]
    assert "pick or push" in found["ambiguous"]["push_5.mp4"]
    assert look(at="Pick", tasks=["push"])["matched"] == {}


def test_a_folder_of_frames_is_one_source_and_needs_a_rate(look):
    found = look(*frames("pick/3", ".webp"), *frames("push_4_frames"), "push_4_frames/preview.mp4", "pull_1.npy")
    assert found["matched"] == {"pick/3": ("pick", 3, 0), "pull_1.npy": ("pull", 1, 0), "push_4_frames": ("push", 4, 0)}
    assert list(found["extra"]) == ["push_4_frames/preview.mp4"]
    assert "more have no frame rate" in look(fps=None)["refusal"]
    assert look(at="pick/3", tasks=["pull"], episode=7)["matched"] == {"3": ("pull", 7, 0)}
    assert "give --task and --episode" in look(at="push_4_frames")["refusal"]


def test_first_frames_are_no_folder_of_frames(look):
    inputs = [f"pick/episode_00000{number}.{suffix}" for number in range(4) for suffix in ("png", "txt")]
    found = look(*inputs, "pick/episode_000003.png.mp4", "push/3/3_first_frame.jpg", "push/3/3_mask.png", fps=None)
    assert (list(found["matched"]), found["extra"]) == (["pick/episode_000003.png.mp4"], {})
    assert look(at="pick", tasks=["pick"], episode=2)["matched"] == {}


def test_one_file_is_the_episode_that_the_options_say(look):
    found = look("push_7.mp4", at="push_7.mp4", tasks=["pick"], episode=3)
    assert (found["matched"], found["missing"], found["model"]) == ({"push_7.mp4": ("pick", 3, 0)}, [], "push_7")
    for tasks, episode, message in [
        (["pick"], None, "give --task and"),
        ([], 3, "one --task"),
        (["pick"], 10, "0 to 9"),
    ]:
        with pytest.raises(wmbench.WmbenchError, match=message):
            look(at="push_7.mp4", tasks=tasks, episode=episode)


def test_logs_have_the_same_layouts_and_a_datasets_description_is_no_log(look):
    meta = ["pick/meta/info.json", "pick/meta/episodes.jsonl", "pick/pose.jsonl"]
    found = look("pick/data/chunk-000/episode_000003.parquet", "Push 2.json", *meta, *frames("pull_1"), logs=True)
    assert (list(found["matched"].values()), found["extra"]) == ([("pick", 3, 0), ("push", 2, 0)], {})


def test_links_that_lead_nowhere_are_still_their_episodes_files(look, tmp_path):
    for name, target in [("pick_1.mp4", "gone"), ("pick_2", "gone"), ("pick_3.mp4", "pick_3.mp4"), ("latest", "gone")]:
        (tmp_path / name).symlink_to(target)
    found = look()
    assert (list(found["matched"]), found["extra"]) == (["pick_1.mp4", "pick_2", "pick_3.mp4"], {})
    assert look(at="pick_3.mp4", tasks=["pick"], episode=3)["refusal"] is None


def test_a_folder_that_cannot_be_read_is_named(look, monkeypatch):
    look("pick/3.mp4", "push/3.mp4")
    iterdir = Path.iterdir

    def refusing(folder):  # permissions themselves do not stop root
        if folder.name == "push":
            raise PermissionError(13, os.strerror(13))
        return iterdir(folder)

    monkeypatch.setattr(Path, "iterdir", refusing)
    with pytest.raises(wmbench.WmbenchError, match=r"Cannot read the folder .*push: Permission denied"):
        look()


@pytest.mark.real_data
def test_the_references_inputs_hold_no_videos_and_name_every_episode(data, look):
    for folder, suite in [("wm_inputs", "robot"), ("third_party/phantom/data/raw/hand_dataset", "human")]:
        inputs, loaded = data / "robowm" / folder, wmbench.load_suite(f"robowm-{suite}")
        found = look(at=inputs, suite=loaded)
        assert (found["matched"], found["extra"], found["ambiguous"]) == ({}, {}, {})
        truth = {
            f"{Path(episode.first_frame).relative_to(folder)}.mp4": (episode.task.name, episode.number, 0)
            for episode in loaded.episodes
            if episode.first_frame
        }
        assert look(*(f"{suite}/{name}" for name in truth), at=suite, suite=loaded)["matched"] == truth
