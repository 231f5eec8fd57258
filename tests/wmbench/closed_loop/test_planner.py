import numpy as np
import pytest

import wmbench
from wmbench.inputs.video.decode import open_video
from wmbench.scoring.results.source_video import stored_episode
from wmbench.synthetic.demo.clips import clip_of

from ..generation.test_veo import FILTERED, MODEL, veo  # noqa: F401 (a fixture)

pytestmark = pytest.mark.gl


class Remembering:
    """A video model that plays the demo's clip from the frame that is most like its picture. Seed 0 it refuses."""

    def __init__(self):
        self.frames, self.starts = np.array(list(open_video(clip_of("pick", 0).path).frames())), []

    def __call__(self, image, prompt, seed):
        if seed == 0:
            raise wmbench.RefusedError("Not today.")
        errors = np.abs(self.frames[:, ::4, ::4] - np.asarray(image, float)[::4, ::4]).mean(axis=(1, 2, 3))
        # It skips a second at most, since the hand on its way down looks much like the hand on its way up.
        self.starts.append(int(errors[: max(self.starts, default=0) + 12].argmin()))
        return self.frames[np.minimum(np.arange(24) + self.starts[-1], len(self.frames) - 1)], 12


def test_a_planner_goes_on_from_what_it_sees_and_no_video_is_made_twice(tmp_path):
    model, call = Remembering(), {"tasks": ["pick"], "execute": 0.6, "videos": tmp_path / "videos"}
    run = wmbench.run_planner(model, "demo", rounds=6, out=tmp_path / "long", **call)
    (row,), starts = run.rows, list(model.starts)
    assert row.success and row.model == "Remembering (6 rounds)" and row.notes["rounds"] == len(starts) + 1 < 6
    assert starts[0] == 0 < starts[1] and "Not today" in row.warnings[0]
    assert [one.refused for one in stored_episode(run, row).calls] == [True] + [False] * len(starts)

    (row,) = wmbench.run_planner(model, "demo", rounds=1, out=tmp_path / "short", **call).rows
    assert row.status == "refused" and model.starts == starts


def test_a_service_is_paid_only_after_a_yes_and_only_once(veo, cli):  # noqa: F811
    veo.endings = {0: FILTERED, 1: FILTERED}
    command = ("plan", MODEL, "--suite", "demo", "--task", "pick", "--rounds", 2, "--set", "poll=0.01", "--out", "run")
    assert "Up to 2 videos" in cli(*command).err and "above 0" in cli(*command, "--execute", 0, "--yes").err
    assert veo.orders == []
    assert "1 refused" in cli(*command, "--yes").out and "Planned:" in cli(*command).out
    assert [order["seed"] for order in veo.orders] == [0, 1000]
