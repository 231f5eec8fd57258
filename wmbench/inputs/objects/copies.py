"""The copies of objects' looks that runs and the cache keep. An object's solids are in each `episode.json`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from wmbench.core.scene.imported import Look
from wmbench.core.scene.scene import Model, Scene
from wmbench.core.scene.shapes import Imported, Part
from wmbench.inputs.objects.sources import LARGEST_FILE
from wmbench.inputs.robots.copies import DEPTH
from wmbench.utils.cache import shared_cache
from wmbench.utils.digests import stamp
from wmbench.utils.files import write_bytes

LOOKS = "looks"  # the folder in a run


def cache_folder() -> Path | None:
    shared = shared_cache(True)
    return shared and shared / "objects"


def store_looks(scenes: Iterable[Scene], run: Path) -> None:
    """Keep the looks of the objects from files in the folder of a `run`, which then needs none of those files."""
    parts = (part for scene in scenes for body in scene.bodies.values() for part in body.model.parts)
    write_looks(parts, run)


def write_looks(parts: Iterable[Part], folder: Path) -> list[Path]:
    looks = {part.look.sha256: part.look for part in parts if isinstance(part, Imported) and part.look}
    for look in looks.values():
        if look.content and _read(_path(look, folder)) != look:
            write_bytes(_path(look, folder), look.content)
    return [_path(look, folder) for look in looks.values()]


def with_look(part: Imported, folders: Iterable[Path]) -> Imported:
    """Give a part that was read from JSON its look's content, from the first of `folders` that has it whole."""
    if part.look is None:
        return part
    found = (_read(_path(part.look, folder)) for folder in folders)
    return part.model_copy(
        update={"look": next((one for one in found if one and one.sha256 == part.look.sha256), part.look)}
    )


def with_looks(model: Model, episode: Path) -> Model:
    """Give a stored model its looks, from the copies in or above the folder of an `episode`."""
    if not any(isinstance(part, Imported) for part in model.parts):
        return model
    folders = episode.resolve(), *episode.resolve().parents[:DEPTH]
    parts = tuple(with_look(part, folders) if isinstance(part, Imported) else part for part in model.parts)
    return model.model_copy(update={"parts": parts})


def _path(look: Look, folder: Path) -> Path:
    return folder / LOOKS / f"{look.sha256}.npz"


def _read(path: Path) -> Look | None:
    return _read_stamped(path, stamp(path)) if path.is_file() and path.stat().st_size <= LARGEST_FILE else None


@lru_cache(maxsize=64)  # a run's episodes share their looks
def _read_stamped(path: Path, _stamp: str | None) -> Look:
    return Look.of(path.read_bytes())
