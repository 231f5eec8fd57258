"""How a run of `policy run --world` is known, and what it adds to a row.

Its `settings.world` has the model's `name` and `revision`, and whether it is a `stand_in`. Each episode's folder has
the video, `imagined.mp4`. A row's verdict is that of the same actions in the twin, and its `apparent_success` is the
video's. Its `notes` have:

    imagined_progress, executed_progress: From 0 to 5, in the video and of the same actions in the twin.
    direct_progress: The same of the policy run in the twin alone, where it sees what really happens. 5 is a success.
    parted_at: The seconds at which the video and the twin parted, if they did.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # the command line imports this module before it knows the command
    from wmbench.scoring.results.run_folder import Run

IMAGINED, EXECUTED, DIRECT, PARTED = "imagined_progress", "executed_progress", "direct_progress", "parted_at"
DONE = 5  # the progress of a success
SIMULATOR, ALWAYS_SUCCEEDS = "simulator", "always-succeeds"
STAND_INS = {
    SIMULATOR: "Stand-in: `simulator` is no world model. It is wmbench's own simulation, rendered.",
    ALWAYS_SUCCEEDS: "Stand-in: `always-succeeds` is no world model. It plays a scripted success, whatever it is told.",
}


def world_of(run: Run) -> dict[str, Any] | None:
    """Return what a run records of its world model, or None if it had none."""
    return run.info["settings"].get("world")


def label_world(world: Mapping[str, Any]) -> str:
    return f"{world['name']} (stand-in)" if world["stand_in"] else str(world["name"])


def name_run(policy: str, world: Mapping[str, Any]) -> str:
    """Name a run so that no table or file shows its score as the policy's own, or a stand-in as a model."""
    return f"{policy} in {label_world(world)}"


def policy_of(run: Run) -> str:
    settings = run.info["settings"]
    return str(settings["model"]).removesuffix(name_run("", settings["world"]))
