"""Options that several commands share."""

from __future__ import annotations

import json
import re
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Context, Option

from wmbench.utils import cores, device
from wmbench.utils.errors import WmbenchError
from wmbench.utils.limits import MOST_SAMPLES

JOBS = cores.DEFAULT_JOBS
# These are written out, since looking them up loads NumPy.
SUITES = "demo, robowm-human, robowm-robot, sim-human, sim-robot, varied-human, varied-robot"


def _use_device(context: Context, name: str | None) -> str | None:
    if wanted := device.wanted_device(name):
        context.with_resource(device.using_device(wanted))
    return wanted


SuiteName = Annotated[str, Option(help=f"A built-in suite ({SUITES}), or the path of yours.")]
ROBOTS = "aloha, franka, franka-robotiq, so100, widowx, xarm7"
RobotName = Annotated[
    str | None, Option(help=f"Another robot in a rendered suite: {ROBOTS}, or the path of yours. Default: the suite's.")
]
Runs = Annotated[list[Path], Argument(help="Run folders, or sweep folders.")]
AssetsFolder = Annotated[
    Path | None, Option(help="A clone of RoboWM-Bench. Default: WMBENCH_ASSETS, else what `fetch` made.")
]
RunFolder = Annotated[
    Path | None, Option(help="The run folder. The same command resumes a run in it. Default: one under ./runs.")
]
ModelName = Annotated[
    str | None,
    Option(
        help="The name in the results; among files like 3_veo_rgb.mp4, also the model to score. "
        "Default: the files' one model, else the folder's or file's name."
    ),
]
TaskNames = Annotated[list[str] | None, Option("--task", help="Only this task. May be repeated.")]
SubsetName = Annotated[
    str | None,
    Option(help="Only these episodes: lite (about 60), a list like pick:0-4,push:3, or a table of task and episode."),
]
Seeds = Annotated[int, Option(min=1, max=MOST_SAMPLES, help="How many videos of each episode, with seeds from 0.")]
EpisodeNumber = Annotated[
    int | None, Option(min=0, help="Only this episode of one --task. Says which episode a single file is.")
]
FrameRate = Annotated[
    float | None, Option(help="The frame rate of folders of frames and npy arrays. Other videos keep their own clock.")
]
PanelNumber = Annotated[
    int | None, Option(help="In videos of several panels, the prediction: from 1, row by row. Default: reject them.")
]
DryRun = Annotated[bool, Option("--dry-run", help="Only list the matched, missing, extra and ambiguous files.")]
EngineName = Annotated[str, Option(help="The physics engine: mujoco, physx or isaacsim.")]
WeightsFile = Annotated[Path | None, Option(help="For robot videos: the IDM's weights. Default: the shipped ones.")]
HandTracker = Annotated[str | None, Option(help="For hand videos: mediapipe, hamer or keypoints. Default: mediapipe.")]
HandModels = Annotated[
    Path | None, Option(help="The folder of the hand tracker's models. Default: WMBENCH_HAND_MODELS, else the cache.")
]
ExtractorOptions = Annotated[
    list[str] | None, Option(metavar="NAME=VALUE", help="An option of your own extractor. May be repeated.")
]
Device = Annotated[  # it holds for the whole command, which need not pass it on
    str | None, Option(callback=_use_device, help="cpu or cuda. Default: WMBENCH_DEVICE, else a GPU that works.")
]
Jobs = Annotated[
    int, Option(min=1, show_default=False, help="Workers. No result depends on it. Default: one a core, up to 8.")
]
Cluster = Annotated[str | None, Option(help="Work on a Dask cluster: its scheduler's address, or its JSON file.")]
Timeout = Annotated[
    float | None,
    Option(help="Seconds after which one file's worker is ended. Default: 1800, and 300 more for each --fragility."),
]
Fragility = Annotated[int, Option(min=0, help="Execute this many more times with offsets; mark verdicts that flip.")]
NoCache = Annotated[bool, Option("--no-cache", help="Reuse nothing but what is in the run's own folder.")]
Prune = Annotated[bool, Option("--prune", help="Drop the results whose files are gone. Without it, they still count.")]
Trace = Annotated[
    Literal["draft", "fine"] | None,
    Option(help="Path-trace with Blender: a draft takes seconds a picture, and a fine one a minute or two."),
]
AsJson = Annotated[bool, Option("--json", help="Print JSON instead of tables.")]


def keywords(arguments: dict[str, Any], *own: str) -> dict[str, Any]:
    """Turn a command's `locals()` into keywords for the library call that takes the same names.

    `own` names the arguments that the command uses itself. So it does with --json and --device.
    """
    call = {name: value for name, value in arguments.items() if name not in (*own, "as_json", "device")}
    if "option" in call:
        call["options"] = dict(map(parse_option, call.pop("option") or ()))
    if "no_cache" in call:
        call["cache"] = not call.pop("no_cache")
    return call | ({"tasks": call["tasks"] or ()} if "tasks" in call else {})


def parse_option(text: str, flag: str = "--option") -> tuple[str, Any]:
    """Split NAME=VALUE. A value such as 3, 0.5 or true is read as in JSON, and any other is text."""
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise WmbenchError(f"{flag} {text} is not of the form NAME=VALUE.")
    is_plain = re.fullmatch(r"true|false|-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?", value)
    return name.replace("-", "_"), json.loads(value) if is_plain else value


def isolate() -> bool:
    """Tell whether a single job gets a process of its own. Called from within another program, it stays in that one."""
    return getattr(getattr(sys.modules["__main__"], "main", None), "__module__", None) == "wmbench.cli.main"
