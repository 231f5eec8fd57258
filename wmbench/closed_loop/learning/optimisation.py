"""A seeded training loop that can be interrupted."""

from __future__ import annotations

import pickle
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from wmbench.scoring.batch import Progress
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import replacing

CHECKPOINT_EVERY = 10.0  # s
WARM_UP = 0.05  # share of the steps


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    key: str  # of the data and the settings, with the format's version

    def read(self) -> dict | None:
        """Return what was saved, or None if nothing was."""
        if not self.path.exists():
            return None
        try:
            saved = dict(torch.load(self.path, "cpu", weights_only=True))
        except (pickle.UnpicklingError, RuntimeError, EOFError, TypeError, ValueError, OSError) as error:
            raise WmbenchError(f"{self.path} is damaged. Remove it to train from the start.") from error
        if saved.get("key") != self.key:
            cause = f"{self.path} belongs to a training with other demonstrations or settings"
            raise WmbenchError(f"{cause}. Choose another --out, or remove it.")
        return saved

    def write(self, state: dict) -> None:
        with replacing(self.path) as temporary, temporary.open("wb") as file:
            torch.save({"key": self.key, **state}, file)


def minimise(
    loss: Callable[[], Tensor],
    module: nn.Module,
    steps: int,
    rate: float,
    checkpoint: Checkpoint | None = None,
    progress: Progress | None = None,
) -> None:
    """Train `module` in place. `loss` must draw from torch's own generator on the CPU, which a checkpoint keeps."""
    optimiser, done = torch.optim.AdamW(module.parameters(), rate, betas=(0.9, 0.98), fused=True), 0
    if saved := checkpoint and checkpoint.read():
        module.load_state_dict(saved["module"])
        optimiser.load_state_dict(saved["optimiser"])
        torch.set_rng_state(saved["generator"])
        done = saved["step"]
    written = time.monotonic()
    for step in range(done + 1, steps + 1):
        share = (step - 0.5) / steps
        optimiser.param_groups[0]["lr"] = rate * min(share / WARM_UP, (1 - share) / (1 - WARM_UP))
        optimiser.zero_grad()
        loss().backward()
        nn.utils.clip_grad_norm_(module.parameters(), 1.0)
        optimiser.step()
        if checkpoint and (step == steps or time.monotonic() - written > CHECKPOINT_EVERY):
            state = {"module": module.state_dict(), "optimiser": optimiser.state_dict()}
            checkpoint.write({**state, "generator": torch.get_rng_state(), "step": step})
            written = time.monotonic()
        if progress:
            progress(step, steps)
