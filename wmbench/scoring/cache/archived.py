"""Results whose video or log has been archived. A repeat keeps them, since they cannot be made again."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from wmbench.inputs.suite.suite import Suite
from wmbench.scoring.cache.record import read_record
from wmbench.scoring.results.commit import BEGUN, EPISODES, INFO, UNFINISHED, episode_folder
from wmbench.scoring.results.episode_folder import ACTIONS, RECORD, SETUP
from wmbench.scoring.results.portable_paths import locate
from wmbench.scoring.results.row import Row
from wmbench.scoring.results.run_folder import is_run_of, load_run
from wmbench.scoring.sources import Archived, Offer, Slot, numbered
from wmbench.utils.digests import Digests
from wmbench.utils.errors import WmbenchError

Sample = tuple[str, int, int]  # task, episode and sample
WAY_OUT = "Put the files back, choose another --out, or give --prune to drop those results."


@dataclass(frozen=True)
class Earlier:
    """What the same command has left in its run folder."""

    results: Mapping[Sample, Archived]
    label: str  # the model of the files whose names tell none

    def add_to(self, offer: Offer, base: Path, suite: Suite) -> Offer:
        """Offer again each file that is gone, unless another has taken its place or it was only renamed."""
        present = [slot for slot in offer.slots if slot.path and not is_gone(slot.path)]
        paths = {key: locate(one.row.source or "", base) for key, one in self.results.items()}
        taken = {sample_of(slot) for slot in present if self._replaces(slot, base)}
        gone = {key: _identified(self.results[key]) for key in paths.keys() - taken if is_gone(paths[key])}
        if not gone:
            return offer
        new = {Digests().of(slot.path) for slot in present if slot.path and sample_of(slot) not in paths} - {None}
        kept = {key: one for key, one in sorted(gone.items()) if one.content not in new}
        told = {slot.model for slot in present}
        stand_ins = {*offer.slots} - {*present}  # dangling links, and a manifest's lines without their files
        slots = [slot for slot in offer.slots if slot not in stand_ins or sample_of(slot) not in kept]
        for (task, number, sample), one in kept.items():
            try:
                episode = numbered(suite, task, number)
            except WmbenchError as error:
                raise WmbenchError(f"{error} {one.folder} cannot be made again: its file is gone. {WAY_OUT}") from error
            model = one.row.model if one.row.model in told or one.row.model != self.label else None
            path = paths[task, number, sample]
            slots.append(Slot(episode, sample, path, model, one.fps, standard=True, archived=one))
        return replace(offer, slots=slots)

    def gone_among(self, paths: Sequence[Path], base: Path) -> list[Path]:
        """Pick the `paths` that have a result, and no file any more."""
        scored = {locate(one.row.source or "", base) for one in self.results.values()}
        return [path for path in paths if path in scored and is_gone(path)]

    def _replaces(self, slot: Slot, base: Path) -> bool:
        """Tell whether a file stands for an earlier result's. Another model's does not, nor one that gave way to it."""
        result = self.results.get(sample_of(slot))
        if result is None or slot.model not in (None, result.row.model):
            return False
        outranked = (result.info or {}).get("ambiguous") or ()
        return slot.standard or all(locate(entry["source"], base) != slot.path for entry in outranked)


def read_earlier(out: Path, settings: Mapping[str, Any], tasks: Sequence[str], label: str) -> Earlier | None:
    """Read the results in `out`, finished or not, if they are of a command with these settings."""
    results, info = [], None
    if is_run_of(out, INFO, settings):
        with suppress(WmbenchError):  # a damaged results.jsonl is written anew
            run = load_run(out)
            results, info = [Archived(row, out / _folder(row), run.info) for row in run.rows], run.info
    if is_run_of(out, Path(UNFINISHED, BEGUN), settings):
        for folder in (out / UNFINISHED / EPISODES).glob("*/*"):
            if (stored := read_record(folder)) and (row := stored[0].row):
                finished = _stored(out / _folder(row)).get("reading_key")
                results.append(Archived(row, folder, info if finished == stored[0].reading_key else None))
    found = {
        (one.row.task, one.row.episode, one.row.sample): one
        for one in results
        if one.row.source and one.row.task in tasks and one.row.model == settings.get("model", one.row.model)
        if (one.folder / (RECORD if one.row.status == "rejected" else ACTIONS)).is_file()
    }
    return Earlier(found, settings.get("model", label)) if found else None


def sample_of(slot: Slot) -> Sample:
    return slot.episode.task.name, slot.episode.number, slot.sample


def is_gone(path: Path) -> bool:
    """Tell whether nothing is at `path` but perhaps a dangling link, or a folder without its frames."""
    try:
        path.stat()
        return path.is_dir() and not any(path.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return True
    except OSError:
        return False


def _folder(row: Row) -> str:
    return episode_folder(row.task, row.episode, row.sample)


def _identified(result: Archived) -> Archived:
    """Add the hash and the rate of the file, as far as they were stored."""
    stored = _stored(result.folder)
    return replace(result, content=stored.get("source_sha256"), fps=stored.get("fps"))


def _stored(folder: Path) -> dict[str, Any]:
    """Merge the fields of an episode's record and setup, of which either may be absent."""
    stored: dict[str, Any] = {}
    for name in (RECORD, SETUP):
        with suppress(FileNotFoundError, ValueError, TypeError):
            stored |= json.loads((folder / name).read_bytes())
    return stored
