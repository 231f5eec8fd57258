"""A repeat keeps the results whose files are gone, and whatever a user has put beside them."""

import json
import shutil
from pathlib import Path

import pytest

import wmbench
from wmbench.scoring.batch import run_all

FIRST, SECOND = (Path(f"run/episodes/pick/episode_000000_seed{sample}") for sample in (0, 1))


@pytest.fixture
def execute(cli, write_log, own_suite):
    """Executes a log that succeeds and one that is rejected."""
    write_log(Path("logs/pick/episode_000000_seed0.json"), "pick")
    Path("logs/pick/episode_000000_seed1.json").write_text("broken")

    def run(*more, source="logs"):
        return cli("execute", source, "--suite", own_suite, "--task", "pick", "--out", "run", "--jobs", 1, *more)

    return run


def _rows(folder="run"):
    return [(row.sample, row.status, row.success) for row in wmbench.load_run(folder).rows]


def _contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_archived_results_count_until_they_are_pruned_and_notes_stay_even_then(execute):
    execute()
    notes = [FIRST / "notes.txt", FIRST / "mine/actions.npz", SECOND / "why.md", Path("run/episodes/README")]
    notes += [FIRST.with_name(f"{FIRST.name}_copy") / "actions.npz"]
    for path in notes:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    before, results = _contents("run/episodes"), Path("run/results.jsonl").read_text()
    Path("logs/pick/episode_000000_seed0.json").unlink()
    assert "Kept: pick/episode_000000_seed0.json is gone" in execute("--dry-run").out
    outcome = execute()
    assert "Kept: pick/episode_000000_seed0.json is gone. Such results still count; --prune" in outcome.err
    assert "Score: 50.0%" in outcome.out
    Path("logs").rename("archive")
    assert "seed0.json and 1 more are gone" in execute().err
    assert (_contents("run/episodes"), Path("run/results.jsonl").read_text()) == (before, results)
    Path("archive").rename("logs")
    assert "Kept" not in execute("--prune").err
    assert _rows() == [(1, "rejected", False)]
    assert {path for path in _contents("run/episodes") if path.parent != SECOND} == {*notes} - {SECOND / "why.md"}
    assert [path.read_text() for path in notes] == ["mine"] * len(notes)


def test_a_kept_result_is_judged_by_todays_goal(execute, own_suite):
    execute()
    log = Path("logs/pick/episode_000000_seed0.json")
    log.unlink(), log.symlink_to("unmounted.json")
    task = own_suite / "pick.yaml"
    task.write_text(task.read_text().replace("by: 0.05}, {grasped", "by: 0.5}, {grasped"))
    execute()
    assert _rows() == [(0, "scored", False), (1, "rejected", False)]


def test_a_manifests_file_is_kept_and_a_renamed_one_counts_once(execute):
    lines = [{"log": f"pick/episode_000000_seed{n}.json", "task": "pick", "episode": 0, "sample": n} for n in (0, 1)]
    manifest = Path("logs/manifest.jsonl")
    manifest.write_text("".join(json.dumps(line) + "\n" for line in lines))
    execute(source=manifest)
    Path("logs", lines[0]["log"]).unlink(), Path("logs", lines[1]["log"]).rename("logs/other.json")
    lines[1] |= {"log": "other.json", "sample": 2}
    manifest.write_text("".join(json.dumps(line) + "\n" for line in lines))
    execute(source=manifest)
    assert _rows() == [(0, "scored", True), (2, "rejected", False)]


def test_a_video_that_is_gone_is_executed_again_but_never_passed_off_as_another_extractors(rig):
    Path("weights").write_text("first")
    video = rig.film(0)
    first, _ = rig.score(weights="weights"), rig.calls()
    video.unlink()
    assert (rig.score(weights="weights").rows, rig.calls()) == (first.rows, (0, 0))
    (rig.package / "upgrade.py").touch()
    assert (rig.score(weights="weights").rows, rig.calls()) == (first.rows, (0, 1))
    before = _contents("run")
    Path("weights").write_text("second")
    with pytest.raises(wmbench.WmbenchError, match=r"seed0\.mp4 is gone, and was read with another extractor"):
        rig.score(weights="weights")
    Path("weights").write_text("first"), rig.edit("suite.yaml", "[390, 390]", "[391, 390]")
    with pytest.raises(wmbench.WmbenchError, match="another view"):
        rig.score(weights="weights")
    assert _contents("run") == before


def test_an_error_does_not_cost_a_kept_result_its_actions(rig, monkeypatch):
    video = rig.film(0)
    rig.score(), video.unlink()
    with monkeypatch.context() as patch:
        patch.setattr("wmbench.scoring.pipeline.outcome.score_episode", None)
        assert rig.score(fragility=1).rows[0].status == "error"
    assert rig.score().rows[0].success


def test_an_unfinished_run_keeps_what_was_archived_meanwhile(rig):
    def interrupt(done, _):
        if done:
            raise KeyboardInterrupt

    video, _ = rig.film(0, frames=2), rig.film(1, frames=1)
    with pytest.raises(KeyboardInterrupt):
        run_all([rig.prepare()], progress=interrupt)
    shutil.copytree("videos", "others"), video.unlink()
    with pytest.raises(wmbench.WmbenchError, match="unfinished run with another input"):
        wmbench.score("others", rig.suite, tasks=["pick"], out="run")
    assert [row.status for row in rig.score().rows] == ["scored", "rejected"]


def test_a_sweep_keeps_a_model_whose_videos_were_archived(rig, cli):
    rig.edit("pick.yaml", "example: true\n", ""), rig.edit("pick.yaml", "# first_frame:", "first_frame:")
    rig.film(0, frames=2), rig.film(1, frames=1)
    Path("a").mkdir(), Path("videos").rename("a/demo")
    config = {"format": 1, "suites": [{"suite": str(rig.suite), "tasks": ["pick"]}], "models": {"a": "a"}}
    Path("study.yaml").write_text(json.dumps(config | {"fragility": 0}))
    cli("sweep", "study.yaml", "--jobs", 1)
    before = _rows("runs/study/demo/a")
    Path("a").rename("archive")
    outcome = cli("sweep", "study.yaml", "--jobs", 1)
    assert "Kept: a on demo: pick/episode_000000_seed0.mp4 and 1 more are gone" in outcome.err
    assert _rows("runs/study/demo/a") == before == [(0, "scored", False), (1, "rejected", False)]
    Path("study.yaml").write_text(json.dumps(config | {"samples": 1}))
    assert "seed1.mp4 is gone, and this call would leave out its result" in cli("sweep", "study.yaml").err
