"""Training a policy on demonstrations, in three stages that spend the costly steps where pictures matter."""

from __future__ import annotations

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch
from torch import Tensor

from wmbench.closed_loop.learning.demonstrations import Demonstrations, read_demonstrations
from wmbench.closed_loop.learning.network import KEYPOINTS, STRIDE, Head, Network
from wmbench.closed_loop.learning.optimisation import Checkpoint, minimise
from wmbench.closed_loop.learning.policy_file import Header, read_policy, write_policy
from wmbench.scoring.batch import Progress
from wmbench.utils.device import choose_device
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import make_folder

CHUNK = 2.0  # s of actions that are predicted at once
PICTURE_BATCH, HEAD_BATCH = 16, 128  # frames
RATE, TUNING_RATE = 3e-3, 1e-3
BLIND_STEPS, TUNING_STEPS = 0.5, 2  # for each step on pictures
STATE_NOISE = 0.1  # standard deviations; without it, copying the joints would be easier than looking
KEYPOINT_NOISE = 0.005  # half picture sides
BACKGROUND_FRAMES = 200
LEAST_SPREAD = 0.01  # rad or m; a value that varies less is not scaled up further


@dataclass(frozen=True)
class Training:
    header: Header
    remarks: list[str]


def train_policy(
    demos: Path, out: Path, *, steps: int, seed: int = 0, progress: Callable[..., None] | None = None
) -> Training:
    """Train a policy, or go on with an interrupted training. It uses a GPU if there is one.

    Args:
        demos: A LeRobot dataset, as `wmbench demos` writes it.
        out: The `.safetensors` file to write. Until it is done, a checkpoint lies beside it.
        steps: Updates on pictures. With 0 the policy is untrained.
        seed: Draws the first weights and the batches.
        progress: Is told how many steps are done, of how many, and the stage's name.
    """
    if out.suffix != ".safetensors" or out.is_dir():
        raise WmbenchError(f"--out is {out}, and must be a file's name that ends in .safetensors.")
    if steps < 0 or not 0 <= seed < 2**32:
        raise WmbenchError(f"The steps cannot be negative, and the seed must be from 0 to {2**32 - 1}.")
    device, data = choose_device(), read_demonstrations(demos)
    header = _describe(data, steps, seed)
    checkpoint = Checkpoint(out.with_name(f"{out.name}.checkpoint"), header.model_dump_json())
    if not _is_written(out, header):
        checkpoint.read()  # one of another training is refused before any work
        make_folder(out.parent)
        with torch.random.fork_rng(devices=[]), torch.enable_grad():
            torch.default_generator.manual_seed(seed)
            network = _fit(header, data, device, checkpoint, progress or (lambda *_, label: None))
        write_policy(out, header, network)
        checkpoint.path.unlink(missing_ok=True)
    return Training(header, _remark(data))


def _describe(data: Demonstrations, steps: int, seed: int) -> Header:
    return Header(
        robot=data.robot,
        rate=data.fps,
        size=data.size,
        values=data.states.shape[1],
        chunk=math.ceil(CHUNK * data.fps),
        demonstrations=digest(data.pictures, data.states, data.actions, data.lengths),
        episodes=len(data.lengths),
        steps=steps,
        seed=seed,
    )


def _is_written(out: Path, header: Header) -> bool:
    """Tell whether `out` is the result of this very training, and raise if it is any other file."""
    if not out.exists():
        return False
    with suppress(WmbenchError):
        if read_policy(out)[0] == header:
            return True
    raise WmbenchError(f"{out} exists, and would be lost. Choose another --out.")


def _remark(data: Demonstrations) -> list[str]:
    remarks = [f"Left out, since they fail: {data.failures} of the episodes."] if data.failures else []
    if len(data.tasks) > 1:
        remarks.append(f"The policy reads no prompt, so it must tell the {len(data.tasks)} tasks apart by sight.")
    return remarks


def _fit(header: Header, data: Demonstrations, device: str, saved: Checkpoint, tell: Callable[..., None]) -> Network:
    network, steps = header.make_network(), header.steps
    pictures, actions = torch.from_numpy(data.pictures), torch.from_numpy(data.actions)
    network.keypoints.background.copy_(pictures[torch.randperm(len(pictures))[:BACKGROUND_FRAMES]].median(0).values)
    network.mean.copy_(actions.mean(0))
    network.spread.copy_(actions.std(0, correction=0).clamp(min=LEAST_SPREAD))
    if steps:
        network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        numbers = (torch.from_numpy(one).to(device) for one in (data.states, data.chunks(header.chunk)))
        frames = _Frames(pictures, *map(network.standardise, numbers))
        weights = _weigh_frames(frames, math.ceil(BLIND_STEPS * steps), partial(tell, label="Weighing frames"))
        _learn_to_see(network, frames, weights, steps, saved, partial(tell, label="Learning from pictures"))
        _tune_head(network, frames, weights + weights.mean(), TUNING_STEPS * steps, partial(tell, label="Tuning"))
    return network


@dataclass(frozen=True, eq=False)
class _Frames:
    pictures: Tensor  # (N, height, width, 3) bytes, on the CPU
    states: Tensor  # (N, values), standardised
    chunks: Tensor  # (N, steps, values), likewise

    def errors(self, head: Head, keypoints: Tensor, rows: Tensor) -> Tensor:
        """Compute the mean absolute error (B,) of the chunks that `head` predicts for these `rows` (B,)."""
        return (head(keypoints, _jitter(self.states[rows], STATE_NOISE)) - self.chunks[rows]).abs().mean((1, 2))


def _weigh_frames(frames: _Frames, steps: int, progress: Progress) -> Tensor:
    """Weigh each frame (N,) by how badly its actions are predicted from the joints alone.

    Most frames only go on with a motion, and teach little about looking (Wen and co-authors, arXiv:2106.06452).
    """
    count, chunk, values = frames.chunks.shape
    head, unseen = Head(values, chunk).to(frames.states.device), frames.states.new_zeros(count, 2 * KEYPOINTS)

    def loss() -> Tensor:
        rows = torch.randint(count, (HEAD_BATCH,))
        return frames.errors(head, unseen[rows], rows).mean()

    minimise(loss, head, steps, RATE, progress=progress)
    with torch.no_grad():
        return frames.errors(head, unseen, torch.arange(count)).square().cpu()


def _learn_to_see(
    network: Network, frames: _Frames, weights: Tensor, steps: int, checkpoint: Checkpoint, progress: Progress
) -> None:
    def loss() -> Tensor:
        rows, (top, left) = torch.multinomial(weights, PICTURE_BATCH, True), torch.randint(STRIDE, (2,)).tolist()
        keypoints = network.keypoints(frames.pictures[rows].to(frames.states.device), top, left)
        return frames.errors(network.head, keypoints, rows).mean()

    minimise(loss, network, steps, RATE, checkpoint, progress)


def _tune_head(network: Network, frames: _Frames, weights: Tensor, steps: int, progress: Progress) -> None:
    """Train the head alone, on keypoints that are found once. Its steps are cheap, and make the motion exact."""
    with torch.no_grad():
        batches = frames.pictures.split(PICTURE_BATCH)
        keypoints = torch.cat([network.keypoints(batch.to(frames.states.device)) for batch in batches])

    def loss() -> Tensor:
        rows = torch.multinomial(weights, HEAD_BATCH, True)
        return frames.errors(network.head, _jitter(keypoints[rows], KEYPOINT_NOISE), rows).mean()

    minimise(loss, network.head, steps, TUNING_RATE, progress=progress)


def _jitter(values: Tensor, sigma: float) -> Tensor:
    return values + sigma * torch.randn(values.shape).to(values.device)
