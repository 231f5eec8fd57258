"""The studio's materials, as the inputs of Blender's Principled BSDF."""

from __future__ import annotations

import hashlib
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from wmbench.core.colour import GAMMA
from wmbench.core.geometry import Array
from wmbench.render.studio.materials import CLOTH, FINISHES, FLOORINGS, LIQUID, SHELL, SKIN, Material
from wmbench.render.studio.textures import noise

ROUGHNESS, SPECULAR = "Roughness", "Specular IOR Level"  # the latter is 0.5 for most things
_INPUTS: dict[Material, dict[str, Any]] = {
    FINISHES["wood"]: {ROUGHNESS: 0.36},
    FINISHES["plastic"]: {ROUGHNESS: 0.28},
    FINISHES["ceramic"]: {ROUGHNESS: 0.1},
    FINISHES["metal"]: {ROUGHNESS: 0.36, "Metallic": 0.85},
    FINISHES["fruit"]: {ROUGHNESS: 0.36},
    FINISHES["meat"]: {ROUGHNESS: 0.42},
    FINISHES["stone"]: {ROUGHNESS: 0.2},
    FINISHES["laminate"]: {ROUGHNESS: 0.36},
    FLOORINGS["boards"]: {ROUGHNESS: 0.34},
    FLOORINGS["tiles"]: {ROUGHNESS: 0.24},
    CLOTH: {SPECULAR: 0.0, "Sheen Weight": 0.08},
    LIQUID: {ROUGHNESS: 0.04, SPECULAR: 1.0},
    SHELL: {ROUGHNESS: 0.26},
    SKIN: {ROUGHNESS: 0.48, SPECULAR: 0.3},
}
WORN = {*FLOORINGS.values(), *(FINISHES[name] for name in ("wood", "metal", "stone", "laminate", "fabric"))}


def describe_finish(material: Material) -> dict[str, Any]:
    """Describe a material to Blender. Its textures are files that last as long as this process."""
    usual = {ROUGHNESS: 0.8 * material.roughness, SPECULAR: min(material.gloss / 0.05, 0.5), "Metallic": material.metal}
    grain = material.texture and _write_grain(material.texture)
    return {
        "inputs": usual | _INPUTS.get(material, {}),
        "grain": grain,
        "wear": _write_wear() if material in WORN else None,
    }


@cache
def _write_grain(texture: Callable[[], Array]) -> str:
    texels = texture().clip(0, None) ** GAMMA
    return _write(np.dstack([texels, np.ones(texels.shape[:2])]))


@cache
def _write_wear() -> str:
    """Write the smudges of use: a factor of the colour, and in the fourth channel one of the roughness."""
    smudges = 0.7 * noise(200, 40) + 0.55 * noise(201, 14) + 0.4 * noise(202, 5)
    colour = 1 - 0.03 * (0.8 * noise(203, 60) + 0.6 * smudges)[..., None] * (0.9, 1.0, 1.15)
    return _write(np.dstack([colour, 1 + 0.12 * smudges]))


def _write(texels: Array) -> str:
    texels = texels.astype(np.float32)
    path = Path(_open_folder().name, f"{hashlib.sha256(texels.tobytes()).hexdigest()[:16]}.npy")
    np.save(path, texels)
    return str(path)


@cache
def _open_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="wmbench-")
