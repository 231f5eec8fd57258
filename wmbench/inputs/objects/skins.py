"""An object's visible surfaces: as a file gives them, and packed into a `Look`.

A look is an npz file of format version 1. Surface N has `N/vertices`, `N/normals`, `N/uv`, `N/faces` and `N/material`,
and `textures/K` is a JPEG or PNG file.
"""

from __future__ import annotations

import io
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from PIL import Image

from wmbench.core.geometry import Array, apply, cross
from wmbench.core.npz import below, packed, prefixed, unpacked
from wmbench.core.scene.imported import DIGITS, Look

FORMAT_VERSION = 1
TEXTURE_SIDE, JPEG_QUALITY = 1024, 92  # px at most; an object on the table is a few hundred across
LOSSLESS_SIDE = 256  # px; a smaller texture may be a palette, whose texels JPEG would mix
CREASE = 0.7  # rad between two faces, beyond which their edge is shaded sharp
MOST_PAIRS = 20_000_000  # of corners that share a vertex; with more, faces are shaded flat
PALETTE_SIDE = 16


@dataclass(frozen=True)
class Paint:
    colour: tuple[float, float, float] | None = None  # sRGB, which multiplies the texture; None is the model's own
    texture: bytes | None = None  # a JPEG or PNG file
    opacity: float = 1.0
    roughness: float = 0.6
    metal: float = 0.0


@dataclass(frozen=True, eq=False)
class Patch:
    """Loose triangles of one paint."""

    triangles: Array  # (F, 3, 3)
    paint: Paint
    uv: Array | None = None  # (F, 3, 2) shares of the texture, from its top left

    def moved(self, matrix: Array) -> Patch:
        return replace(self, triangles=apply(matrix, self.triangles))


@dataclass(frozen=True, eq=False)
class Skin:
    """A patch with shared vertices and their normals, as it is drawn."""

    vertices: Array  # (V, 3) m
    normals: Array  # (V, 3)
    uv: Array  # (V, 2)
    faces: Array  # (F, 3)
    paint: Paint
    is_closed: bool  # whether its faces can only be seen from outside


def encode_texture(picture: Image.Image) -> bytes:
    if picture.mode.startswith("I;16"):
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    picture, file = picture.convert("RGB"), io.BytesIO()
    picture.thumbnail((TEXTURE_SIDE, TEXTURE_SIDE))
    picture = Image.fromarray(np.asarray(picture))  # without its author, place and other metadata
    picture.save(file, "JPEG" if max(picture.size) > LOSSLESS_SIDE else "PNG", quality=JPEG_QUALITY)
    return file.getvalue()


@lru_cache(maxsize=32)
def decode_texture(texture: bytes) -> Array:
    return np.asarray(Image.open(io.BytesIO(texture), formats=("JPEG", "PNG")).convert("RGB"))


def paint_faces(triangles: Array, colours: Array, paint: Paint) -> Patch:
    """Turn the colours (F, 3) of faces, in bytes, into a palette that every renderer takes as a texture."""
    indexed = Image.fromarray(colours.astype(np.uint8)[None]).quantize(PALETTE_SIDE**2)
    texels = np.resize(np.array(indexed.getpalette(), np.uint8), (PALETTE_SIDE, PALETTE_SIDE, 3))
    uv = (np.column_stack(np.divmod(np.asarray(indexed)[0], PALETTE_SIDE)[::-1]) + 0.5) / PALETTE_SIDE
    paint = replace(paint, colour=(1.0, 1.0, 1.0), texture=encode_texture(Image.fromarray(texels)))
    return Patch(triangles, paint, np.repeat(uv[:, None], 3, axis=1))


def pack_look(patches: Sequence[Patch]) -> Look:
    textures = list(dict.fromkeys(patch.paint.texture for patch in patches if patch.paint.texture))
    arrays = prefixed("textures", {str(n): np.frombuffer(one, np.uint8) for n, one in enumerate(textures)})
    for number, skin in enumerate(map(make_skin, patches)):
        paint = skin.paint
        texture = textures.index(paint.texture) if paint.texture else -1
        material = [*(paint.colour or [np.nan] * 3), paint.opacity, paint.roughness, paint.metal, skin.is_closed]
        shape = {"vertices": skin.vertices, "normals": skin.normals, "uv": skin.uv, "material": [*material, texture]}
        shape = {name: np.asarray(values, np.float32) for name, values in shape.items()}
        arrays |= prefixed(str(number), shape | {"faces": skin.faces.astype(np.int32)})
    return Look.of(packed(FORMAT_VERSION, arrays | {"count": len(patches)}))


@lru_cache(maxsize=64)
def unpack_look(content: bytes) -> list[Skin]:
    arrays, skins = unpacked(content, FORMAT_VERSION), []
    for own in (below(str(number), arrays) for number in range(int(arrays["count"]))):
        red, green, blue, opacity, roughness, metal, closed, texture = own["material"].astype(float).round(4).tolist()
        colour = None if np.isnan(red) else (red, green, blue)
        picture = arrays[f"textures/{texture:.0f}"].tobytes() if texture >= 0 else None
        paint = Paint(colour, picture, opacity, roughness, metal)
        skins.append(Skin(own["vertices"], own["normals"], own["uv"], own["faces"], paint, bool(closed)))
    return skins


def weld(triangles: Array) -> tuple[Array, Array]:
    """Join the corners of triangles (F, 3, 3) that are in one place, into vertices (V, 3) and faces (F, 3)."""
    corners = triangles.reshape(-1, 3)
    first, faces = _distinct(corners.round(DIGITS + 1))
    return corners[first], faces.reshape(-1, 3)


def open_edges(faces: Array) -> Array:
    """List the edges (E, 2) along which no other face runs the other way."""
    edges, count = faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2).astype(np.int64), faces.max() + 1
    return edges[~np.isin(edges @ (count, 1), edges @ (1, count))]


def enclosed_volume(triangles: Array) -> float:
    """Measure what a closed surface (F, 3, 3) holds, which is negative if it is inside out."""
    a, b, c = np.moveaxis(triangles - triangles[0, 0], 1, 0)
    return float(np.vecdot(a, cross(b, c)).sum() / 6)


def _distinct(rows: Array) -> tuple[Array, Array]:
    """Return the index of each distinct row's first use, and each row's number among those."""
    plain = np.ascontiguousarray(rows + 0.0)
    return np.unique(plain.view(f"V{plain.itemsize * rows.shape[1]}")[:, 0], True, True)[1:]


def make_skin(patch: Patch) -> Skin:
    """Share a patch's vertices, and find normals that are smooth but for its creases."""
    from scipy.sparse import csr_array

    triangles, uv = patch.triangles, np.zeros((len(patch.triangles), 3, 2)) if patch.uv is None else patch.uv
    places = weld(triangles)[1]
    is_closed = not len(open_edges(places))
    if is_closed and enclosed_volume(triangles) < 0:
        triangles, uv, places = triangles[:, ::-1], uv[:, ::-1], places[:, ::-1]
    normals = np.repeat(cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]), 3, axis=0)
    places, count = places.ravel(), len(normals)
    if (np.bincount(places) ** 2).sum() < MOST_PAIRS:
        at = csr_array((np.ones(count, bool), (np.arange(count), places)))
        (own, other), unit = (at @ at.T).nonzero(), _unit(normals).astype(np.float32)
        smooth = np.vecdot(unit[own], unit[other]) > np.cos(CREASE)
        normals = csr_array((smooth.astype(float), (own, other)), (count, count)) @ normals
    normals, uv = _unit(normals).round(3), np.nan_to_num(uv.reshape(-1, 2), posinf=0, neginf=0)
    first, faces = _distinct(np.column_stack([places, normals, uv]))
    vertices = triangles.reshape(-1, 3)[first].round(DIGITS + 1)
    return Skin(vertices, normals[first], uv[first], faces.reshape(-1, 3), patch.paint, is_closed)


def _unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-30)
