from pathlib import Path

import pytest

from wmbench.scoring.discovery.samples import owed_slots
from wmbench.scoring.sources import Slot


@pytest.mark.parametrize(
    ("files", "number", "owed", "surplus"),
    [
        ([[0], []], 3, ["0 1? 2?", "0? 1? 2?"], 0),
        ([[1, 2, 3], [1, 3]], 3, ["1 2 3", "1 2? 3"], 0),
        ([[42, 44], [43]], 3, ["42 43? 44", "42? 43 44?"], 0),
        ([[0, 1, 2, 3], [0, 2, 3]], 2, ["0 1", "0 1?"], 4),
        ([[17, 903], [5, 64], [8]], 2, ["17 903", "5 64", "8 17?"], 0),
        ([[0], [1], [0]], 1, ["0", "0?", "0"], 1),
        ([[44], [42], [44]], 1, ["42?", "42", "42?"], 2),
        ([[1, 2], [0, 2], [1, 2]], 2, ["0? 1", "0 1?", "0? 1"], 3),
        ([[1, 2], [2]], None, ["1 2", "2"], 0),
        ([[1, 2], []], None, ["1 2", "1?"], 0),
    ],
)
def test_every_episode_owes_the_stated_number_of_samples_or_else_its_own(demo_suite, files, number, owed, surplus):
    episodes = demo_suite.episodes[: len(files)]
    found = {
        one: {n: Slot(one, n, Path(str(n))) for n in samples} for one, samples in zip(episodes, files, strict=True)
    }
    slots, left_out = owed_slots(found, number)
    told = [" ".join(f"{s.sample}{'' if s.path else '?'}" for s in slots if s.episode is one) for one in episodes]
    assert (told, len(left_out)) == (owed, surplus)


@pytest.mark.parametrize("spacing", [1, 10])
def test_seeds_that_follow_the_episode_are_all_taken(robot_suite, spacing):
    found = {
        one: {n: Slot(one, n, Path(str(n))) for n in (1000 + spacing * one.number, 1001 + spacing * one.number)}
        for one in robot_suite.episodes
    }
    slots, left_out = owed_slots(found, 2)
    assert (all(slot.path for slot in slots), left_out) == (True, [])
