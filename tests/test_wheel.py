"""The built wheel, used away from the checkout and without GL."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_the_demo_runs_from_the_wheel_and_tells_faithful_from_cheating(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    (wheel,) = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 100e6
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    assert {p.name for p in (tmp_path / "site").iterdir() if p.suffix == ""} == {
        "wmbench",
        "idm",
        "retarget",
        "real2sim",
    }
    assert max(path.stat().st_size for path in (tmp_path / "site").rglob("*.safetensors")) < 25e6

    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site"), "MUJOCO_GL": "disable"}
    environment |= {"XDG_CACHE_HOME": str(tmp_path / "cache"), "WMBENCH_HAND_MODELS": ""}
    command = [sys.executable, "-m", "wmbench", "demo", "--jobs", "1"]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)
    assert str(tmp_path / "site") in done.stdout
    assert "Scripted" in done.stdout
    assert "hand clips were left out" in done.stdout
    (results,) = tmp_path.glob("runs/*/results.jsonl")
    rows = [json.loads(line) for line in results.read_text().splitlines()]
    assert [(row["status"], row["success"]) for row in rows] == [("scored", True), ("scored", False)] * 3


def test_make_demo_installs_no_extra_and_make_test_all_of_dev(tmp_path):
    def installs(target):
        lines = subprocess.check_output(
            ["make", "--dry-run", target, f"VENV={tmp_path}", "PHYSX="], cwd=ROOT, text=True
        )
        return [line.split()[-1] for line in lines.splitlines() if "pip install" in line]

    assert (installs("demo"), installs("test")[-1]) == (["."], '".[dev]"')
