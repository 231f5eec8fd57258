"""The two stages of training: on renders alone, and then on real, unmasked videos with joint logs."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from idm.architecture import Architecture, NetName
from idm.inference.model import Model
from idm.keypoints import Keypoints
from idm.networks import best_device
from idm.recordings import Recording, estimate_lag
from idm.tracking import track
from idm.training.backgrounds import make_atlas, read_photographs
from idm.training.batches import Material, Plan
from idm.training.loop import Report, check_destination, checkpoint_path, train
from idm.training.placement import define_keypoints
from idm.training.real_frames import backdrop, labelled_frames
from idm.training.render_shards import fingerprint, kind_for, load_renders, rendered_robot
from idm.training.weights import fresh_networks, inherit_networks, load_weights, save_weights, weights_of
from idm.weights import History, read_weights
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import sha256

INHERITING_RATE = 0.5  # share of the peak; more would forget what another robot's networks know of real video
ADAPTING_RATE = 0.2  # share of stage 1's; more would forget the poses and cameras that the recordings lack


@dataclass(frozen=True)
class Settings:
    """What both stages take."""

    examples: Mapping[NetName, int]  # shown to each network
    seed: int = 0
    backbone: Path | None = None  # ResNet-18 weights; by default they are downloaded
    photographs: Path | None = None  # a folder of pictures to put behind renders, besides random patterns
    jobs: int = 1  # processes that feed a GPU


def pretrain(
    renders: Path, out: Path, start: Path | Architecture, settings: Settings, report: Report, *, blank: bool = False
) -> None:
    """Train each network on `renders`, in front of random backgrounds or a `blank` one. Write the weights to `out`.

    They start from the weights in `start`, which may be any robot's, or from ImageNet's if it is an architecture.
    """
    check_start_is_kept(start, out)
    check_destination(out)
    robot, examples, seed = rendered_robot(renders), settings.examples, settings.seed
    pictures = {kind: load_renders(renders, kind) for kind in sorted(set(map(kind_for, examples)))}
    photographs = read_photographs(settings.photographs) if settings.photographs else []
    if isinstance(start, Path):
        parent = read_weights(start)
        known = parent.definition  # a robot's own weights keep their keypoints
        networks = inherit_networks(parent, define_keypoints(robot, known) if known.mismatch(robot) else known)
        rate = INHERITING_RATE
        origin = {"start": {"robot": parent.definition.robot, "sha256": sha256(start)}}
    else:
        networks, rate, origin = fresh_networks(start, define_keypoints(robot), seed, settings.backbone), 1.0, {}
    keypoints = Keypoints(networks.definition, robot)
    atlas = np.zeros((2, 2, 3), np.uint8) if blank else make_atlas(seed, photographs)
    background, device = "blank" if blank else "random", best_device().type
    for name, count in examples.items():
        source = pictures[kind_for(name)]
        data = f"{fingerprint(source)} on {background} and {len(photographs)} photographs" + (
            f" {origin}" if origin else ""
        )
        plan = Plan(name, networks.architecture, count, rate, seed, data, device)
        material = Material(keypoints, [source], atlas)
        train(getattr(networks, name), plan, material, checkpoint_path(out, name), report, settings.jobs)
    counts = {kind: len(source) for kind, source in pictures.items()}
    record = {"stage": 1, "renders": counts, "background": background, "photographs": len(photographs)}
    record |= origin | {"examples": dict(examples), "seed": seed, "device": device}
    save_weights(out, networks, [record], robot)


def adapt(
    recordings: Sequence[Recording],
    start: Path | Architecture,
    out: Path,
    settings: Settings,
    report: Report,
    *,
    renders: Path | None = None,
    lag: float | None = None,
) -> float:
    """Train from the weights in `start`, or from ImageNet's if it is an architecture. Returns the lag in seconds.

    With `renders`, half of each batch comes from them.
    """
    robot, examples, seed = recordings[0].robot.model, settings.examples, settings.seed
    history: History = []
    check_start_is_kept(start, out)
    if isinstance(start, Path):
        (networks, history), rate, origin = load_weights(start), ADAPTING_RATE, sha256(start)
    elif lag is None:
        raise WmbenchError("Untrained networks cannot estimate the lag. Give it with --lag.")
    else:
        networks, rate, origin = (
            fresh_networks(start, define_keypoints(robot), seed, settings.backbone),
            1.0,
            "ImageNet",
        )
    keypoints = Keypoints(networks.definition, robot)
    check_destination(out)
    if renders and (shown := rendered_robot(renders).name) != robot.name:
        raise WmbenchError(f"{renders} shows the robot {shown}, not {robot.name}. Give other --renders.")
    rendered = {kind: load_renders(renders, kind) for kind in set(map(kind_for, examples))} if renders else {}
    if lag is None:
        model = Model(weights_of(networks, history))
        lag = estimate_lag(recordings, [track(model, r.clip, r.robot) for r in recordings])

    by_recording = [labelled_frames(recording, lag) for recording in recordings]
    if not all(by_recording):
        raise WmbenchError(f"With a lag of {lag:g} s, a video and its log do not overlap. --lag is in seconds.")
    real, device = [picture for pictures in by_recording for picture in pictures], best_device().type
    photographs = [backdrop(pictures, keypoints) for pictures in by_recording] if renders else []
    photographs += read_photographs(settings.photographs) if settings.photographs else []
    atlas = make_atlas(seed, photographs)
    for name, count in examples.items():
        sources = [real, rendered[kind_for(name)]] if renders else [real]
        data = " ".join([origin, *map(fingerprint, sources), f"and {len(photographs)} photographs"])
        # Stage 1's seed would replay stage 1's augmentations.
        plan = Plan(name, networks.architecture, count, rate, seed + len(history), data, device)
        material = Material(keypoints, sources, atlas)
        train(getattr(networks, name), plan, material, checkpoint_path(out, name), report, settings.jobs)
    record = {"stage": 2, "recordings": {recording.name: recording.sha256 for recording in recordings}, "lag": lag}
    record |= {"with_renders": renders is not None, "examples": dict(examples), "seed": seed, "device": device}
    save_weights(out, networks, [*history, record], robot)
    return lag


def check_start_is_kept(start: Path | Architecture, out: Path) -> None:
    """Refuse to write over the weights that a training starts from."""
    if isinstance(start, Path) and out.exists() and start.exists() and out.samefile(start):
        raise WmbenchError(f"{out} holds the starting weights, which would be lost. Choose another --out.")
