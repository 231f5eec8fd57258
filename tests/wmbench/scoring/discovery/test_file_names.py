import random

import pytest

from wmbench.scoring.discovery.file_names import Names

TASKS = ["pick", "pick_cube", "push", "push_button", "put_on_plate", "sweep", "stack_2"]
ALIASES = {"button": "push_button", "Task04_Franka_Plate": "put_on_plate"}
NAMES = Names(TASKS, ALIASES)


def read(path, names=NAMES):
    reading = names.read(path.split("/"))
    if not (reading and reading.tasks and reading.episodes):
        return None
    return reading.ambiguity() or (*reading.tasks, *reading.episodes, min(reading.samples, default=0))


def test_a_name_reads_back_however_it_is_spelt():
    random_ = random.Random(0)
    for _ in range(2000):
        name = random_.choice([*TASKS, *ALIASES])
        episode, sample = random_.randrange(120), random_.choice([0, 1, 42, 2**40])
        task = name.replace("_", random_.choice(["_", "-", " ", ".", ""]))
        gap = random_.choice(["_", "-", " ", "__", " - ", "/"])
        number = random_.choice(["", "ep", "episode_", "Episode "]) + str(episode).zfill(random_.randrange(7))
        mark = random_.choice(["seed", "sample", "seed_", "sample-"]) + str(sample)
        forms = [f"{task}{gap}{number}_{mark}", f"{mark}/{task}{gap}{number}", f"{task}/{mark}/{number}"]
        path = random_.choice([*forms, f"{task}{gap}{number}/{mark}"]) if sample else f"{task}{gap}{number}"
        path = random_.choice([str, str.upper, str.lower, str.title])(path)
        assert read(path) == (ALIASES.get(name, name), episode, sample), path


@pytest.mark.parametrize(
    ("path", "meaning"),
    [
        ("pick_cube_3", ("pick_cube", 3, 0)),
        ("PushButton3", ("push_button", 3, 0)),
        ("sweep3", ("sweep", 3, 0)),
        ("stack_2_3", ("stack_2", 3, 0)),
        ("pick/episode_000004.", ("pick", 4, 0)),
        ("pick/episode_000004._seed2", ("pick", 4, 2)),
        ("pick/episode_000004..png", ("pick", 4, 0)),
        ("pick/episode_000003.png_seed2", ("pick", 3, 2)),
        ("pick/3/3_first_frame", ("pick", 3, 0)),
        ("pick/pick_3", ("pick", 3, 0)),
        ("seed2/task04 franka plate/3/3_veo_rgb", ("put_on_plate", 3, 2)),
        ("pick/videos/chunk-000/observation.images.top_rgb/episode_000003", ("pick", 3, 0)),
        ("seed1/pick/data/chunk-000/episode_000003", ("pick", 3, 1)),
        ("pick/images/observation.images.top/episode_000003", ("pick", 3, 0)),
        ("push/push_button_3", "task push or push_button"),
        ("pick/4/episode_5", "episode 4 or 5"),
        ("seed1/pick_3_seed2", "sample 1 or 2"),
    ],
)
def test_what_names_mean(path, meaning):
    assert read(path) == meaning


@pytest.mark.parametrize(
    "path",
    [
        *("pick", "pick_3_2", "pick_3.5", "pick_3 (1)", "pick_3_old", "pick_00001_", "pick_banana_3", "repick_3"),
        *("stack_2", "stack_23", "Task04_Franka_Plate", "pick/-3", "pick/sample_3", "pick/3/3", "pick_٣"),
        *("veo/pick_3", "veo_pick_3", "3/pick/episode_3", "pick/old/3", "pick/videos/top/chunk-000/file-003"),
    ],
)
def test_names_that_would_need_a_guess_mean_nothing(path):
    assert read(path) is None


def test_tasks_that_only_digits_or_separators_tell_apart():
    names = Names(["lift", "lift2", "put_on", "puton"], {})
    assert read("lift23", names) == "task lift or lift2, and episode 3 or 23"
    assert read("lift2/3", names) == read("lift_2_3", names) == ("lift2", 3, 0)
    assert read("puton/3", names) == ("puton", 3, 0)
    assert read("Put-On_3", names) == "task put_on or puton"
