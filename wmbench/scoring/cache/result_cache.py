"""What is stored of a run's files already: in its own folder, in an earlier run's, or in the shared cache."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from wmbench.scoring.cache.keys import Keys
from wmbench.scoring.cache.record import Record, read_record, write_record
from wmbench.scoring.pipeline.extraction import Files, Reading, extracted_files
from wmbench.scoring.pipeline.job import Job
from wmbench.scoring.results.commit import EPISODES, UNFINISHED
from wmbench.scoring.results.episode_folder import ACTIONS, EVIDENCE
from wmbench.scoring.results.output_folder import OutputFolder
from wmbench.scoring.results.row import Row
from wmbench.scoring.sources import Archived
from wmbench.utils.digests import Digests, digest, stamp


@dataclass(eq=False)
class Entry:
    """One file of a run."""

    job: Job
    stamp: str | None
    content: str | None  # its sha256; if it cannot be read, it has no keys either
    reading_key: str | None = None
    verdict_key: str | None = None
    source: Path | None = None  # the folder that has its row, or at least its actions
    row: Row | None = None
    outdated: bool = False  # whether its file is gone, and would have been read again


class ResultCache:
    """The stored verdicts and actions that one run may reuse."""

    def __init__(self, out: OutputFolder, cache: Path | None, keys: Keys, digests: Digests, repeatable: bool) -> None:
        """Look in `out`, its previous run and `cache`. Finished runs give verdicts only of a `repeatable` engine."""
        own = [out.folder / UNFINISHED, out.folder] if out.folder else []
        self._runs = [run for run in (*own, out.previous_run) if run and (run / EPISODES).is_dir()]
        self._judged = self._runs if repeatable else own[:1]
        self._cache, self._keys, self._digests = cache, keys, digests

    def lookup(self, job: Job) -> Entry:
        """Find a file's stored row, or failing that its stored actions."""
        if job.archived:
            return self._archived(job, job.archived)
        entry = Entry(job, stamp(job.path), self._digests.of(job.path))
        if entry.content is None:
            return entry
        entry.reading_key = self._keys.reading(job, entry.content)
        entry.verdict_key = self._keys.verdict(job, entry.reading_key)
        for folder in self._folders(entry):
            if stored := self.read(entry, folder):
                stands = not stored[0].reading or any(folder == run / job.folder for run in self._judged)
                entry.row = self.row_in(stored[0], entry) if stands else None
                if entry.row:
                    entry.source = folder
                    break
                if stored[0].reading:
                    entry.source = entry.source or folder
        return entry

    def read(self, entry: Entry, folder: Path | None) -> tuple[Record, Files] | None:
        """Return the record in `folder` with its files, if it was read from what the entry is read from."""
        if entry.job.archived:
            return _salvaged(entry.job.archived)
        stored = read_record(folder) if folder else None
        if stored is None or stored[0].reading_key != entry.reading_key:
            return None
        beside = ((entry.job.path.with_suffix(suffix), content) for suffix, content in stored[0].companions.items())
        return stored if all(self._is_as(path, content) for path, content in beside) else None

    @staticmethod
    def row_in(record: Record, entry: Entry) -> Row | None:
        """Return a record's row if it holds for the entry, with this run's model, suite and source."""
        renamed = record.named and record.named != digest(entry.job.path)
        if not record.row or record.verdict_key != entry.verdict_key or renamed:
            return None
        blank = entry.job.row
        return replace(record.row, model=blank.model, suite=blank.suite, source=blank.source)

    def share(self, record: Record, files: Files) -> None:
        """Copy new actions to the shared cache. One that is full or read-only stops no run."""
        if self._cache:
            with suppress(OSError):
                shared = Record(record.reading_key, record.companions, record.reading)
                write_record(_cached(self._cache, record.reading_key), shared, extracted_files(files))

    def _archived(self, job: Job, archived: Archived) -> Entry:
        """Stand by what was read of a file that is gone. Its actions are executed again if the verdict may differ."""
        record, _ = _salvaged(archived)
        entry = Entry(job, None, archived.content, record.reading_key, record.verdict_key, archived.folder)
        if archived.row.status == "rejected" and (failure := archived.row.failure):
            entry.row = job.failed("rejected", failure.mode, failure.message)
            return entry
        entry.outdated = self._keys.reading(job, archived.content or "") != record.reading_key
        entry.verdict_key = self._keys.verdict(job, record.reading_key)
        if any(archived.folder == run / job.folder for run in self._judged):
            entry.row = self.row_in(record, entry)
        return entry

    def _is_as(self, path: Path, content: str | None) -> bool:
        return self._digests.of(path) == content if content else not path.exists()

    def _folders(self, entry: Entry) -> Iterator[Path]:
        yield from (run / entry.job.folder for run in self._runs)
        if self._cache and entry.reading_key:
            yield _cached(self._cache, entry.reading_key)


def _salvaged(archived: Archived) -> tuple[Record, Files]:
    """Read an episode's folder, and make do with its actions if it has no whole record."""
    row, folder = archived.row, archived.folder
    if stored := read_record(folder):
        return stored
    files = {name: (folder / name).read_bytes() for name in (ACTIONS, EVIDENCE) if (folder / name).is_file()}
    nothing = row.failure if row.status == "scored" and not row.executed else None
    reading = Reading(row.notes, row.warnings, nothing) if files else None
    return Record(digest(archived.content, row.source), {}, reading, source_sha256=archived.content), files


def _cached(cache: Path, key: str) -> Path:
    return cache / key[:2] / key[2:]
