"""Calibration on a folder of labelled videos, which measures how often the verdict is right."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from wmbench.inputs.suite.model_inputs import MANIFEST
from wmbench.scoring.batch import Progress, run_all
from wmbench.scoring.ceilings import store
from wmbench.scoring.ceilings.labelled_record import FILE, Footage, Labelled, LabelledVideo
from wmbench.scoring.config import ScoreConfig
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.scoring.prepare import Prepared, prepare
from wmbench.scoring.results.instrument import hash_of, parts
from wmbench.scoring.results.output_folder import DEFAULT_PARENT
from wmbench.scoring.results.run_folder import Run
from wmbench.synthetic.calibration.calibrate import try_storing
from wmbench.synthetic.calibration.matching import LabelledSuite, match_labels
from wmbench.synthetic.filming.output_folder import hold_folder, run_folder
from wmbench.utils.digests import Digests, digest
from wmbench.utils.errors import WmbenchError, unknown
from wmbench.utils.files import write_json, write_text

DEFAULT_ENGINE = "mujoco"


@dataclass(frozen=True)
class LabelledResult:
    labelled: Labelled
    runs: list[Run]  # one for each suite
    path: Path  # of its labelled.json
    quoted: bool  # whether later scores can find it
    remarks: tuple[str, ...] = ()


def calibrate_labelled(
    folder: Path | str,
    *,
    out: Path | str | None = None,
    footage: Footage = "generated",
    about: str | None = None,
    held_out: bool | None = None,
    fps: float | None = None,
    engine: str = DEFAULT_ENGINE,
    weights: Path | None = None,
    hand_tracker: str | None = None,
    hand_models: Path | None = None,
    jobs: int = 1,
    isolate: bool = False,
    progress: Progress | None = None,
) -> LabelledResult:
    """Score the videos that `folder`'s `expected.csv` names, and keep the result as their extractor's ceiling.

    The arguments are those of `wmbench calibrate --labelled`, and `isolate` is as in `run_all`.
    Nothing is written into `folder`.
    """
    if footage not in get_args(Footage):
        raise unknown("kind of footage", footage, get_args(Footage))
    folder = Path(folder).resolve()
    out = Path(out) if out else DEFAULT_PARENT / f"labelled-{folder.name}-{digest(folder)[:8]}"
    matches = match_labels(folder, fps, engine)
    if out.resolve().is_relative_to(folder):
        raise WmbenchError(f"{out} is inside {folder}, which is only read. Give an --out elsewhere.")
    options: dict[str, Any] = {"weights": weights, "hand_tracker": hand_tracker, "hand_models": hand_models}
    if any(options.values()):  # a wrong one shows before anything is written
        for extractor in {one.suite.extractor for one in matches.suites}:
            _ = Pipeline(engine, extractor, options).description
    options |= {"fps": fps, "engine": None if engine == DEFAULT_ENGINE else engine}
    with hold_folder(out, out, {"command": "calibrate", "folder": str(folder)}):
        prepared = [_prepare_suite(one, out / "suites" / one.name, options) for one in matches.suites]
        runs = run_all(prepared, jobs=jobs, progress=progress, isolate=isolate)
        videos = tuple(video for pair in zip(matches.suites, runs, strict=True) for video in _videos(*pair, folder))
        remarks = []
        if seen := store.developed_on() & {video.sha256 for video in videos}:
            remarks += [f"This is not held out: wmbench was developed on {len(seen)} of the videos."] * bool(held_out)
            held_out = False
        instruments = {hash_of(parts(run.info)): parts(run.info) for run in runs}
        about = " ".join((about or f"the folder {folder.name}").split())
        labelled = Labelled(footage, about, held_out, instruments, videos, tuple(matches.left_out))
        write_json(out / FILE, labelled.content())
    quoted = try_storing(lambda: store.shelve_labelled(labelled, folder), remarks) and any(v.expected for v in videos)
    return LabelledResult(labelled, runs, out / FILE, quoted, tuple(remarks))


def _prepare_suite(one: LabelledSuite, work: Path, options: dict[str, Any]) -> Prepared:
    """List a suite's labelled videos in a manifest, so that no time goes into the others."""
    rows = (
        {"video": str(slot.path), "task": slot.episode.task.name, "episode": slot.episode.number, "sample": slot.sample}
        for slot in one.labels
    )
    write_text(work / MANIFEST, "".join(json.dumps(row) + "\n" for row in rows))
    out, given = run_folder(work, options)
    return prepare(work / MANIFEST, one.suite, ScoreConfig(out=out, model="labelled", prune=True, **given))


def _videos(one: LabelledSuite, run: Run, folder: Path) -> Iterator[LabelledVideo]:
    rows, instrument = {(row.task, row.episode, row.sample): row for row in run.rows}, hash_of(parts(run.info))
    for slot in (slot for slot in one.videos if slot in one.labels and slot.path):
        place = slot.episode.task.name, slot.episode.number, slot.sample
        row, expected = rows[place], {"pass": True, "fail": False}.get(one.labels[slot].expected)
        reason = row.failure.message.replace(f"{folder}{os.sep}", "") if row.failure else None  # it may be passed on
        content = slot.path and Digests().of(slot.path)
        yield LabelledVideo(one.name, *place, content or "", instrument, expected, row.status, row.success, reason)
