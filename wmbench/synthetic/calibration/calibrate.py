"""Calibration on rendered videos of known outcome, which are scored as any model's would be."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.model_inputs import MANIFEST
from wmbench.scoring.batch import Progress, run_all
from wmbench.scoring.ceilings import seeds
from wmbench.scoring.ceilings.error_rates import Trial
from wmbench.scoring.ceilings.rendered_record import FILE, Calibration
from wmbench.scoring.ceilings.store import shelve
from wmbench.scoring.config import ScoreConfig
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.scoring.prepare import prepare
from wmbench.scoring.results.instrument import parts
from wmbench.scoring.results.output_folder import DEFAULT_PARENT
from wmbench.scoring.results.row import Row
from wmbench.scoring.results.run_folder import Run
from wmbench.synthetic.calibration.work_items import CalibrationItem
from wmbench.synthetic.filming import output_folder
from wmbench.synthetic.filming.film import HAND
from wmbench.synthetic.filming.settings import CALIBRATION_FILM, FilmSettings
from wmbench.synthetic.work_items import ENGINE, film_items
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import read_text, write_json, write_text

MODEL = "scripted"
VIDEOS_AN_EPISODE, EPISODES_A_TASK = 2, 6


@dataclass(frozen=True)
class CalibrationResult:
    calibration: Calibration
    run: Run
    path: Path  # of its calibration.json
    quoted: bool  # whether later scores can find it
    remarks: tuple[str, ...] = ()  # on what could not be filmed


def calibrate(
    suite: Path | str,
    *,
    videos: int | None = None,
    seed: int = seeds.CALIBRATION,
    tasks: Sequence[str] = (),
    out: Path | str | None = None,
    film: FilmSettings = CALIBRATION_FILM,
    weights: Path | None = None,
    hand_tracker: str | None = None,
    hand_models: Path | None = None,
    jobs: int = 1,
    progress: Callable[..., None] | None = None,
) -> CalibrationResult:
    """Film and score videos, with the arguments of `wmbench calibrate`. `progress` also gets a stage's `label`."""
    if videos is not None and videos < 1:
        raise WmbenchError(f"The number of videos must be at least 1, not {videos}.")
    source = load_suite(suite)
    names, left_out = output_folder.select_tasks(source, tasks)
    episodes = math.ceil(videos / VIDEOS_AN_EPISODE / len(names)) if videos else EPISODES_A_TASK
    call = output_folder.describe_call("calibrate", source, seed, names)
    call |= {"episodes": episodes, **asdict(film)}
    call["own_episodes"] = [name for name in names if name not in source.varied]
    if source.actor == HAND:
        call["start"] = "no hand in the first frame"  # a folder whose suite shows one cannot be gone on with
    call["held_out"] = seeds.is_held_out(seed, source.name) and seed != source.seed and not call["own_episodes"]
    folder = Path(out) if out else DEFAULT_PARENT / f"calibration-{source.name}-{digest(call)[:8]}"
    options: dict[str, Any] = {"weights": weights, "hand_tracker": hand_tracker, "hand_models": hand_models}
    _ = Pipeline.for_videos(ENGINE, source, options).description  # a wrong option shows before the filming
    report = progress or (lambda *_, label: None)
    with output_folder.claim_folder(folder, folder, call):
        drawn = output_folder.draw_suite(source, folder, seed, episodes, names, hands=source.actor != HAND)
        shared: dict[str, Any] = {"suite": replace(drawn, episodes=()), "film": film, "seed": seed, "work": folder}
        # Each task starts one further along the kinds, so that few episodes of many tasks still cover them evenly.
        starts = {name: index for index, name in enumerate(source.tasks)}
        items = [
            CalibrationItem(episode=one, turn=starts[one.task.name] + one.number, **shared) for one in drawn.episodes
        ]
        made, remarks = film_items(items, jobs, partial(report, label="Filming"))
        if not (rows := [video for one in made for video in one.get("videos", ())]):
            raise WmbenchError(remarks[0])
        write_text(folder / MANIFEST, "".join(json.dumps(row) + "\n" for row in rows))
        calibration, run = measure(folder, jobs, partial(report, label="Scoring"), **options)
        write_json(folder / FILE, calibration.content())
    remarks += left_out
    whole = all(trial.status != "error" for trial in calibration.trials)
    quoted = whole and try_storing(lambda: shelve(calibration), remarks)
    return CalibrationResult(calibration, run, folder / FILE, quoted, tuple(remarks))


def measure(folder: Path, jobs: int = 1, progress: Progress | None = None, **options: Any) -> tuple[Calibration, Run]:
    """Score the videos that `calibrate` left in `folder`. Each choice of the extractor's `options` has its own run."""
    call = output_folder.read_call(folder)
    out, given = output_folder.run_folder(folder, options)
    config = ScoreConfig(out=out, model=MODEL, engine=ENGINE, prune=True, **given)
    prepared = prepare(folder / MANIFEST, folder / output_folder.SUITE, config)
    (run,) = run_all([prepared], jobs=jobs, progress=progress)
    rows = {row.source: row for row in run.rows}
    truths = map(json.loads, read_text(folder / MANIFEST).splitlines())
    calibration = Calibration(
        suite=call["suite"],
        suite_sha256=call["suite_sha256"],
        instrument=parts(run.info),
        seed=call["seed"],
        held_out=call["held_out"],
        own_episodes=tuple(call["own_episodes"]),
        film={key: call[key] for key in asdict(CALIBRATION_FILM)},
        trials=tuple(_trial(truth, rows[truth["video"]]) for truth in truths),
    )
    return calibration, run


def _trial(truth: dict[str, Any], row: Row) -> Trial:
    cause = None
    if row.status != "error" and row.success != truth["truth"]:
        cause = row.failure.message if row.failure else truth["why"]
    if row.failure and row.status == "rejected" and cause:  # its message has this machine's path
        cause = f"The video was rejected: {row.failure.mode.replace('_', ' ')}."
    return Trial(row.task, row.episode, row.sample, truth["kind"], truth["truth"], row.status, row.success, cause)


def try_storing(store: Callable[[], object], remarks: list[str]) -> bool:
    """Keep a copy for later scores, and tell whether that worked. If not, add why to `remarks`."""
    try:
        store()
    except (OSError, WmbenchError) as error:
        remarks.append(f"No copy could be kept for later scores: {error}")
        return False
    return True
