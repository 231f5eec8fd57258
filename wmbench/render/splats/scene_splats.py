"""The folder of splat files that gives a suite's scenes their looks."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from wmbench.core.scene.scene import Scene
from wmbench.render.splats.files import read_splats
from wmbench.render.splats.gaussians import Splats

BACKGROUND = "background.ply"


@dataclass(frozen=True, eq=False)
class Looks:
    background: Splats  # the table and the room, in the world
    bodies: Mapping[str, Splats]  # each in its own frame; an object that has none is drawn from its parts


def model_file(folder: Path, model: str) -> Path:
    return folder / "models" / f"{model}.ply"


def read_looks(folder: Path, scene: Scene) -> Looks:
    files = {name: model_file(folder, body.kind) for name, body in scene.bodies.items() if body.kind}
    bodies = {name: read_splats(path) for name, path in files.items() if path.exists()}
    return Looks(read_splats(folder / BACKGROUND), bodies)
