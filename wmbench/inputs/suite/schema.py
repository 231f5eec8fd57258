"""The layout of suite and task files."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, PlainValidator, RootModel, ValidationInfo, model_validator

from wmbench.core.camera import Camera
from wmbench.core.geometry import quat_from_rotation, rotation_from_quat, transform
from wmbench.core.judge.rules import Rule
from wmbench.core.scene.cloth import ClothModel
from wmbench.core.scene.liquid import LiquidModel
from wmbench.core.scene.scene import Model, Table
from wmbench.inputs.objects.load import load_model
from wmbench.inputs.suite.factors import Factors, Range
from wmbench.inputs.suite.look import Look
from wmbench.inputs.suite.skills import Stage
from wmbench.utils.schema import Name, NonNegative, Positive, Strict, Vector

FORMAT_VERSION = 1

MOST_DRAWN = 10_000  # episodes of one task

Actor = Literal["robot", "hand"]
Joints = tuple[float, ...]  # rad, one for each joint of the robot
# A suite that was written on Windows must find its files elsewhere too.
RelativePath = Annotated[str, AfterValidator(lambda path: path.replace("\\", "/"))]


def _unit(quat: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
    if abs(np.linalg.norm(quat) - 1) > 0.01:
        raise ValueError("a quaternion (w, x, y, z) has length 1")
    return quat


def _one_each(steps: list[dict[str, Rule]]) -> list[dict[str, Rule]]:
    if any(len(step) != 1 for step in steps) or len({name for step in steps for name in step}) != len(steps):
        raise ValueError("each step is one `name: condition`, with a name of its own")
    return steps


def _one_or_two(arms: tuple[str, ...]) -> tuple[str, ...]:
    if len(arms) not in (1, 2) or len(set(arms)) != len(arms):
        raise ValueError("a task has one arm, or two different ones")
    return arms


def _model(content: Any, info: ValidationInfo) -> Model | ClothModel | LiquidModel:
    """Parse a model as the kind that its keys name. Its files are found from the folder of the suite file."""
    if isinstance(content, Model | ClothModel | LiquidModel):
        return content
    keys = content if isinstance(content, dict) else ()
    if "cloth" in keys or "liquid" in keys:
        return (ClothModel if "cloth" in keys else LiquidModel).model_validate(content)
    return load_model(content, info.context["folder"] if info.context else Path())


class CameraEntry(Strict):
    """A camera without distortion, whose x is right, y down and z forward."""

    size: tuple[Annotated[int, Field(gt=0)], Annotated[int, Field(gt=0)]]  # px
    focal: tuple[Positive, Positive]  # px
    centre: tuple[float, float]  # px
    position: Vector  # m
    quat: Annotated[tuple[float, float, float, float], AfterValidator(_unit)]  # wxyz

    @classmethod
    def of(cls, camera: Camera) -> Self:
        """Describe a camera, rounded as a file holds it."""
        focal, centre = np.round([(camera.fx, camera.fy), (camera.cx, camera.cy)], 2).tolist()
        position, quat = camera.position.round(5).tolist(), quat_from_rotation(camera.rotation).round(7).tolist()
        return cls(size=(camera.width, camera.height), focal=focal, centre=centre, position=position, quat=quat)

    def camera(self) -> Camera:
        return Camera(*self.size, *self.focal, *self.centre, transform(self.position, rotation_from_quat(self.quat)))


class ArmEntry(Strict):
    at: Vector = (0.0, 0.0, 0.0)  # m; the base
    yaw: float = 0.0  # rad
    joints: Joints | None = None  # rad, at the start; by default, the robot's home
    compliant: bool = True  # false gives position servos, which jam on what their path grazes
    hand_at_tool: bool = False  # a hand in the first frames has its pinch at this tool


class Content(RootModel[dict[Any, Any]]):
    """Any file, as it is written."""


class _Heading(Strict):
    format: Literal[1]
    name: Name
    description: str = ""
    extractor: Name = "idm"  # `idm` for robots, `retarget` for hands, or a plugin's name
    actor: Actor | None = None  # what its videos show; by default a hand for `retarget`, and otherwise a robot


class LikeFile(_Heading):
    """A suite with another one's scenes and tasks, and first frames of its own."""

    like: RelativePath  # its folder or built-in name


class SuiteFile(_Heading):
    """A folder's `suite.yaml`."""

    seed: int = Field(0, ge=0)  # of the episodes that its tasks draw
    frames: RelativePath | None = None  # the folder of the first frames of episodes that name none
    splats: RelativePath | None = None  # the folder of the Gaussians that show the room and the models
    assets: Literal["robowm"] | None = None  # where first frames and prompts are; by default, beside this file
    robot: RelativePath = "franka"  # a built-in robot, or the path of a description; all its arms are of this kind
    left_out: dict[Name, str] = Field(default_factory=dict)  # tasks that this robot cannot do, each with the reason
    table: Table
    cameras: dict[Name, CameraEntry] = Field(min_length=1)
    arms: dict[Name, ArmEntry] = Field(default_factory=dict)  # by default, one at the origin
    models: dict[Name, Annotated[Model | ClothModel | LiquidModel, PlainValidator(_model)]]
    tasks: list[Name] = Field(min_length=1)  # the task files, without `.yaml`
    vary: Factors = Factors()  # in all its tasks


class Placement(Strict):
    model: Name
    at: tuple[float, float] | None = None  # m
    yaw: float = 0.0  # rad
    raised: float = 0.0  # m above the table
    joint: float = 0.0  # m along its slide, or rad on its hinge; also of an MJCF file's only joint
    joints: dict[Name, float] = Field(default_factory=dict)  # the same for an MJCF file's joints, by their names
    container: Name | None = Field(default=None, alias="in")  # for a liquid, the object in whose vessel it starts

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.container is None and self.at is None:
            raise ValueError("an object needs `at`, or `in` if it is a liquid")
        if self.container is not None and self.model_fields_set != {"model", "container"}:
            raise ValueError("an object that is `in` another has only a `model` besides")
        return self


class EpisodeEntry(Strict):
    number: int = Field(ge=0)
    first_frame: RelativePath | None = None
    prompt: str | None = None
    prompt_file: RelativePath | None = None  # in place of `prompt`
    prompt_corrections: dict[Annotated[str, Field(min_length=1)], str] = Field(default_factory=dict)  # wrong: right
    camera: Name | None = None  # in place of the task's
    joints: Joints | None = None  # of the one arm at the origin, in a task without `arms`
    opening: NonNegative | None = None  # m, at the start; by default, fully open
    objects: dict[Name, Placement] = Field(default_factory=dict)
    view: CameraEntry | None = None  # a camera of its own, in place of a named one
    starts: tuple[Joints, ...] | None = None  # of each of the task's arms, in place of theirs
    look: Look | None = None
    wording: str | None = None  # in place of the task's `prompt`, and filled in likewise
    factor: Name | None = None  # what is changed in it, by which scores are broken down
    layout: int | None = Field(default=None, ge=0)  # shared by episodes whose objects stand alike; else its own number
    swap: tuple[Name, Name] | None = None  # two objects; the goal with them exchanged is the other instruction
    pictured_as: int | None = Field(default=None, ge=0)  # the episode of the same scene whose first frame it shares


class Prompts(Strict):
    """Ways to say the same, filled in as `prompt` is. Each is checked to name exactly one target."""

    short: tuple[Annotated[str, Field(min_length=1)], ...] = ()
    detailed: tuple[Annotated[str, Field(min_length=1)], ...] = ()


class Variation(Strict):
    """How one object differs between episodes."""

    models: tuple[Name, ...] = Field(min_length=1)
    anywhere: bool = False  # in an arm's reach and in view, in place of `x` and `y`; and at any yaw, unless it has one
    x: Range = (0.0, 0.0)  # m
    y: Range = (0.0, 0.0)  # m
    yaw: Range = (0.0, 0.0)  # rad
    raised: NonNegative = 0.0  # m
    joint: Range = (0.0, 0.0)
    on: Name | None = Field(default=None, alias="with")  # an earlier object, in whose frame it is placed

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.anywhere and self.model_fields_set & {"x", "y", "on"}:
            raise ValueError("an object that is `anywhere` has no `x`, `y` or `with`")
        if not (self.on or self.anywhere or {"x", "y"} <= self.model_fields_set):
            raise ValueError("an object that varies needs `x` and `y`, or `with`, or `anywhere: true`")
        return self


class Vary(Factors):
    """The ranges of drawn episodes. Each depends only on the suite's seed, the task's name and its number."""

    episodes: int | None = Field(None, ge=1, le=MOST_DRAWN)  # in all
    layouts: int | None = Field(None, ge=1, le=MOST_DRAWN)  # in place of `episodes`; each comes in all its variants
    gap: NonNegative = 0.06  # m between any two objects, which leaves room for the fingers
    objects: dict[Name, Variation] = Field(min_length=1)
    swap: tuple[Name, Name] | None = None  # each scene comes twice, the second time with these objects' roles exchanged

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.episodes is None) == (self.layouts is None):
            raise ValueError("`vary` needs either a number of `episodes`, or one of `layouts`")
        return self


class TaskFile(Strict):
    """A suite's `<task>.yaml`, which has either `episodes` or `vary`."""

    format: Literal[1]
    name: Name
    description: str = ""
    aliases: tuple[Name, ...] = ()  # other folder names under which its videos or logs are found
    example: bool = False  # whether it stays out of the score; its episodes may then lack a first frame
    camera: Name
    arms: Annotated[tuple[Name, ...], AfterValidator(_one_or_two)] = ()  # from the image's left to its right
    steps: Annotated[list[dict[Name, Rule]], Field(min_length=1), AfterValidator(_one_each)]  # reached in order
    goal: Rule  # alone decides success
    reference: Rule | None = None  # the paper's rule, which passes if it is true at any time
    objects: dict[Name, Placement] = Field(default_factory=dict)  # in every episode
    prompt: str | None = None  # for episodes without their own; `{actor}` and an object's `{name}` are filled in
    prompts: Prompts = Prompts()  # more of them. Without `prompt`, the first detailed or else short one is the usual
    duration: Annotated[float, Field(gt=0, le=600)] | None = None  # s that a video needs; by default estimated
    expert: tuple[Stage, ...] = ()  # the skills that solve it
    vary: Vary | None = None  # needs `arms`
    episodes: list[EpisodeEntry] = Field(default_factory=list)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.vary) == bool(self.episodes):
            raise ValueError("a task needs either a list of `episodes`, or `vary` to draw them")
        if self.vary and not self.arms:
            raise ValueError("a task with `vary` needs `arms`")
        return self
