"""All steps from a robot's description to its weights. Each keeps its work, so the same call resumes."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from idm.architecture import Architecture, NetName
from idm.keypoints import Keypoints
from idm.recordings import Recording
from idm.training.loop import Report, check_destination
from idm.training.placement import define_keypoints
from idm.training.render_shards import Kind
from idm.training.rendering import render_set
from idm.training.stages import Settings, adapt, check_start_is_kept, pretrain
from idm.training.weights import find_backbone
from idm.weights import SHIPPED, read_weights, shipped_robots
from wmbench.core.camera import Camera
from wmbench.core.robot.model import RobotModel


@dataclass(frozen=True)
class Effort:
    renders: Mapping[Kind, int]
    pretraining: Mapping[NetName, int]  # examples
    adapting: Mapping[NetName, int]

    def scaled(self, factor: float) -> Effort:
        return Effort(*({key: max(round(factor * n), 1) for key, n in part.items()} for part in vars(self).values()))


EFFORTS = {
    "cpu": Effort(
        {"arm": 4_000, "fingers": 8_000},
        {"arm": 8_400, "hand": 25_600, "fingers": 64_000},
        {"arm": 2_400, "hand": 6_400, "fingers": 12_800},
    ),
    "cuda": Effort(
        {"arm": 12_000, "fingers": 12_000},
        {"arm": 128_000, "hand": 256_000, "fingers": 192_000},
        {"arm": 25_600, "hand": 48_000, "fingers": 38_400},
    ),
}
FROM_SCRATCH = 5  # times the renders and stage 1's examples, for networks that have seen no robot


def default_start(robot: RobotModel) -> Path:
    """Choose the weights that ship for `robot`, or else the Franka's, which have seen the most."""
    return shipped_robots().get(robot.name, SHIPPED)


def train_robot(
    robot: RobotModel,
    out: Path,
    start: Path | Architecture,
    effort: Effort,
    settings: Settings,
    progress: Callable[[int, int], None],
    report: Report,
    *,
    cameras: Sequence[Camera] = (),
    recordings: Sequence[Recording] = (),
    lag: float | None = None,
) -> None:
    """Render `robot`, train on the renders and then on any `recordings`, and write the weights to `out`.

    Args:
        robot: Any robot.
        out: The weights' file. Renders and checkpoints go beside it.
        start: Any robot's weights to start from, or the size of networks that start from ImageNet's.
        effort: The numbers of renders and examples, which replace those of `settings`.
        settings: The seed, the backbone, the photographs and the number of processes.
        progress: Is told how many pictures are rendered, of how many.
        report: Is told of the training's steps.
        cameras: In the base frame. Half of the renders are from near them.
        recordings: Real videos with their logs.
        lag: The seconds by which they trail their logs. By default it is estimated.
    """
    check_destination(out)
    if isinstance(start, Path):  # a start that is missing shows before the rendering
        check_start_is_kept(start, out)
        read_weights(start)
    else:
        settings = replace(settings, backbone=find_backbone(settings.backbone))
        effort = replace(effort.scaled(FROM_SCRATCH), adapting=effort.adapting)
    renders, first = (out.with_name(f"{out.name}.{step}") for step in ("renders", "stage1"))
    keypoints = Keypoints(define_keypoints(robot), robot)
    render_set(renders, keypoints, effort.renders, settings.seed, cameras, settings.jobs, progress)
    pretrain(renders, first if recordings else out, start, replace(settings, examples=effort.pretraining), report)
    if recordings:
        adapt(recordings, first, out, replace(settings, examples=effort.adapting), report, renders=renders, lag=lag)
