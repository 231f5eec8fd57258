"""How a suite names an object's file."""

from __future__ import annotations

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from wmbench.core.scene.scene import Hinge, Model, Slide
from wmbench.core.scene.shapes import Imported, Shape
from wmbench.utils.schema import Colour, Finish, Name, Positive, Strict, Vector

METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254}


class MeshFile(Strict):
    """An OBJ, STL, GLB, glTF or MJCF file. [Objects from files](../objects.md) explains it."""

    shape: Literal["mesh"] = "mesh"
    file: str = Field(min_length=1)  # relative to the suite file
    name: Name | None = None
    at: Vector = (0.0, 0.0, 0.0)  # where its `origin` is, in the object's frame
    colour: Colour | None = None  # in place of the file's materials, which are then not read
    finish: Finish | None = None
    units: Literal["m", "cm", "mm", "in"] = "m"
    scale: Positive = 1.0  # on top of its units
    height: Positive | None = None  # m that it is scaled to, in place of `units` and `scale`
    up: Literal["x", "y", "z", "-x", "-y", "-z"] | None = None  # the file's axis; by default y for glTF, and else z
    origin: Literal["base", "file"] = "base"  # the middle of its underside, or the file's own
    tolerance: Annotated[float, Field(ge=0.0005, le=0.05)] | None = None  # m of its decomposition; 2% of its length
    regions: dict[Name, tuple[Vector, Vector]] = Field(default_factory=dict)  # named parts, by two corners of a box
    moving: tuple[str, ...] | None = None  # the MJCF joints that are not locked; by default, all that can move

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.height and {"units", "scale"} & self.model_fields_set:
            raise ValueError("a mesh has either a `height`, or `units` and `scale`")
        return self


class ModelEntry(Model):
    """A model as a suite file has it, before its files are read."""

    parts: tuple[Annotated[Shape | MeshFile, Field(discriminator="shape")], ...] = Field(min_length=1)  # type: ignore[assignment]


class ConvertedLink(Strict):
    """What one of a file's joints moves, or without a `name` what none does."""

    name: str | None
    parts: tuple[Imported, ...]
    slide: Slide | None
    hinge: Hinge | None


class Converted(Strict):
    """All that is kept of a file."""

    source: str  # the hash of it and of the files that it refers to
    links: tuple[ConvertedLink, ...]
