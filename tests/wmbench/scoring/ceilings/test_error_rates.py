import json

import pytest

from wmbench.scoring.ceilings.error_rates import Trial, figures, figures_by
from wmbench.scoring.ceilings.rendered_record import Calibration, read_calibration
from wmbench.synthetic.calibration.tables import sheets
from wmbench.utils.stats.rates import wilson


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


def test_near_misses_are_counted_apart_and_all_other_kinds_in_the_headline():
    kinds = ("cheats_above", "misses", "near_miss", "near_cheat")
    trials = tuple(Trial("push", n, 1, kind, False, "scored", kind != "misses") for n, kind in enumerate(kinds))
    calibration = Calibration("mine", "0" * 64, {}, 5003, True, (), {}, trials)
    content = calibration.content()
    rates = [one["false_passes"] for one in (content["all"], content["tasks"]["push"], content["near_misses"])]
    assert [(rate["count"], rate["of"]) for rate in rates] == [(1, 2), (1, 2), (2, 2)]
    rows = sheets(calibration)[1].rows
    assert [(row[0], row[2][:3]) for row in rows] == [("push", "1/2"), ("all", "1/2"), ("near misses, apart", "2/2")]


@pytest.mark.parametrize(
    ("suite", "seed", "held_out"),
    [("mine", 1000, False), ("mine", 1003, False), ("mine", 1004, True), ("varied-robot", 1004, False)],
)
def test_an_older_file_opens_whole_and_is_held_out_only_if_its_seed_still_is(tmp_path, suite, seed, held_out):
    trials = (Trial("pick", 0, 0, "faithful", True, "scored", True),)
    content = Calibration(suite, "0" * 64, {}, seed, True, (), {}, trials).content() | {"format_version": 1}
    del content["near_misses"]
    (tmp_path / "calibration.json").write_text(json.dumps(content))
    found = read_calibration(tmp_path / "calibration.json")
    assert (found.trials, found.held_out) == (trials, held_out)
