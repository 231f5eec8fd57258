"""The factors that `vary` can change besides the objects, each with the ranges that it is drawn from."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter

from wmbench.inputs.suite.look import Flooring, HandSide, Tabletop
from wmbench.utils.schema import Colour, Name, NonNegative, Share, Strict

FACTORS = ("room", "light", "distractors", "start", "camera", "hands", "wording")  # each is drawn after those before
UNCHANGED, TOGETHER = "none", "all"  # what an episode records if no factor is changed in it, or several are
Form = Literal["short", "detailed"]
_BOOLEAN = TypeAdapter(bool)


def _range(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else (given, given)


def _ordered(ends: tuple[float, float]) -> tuple[float, float]:
    if ends[0] > ends[1]:
        raise ValueError("a range runs from low to high")
    return ends


def _within(low: float, high: float, unit: str = "") -> Callable[[tuple[float, float]], tuple[float, float]]:
    def check(ends: tuple[float, float]) -> tuple[float, float]:
        if not low <= ends[0] <= ends[1] <= high:
            raise ValueError(f"it must lie from {low:g} to {high:g}{unit}")
        return ends

    return check


def is_on(given: Any) -> bool:
    """Tell whether a factor, as a file has it, is switched on."""
    try:
        return isinstance(given, dict | Strict) or _BOOLEAN.validate_python(given)
    except ValueError:
        raise ValueError("a factor is `true`, `false`, or a mapping of its ranges") from None


def _switch(given: Any) -> Any:
    return given if isinstance(given, dict | Strict) else {} if is_on(given) else None


Range = Annotated[tuple[float, float], BeforeValidator(_range), AfterValidator(_ordered)]  # or one number
_Count = Annotated[int, Field(ge=0, le=12)]
_RADIANS = ", in radians"


class RoomFactor(Strict):
    """Rooms are drawn from these choices, and furnished at random."""

    walls: tuple[Colour, ...] = Field((), max_length=100)  # by default, a dozen common paints
    floors: tuple[Colour, ...] = Field((), max_length=100)  # by default, those that suit the flooring
    floorings: tuple[Flooring, ...] = Field(("boards", "tiles", "carpet"), min_length=1)
    tables: tuple[Tabletop, ...] = Field((), max_length=100)  # by default woods, laminates, steel, stone and a cloth


class LightFactor(Strict):
    """The lamp's place, strength and colour, and the light from all around."""

    azimuth: Annotated[Range, AfterValidator(_within(-1.6, 1.6, _RADIANS))] = (-1.5, 1.5)  # rad right of the camera
    elevation: Annotated[Range, AfterValidator(_within(0.3, 1.5, _RADIANS))] = (0.55, 1.25)  # rad
    lamp: Annotated[Range, AfterValidator(_within(0, 3))] = (0.45, 1.4)  # times the usual strength
    room: Annotated[Range, AfterValidator(_within(0, 3))] = (0.5, 1.35)  # likewise
    warmth: Annotated[Range, AfterValidator(_within(-1, 1))] = (-0.8, 0.8)  # from daylight's blue to a bulb's orange


class CameraFactor(Strict):
    """A camera of the task's size that goes round the scene, as near as keeps the arms and objects in view."""

    azimuth: Annotated[Range, AfterValidator(_within(-3.2, 3.2, _RADIANS))] = (-0.6, 0.6)  # rad from the task's camera
    elevation: Annotated[Range, AfterValidator(_within(0.1, 1.5, _RADIANS))] = (0.3, 0.75)  # rad of looking down
    field: Annotated[Range, AfterValidator(_within(0.3, 2, _RADIANS))] = (0.9, 1.4)  # rad across the picture


class StartFactor(Strict):
    """Where each tool starts. It stays above the objects, and is not tilted."""

    shift: Annotated[NonNegative, Field(le=1)] = 0.15  # m from the suite's start, at most, each way over the table
    turn: Annotated[NonNegative, Field(le=3.2)] = 0.8  # rad about the vertical, at most


class DistractorsFactor(Strict):
    """More objects within reach, which hide none of the task's and stand in no object's way."""

    count: Annotated[tuple[_Count, _Count], BeforeValidator(_range), AfterValidator(_ordered)] = (2, 3)
    alike: _Count = 1  # of them, if there are such models, are of the kind of the goal's first object
    models: tuple[Name, ...] = ()  # by default, the suite's loose ones; of other kinds, only those under 22 cm
    gap: NonNegative = 0.08  # m from any other object


class HandsFactor(Strict):
    """The hands in the first frames. A robot's suite skips this factor."""

    size: Annotated[Range, AfterValidator(_within(0.5, 2))] = (0.85, 1.25)  # times an adult's
    skins: tuple[Colour, ...] = Field((), max_length=100)  # by default, anything from pale to dark
    sides: tuple[HandSide, ...] = Field(("left", "right"), min_length=1)  # of the picture, for a single hand
    absent: Share = 0.25  # the chance that the first frame shows no hand


class WordingFactor(Strict):
    """Each episode gets one of the task's `prompts`, other than its usual one."""

    forms: tuple[Form, ...] = Field(("short", "detailed"), min_length=1)


class Factors(Strict):
    """What changes between episodes. A factor is `true`, `false` or its ranges. A task's replace the suite's."""

    one_at_a_time: bool = (
        False  # whether each layout comes unchanged and then once for each factor, or with all at once
    )
    room: Annotated[RoomFactor | None, BeforeValidator(_switch)] = None
    light: Annotated[LightFactor | None, BeforeValidator(_switch)] = None
    distractors: Annotated[DistractorsFactor | None, BeforeValidator(_switch)] = None
    start: Annotated[StartFactor | None, BeforeValidator(_switch)] = None
    camera: Annotated[CameraFactor | None, BeforeValidator(_switch)] = None
    hands: Annotated[HandsFactor | None, BeforeValidator(_switch)] = None
    wording: Annotated[WordingFactor | None, BeforeValidator(_switch)] = None
