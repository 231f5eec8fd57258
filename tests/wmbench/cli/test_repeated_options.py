import pytest


@pytest.mark.parametrize(
    ("line", "option"),
    [
        ("execute logs --suite demo --task pick --episode 0 --episode=1", "--episode"),
        ("score videos --suite demo --model a --model b", "--model"),
        ("audit --suite demo --suite sim-robot", "--suite"),
        ("correlate run --scores a.csv --scores b.csv", "--scores"),
        ("fetch --out a --assets b", "--out or --assets"),
        ("calibrate --labelled a --held-out --developed-on", "--held-out or --developed-on"),
        ("probe make --suite demo --out a --seed 1 --seed 2", "--seed"),
        ("real2sim fit a --out b --at 0 0 0 --at 1 1 1", "--at"),
    ],
)
def test_an_option_of_one_value_is_refused_twice(cli, tmp_path, line, option):
    outcome = cli(*line.split())
    assert (outcome.status, outcome.out, list(tmp_path.iterdir())) == (2, "", [])
    assert outcome.err.startswith(f"{option} is given 2 times")


def test_lists_and_flags_may_be_repeated_and_a_value_may_look_like_an_option(cli, write_log, tmp_path):
    write_log(tmp_path / "logs/pick/episode_000000.json", "pick")
    line = "execute logs --suite demo --task pick --task put_on_plate --dry-run --dry-run --model --suite"
    assert "--suite on demo: 1 matched, 1 missing" in cli(*line.split()).out
