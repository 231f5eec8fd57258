"""Where Blender is, and how long it is given for a picture."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any, Literal

from wmbench.sim import usd
from wmbench.sim.physx.client import client_for, find_python
from wmbench.utils.errors import NotInstalledError, WmbenchError

Quality = Literal["draft", "fine"]
VARIABLE = "WMBENCH_BLENDER_PYTHON"
ADVICE = (
    "Give it an environment of its own, since it needs an older NumPy: "
    f"python3.11 -m venv blender && blender/bin/pip install bpy==5.0.1 && export {VARIABLE}=$PWD/blender/bin/python"
)


@dataclass(frozen=True)
class Effort:
    shrink: int  # pixels of the picture along the side of a traced one
    settings: dict[str, Any]  # of Cycles


EFFORTS = {
    "draft": Effort(
        2,
        {
            "samples": 3,
            "max_bounces": 2,
            "filter_width": 1.0,
            "denoising_quality": "FAST",
            "denoising_prefilter": "NONE",
        },
    ),
    "fine": Effort(
        1,
        {
            "samples": 24,
            "max_bounces": 4,
            "filter_width": 1.5,
            "denoising_quality": "HIGH",
            "denoising_prefilter": "FAST",
        },
    ),
}


def find_blender() -> str:
    """Find the Python that has Blender, or raise `WmbenchError` with the way to install it. Nothing is started."""
    if not os.environ.get(VARIABLE):
        raise NotInstalledError(f"Path tracing needs Blender. {ADVICE}")
    usd.check_installed("Path tracing")
    return find_python(VARIABLE, ADVICE)


def ask_blender(verb: str, **details: Any) -> dict[str, Any]:
    """Send a request to this process's one Blender."""
    try:
        return client_for(find_blender(), "wmbench.render.cycles.blender:Cycles").ask(verb, **details)
    except (RuntimeError, OSError) as error:
        raise WmbenchError(f"Blender, in {os.environ[VARIABLE]}, could not trace ({error}). {ADVICE}") from error
