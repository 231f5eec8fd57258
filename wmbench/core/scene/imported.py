"""What is kept of an object's file: its convex solids, its hollows and its look. All are plain data."""

from __future__ import annotations

import base64
import hashlib
import zlib
from functools import lru_cache
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, PrivateAttr, model_validator

from wmbench.core.geometry import Array, apply, quat_from_rotation, rotation_from_quat, transform
from wmbench.core.scene.primitive import Primitive
from wmbench.utils.schema import NonNegative, Size, Strict, Vector

DIGITS = 5  # of metres
Cells = Annotated[int, Field(ge=1, le=128)]


class Solid(Strict):
    """A `Primitive` as a run stores it. A hull has only `vertices`."""

    kind: Literal["box", "cylinder", "capsule", "hull"]
    size: tuple[NonNegative, ...] = ()
    at: Vector = (0.0, 0.0, 0.0)
    quat: tuple[float, float, float, float] = (1.0, 0.0, 0.0, 0.0)
    vertices: tuple[Vector, ...] = ()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.size) != {"box": 3, "hull": 0}.get(self.kind, 2) or (self.kind == "hull") != bool(self.vertices):
            raise ValueError(f"a {self.kind} cannot have this size and these vertices")
        return self

    @classmethod
    def of(cls, solid: Primitive) -> Solid:
        pose = solid.object_from_primitive
        if solid.hull:
            return cls(kind="hull", vertices=(apply(pose, solid.hull.vertices).round(DIGITS) + 0.0).tolist())
        at, size = ((np.round(lengths, DIGITS + 1) + 0.0).tolist() for lengths in (pose[:3, 3], solid.size))
        return cls(kind=solid.kind, size=size, at=at, quat=(quat_from_rotation(pose[:3, :3]).round(7) + 0.0).tolist())

    def primitive(self) -> Primitive:
        if self.kind == "hull":
            return Primitive.around(np.array(self.vertices))
        return Primitive(self.kind, self.size, transform(self.at, rotation_from_quat(self.quat)))


class Hollow(Strict):
    """A space that an object's walls enclose, as the marked cells of a box."""

    at: Vector  # m, the middle of the box's underside
    size: Size  # m
    cells: tuple[Cells, Cells, Cells]
    marks: str  # a bit for each cell, compressed, in Base64
    open_above: bool

    @classmethod
    def of(cls, mask: Array, low: Array, cell: Array, open_above: bool) -> Hollow:
        """Describe the cells in `mask` (X, Y, Z), whose lowest corner is `low` and whose sides are `cell` (3,)."""
        size, marks = cell * mask.shape, base64.b64encode(zlib.compress(np.packbits(mask).tobytes())).decode()
        at, size = (np.round(lengths, DIGITS).tolist() for lengths in (low + size * (0.5, 0.5, 0), size))
        return cls(at=at, size=size, cells=mask.shape, marks=marks, open_above=open_above)

    def holds(self, points: Array) -> Array:
        """Tell whether object-frame points (..., 3) are in it."""
        return self._look_up(_unpack(self.marks, self.cells), points)

    def is_under(self, points: Array) -> Array:
        """Tell whether object-frame points (..., 3) are in it, or straight above some of it."""
        columns = np.logical_or.accumulate(_unpack(self.marks, self.cells), axis=2)
        return self._look_up(columns, np.minimum(points, (np.inf, np.inf, self.at[2] + self.size[2] - 1e-6)))

    def _look_up(self, mask: Array, points: Array) -> Array:
        index = np.floor(((points - self.at) / self.size + (0.5, 0.5, 0)) * self.cells)
        within = np.all((index >= 0) & (index < self.cells), axis=-1)
        return within & mask[*np.moveaxis(np.where(within[..., None], index, 0).astype(int), -1, 0)]


@lru_cache(maxsize=64)
def _unpack(marks: str, cells: tuple[int, int, int]) -> Array:
    count = int(np.prod(cells))
    packed = zlib.decompressobj().decompress(base64.b64decode(marks), count // 8 + 1)
    return np.unpackbits(np.frombuffer(packed, np.uint8), count=count).reshape(cells).astype(bool)


class Look(Strict):
    """An object's visible surfaces and textures, as one packed file. Only its hash is part of a stored scene."""

    sha256: str = Field(pattern=r"^[0-9a-f]{64}$")
    _content: bytes | None = PrivateAttr(None)

    @classmethod
    def of(cls, content: bytes) -> Look:
        look = cls(sha256=hashlib.sha256(content).hexdigest())
        look._content = content
        return look

    @property
    def content(self) -> bytes | None:
        """The file, or None if an episode was taken out of its run. No verdict needs it."""
        return self._content
