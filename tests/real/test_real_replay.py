import shutil

import pytest

import wmbench
from wmbench.analysis.replay.verify import verify

pytestmark = pytest.mark.real_data


def test_real_clips_and_logs_are_reproduced_after_the_runs_move_and_the_inputs_go(data, hand_models, tmp_path):
    inputs, runs = tmp_path / "inputs", tmp_path / "runs"
    for name, source in (
        ("robot/discard_trash/episode_000000.mp4", "real_robot/discard_trash/episode_000000.mp4"),
        ("hand/put_in_box/episode_000004.mp4", "real_hand/Task06_Franka_Tableware_Stapler_Box/4_wan_26_rgb.mp4"),
        *((f"logs/{path.parent.name}/{path.name}", path) for path in data.glob("robowm/GT/*/episode_000001.json")),
    ):
        (inputs / name).parent.mkdir(parents=True)
        shutil.copyfile(data / source, inputs / name)
    wmbench.score(inputs / "robot", "robowm-robot", assets=data / "robowm", out=runs / "robot")
    wmbench.score(inputs / "hand", "robowm-human", assets=data / "robowm", out=runs / "hand", hand_models=hand_models)
    wmbench.execute(inputs / "logs", "robowm-robot", out=runs / "logs")
    count = sum(path.is_file() for path in inputs.rglob("*"))
    shutil.rmtree(inputs)
    moved = runs.rename(tmp_path / "moved")

    checks = [check for run in moved.iterdir() for check in verify(run) if check.outcome != "missing"]
    assert count > 6
    assert [check.outcome for check in checks] == ["reproduced"] * count
    assert all(check.executed.steps == check.stored.steps for check in checks)
