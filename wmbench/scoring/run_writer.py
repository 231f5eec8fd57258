"""A run while it is worked on. Only this process writes to its folder."""

from __future__ import annotations

import shutil
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from wmbench.inputs.objects.copies import store_looks
from wmbench.inputs.robots.store import store_robot
from wmbench.scoring.cache.archived import WAY_OUT
from wmbench.scoring.cache.fingerprint import Fingerprint
from wmbench.scoring.cache.hash_cache import HashCache, description_key
from wmbench.scoring.cache.keys import Keys, shows_same
from wmbench.scoring.cache.record import Record, write_record
from wmbench.scoring.cache.result_cache import Entry, ResultCache
from wmbench.scoring.ceilings.figures import scored_tasks
from wmbench.scoring.ceilings.store import quote, quote_labelled
from wmbench.scoring.parallel.work_items import ScoreFile
from wmbench.scoring.pipeline.extraction import extracted_files
from wmbench.scoring.pipeline.fragility import Fragility
from wmbench.scoring.pipeline.outcome import Outcome
from wmbench.scoring.pipeline.pipeline import Description
from wmbench.scoring.prepare import Prepared
from wmbench.scoring.results.commit import EPISODES, UNFINISHED
from wmbench.scoring.results.episode_folder import StoredEpisode
from wmbench.scoring.results.instrument import parts
from wmbench.scoring.results.output_folder import OutputFolder, writing
from wmbench.scoring.results.portable_paths import is_alias, remember
from wmbench.scoring.results.run_folder import Run, commit_run, package_versions, unchanged_run
from wmbench.utils.digests import Digests, digest, stamp
from wmbench.utils.errors import WmbenchError


class RunWriter:
    """A run in progress. Call `look_up`, `begin`, `store` for each of its `items`, and `finish`."""

    def __init__(self, prepared: Prepared, out: OutputFolder, code: Fingerprint, remote: bool) -> None:
        self.prepared, self.code, self._out, self._remote = prepared, code, out, remote
        self._hashes = HashCache.read(out.folder or out.previous_run)
        self._description_key = description_key(prepared.pipeline, code, remote)
        self.remembered = self._hashes.descriptions.get(self._description_key or "")
        self._digests = Digests(self._hashes.hashes)

    def look_up(self, description: Description) -> None:
        """Find what is stored of each file, if it is read and executed by plugins of this `description`."""
        prepared, self.description = self.prepared, description
        self._fragility = Fragility.of(prepared.settings["fragility"], description.extractor)
        starts = prepared.jobs[0].starts
        keys = Keys(prepared.pipeline, description, self.code, self._fragility, starts, self._digests)
        self.files, self._stamps = keys.files, {path: stamp(path) for path in keys.files}
        cache = prepared.cache if prepared.pipeline.extractor_name else None  # a log is as quick to read again
        self._models = keys.models
        repeatable = self.code.own_engine or description.engine is not None  # else it may rest on anything
        self._results = ResultCache(self._out, cache, keys, self._digests, repeatable)
        self.entries = [self._results.lookup(job) for job in prepared.jobs]
        self.left = sum(entry.row is None for entry in self.entries)

    def check_archived(self) -> None:
        """Raise if a video that is gone was read in a way that cannot stand beside this call's."""
        videos = [entry for entry in self.entries if entry.outdated and self.description.extractor]
        if unfit := [entry.job.path for entry in videos if not self._was_read_alike(entry)]:
            cause = "was read with another extractor or another view of its scene"
            raise WmbenchError(f"{unfit[0]} is gone, and {cause} ({len(unfit)} in all). {WAY_OUT}")

    @property
    def settings(self) -> dict[str, Any]:
        return self.prepared.settings | self.description.settings

    def begin(self) -> None:
        self._folder = self._out.begin(self.settings)
        with writing(self._folder):
            store_robot(self.prepared.suite.robot, self._folder)
            store_looks((job.episode.scene for job in self.prepared.jobs), self._folder)
        remember(job.path for job in self.prepared.jobs if is_alias(job.row.source or ""))
        descriptions = {self._description_key: self.description} if self._description_key else {}
        hashes = HashCache(self._digests.used, descriptions)
        if hashes != HashCache.read(self._folder):
            with writing(self._folder):
                hashes.write(self._folder)

    def items(self, longest_first: bool) -> Iterator[tuple[Entry, ScoreFile]]:
        """Yield the work that is left. `longest_first` keeps one worker from ending alone on a slow file."""
        entries = [entry for entry in self.entries if entry.row is None]
        for entry in sorted(entries, key=_length, reverse=True) if longest_first else entries:
            record, stored = self._results.read(entry, entry.source) or (None, {})
            known = (record.reading, extracted_files(stored)) if record and record.reading else None
            files = {} if known or not entry.content else self.files | {entry.job.path: entry.content}
            item = ScoreFile(
                pipeline=self.prepared.pipeline,
                code=self.code,
                files=files if self._remote else None,
                job=entry.job,
                description=self.description,
                fragility=self._fragility,
                stored=known,
                companions=record.companions if record and known else {},
                content=entry.content,
            )
            yield entry, item

    def store(self, entry: Entry, outcome: Outcome) -> None:
        """Write one file's outcome below `.unfinished`, with a record if a later run may reuse it."""
        record, row, files = None, outcome.row, outcome.files
        if entry.job.archived and (row.status == "error" or not outcome.lasting):  # its actions must not be lost
            record, files = self._results.read(entry, entry.source) or (None, {})
            record, files = record and replace(record, verdict_key=None, row=None), files | outcome.files
        elif outcome.lasting and entry.reading_key and (entry.job.archived or self._is_unchanged(entry)):
            record = Record(entry.reading_key, outcome.companions, outcome.reading, source_sha256=entry.content)
            if outcome.reading and outcome.extracted:
                self._results.share(record, outcome.files)
            if row.status != "error":
                named = digest(entry.job.path) if row.status == "rejected" else None
                record = replace(record, verdict_key=entry.verdict_key, row=row, named=named)
        entry.row, entry.source = row, self._staged(entry)
        self.left -= 1
        with writing(self._folder):
            write_record(entry.source, record, files, outcome.trace)

    def finish(self) -> Run:
        """Commit the run, unless that would change nothing, and release its folder."""
        found = {id(entry.job.row): entry.row for entry in self.entries}
        rows = [found.get(id(blank)) or blank for blank in self.prepared.rows]
        fragility = asdict(self._fragility) if self._fragility.repeats else None
        details = {"settings": self.settings, "extractor": self.description.extractor, "fragility": fragility}
        details |= {"engine": self.description.engine, "models_sha256": self._models, **self.prepared.details}
        if self.description.extractor:
            instrument = parts(details | {"versions": package_versions()})
            details["calibration"] = quote(self.prepared.suite, instrument, scored_tasks(rows))
            details["labelled"] = quote_labelled(instrument)
        in_place = all(entry.source == self._folder / entry.job.folder for entry in self.entries)
        with writing(self._folder):
            run = unchanged_run(self._folder, details, rows) if in_place else None
            if run is None:
                self._gather()
                run = commit_run(self._folder, details, rows)
            shutil.rmtree(self._folder / UNFINISHED, ignore_errors=True)
        self._out.close()
        return run

    def _gather(self) -> None:
        """Leave below `.unfinished` the episodes of this run, and no others."""
        wanted = {self._staged(entry): entry for entry in self.entries}
        for folder in {*(self._folder / UNFINISHED / EPISODES).glob("*/*")} - wanted.keys():
            shutil.rmtree(folder)
        for folder, entry in wanted.items():
            if entry.source != folder:
                stored = self._results.read(entry, entry.source)
                if not stored or stored[0].verdict_key != entry.verdict_key:
                    raise WmbenchError(f"{entry.source} changed during the run. Run the same command again.")
                write_record(folder, *stored)

    def _staged(self, entry: Entry) -> Path:
        return self._folder / UNFINISHED / entry.job.folder

    def _was_read_alike(self, entry: Entry) -> bool:
        assert entry.job.archived
        info, setup = entry.job.archived.info, StoredEpisode(entry.job.archived.folder).setup
        now = {"extractor": self.description.extractor, "models_sha256": self._models}
        return bool(
            info and parts(info) == parts({**info, **now}) and (not setup or shows_same(entry.job.episode, setup))
        )

    def _is_unchanged(self, entry: Entry) -> bool:
        """Tell whether a file is still as it was hashed. A model that is still running may have rewritten it."""
        stamps = self._stamps | {entry.job.path: entry.stamp}
        same = all(stamp(path) == before for path, before in stamps.items())
        return same and self._digests.of(entry.job.path) == entry.content


def _length(entry: Entry) -> tuple[bool, bool, int]:
    scene = entry.job.episode.scene
    try:
        size = entry.job.path.stat().st_size
    except OSError:
        size = 0
    return bool(scene.cloths or scene.liquids), entry.source is None, size
