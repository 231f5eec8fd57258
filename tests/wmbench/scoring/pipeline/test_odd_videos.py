"""One run over videos with every kind of fault. Each gets its own row, and the sound ones are still scored."""

import av
import cv2
import numpy as np

import wmbench
from wmbench.inputs.video.decode import read_frames
from wmbench.inputs.video.encode import write_video
from wmbench.synthetic.demo.clips import CLIPS


def write_hour(path):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate=1, width=16, height=16, options={"preset": "ultrafast"})
        for _ in range(3600):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8), format="rgb24")))
        container.mux(stream.encode())


def test_each_fault_has_its_own_row_and_reason(cli, tmp_path):
    (tmp_path / "videos").mkdir()
    content, frames = CLIPS[0].path.read_bytes(), list(read_frames(CLIPS[0].path))
    faults = {
        "is empty": lambda path: path.touch(),
        "is truncated": lambda path: path.write_bytes(content[: len(content) * 3 // 4]),
        "is not a video, but text": lambda path: path.write_text("generation failed"),
        "one frame": lambda path: write_video(path, frames[:1], 10),
        "link": lambda path: path.symlink_to(tmp_path / "gone.mp4"),
        "lasts 3599 s": write_hour,
        "first frame of put_on_plate episode 0": lambda path: path.write_bytes(CLIPS[2].path.read_bytes()),
    }
    for sample, write in enumerate(faults.values()):
        write(tmp_path / f"videos/pick_0_seed{sample}.mp4")
    elsewhere = [np.random.default_rng(0).integers(0, 255, frames[0].shape, np.uint8)] * 4
    write_video(tmp_path / "videos/pick_0_seed7.mp4", frames[:1] + elsewhere, 10)
    (tmp_path / "videos/Pick-00_seed8").mkdir()
    for index, frame in enumerate(frames + elsewhere):
        cv2.imwrite(str(tmp_path / f"videos/Pick-00_seed8/{index}.png"), frame[..., ::-1])

    outcome = cli("score", "videos", "--suite", "demo", "--task", "pick", "--fps", 10, "--jobs", 1, "--out", "run")
    *rejected, left_at_once, cut = wmbench.load_run(tmp_path / "run").rows
    assert (outcome.status, "Traceback" in outcome.err) == (0, False)
    for row, reason in zip(rejected, faults, strict=True):
        assert (row.status, row.source in row.failure.message) == ("rejected", True)
        assert reason in row.failure.message
    assert (left_at_once.status, left_at_once.failure.mode) == ("scored", "scene_cut")
    assert (cut.success, cut.notes["cut_at"]) == (True, len(frames) / 10)
    assert "Pick-00_seed8: The video has a cut at" in outcome.err
