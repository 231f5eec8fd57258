"""What a file's path says of its task, episode, sample and model, in each layout that is read."""

from __future__ import annotations

import re
from dataclasses import dataclass
from pathlib import Path

_PLAIN = re.compile(r"episode_([0-9]+)(?:_seed([0-9]+))?", re.IGNORECASE)
_REFERENCE = re.compile(r"([0-9]+)_(.+)_rgb", re.IGNORECASE)
# RoboWM-Bench blacks out half of a two-handed video. Its script and its README name the copies differently.
_HALF_BLACK = re.compile(r"[0-9]+_.+_(?:rgb_(?:left|right)_black|(?:left|right)_black_rgb)", re.IGNORECASE)
_NOT_EPISODES = ("pose.jsonl", "manifest.jsonl")  # RoboWM-Bench's object poses, and what `wmbench inputs` writes


@dataclass(frozen=True)
class Name:
    task: str  # as the folder spells it, which may be an alias
    episode: int
    sample: int = 0
    model: str | None = None  # only RoboWM-Bench's names tell it


def is_by_product(path: Path) -> bool:
    """Whether the file is known to lie among episodes without being one."""
    return path.name in _NOT_EPISODES or bool(_HALF_BLACK.fullmatch(path.stem))


def read_name(path: Path, folder: Path) -> Name | None:
    """Read `<task>/episode_000003[_seed2]` or `<task>/[3/]3_<model>_rgb`.

    `folder` holds the tasks, or is one of them. A deeper file may well be another model's, and has no name.
    """
    above, depth = path.absolute().parent, len(path.relative_to(folder).parts)
    if plain := _PLAIN.fullmatch(path.stem):
        name = Name(above.name, int(plain[1]), int(plain[2] or 0))
    elif reference := _REFERENCE.fullmatch(path.stem):
        if re.fullmatch(f"0*{int(reference[1])}", above.name):
            above, depth = above.parent, depth - 1
        name = Name(above.name, int(reference[1]), model=reference[2])
    else:
        return None
    return name if depth <= 2 else None
