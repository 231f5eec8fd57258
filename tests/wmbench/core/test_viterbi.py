from itertools import product

import numpy as np
import pytest

from wmbench.core.viterbi import viterbi


@pytest.mark.parametrize("end", [None, 2])
def test_the_path_is_the_cheapest_of_all(end):
    rng = np.random.default_rng(0)
    costs, transitions, steps = rng.random((5, 3)), rng.random((5, 3, 3)), np.arange(5)
    paths = [np.array([1, *rest]) for rest in product(range(3), repeat=5) if end in (None, rest[-1])]
    best = min(paths, key=lambda path: (costs[steps, path[1:]] + transitions[steps, path[1:], path[:-1]]).sum())
    assert viterbi(costs, transitions, 1, end).tolist() == best.tolist()
