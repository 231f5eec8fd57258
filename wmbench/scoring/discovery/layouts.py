"""Reading a folder: which episode each file, or folder of frames, is named for."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path

from wmbench.inputs.logs.lerobot import joins_episodes, list_episodes
from wmbench.inputs.suite.suite import Suite
from wmbench.inputs.video.readers.animation import is_animation
from wmbench.scoring.discovery.file_names import Names, ParsedName, is_by_product, is_frame
from wmbench.scoring.results.run_folder import is_output
from wmbench.scoring.sources import Offer, Slot, numbered
from wmbench.utils.errors import RejectedError, WmbenchError
from wmbench.utils.files import is_folder, walk


@dataclass(frozen=True)
class Layout:
    folder: Path
    suite: Suite
    suffixes: Collection[str]
    frame_suffixes: Collection[str] = ()  # without any, no folder is a source

    def offer(self, task: str | None = None) -> Offer:
        """List what the folder holds. Names that tell no task are of `task`, if no other name tells one."""
        offer = Offer()
        parses: list[tuple[Path, ParsedName | None]] = []
        for path, is_file in sorted(self._sources()):
            try:
                parses += [(path, parsed) for parsed in self._read_all(path, is_file)]
            except RejectedError as error:
                offer.extra[path] = f"cannot be listed: {error}"
        mixed = any(parsed and parsed.tasks and parsed.episodes for _, parsed in parses)
        for path, parsed in parses:
            if not parsed or not parsed.episodes:
                if not is_output(path, self.folder):
                    offer.extra[path] = self._why_not(path)
            elif ambiguity := parsed.ambiguity():
                offer.ambiguous[path] = f"may be of {ambiguity}. Rename it."
            elif parsed.tasks:
                self._add(offer, path, parsed)
            elif mixed:
                offer.ambiguous[path] = "names no task, while other files do. Move it into its task's folder."
            elif task:
                self._add(offer, path, parsed | ParsedName(frozenset([task])))
            else:
                offer.extra[path] = "names no task. Give one --task."
        return offer if self.frame_suffixes else self._without_shifted(offer, parses, task)

    def _without_shifted(
        self, offer: Offer, parses: Sequence[tuple[Path, ParsedName | None]], task: str | None
    ) -> Offer:
        """Set aside a task's logs if they count from 1, and its episodes start alike, so that no log would show it."""
        numbers: dict[str, set[int]] = defaultdict(set)
        for _, parsed in parses:
            if parsed and not parsed.ambiguity():
                numbers[min(parsed.tasks, default=task or "")] |= parsed.episodes
        for name in numbers.keys() & self.suite.tasks.keys():
            episodes = self.suite.select([name])
            alike = len({tuple(one.scene.robots[0].joints) for one in episodes}) == 1
            if alike and episodes[0].number == 0 and numbers[name] == {one.number + 1 for one in episodes}:
                why = f"may be of the episode before: {name} counts from 0, and its files from 1. Rename them."
                offer.ambiguous.update(
                    {slot.path: why for slot in offer.slots if slot.path and slot.episode in episodes}
                )
                offer = replace(offer, slots=[slot for slot in offer.slots if slot.episode not in episodes])
        return offer

    def is_one_video(self, offer: Offer) -> bool:
        """Tell whether the folder itself holds frames, and nothing else that `offer` takes for an episode."""
        frames = self._frames(next(walk(self.folder))[1])
        return bool(frames) and all(slot.path in frames and slot.path.stem.isdigit() for slot in offer.slots)

    @cached_property
    def _names(self) -> Names:
        return Names(self.suite.tasks, self.suite.aliases)

    @cached_property
    def _standard(self) -> Callable[[Path], ParsedName | None]:
        return cache(partial(self._names.read_standard, folder=self.folder))

    def _sources(self) -> Iterator[tuple[Path, bool]]:
        """Yield each file of the right type and each folder of frames, and whether it is a file."""
        for here, files in walk(self.folder):
            sources = [path for path in files if self._has_type(path) and not is_by_product(path)]
            frames = self._frames(files) if here != self.folder else set()
            if frames and not any(self._names_episode(path, is_file=True) for path in sources):
                yield here, False
                sources = [path for path in sources if path not in frames]
            yield from ((path, True) for path in sources)
            if self.frame_suffixes:
                dangling = (path for path in files if not path.suffix and not os.access(path, os.F_OK))
                yield from ((path, False) for path in dangling if self._names_episode(path, is_file=False))

    def _has_type(self, path: Path) -> bool:
        suffix = path.suffix.lower()
        return suffix in self.suffixes or (suffix == ".png" and ".apng" in self.suffixes and is_animation(path))

    def _frames(self, files: Sequence[Path]) -> set[Path]:
        frames = {path for path in files if path.suffix.lower() in self.frame_suffixes and is_frame(path)}
        return frames if len(frames) > 1 else set()

    def _names_episode(self, path: Path, is_file: bool) -> bool:
        parsed = self._read(path, is_file)
        return bool(parsed and parsed.episodes)

    def _read_all(self, path: Path, is_file: bool) -> list[ParsedName | None]:
        """Read a file's name. One of LeRobot 3 is read as if each of its episodes had a file of version 2."""
        if not joins_episodes(path):
            return [self._read(path, is_file)]
        parses = []
        for task, number in list_episodes(path):
            parsed = self._read(path.with_stem(f"episode_{number:06d}"), is_file)
            parses.append(parsed and (replace(parsed, tasks=frozenset([task])) if task else parsed))
        return parses or [None]

    def _read(self, path: Path, is_file: bool) -> ParsedName | None:
        if is_file and (standard := self._standard(path)):
            return standard
        above = path.parent.relative_to(self.folder).parts
        parsed = self._names.read([*above, path.stem if is_file else path.name])
        if parsed and not (above and parsed.tasks):
            # The folder may be a task's own. Written as `..` or `.`, it has a name too.
            own_name = Path(os.path.normpath(self.folder.absolute())).name
            parsed = replace(parsed, tasks=parsed.tasks | self._names.tasks_called(own_name))
        return parsed

    def _add(self, offer: Offer, path: Path, parsed: ParsedName) -> None:
        (task,), (number,) = parsed.tasks, parsed.episodes
        try:
            episode = numbered(self.suite, task, number)
        except WmbenchError as error:
            offer.extra[path] = f"matches nothing. {error}"
            return
        sample, model = min(parsed.samples, default=0), min(parsed.models, default=None)
        standard = self._standard(path) is not None
        offer.slots.append(Slot(episode, sample, path, model, standard=standard))

    def _why_not(self, path: Path) -> str:
        above = path.parent.relative_to(self.folder).parts
        if not joins_episodes(path) and path.stem.startswith("file-") and path.parent.name.startswith("chunk-"):
            return "is a video of LeRobot 3, which joins episodes in one file. Save each by itself."
        for depth in range(1, len(above) + 1):
            parsed = self._names.read([*above[depth:], "episode_0" if joins_episodes(path) else path.stem])
            if parsed and parsed.tasks and parsed.episodes:
                return f"lies in {'/'.join(above[:depth])}, which may be another model's. Score that folder by itself."
        return ("holds pictures, but " if is_folder(path) else "") + "is not named like an episode of the suite."
