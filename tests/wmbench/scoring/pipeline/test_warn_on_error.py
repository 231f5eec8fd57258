import shutil

import wmbench
from wmbench.synthetic.demo.clips import clip_of


def broken(*_):
    raise IndexError("a bug")


def test_a_bug_in_an_explanation_costs_no_verdict(monkeypatch, tmp_path):
    parts = ["explanation.diagnose", "explanation.apparent_success", "extraction.track_objects"]
    for part in parts:
        monkeypatch.setattr(f"wmbench.scoring.pipeline.{part}", broken)
    video = shutil.copy(clip_of("pick", 1).path, tmp_path)
    (row,) = wmbench.score(video, "demo", tasks=["pick"], episode=0, out=tmp_path / "run").rows
    assert (row.status, row.success, row.failure.mode, row.apparent_success) == ("scored", False, "step_missed", None)
    assert sum("wmbench's fault" in warning and "a bug" in warning for warning in row.warnings) == len(parts)
