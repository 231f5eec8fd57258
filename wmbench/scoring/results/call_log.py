"""`calls.jsonl`, in an episode's folder: each call of an agent's tools, or each round of a planner, on a line."""

from __future__ import annotations

import base64
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import cv2
from pydantic import BaseModel, ValidationError

from wmbench.core.geometry import Array
from wmbench.utils.formats import check_format

FORMAT_VERSION = 1
CALLS = "calls.jsonl"
THUMBNAIL_WIDTH, THUMBNAIL_QUALITY = 240, 70  # px, and of JPEG


class Call(BaseModel):
    """One call, and its answer."""

    format_version: int = FORMAT_VERSION
    tool: str
    arguments: dict[str, Any]
    reply: str
    time: float  # s on the episode's clock at which it began
    steps: int = 0  # control steps that it took
    refused: bool = False  # whether the reply is an error
    picture: str | None = None  # a small copy of the picture that was given, as a JPEG in base64

    def to_line(self) -> bytes:
        return f"{self.model_dump_json()}\n".encode()


def pack_calls(calls: Iterable[Call]) -> bytes:
    return b"".join(call.to_line() for call in calls)


def parse_calls(content: bytes) -> list[Call]:
    """Read a log, or raise `ValueError`. A last line that a kill has cut short is dropped."""
    *lines, last = content.split(b"\n")
    calls = [Call.model_validate_json(line) for line in lines if line.strip()]
    with suppress(ValidationError):
        calls.append(Call.model_validate_json(last))
    for call in calls:
        check_format(CALLS, call.format_version, FORMAT_VERSION)
    return calls


def make_thumbnail(picture: Array) -> str:
    """Encode a small copy of an RGB picture for a `Call`."""
    scale = min(THUMBNAIL_WIDTH / picture.shape[1], 1)
    small = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    _, content = cv2.imencode(".jpg", small[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, THUMBNAIL_QUALITY])
    return base64.b64encode(content.tobytes()).decode()
