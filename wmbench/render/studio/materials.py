"""How each finish takes the light."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from wmbench.core.geometry import Array
from wmbench.render.mesh import Mesh, join
from wmbench.render.studio import textures


@dataclass(frozen=True)
class Material:
    gloss: float  # the share of light that it mirrors, head on
    polish: float  # the exponent of its highlight: higher is smaller
    metal: float = 0.0  # the share of its colour that is seen in reflections alone
    texture: Callable[[], Array] | None = None
    tile: float = 0.2  # m that its texture covers
    glow: float = 0.0  # how far light creeps round it under the surface, reddening as it does in skin
    actor: bool = False  # an arm or hand: it takes no shadows, and its mesh is fine enough to be lit at its vertices

    @property
    def roughness(self) -> float:
        """Convert its polish to the roughness of a physically based material."""
        return float((2 / (self.polish + 2)) ** 0.25)


FINISHES = {
    "plain": Material(0.03, 10),
    "wood": Material(0.025, 14, texture=textures.wood, tile=0.9),
    "plastic": Material(0.05, 40),
    "paper": Material(0.015, 6, texture=textures.paper),
    "cardboard": Material(0.008, 4, texture=textures.cardboard, tile=0.25),
    "ceramic": Material(0.06, 120),
    "metal": Material(0.06, 24, metal=0.85, texture=textures.brushed),
    "fruit": Material(0.025, 10, texture=textures.peel),
    "bread": Material(0.025, 8, texture=textures.crust, tile=0.12),
    "meat": Material(0.03, 14, texture=textures.mince, tile=0.15),
    "stone": Material(0.05, 60, texture=textures.granite, tile=1.1),
    "laminate": Material(0.04, 24, texture=textures.scuffed, tile=1.3),
    "fabric": Material(0.0, 2, texture=textures.plaid, tile=0.3),
    "sponge": Material(0.0, 2, texture=textures.pores, tile=0.16),
    "crumpled": Material(0.01, 4),
    "printed": Material(0.05, 50),
    "book": Material(0.03, 18),
    "keypad": Material(0.04, 20),
}
PAGES = Material(0.0, 2, texture=textures.brushed, tile=4.0)
SEEDED = Material(0.03, 10, texture=textures.sesame, tile=0.12)
CLOTH = Material(0.0, 2, texture=textures.weave, tile=0.14)
LIQUID = Material(0.12, 90)
SHELL = Material(0.045, 28, actor=True)  # of an arm
SKIN = Material(0.016, 7, glow=0.45, actor=True)
FLOORINGS = {
    "boards": Material(0.03, 12, texture=textures.floorboards, tile=1.7),
    "tiles": Material(0.05, 40, texture=textures.tiles, tile=1.4),
    "carpet": Material(0.0, 2, texture=textures.carpet, tile=0.6),
}
PLASTER = Material(0.0, 2, texture=textures.plaster, tile=0.7)


def join_by_material(things: Iterable[tuple[Material, Mesh]]) -> dict[Material, Mesh]:
    grouped: dict[Material, list[Mesh]] = {}
    for material, mesh in things:
        grouped.setdefault(material, []).append(mesh)
    return {material: join(meshes) for material, meshes in grouped.items()}
