"""Drawing rooms, light and hands. Users keep first frames of these, so the palettes and draws must never change."""

from __future__ import annotations

import math

import numpy as np

from wmbench.inputs.suite.factors import HandsFactor, LightFactor, RoomFactor
from wmbench.inputs.suite.look import Flooring, Furniture, Hands, Light, Room, Tabletop
from wmbench.inputs.suite.vary.draws import Draws, rounded
from wmbench.utils.schema import Colour

WALLS: tuple[Colour, ...] = (
    *((0.86, 0.85, 0.82), (0.8, 0.76, 0.66), (0.66, 0.68, 0.7), (0.6, 0.69, 0.62), (0.58, 0.67, 0.76)),
    *((0.82, 0.72, 0.5), (0.74, 0.55, 0.46), (0.36, 0.42, 0.48), (0.78, 0.7, 0.7), (0.5, 0.5, 0.48)),
    *((0.72, 0.78, 0.78), (0.4, 0.47, 0.4)),
)
FLOORS: dict[Flooring, tuple[Colour, ...]] = {
    "boards": ((0.68, 0.56, 0.4), (0.42, 0.3, 0.22), (0.58, 0.42, 0.28), (0.62, 0.6, 0.56)),
    "tiles": ((0.78, 0.77, 0.74), (0.42, 0.43, 0.45), (0.66, 0.44, 0.34), (0.72, 0.66, 0.55)),
    "carpet": ((0.3, 0.35, 0.44), (0.48, 0.47, 0.46), (0.6, 0.54, 0.45), (0.42, 0.26, 0.25)),
}
TABLES = (
    *(Tabletop(colour=colour) for colour in ((0.78, 0.66, 0.48), (0.4, 0.28, 0.2), (0.62, 0.4, 0.26))),
    *(Tabletop(colour=colour, finish="laminate") for colour in ((0.84, 0.84, 0.82), (0.2, 0.21, 0.23))),
    Tabletop(colour=(0.66, 0.7, 0.72), finish="fabric"),
    Tabletop(colour=(0.66, 0.68, 0.7), finish="metal"),
    Tabletop(colour=(0.74, 0.72, 0.68), finish="stone"),
)
WIDTHS: dict[Furniture, float] = {  # m along the wall
    **{"bookcase": 0.9, "door": 1.0, "plant": 0.7, "radiator": 0.9, "curtain": 1.05, "chair": 0.5},
    **{"small_print": 0.35, "large_print": 0.4, "socket": 0.2},
}
FIRST_PIECE, BETWEEN_PIECES = (-2.3, -1.6), (0.03, 0.3)  # m to the right of the table's middle; m
LAST_PIECE = 2.95  # m, where the wall ends
PANELLED, FURNISHED = 0.4, 0.8  # the chances of panels, and of each piece of furniture
PANEL_SHADE = (0.55, 0.9)  # times a wall's colour
SKINS: tuple[Colour, ...] = ((0.9, 0.74, 0.65), (0.8, 0.6, 0.47), (0.6, 0.42, 0.3), (0.36, 0.24, 0.18))  # pale to dark
SLEEVES: tuple[Colour, ...] = (
    *((0.16, 0.17, 0.19), (0.82, 0.82, 0.8), (0.45, 0.46, 0.48)),
    *((0.5, 0.2, 0.2), (0.27, 0.38, 0.29), (0.2, 0.26, 0.42)),
)
WARM = np.array([0.16, 0.0, -0.28])  # how much more of red, green and blue a warmth of 1 gives
ROOM_WARMTH = 0.6  # of the lamp's; a room's light is partly daylight


def draw_room(factor: RoomFactor, draws: Draws) -> tuple[Room, Tabletop]:
    walls, flooring = factor.walls or WALLS, draws.choose(factor.floorings)
    wall, floor = draws.choose(walls), draws.choose(factor.floors or FLOORS[flooring])
    panels = rounded(np.multiply(draws.choose(walls), draws.between(*PANEL_SHADE)))
    x, furniture = draws.between(*FIRST_PIECE), []
    for piece in draws.shuffle(WIDTHS):
        if draws.share() < FURNISHED and x + WIDTHS[piece] < LAST_PIECE:
            furniture.append((piece, round(x + WIDTHS[piece] / 2, 2)))
            x += WIDTHS[piece] + draws.between(*BETWEEN_PIECES)
    room = {"wall": wall, "floor": floor, "flooring": flooring, "furniture": furniture}
    panelling = {"panels": panels if draws.share() < PANELLED else None}
    return Room.model_validate(room | panelling), draws.choose(factor.tables or TABLES)


def draw_light(factor: LightFactor, draws: Draws) -> Light:
    """Draw a lamp on the camera's side of the table, and put the window across the room from it."""
    azimuth, elevation, lamp, room, warmth = (
        draws.between(*ends) for ends in (factor.azimuth, factor.elevation, factor.lamp, factor.room, factor.warmth)
    )
    level, (x, y, z) = math.cos(elevation), Light().window
    light = {
        "lamp": (level * math.sin(azimuth), -level * math.cos(azimuth), math.sin(elevation)),
        "window": (-math.copysign(x, azimuth), y, z),
        "lamp_gain": lamp * (1 + warmth * WARM),
        "room_gain": room * (1 + ROOM_WARMTH * warmth * WARM),
    }
    return Light.model_validate({key: rounded(values) for key, values in light.items()})


def draw_hands(factor: HandsFactor, draws: Draws) -> Hands:
    tone = draws.between(0, len(SKINS) - 1)
    skin = rounded(np.interp(tone, range(len(SKINS)), channel) for channel in np.transpose(SKINS))
    hands = {"size": round(draws.between(*factor.size), 2), "skin": draws.choose(factor.skins or [skin])}
    hands |= {"sleeve": draws.choose(SLEEVES), "side": draws.choose(factor.sides)}
    return Hands.model_validate(hands | {"shown": draws.share() >= factor.absent})
