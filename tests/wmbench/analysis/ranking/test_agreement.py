import csv
import json

import numpy as np

import wmbench

PHYSX = {"settings": {"engine": "physx"}, "engine": {"ovphysx": "0.7"}}


def give_actions(folder, openings):
    rows = [json.loads(line) for line in (folder / "results.jsonl").read_text().splitlines()]
    for number, (row, opening) in enumerate(zip(rows, openings, strict=True)):
        row["actions"] = f"episodes/{number}/actions.npz"
        wmbench.Actions(np.zeros(1), np.zeros((1, 1, 7)), np.full((1, 1), opening)).save(folder / row["actions"])
    (folder / "results.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder


def test_two_engines_are_compared_sample_by_sample(make_run, cli, tmp_path):
    one = make_run("m", {"pick": "10 1 0 1 m r", "push": "1", "fold": "1"})
    other = make_run("m", {"pick": "01 1 0 e m r", "push": "1"}, **PHYSX)
    result = wmbench.compare([one, other], out=tmp_path / "table.csv")
    (pair,) = result["pairs"]
    assert (result["kind"], pair["verdicts"], pair["agreement"]) == ("agreement", 5, 0.6)
    assert [(d["episode"], d["sample"], d["a"]["success"]) for d in pair["disagreements"]] == [
        (0, 0, True),
        (0, 1, False),
    ]
    assert pair["not_compared"] == {"in_one_run": 1, "not_scored": 2}
    records = list(csv.DictReader((tmp_path / "table.csv").open()))
    assert [(record["task"], record["disagreements"]) for record in records] == [("pick", "0/0 0/1"), ("push", "")]
    outcome = cli("compare", one, other)
    assert outcome.status == 0
    assert "agree on 3 of 5 verdicts" in outcome.out
    assert "Episodes on which they disagree" in outcome.out
    assert wmbench.compare([one, other], samples=1)["pairs"][0]["verdicts"] == 4


def test_the_actions_and_not_the_names_tell_whether_only_the_engine_differs(make_run, cli):
    one = give_actions(make_run("m", {"pick": "1 1 1"}), [0, 0, 0])
    renamed = give_actions(make_run("renamed", {"pick": "1 1 0"}, **PHYSX), [0, 0, 0.08])
    (pair,) = wmbench.compare([one, renamed])["pairs"]
    assert (pair["agreement"], pair["not_compared"]) == (1, {"other_actions": 1})
    outcome = cli("compare", one, give_actions(make_run("m", {"pick": "1 1 1"}, **PHYSX), [0.08] * 3))
    assert outcome.status == 2
    assert "wmbench reexecute" in outcome.err


def test_a_run_without_a_twin_or_with_other_weights_is_refused(make_run, cli):
    one, twin = make_run("m", {"pick": "1"}), make_run("m", {"pick": "1"}, **PHYSX)
    assert cli("compare", one, twin, make_run("another", {"pick": "1"})).status == 2
    assert cli("compare", one, make_run("m", {"pick": "1"}, said={"weights_sha256": "b" * 64}, **PHYSX)).status == 2
