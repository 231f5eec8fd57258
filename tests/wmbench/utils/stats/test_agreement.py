import numpy as np
import pytest
from scipy import stats

from wmbench.utils.stats.agreement import mean_maximum_rank_violation, pearson, pearson_interval, spearman


def test_the_coefficients_are_scipys_with_ties_too():
    rng = np.random.default_rng(0)
    for _ in range(20):
        ours, theirs = (rng.integers(0, 6, (2, 9)) / 5).tolist()
        expected = stats.pearsonr(ours, theirs)
        assert pearson(ours, theirs) == pytest.approx(expected.statistic)
        assert pearson_interval(pearson(ours, theirs), 9) == pytest.approx(tuple(expected.confidence_interval()))
        assert spearman(ours, theirs) == pytest.approx(stats.spearmanr(ours, theirs).statistic)


@pytest.mark.parametrize(("ours", "theirs"), [([0.1, 0.2], [1, 2]), ([0.1] * 3, [1, 2, 3]), ([1, 2, 3], [0.1] * 3)])
def test_two_points_and_constant_scores_have_no_correlation(ours, theirs):
    assert (pearson(ours, theirs), spearman(ours, theirs)) == (None, None)


def test_a_wrong_order_costs_the_real_margin():
    simulated, real = [0.1, 0.2, 0.9], [0.5, 0.2, 0.8]  # the first two are swapped: by 0.3 really, and by 0.1 here
    assert mean_maximum_rank_violation(simulated=simulated, real=real) == pytest.approx((0.3 + 0.3 + 0) / 3)
    assert mean_maximum_rank_violation(simulated=real, real=simulated) == pytest.approx((0.1 + 0.1 + 0) / 3)
    assert mean_maximum_rank_violation(simulated=[0.5, 0.5], real=[0.2, 0.6]) == pytest.approx((0 + 0.4) / 2)
