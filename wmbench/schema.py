"""Building blocks of the pydantic models that users' files are read into."""

from __future__ import annotations

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]
Share = Annotated[float, Field(ge=0, le=1)]
Vector = tuple[float, float, float]
Size = tuple[Positive, Positive, Positive]
Colour = tuple[Share, Share, Share]
# Names become folder names, so they cannot hold separators or dots.
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]*$", max_length=64)]


class Strict(BaseModel):
    """Immutable, and refuses unknown keys: a misspelt threshold must not silently fall back to its default."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
