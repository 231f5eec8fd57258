import json
import shutil

import pytest

from wmbench.inputs.video.decode import open_video
from wmbench.synthetic.demo.clips import clip_of


@pytest.fixture
def videos(tmp_path):
    (tmp_path / "videos/pick").mkdir(parents=True)
    shutil.copy(clip_of("pick", 0).path, tmp_path / "videos/pick")
    (tmp_path / "videos/pick/episode_000000_seed1.mp4").write_text("no video")
    return tmp_path / "videos"


def test_it_reports_stages_baselines_and_memory_and_leaves_nothing_behind(cli, videos, tmp_path):
    before = set(tmp_path.rglob("*"))
    outcome = cli("benchmark", videos, "--suite", "demo", "--jobs", 1, "--json")
    measured, time = json.loads(outcome.out), open_video(clip_of("pick", 0).path).time
    assert (outcome.status, measured["scored"], measured["rejected"], measured["successes"]) == (0, 1, 1, 1)
    assert measured["footage"] == pytest.approx(time[-1] + time[1])
    assert {"load", "decode", "register", "arm network", "fit", "execute", "judge"} <= measured["stages"].keys()
    assert 0 < sum(measured["stages"].values()) <= measured["scoring"]
    assert measured["decoding"] > 0
    assert 1e8 < measured["peak_memory"] < 2e9
    assert "1 of 2 clips were not scored" in outcome.err
    assert set(tmp_path.rglob("*")) == before


def test_videos_need_their_suite(cli, videos):
    outcome = cli("benchmark", videos)
    assert (outcome.status, outcome.err.count("\n"), "--suite" in outcome.err) == (2, 1, True)
