"""The hints file of `real2sim photo`: all that a user says about a photo. Lengths are metres, and places pixels."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml
from pydantic import BeforeValidator, Field, field_validator, model_validator

from real2sim.photo.camera.hints import CameraHints
from real2sim.photo.goals import Goal
from wmbench.core.judge.condition import RESERVED_NAMES
from wmbench.utils.schema import Name, Positive, Strict
from wmbench.utils.yaml_file import read_yaml

FORMAT_VERSION = 1
MOST_OBJECTS, MOST_CLICKS = 20, 20
SHORTEST, LONGEST = 0.001, 1.5  # m, of what stands on a table

Pixel = tuple[float, float]  # x from the left and y from the top, in the upright photo at its full size
Shape = Literal["box", "cube", "cylinder", "sphere", "capsules", "vessel", "plate", "crate", "drawer", "door"]


def _one_or_more(given: Any) -> Any:
    return [given] if isinstance(given, list | tuple) and given and not isinstance(given[0], list | tuple) else given


Pixels = Annotated[tuple[Pixel, ...], BeforeValidator(_one_or_more), Field(max_length=MOST_CLICKS)]


class ObjectHint(Strict):
    """One object, marked by `click`, by `box` or by both."""

    click: Pixels = ()  # one pixel on it, or a list of them
    box: tuple[float, float, float, float] | None = None  # left, top, right, bottom
    exclude: Pixels = ()  # pixels that are not of it
    shape: Shape | None = None  # by default, what its name says, or else the simplest that explains its outline
    length: float | None = None  # m, its longer level side
    width: float | None = None  # m, its shorter level side, or the diameter of what is round
    height: float | None = None  # m
    on: Name | None = None  # the object that it stands on or in, or `table`; by default, found from the photo
    of: Name | None = None  # the box that a drawer or door belongs to
    handle: Pixel | None = None  # a pixel on the handle of a drawer or door
    fixed: bool = False  # whether it is fastened in its place
    mass: Positive | None = None  # kg; by default, guessed from its volume

    @field_validator("length", "width", "height")
    @classmethod
    def _check_size(cls, size: float | None) -> float | None:
        if size is not None and not SHORTEST <= size <= LONGEST:
            raise ValueError(f"a size is in metres, from {SHORTEST:g} to {LONGEST:g}: write 5 cm as 0.05")
        return size

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.click and not self.box:
            raise ValueError("mark the object with `click: [x, y]` or `box: [left, top, right, bottom]`")
        if self.box and (self.box[0] >= self.box[2] or self.box[1] >= self.box[3]):
            raise ValueError("a box is [left, top, right, bottom]")
        if self.length and self.width and self.length < self.width:
            raise ValueError("`length` is the longer level side, and `width` the shorter")
        if self.shape in ("drawer", "door") and not self.of:
            raise ValueError(f"a {self.shape} needs `of`, the name of the marked box that it belongs to")
        if self.of and (self.on or self.fixed or self.shape not in (None, "drawer", "door")):
            raise ValueError("`of` is for a drawer or door, which is neither `on` anything nor `fixed`")
        if self.handle and not self.of:
            raise ValueError("`handle` is for a drawer or door, which needs `of`")
        return self

    @property
    def sizes(self) -> dict[str, float]:
        """The sizes that are stated, by name."""
        given = {"length": self.length, "width": self.width, "height": self.height}
        return {name: size for name, size in given.items() if size is not None}


class PhotoHints(Strict):
    """A hints file. `real2sim photo` writes the one that it used into the suite, as `hints.yaml`."""

    format: Literal[1] = 1
    robot: str | None = None  # a built-in name, or a file beside this one; by default a Franka
    weights: str | None = None  # a file of the inverse dynamics model's, for a robot for which none ships
    camera: CameraHints | None = None  # what gives the camera, if neither the robot nor the objects do
    objects: dict[Name, ObjectHint] = Field(default_factory=dict, max_length=MOST_OBJECTS)
    goal: Goal | None = None  # by default, to lift the smallest loose object

    @field_validator("objects")
    @classmethod
    def _check(cls, objects: dict[str, ObjectHint]) -> dict[str, ObjectHint]:
        for name, hint in objects.items():
            if name in RESERVED_NAMES:
                raise ValueError(f"an object cannot be called '{name}'")
            if hint.of in objects and objects[hint.of].of:
                raise ValueError(f"'{name}' must be `of` a box, but '{hint.of}' is a drawer or door itself")
            chain = [name]
            while (below := objects[chain[-1]].on or objects[chain[-1]].of) and (below != "table" or hint.of == below):
                if below not in objects:
                    raise ValueError(f"'{chain[-1]}' needs '{below}', which is not among {', '.join(objects)}")
                if below in chain:
                    raise ValueError(f"'{below}' would stand on itself")
                chain.append(below)
        return objects

    @property
    def files(self) -> dict[str, str]:
        """The keys that may name a file, with their values."""
        return {key: name for key, name in (("robot", self.robot), ("weights", self.weights)) if name}


def read_hints(path: Path) -> PhotoHints:
    """Read a hints file. The files that it names are found from its folder."""
    hints = read_yaml(path, PhotoHints, FORMAT_VERSION)
    files = {key: path.parent / name.replace("\\", "/") for key, name in hints.files.items()}
    return hints.model_copy(update={key: str(file.resolve()) for key, file in files.items() if file.is_file()})


def format_hints(hints: PhotoHints) -> str:
    """Write hints as the YAML text that `read_hints` reads back."""
    content: dict[str, Any] = {"format": FORMAT_VERSION}
    content |= hints.model_dump(mode="json", exclude_defaults=True, by_alias=True)
    for hint in content.get("objects", {}).values():
        hint |= {key: hint[key][0] for key in ("click", "exclude") if len(hint.get(key, ())) == 1}
    return yaml.safe_dump(content, sort_keys=False, default_flow_style=None, width=120, allow_unicode=True)
