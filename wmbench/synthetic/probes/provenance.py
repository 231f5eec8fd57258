"""The mark in a video's comment that ties it to the case and the model of `probe run` that it was made of."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import av

from wmbench.inputs.video.readers.packets import open_input
from wmbench.synthetic.probes.case_folder import INPUTS, Case, CaseFolder
from wmbench.synthetic.probes.commands import Commands
from wmbench.utils.digests import Digests, digest

_LENGTH = 16  # characters of a hash
_MARK = re.compile(r"wmbench probe run: case (\w+), model (\w+)\.")


@dataclass(frozen=True)
class Origin:
    case: str  # the hash of what the model was given
    model: str  # the hash of its name, its source and its settings

    def __str__(self) -> str:
        return f"wmbench probe run: case {self.case}, model {self.model}."


def read_origin(video: Path) -> Origin | None:
    """Read the mark of a video, or return None if it has none."""
    with suppress(OSError, av.FFmpegError):
        if video.is_file():
            with video.open("rb") as file, open_input(file, "mp4") as container:
                found = _MARK.search(container.metadata.get("comment", ""))
            return Origin(*found.groups()) if found else None
    return None


def hash_case(cases: CaseFolder, case: Case) -> str | None:
    """Hash a case's actions and first frame, or return None if its inputs have been moved away."""
    given = cases.folder / INPUTS / case.stem
    if not given.with_suffix(".npz").exists():
        return None
    return digest(Commands.load(given.with_suffix(".npz")), Digests().of(given.with_suffix(".png")))[:_LENGTH]
