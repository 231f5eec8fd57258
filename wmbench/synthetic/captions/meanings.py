"""What a caption asks for in one scene, found by matching it with the suite's prompts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import accumulate, product

from wmbench.core.judge.verdict import Task
from wmbench.inputs.suite.instructions import exchange, named_objects, rename_task
from wmbench.inputs.suite.locate import read_header
from wmbench.inputs.suite.prompts import ACTORS, PLACEHOLDER, SIZE_WORDS, fill_prompt
from wmbench.inputs.suite.suite import Episode, Suite

_SENTENCE_END = re.compile(r"(?<=[.!?])(?=\s)")
_SIZE = f"(?:(?:{'|'.join(SIZE_WORDS)}) )?"


@dataclass(frozen=True)
class Meaning:
    """The instructions that a caption can stand for in a scene."""

    known: bool  # whether it is worded as any of the suite's prompts
    tasks: tuple[Task, ...]  # with the scene's objects in their roles; none if the scene lacks what it speaks of


@dataclass(frozen=True)
class _Pattern:
    task: Task
    words: re.Pattern[str]
    roles: tuple[str, ...]  # the object of each group


class CaptionReader:
    """A reader of captions that are a suite's prompts, or their first sentences, about any of its models."""

    def __init__(self, suite: Suite) -> None:
        nouns = "|".join(re.escape(_plain(name)) for name in read_header(suite.file)[0].models)
        written = [(task, text) for task, texts in suite.templates.items() for text in texts]
        listed = [(one.task.name, one.entry.prompt or one.entry.wording) for one in suite.episodes if one.entry]
        named = [(task, task) for task in suite.tasks if not suite.templates[task]]  # as `demos` captions them
        self._patterns = [
            _compile(suite.tasks[task], opening, nouns)
            for task, text in dict.fromkeys([*written, *listed, *named])
            for opening in accumulate(_SENTENCE_END.split(text or ""))
            if _plain(opening)
        ]

    def read(self, caption: str, episode: Episode) -> Meaning:
        text = _plain(caption)
        matches = [(one, found) for one in self._patterns if (found := one.words.fullmatch(text))]
        casts = ((one.task, cast) for one, found in matches for cast in _cast(one.roles, found.groups(), episode))
        return Meaning(bool(matches), tuple(task for one in casts if (task := _recast(*one, episode))))


def list_others(episode: Episode, template: str | None) -> list[tuple[str, Task]]:
    """List the episode's instruction for each other object of its scene, in words and as a task."""
    others = []
    for pair in product([name for name in named_objects(episode.task.goal) if name in episode.nouns], episode.nouns):
        if pair[0] != pair[1] and (task := _recast(episode.task, names := exchange(pair), episode)):
            nouns = {name: episode.nouns[names.get(name, name)] for name in episode.nouns}
            said = template and fill_prompt(template, episode.actor, len(episode.scene.robots), nouns)
            others.append((said if said and said != episode.prompt else str(task.goal), task))
    return others


def _plain(text: str) -> str:
    """Reduce a text to its words, in lower case."""
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def _compile(task: Task, template: str, nouns: str) -> _Pattern:
    pieces, actors = PLACEHOLDER.split(template), "|".join(word for words in ACTORS.values() for word in words)
    roles = tuple(name for name in pieces[1::2] if name != "actor")
    parts = [
        (f"(?:{actors})" if piece == "actor" else f"({_SIZE}(?:{nouns}))") if index % 2 else re.escape(_plain(piece))
        for index, piece in enumerate(pieces)
    ]
    return _Pattern(task, re.compile(" ?".join(filter(None, parts))), roles)


def _cast(roles: tuple[str, ...], said: tuple[str, ...], episode: Episode) -> Iterator[dict[str, str]]:
    """Yield each way to give the roles to objects of the scene that the words fit."""
    nouns = {name: re.sub(f"^{_SIZE}", "", _plain(noun)) for name, noun in episode.nouns.items()}
    fitting = ([name for name in nouns if nouns[name] == re.sub(f"^{_SIZE}", "", words)] for words in said)
    return (dict(zip(roles, names, strict=True)) for names in product(*fitting))


def _recast(task: Task, names: Mapping[str, str], episode: Episode) -> Task | None:
    """Return a task for other objects, or None if the scene lacks them or they cannot take those roles."""
    recast = rename_task(task, names)
    try:
        for rule in (*recast.steps.values(), recast.goal):
            rule.check(episode.scene)
    except ValueError:
        return None
    return recast if len(named_objects(recast.goal)) == len(named_objects(task.goal)) else None
