"""Filling in a task's prompt for one episode and one embodiment."""

from __future__ import annotations

import re
from collections.abc import Mapping

from wmbench.suite.schema import Placement, SuiteFile

_ACTORS = {"robot": ("robot arm", "two robot arms"), "hand": ("hand", "two hands")}
_PLACEHOLDER = re.compile(r"\{([\w-]+)\}")


def actor_of(header: SuiteFile) -> str:
    return header.actor or ("hand" if header.extractor == "retarget" else "robot")


def filled_prompt(prompt: str, actor: str, arms: int, objects: Mapping[str, Placement]) -> str:
    """An object is called by its model's name. Braces around more than one word stay as they are."""
    words = {"actor": _ACTORS[actor][arms - 1]} | {name: one.model.replace("_", " ") for name, one in objects.items()}
    for word in _PLACEHOLDER.findall(prompt):
        if word not in words:
            raise ValueError(f"the prompt's {{{word}}} is none of {', '.join(words)}")
    return _PLACEHOLDER.sub(lambda found: words[found[1]], prompt)
