"""Make the weights that ship for the Franka from START, those that idm.sh trained. The same command resumes.

python -m results.idm_franka START VIDEOS CLONE WORK

They are trained on in both stages, for cameras as far away as those of the varied suites. WORK gets fr3.safetensors.
"""

import sys
from collections.abc import Mapping
from pathlib import Path

from idm.architecture import NetName
from idm.keypoints import Keypoints
from idm.recordings import load_with_suite
from idm.training.rendering import render_set
from idm.training.stages import Settings, adapt, pretrain
from idm.weights import read_weights, write_weights
from results.idm_weights import report
from wmbench.core.robot.model import FRANKA
from wmbench.inputs.suite.assets import find_assets
from wmbench.inputs.suite.load import load_suite

EXAMPLES: Mapping[NetName, int] = {"arm": 21_000, "hand": 41_600, "fingers": 112_000}
ADAPTING: Mapping[NetName, int] = {"arm": 1800, "hand": 4800, "fingers": 9600}
SEED = 1  # the start was trained with 0
LAG = 0.145  # s, as `adapt` estimated it for the start

if __name__ == "__main__":
    start, videos, clone, work = map(Path, sys.argv[1:])
    renders, first, second = (work / f"fr3.{step}" for step in ("renders", "stage1", "stage2"))
    episodes, keypoints = load_suite("varied-robot").episodes, Keypoints(read_weights(start).definition, FRANKA)
    cameras = [one.camera.seen_from(arm.world_from_base) for one in episodes for arm in one.scene.robots]
    render_set(renders, keypoints, {"arm": 8000, "fingers": 30_000}, SEED, cameras, 1, max)
    pretrain(renders, first, start, Settings(EXAMPLES, SEED), report)
    recordings = load_with_suite(videos, clone / "GT", find_assets(load_suite("robowm-robot"), clone))
    adapt(recordings, first, second, Settings(ADAPTING, SEED), report, renders=renders, lag=LAG)
    write_weights(work / "fr3.safetensors", read_weights(second), compact=True)
