import pytest

from wmbench.calibration.trials import Trial, figures, figures_by
from wmbench.stats.rates import wilson


def test_each_rate_has_its_own_denominator_and_the_truth_is_not_the_kind():
    trials = [
        Trial("pick", 0, 0, "faithful", True, "scored", True),
        Trial("pick", 1, 0, "faithful", True, "rejected", False),
        Trial("pick", 2, 1, "misses", True, "scored", True),
        Trial("pick", 3, 1, "misses", False, "scored", True),
        Trial("push", 0, 0, "faithful", False, "rejected", False),
        Trial("push", 1, 0, "faithful", True, "error", False),
    ]
    whole = figures(trials)
    counts = [(whole[key]["count"], whole[key]["of"]) for key in ("false_fails", "false_passes", "agreement")]
    assert (counts, whole["videos"], whole["rejected"], whole["errors"]) == ([(1, 3), (1, 2), (3, 5)], 6, 2, 1)
    assert whole["false_fails"]["interval"] == pytest.approx(wilson(1 / 3, 3))
    assert figures_by(trials, "task")["push"]["false_fails"] == {"count": 0, "of": 0, "rate": None, "interval": None}
