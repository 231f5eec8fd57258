from pathlib import Path

import pytest

from wmbench.runs.samples import owed_slots
from wmbench.runs.sources import Slot


@pytest.mark.parametrize(
    ("files", "number", "owed", "surplus"),
    [
        ([[0], []], 3, ["0 1? 2?", "0? 1? 2?"], 0),
        ([[1, 2, 3], [1, 3]], 3, ["1 2 3", "1 2? 3"], 0),
        ([[42, 44], [43]], 3, ["42 43? 44", "42? 43 44?"], 0),
        ([[0, 1, 2, 3], [0, 2, 3]], 2, ["0 1", "0 1?"], 4),
        ([[17, 903], [5, 64], [8]], 2, ["17 903", "5 64", "8 17?"], 0),
        ([[1, 2], [2]], None, ["1 2", "1? 2"], 0),
    ],
)
def test_every_episode_owes_the_same_number_of_samples(demo_suite, files, number, owed, surplus):
    episodes = demo_suite.episodes[: len(files)]
    found = {
        one: {n: Slot(one, n, Path(str(n))) for n in samples} for one, samples in zip(episodes, files, strict=True)
    }
    slots, left_out = owed_slots(found, number)
    told = [" ".join(f"{s.sample}{'' if s.path else '?'}" for s in slots if s.episode is one) for one in episodes]
    assert (told, len(left_out)) == (owed, surplus)
