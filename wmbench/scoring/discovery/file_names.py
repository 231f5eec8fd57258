"""What a file's path says of its task, episode, sample and model, in each layout that is read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

_GAP = r"[\s_.\N{EN DASH}-]"
_SAMPLE = rf"(?:{_GAP}*(?:seed|sample){_GAP}*(?P<sample>[0-9]+))?"
_NUMBERS = re.compile(rf"(?:{_GAP}*(?:ep(?:isode)?{_GAP}*)?(?P<episode>[0-9]+))?{_SAMPLE}", re.IGNORECASE)
# What generators add to a name: ComfyUI a counter, and `-audio` on a copy with sound; VBench's scripts `-0`, `-1`.
_COUNTED = re.compile(
    r"(?P<name>.*[0-9])(?:_(?P<counter>0[0-9]{4})_?(?:-audio)?|-(?P<index>[0-9]{1,2}))", re.IGNORECASE
)
_REFERENCE = re.compile(rf"(?P<episode>[0-9]+)_(?P<model>.+)_rgb{_SAMPLE}", re.IGNORECASE)
_PLAIN = re.compile(r"episode_([0-9]+)(?:_seed([0-9]+))?", re.IGNORECASE)
# What is left of an input's name in that of the output. One of RoboWM-Bench's is episode_000004..png.
_REMAINS = re.compile(r"\.+(?:png|jpe?g|txt)(?![a-z0-9])|_first_frame|[_ -]frames$|\.+$", re.IGNORECASE)
# What LeRobot 2 puts between a dataset and an episode's video, log or frames.
_LEROBOT = re.compile(r"(?:^|(?<=/))(?:videos/chunk-[0-9]+/[^/]+|data/chunk-[0-9]+|images/observation\.[^/]+)/")
# RoboWM-Bench blacks out half of a two-handed video. Its script and its README name the copies differently.
_HALF_BLACK = re.compile(r"[0-9]+_.+_(?:rgb_(?:left|right)_black|(?:left|right)_black_rgb)", re.IGNORECASE)
_NOT_EPISODES = ("pose.jsonl", "manifest.jsonl")  # RoboWM-Bench's object poses, and what `wmbench inputs` writes
_FIRST_FRAME = re.compile(r"episode_[0-9]+\.*|[0-9]+_first_frame", re.IGNORECASE)
# Files of the other types often lie beside these under the same name: previews, latents, exported tables.
_STANDARD_SUFFIXES = (".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".gif", ".json", ".jsonl")


@dataclass(frozen=True)
class ParsedName:
    """All that a name can be taken to say. With two values in any field, it is ambiguous."""

    tasks: frozenset[str] = frozenset()
    episodes: frozenset[int] = frozenset()
    samples: frozenset[int] = frozenset()
    models: frozenset[str] = frozenset()

    def __or__(self, other: ParsedName) -> ParsedName:
        return ParsedName(*(mine | vars(other)[name] for name, mine in vars(self).items()))

    def ambiguity(self) -> str | None:
        """Word the alternatives, such as `task pick or push`, if there are several."""
        several = ((name, sorted(values)) for name, values in vars(self).items() if len(values) > 1)
        return ", and ".join(f"{name[:-1]} {' or '.join(map(str, values))}" for name, values in several) or None


class Names:
    """A parser of file names that knows a suite's tasks, regardless of letter case and separators."""

    def __init__(self, tasks: Iterable[str], aliases: Mapping[str, str]) -> None:
        self._exact = {task: task for task in tasks} | dict(aliases)
        self._loose: dict[str, set[str]] = {}
        for name, task in self._exact.items():
            self._loose.setdefault(_key(name), set()).add(task)

    def tasks_called(self, text: str) -> frozenset[str]:
        return frozenset([self._exact[text]] if text in self._exact else self._loose.get(_key(text), ()))

    def read_standard(self, path: Path, folder: Path) -> ParsedName | None:
        """Read `<task>/episode_000003[_seed2]` or `<task>/[3/]3_<model>_rgb`, with the task spelt exactly.

        `folder` holds the tasks, or is one of them.
        """
        above, depth = path.absolute().parts[:-1], len(path.parts) - len(folder.parts)
        if plain := _PLAIN.fullmatch(path.stem):
            parsed = ParsedName(episodes=frozenset([int(plain[1])]), samples=frozenset([int(plain[2] or 0)]))
        elif (reference := _REFERENCE.fullmatch(path.stem)) and not reference["sample"]:
            if re.fullmatch(f"0*{int(reference['episode'])}", above[-1]):
                above, depth = above[:-1], depth - 1
            parsed = _from_match(reference)
        else:
            return None
        standard = depth <= 2 and above[-1] in self._exact and path.suffix.lower() in _STANDARD_SUFFIXES
        return (
            ParsedName(self.tasks_called(above[-1]), parsed.episodes, parsed.samples, parsed.models)
            if standard
            else None
        )

    def read(self, parts: Sequence[str]) -> ParsedName | None:
        """Read a path's folders and stem together. Each must say something: another folder may be another model's."""
        whole = ParsedName()
        for part in _LEROBOT.sub("", "/".join(parts)).split("/"):
            parsed = self._read_part(part)
            # A number above the task's folder counts runs, and one below the episode's counts frames or takes.
            if parsed is None or (whole.episodes and (part.isdigit() or (parsed.tasks and not whole.tasks))):
                return None
            whole |= parsed
        return whole

    def _read_part(self, text: str) -> ParsedName | None:
        if tasks := self.tasks_called(text):
            return ParsedName(tasks)
        text = _REMAINS.sub("", text).strip()
        if not text[:1].isalnum():
            return None
        if reference := _REFERENCE.fullmatch(text):
            return _from_match(reference)
        return self._read_numbers(text) or self._read_counted(text)

    def _read_counted(self, text: str) -> ParsedName | None:
        """Read an episode's name with a generator's number after it, which is its sample unless it names one."""
        counted = _COUNTED.fullmatch(text)
        parsed = counted and self._read_numbers(counted["name"])
        if not counted or not parsed or not parsed.episodes:
            return None
        return replace(parsed, samples=parsed.samples or frozenset([int(counted["counter"] or counted["index"])]))

    def _read_numbers(self, text: str) -> ParsedName | None:
        whole, clean = ParsedName(), False
        for cut in range(len(text)):
            numbers = _NUMBERS.fullmatch(text, cut)
            if numbers and (cut == 0 or self.tasks_called(text[:cut])):
                whole |= _from_match(numbers) | ParsedName(self.tasks_called(text[:cut]))
                # With tasks `lift` and `lift2`, lift23 may be of either. With `lift2` alone, it is of neither.
                clean |= cut == 0 or not text[cut - 1 : cut + 1].isdigit()
        return whole if clean else None


def _from_match(match: re.Match[str]) -> ParsedName:
    said = {name: [text] for name, text in match.groupdict().items() if text}
    episodes, samples = (frozenset(map(int, said.get(name, ()))) for name in ("episode", "sample"))
    return ParsedName(frozenset(), episodes, samples, frozenset(said.get("model", ())))


def _key(name: str) -> str:
    """Put a name in lower case, with a separator only where it keeps two numbers apart."""
    return re.sub(r"(?<![0-9])/|/(?![0-9])", "", re.sub(f"{_GAP}+", "/", name.lower()))


def is_by_product(path: Path) -> bool:
    """Tell whether a file is known to lie among episodes without being one."""
    # LeRobot's `meta`, and the folder in which `wmbench demos` works.
    describing = (folder for folder in path.parents[:4] if folder.name in ("meta", "wmbench"))
    describes_dataset = any((folder.parent / "meta/info.json").is_file() for folder in describing)
    with_sound = path.stem.endswith("-audio") and path.with_name(path.stem[:-6] + path.suffix).is_file()  # ComfyUI's
    return path.name in _NOT_EPISODES or bool(_HALF_BLACK.fullmatch(path.stem)) or describes_dataset or with_sound


def is_frame(picture: Path) -> bool:
    """Tell whether a picture has a number, and is not named like the first frames that models are given."""
    return bool(re.search("[0-9]", picture.stem)) and not _FIRST_FRAME.fullmatch(picture.stem)
