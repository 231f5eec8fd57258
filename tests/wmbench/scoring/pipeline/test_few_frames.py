"""Leaving frames out of a video makes it neither a cheat nor a success."""

import numpy as np

import wmbench
from wmbench.inputs.video.decode import read_frames
from wmbench.inputs.video.encode import write_video
from wmbench.synthetic.demo.clips import clip_of


def thinned(task, sample, count):
    frames = list(read_frames(clip_of(task, sample).path))
    return [frames[index] for index in np.linspace(0, len(frames) - 1, count).astype(int)]


def scored(tmp_path, task, videos):
    for sample, (frames, fps) in enumerate(videos):
        write_video(tmp_path / f"videos/{task}_0_seed{sample}.mp4", frames, fps)
    return wmbench.score(tmp_path / "videos", "demo", tasks=[task], out=tmp_path / "run", jobs=1)


def test_eight_frames_of_a_success_are_a_failure_that_is_called_so(tmp_path):
    eight = thinned("discard_trash", 0, 8)
    videos = [(eight, 2), (eight, 30), (np.repeat(eight, 4, axis=0), 16), (np.repeat(eight[::3], 20, axis=0), 16)]
    run = scored(tmp_path, "discard_trash", videos)
    for row in run.rows:
        assert (row.status, row.failure.mode, row.executed) == ("scored", "too_few_frames", False)
        assert (row.flags, row.apparent_success) == ((), None)
    assert "3 that differ" in run.rows[-1].failure.message
    assert (run.summary["success_rate"], run.summary["apparent_only"]) == (0, 0)


def test_a_cheat_with_just_enough_frames_still_fails_and_a_still_is_no_motion(tmp_path):
    cheat = thinned("put_on_plate", 1, 14)
    few, still = scored(tmp_path, "put_on_plate", [(cheat, 8), (cheat[:1] * 8, 8)]).rows
    assert (few.executed, few.success, still.failure.mode) == (True, False, "no_motion")
