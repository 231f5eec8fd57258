"""The `camera` section of a photo's hints file."""

from __future__ import annotations

from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from wmbench.utils.schema import Strict

Pixel = tuple[float, float]
Reference = Literal["auto", "robot", "a4", "letter", "board", "rectangle", "objects"]
Side = Annotated[float, Field(ge=0.02, le=5)]  # m

SHEETS = {"a4": (0.297, 0.210), "letter": (0.2794, 0.2159)}  # m


class CameraHints(Strict):
    """What gives the photo its scale, and what is known of the camera. Every key may be left out."""

    reference: Reference = "auto"  # `auto` looks for a robot, then our board, then a sheet, and else takes `objects`
    corners: tuple[Pixel, Pixel, Pixel, Pixel] | None = None  # px; of the sheet or rectangle, roughly, in any order
    size: tuple[Side, Side] | None = None  # m; the sides of a `rectangle` that lies flat on the table, in any order
    focal: Annotated[float, Field(ge=50)] | None = None  # px at the photo's size, in place of what EXIF says
    field_of_view: Annotated[float, Field(ge=5, le=140)] | None = None  # degrees across the width, in place of `focal`
    table_height: Annotated[float, Field(ge=-2, le=2)] | None = None  # m above the base of a robot in view

    @field_validator("reference", mode="before")
    @classmethod
    def _ignore_case(cls, reference: object) -> object:
        return reference.lower() if isinstance(reference, str) else reference

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.focal and self.field_of_view:
            raise ValueError("give `focal` or `field_of_view`, not both")
        if self.size and self.reference not in ("auto", "rectangle"):
            raise ValueError("`size` goes with `reference: rectangle`")
        if (self.size or self.reference == "rectangle") and not (self.size and self.corners):
            raise ValueError("a rectangle needs its `size` and its four `corners`")
        if self.corners and self.reference in ("board", "objects"):
            raise ValueError("`corners` are those of a sheet or a rectangle")
        if self.table_height is not None and self.reference not in ("auto", "robot"):
            raise ValueError("`table_height` is measured from the base of a robot in view")
        return self
