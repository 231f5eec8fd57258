"""`probe score`: a run of the cases' suite, and each video measured against its case."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from wmbench.analysis import probe_file
from wmbench.core.trace import Trace
from wmbench.scoring.batch import Progress, run_all
from wmbench.scoring.cache.archived import WAY_OUT
from wmbench.scoring.config import ScoreConfig
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.scoring.prepare import Prepared, prepare
from wmbench.scoring.results.row import Row
from wmbench.scoring.results.run_folder import Run
from wmbench.scoring.results.source_video import stored_episode
from wmbench.synthetic.probes import kinds, result, transfer
from wmbench.synthetic.probes.case_folder import PROBES, Case, CaseFolder
from wmbench.synthetic.probes.measure import Measure, ProbeVideo
from wmbench.synthetic.probes.provenance import hash_case, read_origin
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import write_json

HANDS = "hands"  # the folder, in the run's, of the hand tracker's run

Measures = Mapping[str, Measure]


def score_probes(
    cases: Path | str,
    videos: Path | str,
    *,
    out: Path | str | None = None,
    model: str | None = None,
    fps: float | None = None,
    panel: int | None = None,
    weights: Path | str | None = None,
    hand_models: Path | str | None = None,
    cache: Path | str | bool = True,
    prune: bool = False,
    jobs: int = 1,
    progress: Progress | None = None,
) -> dict[str, Any]:
    """Score a model's videos of the cases, and return what is written to the run's `probes.json`.

    Args:
        cases: The folder of `probe make` or `inputs --transfer`.
        videos: A folder of videos, or a manifest.
        out, model, fps, panel, weights, hand_models, cache, prune, jobs, progress: As in `score`.
    """
    probes = CaseFolder(Path(cases))
    of_actions = probes.key.kind == PROBES
    call = dict[str, Any](model=model, fps=fps, panel=panel, cache=cache, prune=prune)
    prepared = prepare(videos, probes.suite, ScoreConfig(out=out, weights=weights, **call))
    by_number = {(case.task, case.number): case for case in probes.key.cases}
    _check_origins(probes, prepared, by_number)
    if not of_actions:
        _ = Pipeline("mujoco", "retarget", {"hand_models": hand_models and Path(hand_models)}).description
    details = prepared.details | {"cases": probes.key.kind, "cases_sha256": digest(probes.key.cases)}
    (run,) = run_all([replace(prepared, details=details)], jobs=jobs, progress=progress)
    if unknown := [row for row in run.rows if (row.task, row.episode) not in by_number]:
        raise WmbenchError(f"The answers in {cases} lack {unknown[0].task} {unknown[0].episode}. Make them again.")
    rows = [(by_number[row.task, row.episode], row) for row in run.rows]
    if of_actions:
        measured = list(_measure_probes(probes, run, rows))
    else:
        as_human = replace(probes.suite, name=f"{probes.suite.name}-{HANDS}", extractor="retarget")
        looking = prepare(videos, as_human, ScoreConfig(out=run.folder / HANDS, hand_models=hand_models, **call))
        measured = list(_measure_transfer(probes, run, rows, run_all([looking], jobs=jobs, progress=progress)[0]))
    listed = [
        {"task": row.task, "episode": row.episode, "sample": row.sample, "source": case.source, "kind": case.kind}
        | {"status": "error" if measures is None else "scored" if row.status == "error" else row.status}
        | {"succeeds": case.success, "looks_done": row.apparent_success}
        | {"measures": {name: asdict(measure) for name, measure in (measures or {}).items()}}
        for (case, row), measures in zip(rows, measured, strict=True)
    ]
    content = result.result(run, probes.key, listed)
    write_json(run.folder / probe_file.FILE, content | {"run": "."})
    return content


def _check_origins(probes: CaseFolder, prepared: Prepared, by_number: Mapping[tuple[str, int], Case]) -> None:
    """Raise if a video is known to be of other cases, against which even the simulator's own would fail."""
    key = digest(probes.key.cases)
    for job in prepared.jobs:
        if job.archived and (job.archived.info or {}).get("cases_sha256", key) != key:
            raise WmbenchError(f"{job.path} is gone, and was scored against other cases. {WAY_OUT}")
        origin, case = read_origin(job.path), by_number.get((job.row.task, job.row.episode))
        if origin and case and hash_case(probes, case) not in (None, origin.case):
            way_out = "Give the cases that it was made of, or run the model again."
            raise WmbenchError(f"{job.path} was not made of {case.stem} in {probes.folder}. {way_out}")


def _unscored(row: Row) -> Measure:
    return Measure(0.0, None, "There is no video." if row.status == "missing" else "The video was rejected.")


def _measure_probes(probes: CaseFolder, run: Run, rows: list[tuple[Case, Row]]) -> Iterator[Measures | None]:
    """Yield each video's measures, or None for wmbench's own errors."""

    def seen(case: Case, row: Row) -> ProbeVideo | None:
        stored = stored_episode(run, row)
        if not (stored and stored.evidence):
            return None
        return ProbeVideo(stored.actions, stored.evidence, stored.motion, probes.truth(case))

    bases = {(case.task, case.source, row.sample): (case, row) for case, row in rows if case.kind == kinds.EXPERT}
    for case, row in rows:
        probe = next((name for name, own in kinds.PROBES.items() if case.kind in own), None)
        base = bases.get((case.task, case.source, row.sample), (case, replace(row, status="missing")))
        if row.status == "error" or (probe == "sensitivity" and base[1].status == "error"):
            yield None
        elif probe is None:
            yield {}
        elif (video := seen(case, row)) is None:
            yield {probe: _unscored(row)}
        elif probe == "sensitivity":
            before, lacking = seen(*base), Measure(0.0, None, f"It needs a video of {base[0].stem}.")
            yield {probe: video.response(before) if before else lacking}
        elif probe == "grounding":
            yield {probe: video.grounding()}
        else:
            yield {probe: video.dynamics(case.subject) if case.subject else video.following()}


def _measure_transfer(
    probes: CaseFolder, run: Run, rows: list[tuple[Case, Row]], hands: Run
) -> Iterator[Measures | None]:
    for (case, row), twin in zip(rows, hands.rows, strict=True):
        no_arm = row.failure is not None and row.failure.mode == "cannot_follow"
        # A video that shows a person in the robot's place has failed, whatever the robot's extractor makes of it.
        if no_arm and (person := transfer.describe_hand(_trace(hands, twin))):
            yield dict.fromkeys(transfer.AXES, Measure(0.0, None, f"{person} The first frame shows no arm to follow."))
        elif "error" in (row.status, twin.status):
            yield None
        elif stored := stored_episode(run, row):
            yield transfer.axes(case, probes.episode(case), row, stored, _trace(hands, twin))
        else:
            yield dict.fromkeys(transfer.AXES, _unscored(row))


def _trace(run: Run, row: Row) -> Trace | None:
    stored = stored_episode(run, row)
    return stored.evidence.trace if stored and stored.evidence else None
