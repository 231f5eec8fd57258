import csv
import io
import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import wmbench
from wmbench.analysis.ranking.external_scores import read_outside

OURS = {"Wan 2.2": "1 0 0 0", "wan22": "1 1 0 0", "_veo $^$": "1 1 1 m", "lvp": "1 1 1 1"}
THEIRS = "model,real\nwan_2.2,50%\nwan22,20%\n_veo $^$,60%\nLVP,90%\n"


@pytest.fixture
def runs(make_run):
    return [make_run(name, {"pick": words, "push": "0 0"}) for name, words in OURS.items()]


@pytest.fixture
def table(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "real.csv").write_bytes(text.encode(encoding))
        return tmp_path / "real.csv"

    return write


def test_the_three_figures_what_was_unmatched_and_the_plots(runs, table, make_run, cli, tmp_path):
    runs = [*runs, make_run("ours only", {"pick": "1 0 0 0", "push": "0 0"})]
    plots = [f"--plot=p.{suffix}" for suffix in ("png", "pdf", "svg")]
    result = json.loads(cli("correlate", *runs, "--scores", table(THEIRS + "sora,1%"), "--json", *plots).out)
    ours, theirs = [1 / 8, 2 / 8, 3 / 8, 4 / 8], [0.5, 0.2, 0.6, 0.9]
    expected = [stats.pearsonr(ours, theirs).statistic, stats.spearmanr(ours, theirs).statistic, (0.3 + 0.3) / 4]
    assert [result["models"][key] for key in ("pearson", "spearman", "mmrv")] == pytest.approx(expected)
    assert [result["unmatched"][f"models_only_in_{side}"] for side in ("file", "runs")] == [["sora"], ["ours only"]]
    assert [(tmp_path / f"p.{suffix}").read_bytes()[1:4] for suffix in ("png", "pdf")] == [b"PNG", b"PDF"]
    assert "_veo $^$" in (tmp_path / "p.svg").read_text()
    progress = wmbench.correlate(runs, table(THEIRS), metric="progress")["points"]
    assert {point["model"]: point["wmbench"] for point in progress}["Wan 2.2"] == (5 / 8 + 1 / 2) / 2


def test_by_task_in_long_and_in_wide_form(runs, table, cli):
    scores = list(zip(OURS, (10, 20, 30, 40), (5, 7, 6, 8), strict=True))
    long = "task,model,score\n" + "".join(f"Pick,{name},{a}\npush,{name},{b}\nfly,{name},0\n" for name, a, b in scores)
    wide = "Method,Pick,push,fly\n" + "".join(f"{name},{a},{b},0\n" for name, a, b in scores)
    for text in (long, wide):
        result = wmbench.correlate(runs, table(text))
        assert (result["tasks"]["pick"]["pearson"], result["tasks"]["push"]["pearson"]) == (pytest.approx(1), None)
        assert result["models"]["pearson"] == pytest.approx(stats.pearsonr([1, 2, 3, 4], [15, 27, 36, 48]).statistic)
        assert (result["pooled"]["points"], result["unmatched"]["tasks_only_in_file"]) == (8, ["fly"])
    assert "for push: wmbench's scores are all equal" in cli("correlate", *runs, "--scores", table(long)).out
    assert "too few points" in cli("correlate", *runs[:2], "--scores", table(THEIRS)).out


def test_however_a_spreadsheet_saves_the_scores_they_read_back(table):
    rng = np.random.default_rng(0)
    for _ in range(100):
        values, form = rng.integers(20, 1000, 4) / 1000, rng.integers(4)
        cells = [[f"{x:.3f}", f"{100 * x:.1f} %", f"{100 * x:.1f}", f"{round(1000 * x)}/1000"][form] for x in values]
        cells = [cell.replace(".", ",") for cell in cells] if rng.integers(2) else cells
        rows = [
            ["Model", "Success (%)" if form == 2 else "Success", "Notes"],
            *([f"m,{n}", c, "ok"] for n, c in enumerate(cells)),
        ]
        order, file = rng.permutation(3), io.StringIO()
        title = [["Results"], []] * rng.integers(2)
        csv.writer(file, delimiter=str(rng.choice(list(",;\t")))).writerows(
            title + [[row[i] for i in order] for row in rows]
        )
        outside = read_outside(table(file.getvalue(), rng.choice(["utf-8", "utf-8-sig", "utf-16"])), "arms", ["pick"])
        assert [score.value for score in outside.scores] == pytest.approx(values), file.getvalue()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header"),
        ("model,score\n", "no scores"),
        ("model,score\nlvp,0,5\nwan22,0,7", "line 2, has more cells"),
        ("model;score\nlvp;1,234\nwan22;987", "line 2: '1,234' may have a decimal comma"),
        ("model,score\nlvp,50%\nwan22,40", "line 3: '40' has no % sign"),
        ("model,score\nlvp,0.5\nwan22,inf", "line 3: 'inf' is not a score"),
        ("model,score\nlvp,0.5\nLVP,0.6", "lines 2 and 3, both score lvp"),
        ("model,real,trials\nlvp,0.5,10", "real, trials. Give --column"),
        ("model,score\nlvp,0.5\nwan22,n/a\nsora,1", "fewer than two scores in common"),
        ("suite,model,score\nhands,lvp,1", "no row of the suite arms"),
    ],
)
def test_a_file_that_could_be_misread_gets_one_line(runs, table, cli, text, cause):
    outcome = cli("correlate", *runs, "--scores", table(text))
    assert (outcome.status, outcome.out, outcome.err.count("\n")) == (2, "", 1)
    assert "real.csv" in outcome.err
    assert cause in outcome.err


def test_the_scores_are_never_overwritten(runs, table, cli):
    path = table(THEIRS)
    assert cli("correlate", *runs, "--scores", path, "--out", "real.csv").status == 2
    assert path.read_text() == THEIRS


def test_the_papers_table_is_read_suite_by_suite(robot_suite):
    paper = Path(__file__).parents[4] / "results/paper.csv"
    scores = read_outside(paper, "robowm-robot", robot_suite.tasks).scores
    assert {score.task for score in scores} == {*robot_suite.tasks}
    assert np.mean([score.value for score in scores if score.model == "Cosmos-FT"]) == pytest.approx(0.475)


def test_fewer_samples_are_no_failures_unless_more_are_asked_for(make_run, table, cli):
    words = {"a": "1 1 1 0", "b": "111 111 000 000", "c": "111 000 000 000"}
    runs, scores = [make_run(name, {"pick": words[name]}) for name in words], table("model,score\na,3\nb,2\nc,1")
    result = wmbench.correlate(runs, scores)
    assert (result["models"]["pearson"], result["samples"]) == (pytest.approx(1), 3)
    assert "uneven: 1 for a; 3 for b, c." in " ".join(result["notes"])
    asked = json.loads(cli("correlate", *runs, "--scores", scores, "--samples", 3, "--json").out)
    assert asked["points"][0]["wmbench"] == 1 / 4


@pytest.mark.parametrize("push", [{}, {"push": "1"}, {"push": "e e"}])
def test_a_task_that_was_not_run_has_no_score(runs, make_run, table, push):
    runs = [*runs, make_run("d", {"pick": "1 1 1 1", **push})]
    by_task = wmbench.correlate(runs, table("model,pick,push\nd,8,8\nlvp,6,6\nwan22,4,4"))
    assert (by_task["unmatched"]["without_a_score"], by_task["shared_tasks"]) == (["d on push"], ["pick"])
    assert wmbench.correlate(runs, table(THEIRS + "d,1%"))["unmatched"]["without_a_score"] == ["d"]
