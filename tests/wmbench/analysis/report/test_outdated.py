"""Nothing in a run folder goes on showing a score that the run no longer has."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

NOTICE = "The results have changed since this report was built."


@pytest.fixture
def rescore(cli, write_log):
    """Executes the run `study/demo/b` again, after its one log, which succeeded, was replaced."""
    log = write_log(Path("logs/pick/episode_000000.json"), "pick")
    call = ("execute", "logs", "--suite", "demo", "--task", "pick", "--out", "study/demo/b", "--jobs", 1)
    cli(*call)

    def run(changed=True):
        if changed:
            log.write_text("broken")
        return cli(*call)

    return run


def test_rescoring_withdraws_the_report_its_zip_and_the_replay(cli, rescore):
    run = Path("study/demo/b")
    cli("report", run, "--zip"), cli("report", run, "--out", "before.html", "--zip")
    (run / "replays/pick").mkdir(parents=True), (run / "replays/pick/episode_000000_seed0.mp4").touch()
    page = (run / "report.html").read_text()
    assert "100.0%" in page
    assert (rescore(changed=False).err, (run / "report.html").read_text()) == ("", page)
    assert "withdrawn. Run: wmbench report study/demo/b" in rescore().err
    assert NOTICE in (run / "report.html").read_text()
    assert not (run / "report.zip").exists()
    assert [path.name for path in run.glob("replays/*/*")] == ["episode_000000_seed0-outdated.mp4"]
    assert all(text in Path("before.html").read_text() for text in ("100.0%", "Results as of 20"))
    assert cli("report", run).status == cli("report", run, "--out", "before.html").status == 0
    with zipfile.ZipFile("before.zip") as archive:
        assert archive.read("before.html") == Path("before.html").read_bytes()


def test_a_report_of_several_runs_is_withdrawn_too_and_a_users_page_is_not(cli, rescore):
    shutil.copytree("study/demo/b", "a")
    Path("study/sweep.json").write_text(json.dumps({"format_version": 1, "config": "", "runs": ["demo/b"]}))
    cli("report", "study"), cli("report", "a", "study/demo/b")
    for name in ("report.html", "report.zip"):
        Path("study/demo/b", name).write_text("mine")
    rescore()
    assert all(NOTICE in Path(folder, "report.html").read_text() for folder in ("a", "study"))
    assert [path.read_text() for path in Path("study/demo/b").glob("report.*")] == ["mine"] * 2
