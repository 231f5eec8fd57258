"""A task's prompt, filled in for one episode and one embodiment."""

from __future__ import annotations

import re
from collections.abc import Mapping

import numpy as np

from wmbench.core.scene.scene import Model
from wmbench.inputs.suite.schema import Placement, SuiteFile

CLEARLY_LARGER = 2.0  # times the volume, which is a quarter more each way
_ACTORS = {"robot": ("robot arm", "two robot arms"), "hand": ("hand", "two hands")}
_PLACEHOLDER = re.compile(r"\{([\w-]+)\}")


def choose_actor(header: SuiteFile) -> str:
    return header.actor or ("hand" if header.extractor == "retarget" else "robot")


def fill_prompt(prompt: str, header: SuiteFile, arms: int, objects: Mapping[str, Placement]) -> str:
    """Fill in the actor, and each object by its model's name. Braces around several words stay as they are."""
    models = {one.model: header.models[one.model] for one in objects.values()}
    words = {"actor": _ACTORS[choose_actor(header)][arms - 1]}
    words |= {name: _size_word(one.model, models) + one.model.replace("_", " ") for name, one in objects.items()}
    for word in _PLACEHOLDER.findall(prompt):
        if word not in words:
            raise ValueError(f"the prompt's {{{word}}} is none of {', '.join(words)}")
    return _PLACEHOLDER.sub(lambda found: words[found[1]], prompt)


def _size_word(name: str, models: Mapping[str, object]) -> str:
    """Tell a model by its size from others that its name would fit as well, as "blue box" fits a blue cube.

    Those have the same shapes, and the same first word in their names.
    """
    rigid = {key: model for key, model in models.items() if isinstance(model, Model)}
    looks = {key: (key.split("_")[0], {part.shape for part in model.parts}) for key, model in rigid.items()}
    alike = [key for key in rigid if key != name and looks[key] == looks.get(name)]
    ratios = [np.ptp(rigid[name].bounds(), axis=0).prod() / np.ptp(rigid[key].bounds(), axis=0).prod() for key in alike]
    if not ratios:
        return ""
    return "larger " if min(ratios) > CLEARLY_LARGER else "smaller " if max(ratios) < 1 / CLEARLY_LARGER else ""
