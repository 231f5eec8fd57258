"""An agent's tools. Each class holds one's arguments, and its docstring is what the agent is told of it."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError

from wmbench.utils.errors import WmbenchError, unknown
from wmbench.utils.schema import Strict

FARTHEST = 5.0  # m; it catches centimetres and millimetres
LONGEST_WAIT = 600.0  # s

INSTRUCTIONS = """\
You control a robot at a table, and are given one task after another. Call `look` to learn the task and see the scene.
Lengths are in metres, angles in degrees, and z is up. A position is that of the point between the fingertips.
`move`, `grip` and `wait` use up control steps, of which each task has a budget. `look` is free.
Nothing tells you where the objects are or whether you have succeeded, so judge both from the pictures.
Call `finish` to end a task and get the next. It counts if it is still done a moment after that."""

Arm = Annotated[Literal["left", "right", "both"] | None, Field(description="Which of two arms. With one, omit it.")]
Length = Annotated[float | None, Field(ge=-FARTHEST, le=FARTHEST, description="Metres, along the world's axis.")]
Angle = Annotated[float | None, Field(ge=-360, le=360, description="Degrees.")]


class Look(Strict):
    """Get the task, a camera's picture with its calibration, the table's height and the robot's state. It is free.

    The camera has x to the right, y down and z forward, so the pixel (u, v) is seen along the direction
    rotation @ [(u - cx) / fx, (v - cy) / fy, 1] from its position.
    """

    camera: str = Field("main", description="main or wrist; with two arms, main, left_wrist or right_wrist.")


class Move(Strict):
    """Move the point between the fingertips along a straight line, and stop. What you omit stays as it is.

    With roll, pitch and yaw at 0 the gripper points straight down, and its fingers part along x. From there it is
    turned about the world's x, then y, then z. It takes about 10 steps, and 6 more for every 10 cm. A pose that is out
    of reach is refused, and costs nothing. The arm does not avoid what is in its way.
    """

    x: Length = None
    y: Length = None
    z: Length = None
    roll: Angle = None
    pitch: Angle = None
    yaw: Angle = None
    relative: bool = Field(False, description="Whether the values are changes from the last pose that was asked for.")
    arm: Arm = None


class Grip(Strict):
    """Open or close the fingers. Closed ones squeeze what is between them, and then tell its width as their opening."""

    opening: Literal["open", "close"] | Annotated[float, Field(ge=0, le=1)] = Field(description="Or a width in metres.")
    arm: Arm = None


class Wait(Strict):
    """Hold still while time passes. A second takes 20 steps."""

    seconds: float = Field(1.0, gt=0, le=LONGEST_WAIT)


class Finish(Strict):
    """End this task, and go on to the next. You are not told whether you have succeeded."""

    done: bool = Field(True, description="True if you hold the task to be done, and false if you give up.")


class Hint(Strict):
    """Ask the coach, who sees everything, what to do next. It is free, and the answer has no numbers."""


Tool = Look | Move | Grip | Wait | Finish | Hint


def list_tools(coach: bool) -> dict[str, type[Tool]]:
    tools: dict[str, type[Tool]] = {"look": Look, "move": Move, "grip": Grip, "wait": Wait, "finish": Finish}
    return tools | {"hint": Hint} if coach else tools


def parse_call(name: str, arguments: dict[str, Any], coach: bool) -> Tool:
    """Check a call, or raise a `WmbenchError` that tells the agent what is wrong with it."""
    tools = list_tools(coach)
    if name not in tools:
        raise unknown("tool", name, tools)
    try:
        return tools[name].model_validate(arguments)
    except ValidationError as error:
        faults = "; ".join(f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors())
        raise WmbenchError(f"{faults}. `{name}` takes {', '.join(tools[name].model_fields) or 'nothing'}.") from None
