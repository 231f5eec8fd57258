import json
import re
import shutil
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pytest

import wmbench
from wmbench.core.trace import Trace
from wmbench.explain.apparent.tracks import Tracks
from wmbench.explain.evidence import Evidence
from wmbench.inputs.video.decode import open_video
from wmbench.inputs.video.encode import write_video
from wmbench.scoring.results.source_video import stored_episode
from wmbench.synthetic.demo.clips import clip_of
from wmbench.utils.files import sha256

SIZE, FPS, FRAMES = (160, 90), 4, 16


@dataclass
class Study:
    """A run of `pick`, whose sample 0 succeeds and whose sample 1 only looks done, and its videos."""

    run: Path
    videos: Path

    def folder(self, sample):
        return self.run / f"episodes/pick/episode_000000_seed{sample}"

    def rows(self):
        return [json.loads(line) for line in (self.run / "results.jsonl").read_text().splitlines()]

    def write_rows(self, rows):
        (self.run / "results.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))

    def edit(self, settings=(), **info):
        content = json.loads((self.run / "run.json").read_text()) | info
        content["settings"].update(settings)
        (self.run / "run.json").write_text(json.dumps(content))

    def copy(self, to, **settings):
        copied = Study(shutil.copytree(self.run, to), self.videos)
        copied.edit(settings)
        return copied


@pytest.fixture(scope="session")
def log_run(tmp_path_factory, write_log):
    folder = tmp_path_factory.mktemp("logs")
    for sample in (0, 1):
        write_log(folder / f"logs/pick/episode_000000_seed{sample}.json", "pick", clip_of("pick", sample).cheat)
    return wmbench.execute(folder / "logs", "demo", out=folder / "run", tasks=["pick"], cache=False)


@pytest.fixture(scope="session")
def shared_study(log_run, tmp_path_factory):
    """The logs' run with videos and evidence added, which spares the tests an extractor. Frames get ever brighter."""
    folder = tmp_path_factory.mktemp("study")
    study = Study(shutil.copytree(log_run.folder, folder / "run"), folder / "videos")
    rows = study.rows()
    for row, scored in zip(rows, log_run.rows, strict=True):
        row["source"] = row["source"].replace(".json", ".mp4")
        video, setup = study.videos / row["source"], stored_episode(log_run, scored).setup
        write_video(video, [np.full((*SIZE[::-1], 3), 10 * i + row["sample"], np.uint8) for i in range(FRAMES)], FPS)
        time, still = open_video(video).time, np.zeros((FRAMES, 1))
        keypoints = np.tile([[20.0, 20.0], [40.0, 20.0], [np.nan, np.nan]], (FRAMES, 1, 1, 1))
        trace = Trace(time, keypoints, np.array([[0, 1], [1, 2]]), still + 0.002, 0.012, still, "arm")
        rising = np.outer(time, [0, 0, 0.05])
        tracks = Tracks(time, {"item": np.tile([20.0, 70.0], (FRAMES, 1))}, {"item": rising})
        evidence = Evidence(setup.camera.resized(*SIZE), time, None, trace, tracks)
        (study.folder(row["sample"]) / "evidence.npz").write_bytes(evidence.to_bytes())
        (study.folder(row["sample"]) / "episode.json").write_bytes(
            replace(setup, source_sha256=sha256(video)).to_bytes()
        )
        row |= {"apparent_success": True, "appearance": "The cube rises.", "notes": {"camera_drift": 0.0}}
    rows[1]["failure"] |= {"mode": "missed_grasp", "time": 2.5, "message": "The fingers closed beside the cube."}
    study.write_rows(rows)
    settings = {"command": "score", "input": str(study.videos), "model": "mine", "extractor": "idm"}
    ceiling = {"ceiling": "5/6 real ones pass.", "ceiling_counts": {"successes": 5, "trials": 6}}
    study.edit(settings, extractor={"name": "idm", **ceiling})
    return study


@pytest.fixture
def study(shared_study, tmp_path):
    """A copy that a test may change."""
    videos = shutil.copytree(shared_study.videos, tmp_path / "my videos")
    return Study(shared_study.copy(tmp_path / "run", input=str(videos)).run, videos)


@pytest.fixture(scope="session")
def listed():
    """The episodes of a page, each with the data that it would load under `loaded`."""

    def read(page):
        index = json.loads(re.search(r'id="index">(.*?)</script>', page.read_text(encoding="utf-8"))[1])
        for episode in index["episodes"]:
            episode |= index["runs"][episode["run"]]
            if "data" in episode:
                script = (page.with_name(f"{page.stem}_files") / f"{episode['data']}.js").read_text()
                episode["loaded"] = json.loads(script[script.index("{") : script.rindex(")")])
        return index["episodes"]

    return read
