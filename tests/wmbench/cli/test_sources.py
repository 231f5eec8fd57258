import json
import shutil
import subprocess
import sys

import pytest

import wmbench


def test_a_dry_run_lists_every_kind_as_text_and_writes_nothing(cli, tmp_path):
    (tmp_path / "v/pick").mkdir(parents=True)
    for name in ("Pick-03_seed2.MP4", "[red]x[b] :smile:\x1b.mp4", "pick/push_1.mp4"):
        (tmp_path / "v" / name).touch()
    before = sorted(tmp_path.rglob("*"))
    outcome = cli("score", "v", "--suite", "robowm-robot", "--dry-run", "--out", "run")
    assert (outcome.status, outcome.err, sorted(tmp_path.rglob("*"))) == (0, "", before)
    for text in (
        "pick episode 3 (sample 2)  Pick-03_seed2.MP4",
        "pick episodes 0, 1, 2, 4,",
        "[red]x[b] :smile:\\x1b.mp4 is not named like an episode",
        "pick/push_1.mp4 may be of task pick or push",
        "1 matched, 67 missing, 1 extra, 1 ambiguous",
    ):
        assert text in outcome.out


def test_a_dry_run_loads_no_engine_or_network(tmp_path):
    (tmp_path / "pick_0.mp4").touch()
    command = [sys.executable, "-X", "importtime", "-m", "wmbench", "score", tmp_path, "--suite", "demo", "--dry-run"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert not imported & {"torch", "mujoco", "ai_edge_litert", "idm", "retarget"}


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["final.mp4"], "nothing to score"),
        (["pick_0.mp4", "pick-0.mp4"], "the same sample"),
        (["pick_0/1.png", "pick_0/2.png"], "Give --fps"),
    ],
)
def test_a_dry_run_refuses_what_the_run_would(cli, tmp_path, names, message):
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    real, dry = (cli("score", ".", "--suite", "demo", *more) for more in ([], ["--dry-run", "--json"]))
    assert (real.status, dry.status, real.err) == (2, 2, dry.err)
    assert message in real.err
    assert json.loads(dry.out)["refusal"] == real.err.strip()


def test_the_manifest_of_inputs_lists_the_videos(cli, tmp_path):
    cli("inputs", "--suite", "demo", "--out", "mine")
    (tmp_path / "mine/pick/episode_000000.mp4").touch()
    by_name, by_manifest = (wmbench.dry_run(source, "demo") for source in ("mine", "mine/manifest.jsonl"))
    assert (by_manifest["model"], by_manifest["matched"], by_name["extra"]) == ("mine", by_name["matched"], [])
    assert by_manifest["missing"][0]["source"] == "put_on_plate/episode_000000.mp4"


def test_one_log_is_executed_at_its_rate_and_its_run_is_partial(cli, tmp_path, write_log, own_suite):
    task = own_suite / "pick.yaml"
    text = task.read_text()
    task.write_text(text + text.partition("episodes:\n")[2].replace("number: 0", "number: 1"))
    write_log(tmp_path / "take.json", "pick")
    call = ["execute", "take.json", "--suite", own_suite, "--task", "pick", "--episode", 0, "--out", "run"]
    assert cli(*call, "--fps", 40).status == 0
    run = wmbench.load_run("run")
    (row,) = run.rows
    assert (row.source, row.model, row.success, run.summary["partial"]) == ("take.json", "take", True, True)
    assert (run.info["settings"]["fps"], run.info["settings"]["episode"]) == (40, 0)
    assert wmbench.Actions.load(run.folder / row.actions).time[1] == 1 / 40
    for more in ([], ["--dry-run"]):
        assert "another fps (40.0)" in cli(*call, *more).err
    assert "between" in cli(*call, "--fps", "nan").err


def test_a_run_among_the_logs_is_no_input_and_a_bad_file_costs_one_row(cli, tmp_path, write_log):
    log = write_log(tmp_path / "logs/pick/episode_000000.json", "pick")
    shutil.copy(log, tmp_path / "logs/pick_0.json")
    (tmp_path / "logs/put on plate 0.json").symlink_to("gone")
    call = ["execute", "logs", "--suite", "demo", "--jobs", 1]
    outcome = cli(*call, "--out", "logs/run")
    assert [row.status for row in wmbench.load_run("logs/run").rows] == ["scored", "rejected", "missing"]
    assert "Ambiguous: pick_0.json gives way to logs/pick/episode_000000.json" in outcome.err
    shutil.copytree("logs/run", "logs", dirs_exist_ok=True)
    assert wmbench.dry_run("logs", "demo", logs=True)["extra"] == []
