from itertools import combinations
from statistics import fmean

import numpy as np
import pytest
from scipy import stats

from wmbench.utils.stats.bootstrap import suite_interval
from wmbench.utils.stats.paired import lower_ends
from wmbench.utils.stats.rates import (
    difference_interval,
    effective_trials,
    pass_at,
    task_interval,
    weigh_equally,
    wilson,
)

ROBOT_EPISODES = [10, 10, 10, 10, 5, 3, 10, 10]


def outcomes(successes, trials, samples=1):
    return [(samples, samples)] * successes + [(0, samples)] * (trials - successes)


def duel(wins, losses):
    return ((1,) * wins + (0,) * losses + (1, 0) * 10,), ((0,) * wins + (1,) * losses + (1, 0) * 10,)


def simulate(rng, chance, episodes, samples):
    """Two samples of an episode have a correlation of a half."""
    return [(int(count), samples) for count in rng.binomial(samples, rng.beta(chance, 1 - chance, episodes))]


@pytest.mark.parametrize("trials", [1, 3, 10, 68])
def test_one_sample_an_episode_gives_scipys_wilson_and_so_do_copies_of_it(trials):
    for successes in range(trials + 1):
        expected = tuple(stats.binomtest(successes, trials).proportion_ci(method="wilson"))
        assert task_interval(outcomes(successes, trials)) == pytest.approx(expected)
        assert task_interval(outcomes(successes, trials, samples=5)) == pytest.approx(expected)


def test_samples_that_vary_within_episodes_are_worth_more_but_never_more_than_one_each():
    assert 10 < effective_trials([(count, 3) for count in (0, 0, 1, 1, 1, 2, 2, 2, 3, 3)]) < 30
    assert effective_trials([(1, 2)] * 10) == 20


@pytest.mark.parametrize(("successes", "trials"), [(0, 3), (2, 10), (10, 10), (30, 68)])
def test_the_bootstrap_of_one_task_is_the_exact_interval_and_copied_samples_do_not_narrow_it(successes, trials):
    expected = tuple(stats.binomtest(successes, trials).proportion_ci(method="exact"))
    for samples in (1, 4):
        assert suite_interval([outcomes(successes, trials, samples)]) == pytest.approx(expected, abs=0.01)


def test_with_many_episodes_it_is_scipys_bootstrap_of_each_task():
    rng = np.random.default_rng(0)
    tasks = [simulate(rng, chance, episodes, 3) for chance, episodes in ((0.2, 600), (0.7, 200))]
    rates = [np.array(task)[:, 0] / 3 for task in tasks]
    expected = stats.bootstrap(
        rates,
        lambda a, b, axis: (a.mean(axis) + b.mean(axis)) / 2,
        n_resamples=2000,
        method="percentile",
        random_state=rng,
    )
    assert suite_interval(tasks) == pytest.approx(tuple(expected.confidence_interval), abs=0.005)
    assert suite_interval([task[::-1] for task in tasks[::-1]]) == suite_interval(tasks)


@pytest.mark.parametrize(("chances", "samples"), [([0.01] * 8, 1), ([0.5] * 8, 3), ([0.02, 0.98] * 4, 3)])
def test_the_suites_interval_covers_the_truth_with_the_robot_suites_few_episodes(chances, samples):
    rng = np.random.default_rng(0)
    sizes = list(zip(chances, ROBOT_EPISODES, strict=True))
    runs = [[simulate(rng, chance, episodes, samples) for chance, episodes in sizes] for _ in range(150)]
    low, high = np.array([suite_interval(run, draws=4000) for run in runs]).T
    assert np.mean((low <= fmean(chances)) & (fmean(chances) <= high)) >= 0.93
    assert 0.05 < np.mean(high - low) < 0.25


def test_a_tasks_interval_covers_the_truth_though_its_samples_are_alike():
    rng = np.random.default_rng(0)
    low, high = np.array([task_interval(simulate(rng, 0.3, 10, 10)) for _ in range(1000)]).T
    assert np.mean((low <= 0.3) & (high >= 0.3)) >= 0.93


@pytest.mark.parametrize(("wins", "losses"), [(0, 0), (5, 0), (6, 0), (7, 1), (8, 1), (12, 5), (15, 4)])
def test_a_paired_interval_leaves_out_zero_when_the_sign_test_does(wins, losses):
    (low,) = lower_ends([duel(wins, losses)])
    assert (low > 0) == (wins > 0 and stats.binomtest(wins, wins + losses).pvalue < 0.05)


def test_equal_models_are_seldom_told_apart_and_many_comparisons_ask_for_more():
    rng, alarms = np.random.default_rng(0), 0
    for _ in range(150):
        a, b = (tuple(tuple(rng.integers(2, size=episodes)) for episodes in ROBOT_EPISODES) for _ in "ab")
        alarms += max(lower_ends([(a, b), (b, a)], draws=4000)) > 0
    assert alarms <= 0.06 * 150
    assert lower_ends([duel(6, 0)], comparisons=10)[0] < 0 < lower_ends([duel(6, 0)])[0]


def test_a_paired_interval_against_a_model_that_always_fails_has_the_exact_upper_end():
    (negated,) = lower_ends([(((0,) * 10,), ((1, 1) + (0,) * 8,))])
    assert -negated == pytest.approx(stats.binomtest(2, 10).proportion_ci(method="exact").high, abs=0.01)


def test_more_copies_of_the_good_episodes_move_no_interval():
    even, uneven = outcomes(3, 8), weigh_equally([(3, 3)] * 3 + [(0, 1)] * 5)
    assert task_interval(uneven) == pytest.approx(task_interval(even))
    assert suite_interval([uneven]) == pytest.approx(suite_interval([even]))


def test_the_difference_of_two_rates_is_newcombes_worked_example():
    found = difference_interval(56 / 70, wilson(56 / 70, 70), 48 / 80, wilson(48 / 80, 80))
    assert found == pytest.approx((0.0524, 0.3339), abs=1e-4)


def test_pass_at_k_is_the_share_of_all_choices_of_k_samples_that_hold_a_success():
    for successes in range(6):
        samples = [True] * successes + [False] * (5 - successes)
        for k in range(1, 6):
            assert pass_at(k, [(successes, 5)]) == pytest.approx(fmean(map(any, combinations(samples, k))))
    assert pass_at(3, [(0, 2), (1, 3)]) is None
    assert pass_at(3, [(0, 2)]) is None
