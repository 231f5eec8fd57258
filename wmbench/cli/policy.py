"""`wmbench policy`. Another file adds a command to the group by a line at the end of this one."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

import wmbench
from wmbench.cli import options, policy_train, policy_world
from wmbench.cli.output import progress_bar, resumable
from wmbench.cli.robot_option import choose_suite
from wmbench.cli.scoring import finish_run
from wmbench.utils.errors import WmbenchError
from wmbench.utils.limits import MOST_SAMPLES

app = Typer(help="Run a policy in the loop.", no_args_is_help=True)

_OWN = "Default: the policy's own, else"
PolicyName = Annotated[
    str,
    Argument(help="module:name, a file of `policy train`, a LeRobot checkpoint, or ws://HOST:PORT of openpi's server."),
]
ControlName = Annotated[
    str | None,
    Option(help=f"joint_position, joint_velocity, end_effector or end_effector_delta. {_OWN} joint_position."),
]
Rate = Annotated[float | None, Option(help=f"Steps a second. {_OWN} 20.")]
CameraNames = Annotated[str | None, Option(help=f"The pictures to draw: main, wrist, or none. {_OWN} main,wrist.")]
Width = Annotated[int | None, Option(help=f"The pictures' width in pixels. {_OWN} 640.")]
MaxSteps = Annotated[int | None, Option(min=1, help="Steps of an episode. Default: five times the task's duration.")]


@app.command()
def run(
    policy: PolicyName,
    suite: options.SuiteName,
    world: Annotated[
        str | None,
        Option(
            help="Also run it inside a world model: module:function, of (frame, actions) to frames. "
            "Or a stand-in: simulator, always-succeeds."
        ),
    ] = None,
    robot: options.RobotName = None,
    out: options.RunFolder = None,
    model: Annotated[str | None, Option(help="The name in the results. Default: the policy's.")] = None,
    tasks: options.TaskNames = None,
    subset: options.SubsetName = None,
    seeds: Annotated[int, Option(min=1, max=MOST_SAMPLES, help="How many times each episode is played.")] = 1,
    control: ControlName = None,
    rate: Rate = None,
    cameras: CameraNames = None,
    width: Width = None,
    max_steps: MaxSteps = None,
    chunk: Annotated[int | None, Option(min=1, help="Ask again after this many actions. Default: after all.")] = None,
    option: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="A keyword for the policy. May be repeated.")
    ] = None,
    timeout: Annotated[float, Option(help="Seconds after which a silent policy loses the episode.")] = 120.0,
    assets: options.AssetsFolder = None,
    weights: Annotated[Path | None, Option(help="With --world: the IDM's weights. Default: the shipped ones.")] = None,
    as_json: options.AsJson = False,
) -> None:
    """Score a policy: it sees the twin, acts, and sees again.

    Example: wmbench policy run my_policy:act --suite sim-robot --task pick
    """
    call = options.keywords(locals(), "robot", "world", "weights")
    call |= {"suite": choose_suite(suite, robot), "cameras": split(cameras)}
    if world is not None:
        policy_world.run_in_world(call, world, weights, call["suite"] != suite, as_json)
    if weights:
        raise WmbenchError("--weights is for reading the videos of a --world. Give a policy's own with --option.")
    with resumable(), progress_bar("Playing") as progress:
        done = wmbench.run_policy(**call, progress=progress)
    finish_run(done, as_json)


def split(cameras: str | None) -> list[str] | None:
    """Read the value of --cameras."""
    return None if cameras is None else [name for name in cameras.replace(",", " ").split() if name != "none"]


app.command()(policy_train.train)
app.command()(policy_world.rank)
