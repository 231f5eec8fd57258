import json
import shutil

import pytest

import wmbench
from wmbench.synthetic.probes import kinds
from wmbench.synthetic.probes.demonstrations import write_transfer_inputs

pytestmark = pytest.mark.real_data


def test_a_real_video_follows_its_own_log_and_no_other_actions(cli, data, tmp_path):
    call = "--suite", "robowm-robot", "--task", "discard_trash", "--episodes", 1, "--assets", data / "robowm"
    assert cli("probe", "make", *call, "--out", "cases", "--jobs", 1).status == 0
    (tmp_path / "videos/discard_trash").mkdir(parents=True)
    for case in json.loads((tmp_path / "cases/answers/cases.json").read_text())["cases"]:
        if case["kind"] in (kinds.TELEOPERATED, kinds.BORROWED):
            name = f"videos/discard_trash/episode_{case['number']:06d}.mp4"
            shutil.copyfile(data / "real_robot/discard_trash/episode_000000.mp4", tmp_path / name)
    outcome = cli("probe", "score", "cases", "videos", "--out", "run", "--jobs", 1, "--json", "--table", "a.csv")
    result = json.loads(outcome.out)
    scores = result["scores"]
    assert (outcome.status, result["partial"], scores["optimism"]["score"]) == (0, True, 100)
    assert scores["diversity"]["kinds"][kinds.TELEOPERATED]["score"] > 90 > 50 > scores["variation"]["score"]
    assert ",diversity,teleoperated," in (tmp_path / "a.csv").read_text()
    assert "Trajectory variation scores" in wmbench.write_report("run", clips="none").read_text()
    assert "has no success rate" in cli("leaderboard", "run").err


@pytest.mark.gl
def test_the_unchanged_demonstration_is_no_transfer(hand_models, tmp_path):
    """With the hand tracker's real models."""
    write_transfer_inputs("sim-human", tmp_path / "inputs", tasks=["push"], episodes=1)
    row = json.loads((tmp_path / "inputs/manifest.jsonl").read_text())
    videos = (tmp_path / "inputs" / row["demonstration"]).parents[1]
    (case,) = wmbench.score_probes(tmp_path / "inputs", videos, out=tmp_path / "run", hand_models=hand_models)["cases"]
    assert (case["status"], case["measures"]["embodiment"]["score"]) == ("scored", 0)
    assert "A human hand is seen" in case["measures"]["embodiment"]["sentence"]
