"""Stage 1: learning from renders alone."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from idm.networks import Architecture, NetName
from idm.training.backgrounds import Backgrounds
from idm.training.imagenet import fresh_networks
from idm.training.loop import Plan, Report, check_destination, checkpoint_path, train
from idm.training.render_shards import fingerprint, kind_for, load_renders
from idm.weights import save_weights


def pretrain(
    renders: Path,
    out: Path,
    architecture: Architecture,
    examples: Mapping[NetName, int],
    report: Report,
    *,
    random_backgrounds: bool = True,
    seed: int = 0,
    backbone: Path | None = None,
) -> None:
    """Train each network on its number of `examples`, and write the weights to `out`."""
    check_destination(out)
    pictures = {kind: load_renders(renders, kind) for kind in sorted(set(map(kind_for, examples)))}
    networks = fresh_networks(architecture, seed, backbone)
    backgrounds = Backgrounds(seed, textured=random_backgrounds)
    background = "random" if random_backgrounds else "blank"
    for name, count in examples.items():
        source = pictures[kind_for(name)]
        plan = Plan(name, architecture, count, 1.0, seed, f"{fingerprint(source)} on {background}")
        train(getattr(networks, name), plan, [source], backgrounds, checkpoint_path(out, name), report)
    counts = {kind: len(source) for kind, source in pictures.items()}
    record = {"stage": 1, "renders": counts, "background": background, "examples": dict(examples), "seed": seed}
    save_weights(out, networks, [record])
