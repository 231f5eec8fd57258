"""A task's prompts, filled in for one episode and one embodiment, and checked to name exactly one target."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from wmbench.core.scene.cloth import ClothModel
from wmbench.core.scene.scene import Model
from wmbench.inputs.suite.instructions import owner_of
from wmbench.inputs.suite.schema import Placement, SuiteFile, TaskFile

CLEARLY_LARGER = 2.0  # times the volume, which is a quarter more each way
ACTORS = {"robot": ("robot arm", "two robot arms"), "hand": ("hand", "two hands")}
SIZE_WORDS = ("larger", "smaller")
PLACEHOLDER = re.compile(r"\{([\w-]+)\}")


def choose_actor(header: SuiteFile) -> str:
    return header.actor or ("hand" if header.extractor == "retarget" else "robot")


def list_templates(file: TaskFile) -> list[str]:
    """List a task's prompts as they are written. The first is its usual one."""
    return list(dict.fromkeys(filter(None, (file.prompt, *file.prompts.detailed, *file.prompts.short))))


def spell_model(name: str) -> str:
    return name.replace("_", " ")


def kind_of(model: str) -> str:
    """Return the noun in a model's name, which is its last word: `red_cube` and `blue_cube` are of one kind."""
    return model.rpartition("_")[2].lower()


def name_objects(header: SuiteFile, objects: Mapping[str, Placement]) -> dict[str, str]:
    """Say what a prompt calls each object: its model's name, after its size if that is needed."""
    models = {one.model: header.models[one.model] for one in objects.values()}
    return {name: _size_word(one.model, models) + spell_model(one.model) for name, one in objects.items()}


def fill_prompt(prompt: str, actor: str, arms: int, nouns: Mapping[str, str]) -> str:
    """Fill in the actor, and each object by its noun. Braces around several words stay as they are."""
    words = {"actor": ACTORS[actor][arms - 1], **nouns}
    for word in PLACEHOLDER.findall(prompt):
        if word not in words:
            raise ValueError(f"the prompt's {{{word}}} is none of {', '.join(words)}")
    return PLACEHOLDER.sub(lambda found: words[found[1]], prompt)


def find_ambiguity(
    prompts: Iterable[str], header: SuiteFile, objects: Mapping[str, Placement], targets: Sequence[str]
) -> str | None:
    """Say why one of these prompts, as they are written, does not single out each of the `targets`, if so.

    A target must be named, by words that fit no other object. Its kind alone will do if no other is of that kind, and
    no word is needed for one that is not loose, or that has no loose object beside it but other targets.
    """
    nouns, present = name_objects(header, objects), {one.model for one in objects.values()}
    for prompt in prompts:
        said = PLACEHOLDER.sub(lambda found: nouns.get(found[1], ""), prompt)
        if absent := [name for name in header.models if "_" in name and _is_absent(name, present, said)]:
            return f"the prompt '{prompt}' speaks of a {spell_model(absent[0])}, and there is none"
        for target in (owner for name in targets if (owner := owner_of(name, objects)) in objects):
            own = objects[target].model
            for name, other in objects.items():
                if name == target:
                    continue
                if not _mentions(said, nouns[target]):
                    stray = name not in targets and _is_loose(header, own) and _is_loose(header, other.model)
                    if kind_of(other.model) == kind_of(own) or (stray and not _mentions(said, kind_of(own))):
                        choice = f"the {nouns[target]} or the {nouns[name]}"
                        return f"the prompt '{prompt}' does not say whether it means {choice}. Write {{{target}}} in it"
                elif _words(nouns[target]) <= _words(nouns[name]) or _look_same(header, own, other.model):
                    both = f"both '{target}' ({own}) and '{name}' ({other.model})"
                    return f"'{nouns[target]}' in the prompt '{prompt}' fits {both}. Use models that differ"
    return None


def _is_loose(header: SuiteFile, name: str) -> bool:
    model = header.models[name]
    return model.loose if isinstance(model, Model) else isinstance(model, ClothModel)


def _is_absent(model: str, present: Iterable[str], text: str) -> bool:
    """Tell whether a text speaks of a model, other than as a part of the name of one that is `present`."""
    return _mentions(text, spell_model(model)) and not any(_mentions(one, model) for one in present)


def _mentions(text: str, noun: str) -> bool:
    return f" {' '.join(_split(noun))} " in f" {' '.join(_split(text))} "


def _words(noun: str) -> set[str]:
    return set(_split(noun))


@lru_cache(maxsize=1024)
def _split(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def _look_same(header: SuiteFile, one: str, other: str) -> bool:
    first, second = (vars(header.models[name]) | {"mass": None, "friction": None} for name in (one, other))
    return first == second


def _size_word(name: str, models: Mapping[str, object]) -> str:
    """Tell a model by its size from others that its name would fit as well, as "blue box" fits a blue cube.

    Those have the same shapes, and the same first word in their names.
    """
    rigid = {key: model for key, model in models.items() if isinstance(model, Model)}
    alike = [key for key in rigid if key != name and name in rigid and are_confusable(name, key, rigid)]
    ratios = [np.ptp(rigid[name].bounds(), axis=0).prod() / np.ptp(rigid[key].bounds(), axis=0).prod() for key in alike]
    if not ratios:
        return ""
    return "larger " if min(ratios) > CLEARLY_LARGER else "smaller " if max(ratios) < 1 / CLEARLY_LARGER else ""


def are_confusable(one: str, other: str, models: Mapping[str, Model]) -> bool:
    """Tell whether two rigid models have the same shapes, and the same first word in their names."""
    first, second = ((name.split("_")[0], {part.shape for part in models[name].parts}) for name in (one, other))
    return first == second
