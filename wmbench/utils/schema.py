"""Building blocks of the pydantic models that users' files are read into."""

from __future__ import annotations

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Vector = tuple[float, float, float]
Size = tuple[Positive, Positive, Positive]
Colour = tuple[Share, Share, Share]
Finish = Literal[
    "plain", "wood", "plastic", "paper", "cardboard", "ceramic", "metal", "fruit", "bread", "meat",
    "stone", "laminate", "fabric", "sponge", "crumpled", "printed", "book", "keypad",
]  # fmt: skip


def _name(name: str) -> str:
    """Check a name, which as a folder's cannot hold separators, dots, or letters that disks spell in two ways."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]*", name):
        raise ValueError(f"{name!r} cannot be a name: use ASCII letters and digits, and `_` or `-` after the first")
    return name


Name = Annotated[str, Field(max_length=64), AfterValidator(_name)]


class Strict(BaseModel):
    """An immutable model that refuses unknown keys, so that a misspelt threshold never falls back to its default."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
