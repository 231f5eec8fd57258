"""Filling in a task's prompt for one episode and one embodiment."""

from __future__ import annotations

import re
from collections.abc import Mapping

from wmbench.suite.schema import Placement, SuiteFile

_ACTORS = {"robot": ("robot arm", "two robot arms"), "hand": ("hand", "two hands")}


def actor_of(header: SuiteFile) -> str:
    return header.actor or ("hand" if header.extractor == "retarget" else "robot")


def filled_prompt(prompt: str, actor: str, arms: int, objects: Mapping[str, Placement]) -> str:
    """An object is called by its model's name. Braces around anything else stay as they are."""
    words = {"actor": _ACTORS[actor][arms - 1]} | {name: one.model.replace("_", " ") for name, one in objects.items()}
    return re.sub(r"\{([\w-]+)\}", lambda found: words.get(found[1], found[0]), prompt)
