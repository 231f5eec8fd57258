"""The ways in which a user names a policy, and the name that its run gets."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any


def is_server(spec: str) -> bool:
    return spec.lower().startswith(("ws://", "wss://"))


def is_file(spec: str) -> bool:
    """Tell whether a policy is named by the path of a file or a folder."""
    return os.path.exists(spec)  # noqa: PTH110 (Path.exists raises for a name that is too long)


def name_policy(spec: str | Callable[..., Any]) -> str:
    """Name a policy without the folders above it, and without a server's credentials."""
    if not isinstance(spec, str):
        return getattr(spec.func if isinstance(spec, partial) else spec, "__name__", type(spec).__name__)
    if is_server(spec):
        return re.sub(r"(?<=//)[^/]*@|[?#].*", "", spec).rstrip("/")
    if is_file(spec):  # LeRobot's are like NAME/checkpoints/020000/pretrained_model
        parts = [part for part in Path(spec).resolve().parts if part != "pretrained_model"]
        return "-".join(parts[-3::2]) if parts[-2:-1] == ["checkpoints"] else parts[-1]
    return Path(spec).name if ":" in spec else spec
