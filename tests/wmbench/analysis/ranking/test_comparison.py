import json

import pytest

import wmbench

SOME = {"pick": "1 0 1 0 1 0"}


def test_pairing_finds_a_difference_that_the_two_intervals_hide(make_run):
    worse, better = (
        make_run(name, {"pick": "1 " * wins + "0 " * (40 - wins)}) for name, wins in (("a", 16), ("b", 23))
    )
    first, second = wmbench.leaderboard([worse, better])["suites"][0]["models"]
    assert first["interval"][0] < second["interval"][1]
    (pair,) = wmbench.compare([worse, better])["suites"][0]["pairs"]
    assert (pair["verdict"], pair["a_wins"], pair["b_wins"]) == ("b is better than a.", 7, 0)
    assert pair["difference"] == pytest.approx(7 / 40)
    assert wmbench.compare([better, worse]) == wmbench.compare([worse, better])
    crowd = [make_run(name, {"pick": "0 " * 40}) for name in "cde"]
    (suite,) = wmbench.compare([worse, better, *crowd])["suites"]
    assert (suite["comparisons"], suite["level_of_each"]) == (10, 0.995)
    assert suite["pairs"][0]["verdict"] == "b and a cannot be told apart."


def test_equal_runs_of_one_name_cannot_be_told_apart_and_their_interval_has_a_width(make_run, cli):
    runs = [make_run("wan", SOME, folder) for folder in ("x/run", "y/run")]
    outcome = cli("compare", *runs)
    assert (outcome.status, "cannot be told apart" in " ".join(outcome.out.split())) == (0, True)
    (pair,) = json.loads(cli("compare", *runs, "--json").out)["suites"][0]["pairs"]
    assert pair["a"] != pair["b"]
    assert pair["interval"][0] < -0.3 < 0.3 < pair["interval"][1]


def test_tasks_of_one_run_are_not_shared_but_missing_videos_fail(make_run):
    runs = make_run("a", {"pick": "1 1 0", "push": "0"}), make_run("b", {"pick": "m 1 0"})
    (pair,) = wmbench.compare(runs)["suites"][0]["pairs"]
    assert (pair["episodes"], pair["unshared_episodes"], pair["difference"]) == (3, 1, pytest.approx(1 / 3))


def test_no_verdict_rests_on_an_error(make_run, cli):
    def pair(words):
        return json.loads(cli("compare", other, make_run("a", {"pick": words}), "--json").out)["suites"][0]["pairs"][0]

    other = make_run("b", {"pick": "0 " * 10 + "1 " * 10})
    assert pair("1 " * 19 + "e")["verdict"] == "a is better than b."
    doubtful = pair("1 " * 10 + "e " * 10)
    assert (doubtful["told_apart"], doubtful["a_rate"], doubtful["difference"]) == (False, None, None)
    assert doubtful["ranges"] == {"a_rate": [0.5, 1], "difference": [0, 0.5]}


def test_many_runs_get_a_line_each_and_their_pairs_are_exported(make_run, cli, tmp_path, monkeypatch):
    monkeypatch.setattr("wmbench.utils.stats.paired.MOST_DRAWS", 20_000)
    runs = [make_run(name, {"pick": "1 " * 20 if name in "abc" else "0 " * 20}) for name in "abcdefg"]
    lines = [line.split() for line in cli("compare", *runs, "--out", "pairs.csv").out.splitlines()]
    assert ["1", "a", "4-7", "-", "100.0"] in lines
    assert ["7", "g", "-", "1-3", "0.0"] in lines
    assert len(lines) < 21 == len((tmp_path / "pairs.csv").read_text().splitlines()) - 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"suite": "hands"}, "their suite (arms and hands)"),
        ({"suite_sha256": "edited"}, "suite's hash"),
        ({"extractor": None}, "it is of logs"),
        ({"said": {"weights_sha256": "b" * 64}}, "weights_sha256"),
        ({"said": {"tracker": {"name": "hamer"}}}, "tracker name"),
        ({"said": {"method": 2}}, "method (none recorded and 2)"),
        ({"settings": {"engine": "physx"}}, "engine (mujoco and physx)"),
        ({"versions": {"mujoco": "4.3.0"}}, "engine's version"),
    ],
)
def test_runs_of_another_instrument_are_refused(make_run, cli, change, cause):
    outcome = cli("compare", make_run("a", SOME), make_run("b", SOME, **change))
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert cause in outcome.err


def test_devices_and_paths_do_not_matter_but_two_runs_and_a_shared_episode_do(make_run, cli):
    one = make_run("a", SOME)
    other = make_run("b", SOME, said={"device": "cuda", "file": "/w"}, settings={"weights": "/w", "fragility": 4})
    assert cli("compare", one, other).status == 0
    assert "two or more" in cli("compare", one).err
    assert "share no scored episode" in cli("compare", one, make_run("c", {"push": "1"})).err


def test_unequal_samples_are_evened_only_if_asked_and_the_verdict_says_how(make_run, cli):
    def verdict(tasks, *more):
        out = cli("compare", three, make_run("one", {"pick": tasks * 20}), "--json", *more).out
        return json.loads(out)["suites"][0]["pairs"][0]["verdict"]

    three = make_run("three", {"pick": "110 " * 20})
    assert verdict("1 ") == verdict("1pp ") == "one is better than three, on uneven samples."
    assert verdict("1 ", "--samples", 1) == "one and three cannot be told apart, on each episode's first sample."
    assert verdict("0 ", "--samples", 1) == "three is better than one, on each episode's first sample."
    assert verdict("1 ", "--samples", 3) == (
        "three is better than one, on each episode's first 3 samples, with the absent ones of one as failures."
    )
    with pytest.raises(wmbench.WmbenchError, match="at least 1"):
        wmbench.compare([three, three], samples=0)
