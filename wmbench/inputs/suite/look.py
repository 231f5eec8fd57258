"""How an episode looks, apart from its objects: its room, its light and its hands. No physics depends on it.

Directions and places are in the room's frame, which stands square to the table: x is the picture's right, y leads away
from the camera to the far wall, and z is up.
"""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from wmbench.utils.schema import Colour, Finish, Strict, Vector

Furniture = Literal["bookcase", "small_print", "large_print", "socket", "plant", "door", "radiator", "curtain", "chair"]
Flooring = Literal["boards", "tiles", "carpet"]
HandSide = Literal["left", "right"]
HandSize = Annotated[float, Field(ge=0.5, le=2)]
_Gain = Annotated[float, Field(ge=0, le=4)]


def _from_above(direction: Vector) -> Vector:
    if direction[2] <= 0.1 * max(map(abs, direction)):
        raise ValueError("a light shines from above, so its direction needs a z well above 0")
    return direction


class Room(Strict):
    """The walls, the floor, and what stands at the far wall."""

    wall: Colour = (0.75, 0.745, 0.71)
    panels: Colour | None = (0.44, 0.53, 0.56)  # on the lower part of the walls; null for none
    floor: Colour = (0.5, 0.45, 0.41)
    flooring: Flooring = "boards"
    furniture: tuple[tuple[Furniture, float], ...] = Field(  # each with its metres to the right of the table's middle
        default=(("bookcase", -1.2), ("small_print", -0.42), ("large_print", 0.62), ("socket", 0.85), ("plant", 1.28)),
        max_length=20,
    )


class Tabletop(Strict):
    """How the table looks. Its size and friction are the suite's."""

    colour: Colour
    finish: Finish = "wood"


class Light(Strict):
    """A large lamp that casts the shadows, a window, and the light from all around."""

    lamp: Annotated[Vector, AfterValidator(_from_above)] = (0.6, -0.3, 0.74)  # towards it
    window: Annotated[Vector, AfterValidator(_from_above)] = (-0.62, -0.7, 0.35)  # towards it
    lamp_gain: tuple[_Gain, _Gain, _Gain] = (1.0, 1.0, 1.0)  # of red, green and blue
    room_gain: tuple[_Gain, _Gain, _Gain] = (1.0, 1.0, 1.0)  # likewise, of the window and the light from all around


class Hands(Strict):
    """The hands that a suite of hands shows."""

    size: HandSize = 1.0  # times an adult's
    skin: Colour = (0.8, 0.6, 0.49)
    sleeve: Colour = (0.27, 0.35, 0.47)
    side: HandSide | None = None  # of the picture, from which a single hand comes; by default that of its arm
    shown: bool = True  # in the first frame


class Look(Strict):
    """All of an episode's looks. The defaults are those of `sim-robot` and `sim-human`."""

    room: Room = Room()
    table: Tabletop | None = None  # in place of the suite's colour and finish
    light: Light = Light()
    hands: Hands = Hands()


PLAIN = Look()
