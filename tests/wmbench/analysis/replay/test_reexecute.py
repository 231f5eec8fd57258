import json
import subprocess
import sys

import pytest

import wmbench
from wmbench.sim.mujoco.engine import MujocoEngine

WITHOUT_MODELS = """
import sys

class Absent:
    def find_spec(name, *_):
        if name in ("torch", "ai_edge_litert", "idm", "retarget"):
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, Absent)
from wmbench.cli.main import main
main(sys.argv[1:])
"""


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.physx
def test_stored_actions_run_in_physx_without_videos_or_models_and_the_engines_agree(cli, run, tmp_path):
    before = contents(run)
    call = ["reexecute", run, "--engine", "physx", "--out", tmp_path / "physx", "--jobs", "1", "--json"]
    done = subprocess.run([sys.executable, "-c", WITHOUT_MODELS, *call], capture_output=True, text=True, check=True)
    assert (json.loads(done.stdout)["successes"], contents(run)) == (1, before)
    rows, others = (wmbench.load_run(folder).rows for folder in (run, tmp_path / "physx"))
    assert [row.failure and row.failure.mode for row in others] == [row.failure and row.failure.mode for row in rows]
    (pair,) = json.loads(cli("compare", run, "physx", "--json").out)["pairs"]
    assert (pair["b"], pair["both_pass"], pair["both_fail"], pair["agreement"]) == ("physx", 1, 1, 1)
    assert pair["not_compared"] == {"not_executed": 1, "not_scored": 1}
    assert wmbench.verify(tmp_path / "physx", "pick", 0, sample=0)[0].outcome == "reproduced"


def test_the_same_engine_gives_the_same_rows_and_only_errors_are_done_again(run, tmp_path, monkeypatch):
    calls, execute = [], MujocoEngine.execute

    def failing_once(*arguments):
        calls.append(1)
        return 1 / 0 if len(calls) == 1 else execute(*arguments)

    monkeypatch.setattr(MujocoEngine, "execute", failing_once)
    first = wmbench.reexecute(run, engine="mujoco", out=tmp_path / "again")
    assert [row.status for row in first.rows] == ["error", "scored", "scored", "rejected"]
    assert wmbench.reexecute(run, engine="mujoco", out=tmp_path / "again").rows == wmbench.load_run(run).rows
    assert len(calls) == 3


def test_it_neither_changes_its_run_nor_takes_edited_actions(cli, run, success):
    for out in (run, run / "episodes/new"):
        assert "would change" in cli("reexecute", run, "--engine", "mujoco", "--out", out).err
    (success / "actions.npz").write_bytes(b"edited")
    outcome = cli("reexecute", run, "--engine", "mujoco")
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert str(success) in outcome.err
