"""`wmbench policy train`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wmbench.cli import options
from wmbench.cli.output import progress_bar, resumable, say, warn
from wmbench.utils.errors import require


def train(
    demos: Annotated[Path, Argument(help="A LeRobot dataset that `wmbench demos` wrote.")],
    out: Annotated[Path, Option(help="The .safetensors file to write. The same command resumes a training.")],
    steps: Annotated[int, Option(min=0, help="Updates on pictures. 0 writes an untrained policy.")] = 1000,
    seed: Annotated[int, Option(min=0, help="Draws the first weights and the batches.")] = 0,
    device: options.Device = None,
) -> None:
    """Train a small image policy on demonstrations.

    It imitates the successful episodes, from their pictures, joints and actions alone.

    Example: wmbench policy train demos --out policy.safetensors
    """
    require(["torch"], "Training", "train")
    with resumable(), progress_bar("Reading", lines=True) as progress:
        from wmbench.closed_loop.learning.training import train_policy

        training = train_policy(demos, out, steps=steps, seed=seed, progress=progress)
    warn(*training.remarks)
    state = f"has learnt from {training.header.episodes} episodes" if steps else "is untrained"
    say(f"The policy {out} {state}. Evaluate it with `wmbench policy run`.")
