"""`wmbench plan`: a video model steers the robot, and looks again after each motion."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from wmbench.closed_loop.cameras import check_can_draw, find_photo
from wmbench.closed_loop.planner.rounds import Rounds
from wmbench.closed_loop.planner.videos import RoundVideos
from wmbench.closed_loop.played import Played, open_run, score_played
from wmbench.core.judge.verdict import Failure
from wmbench.explain.diagnosis.endings import explain_spent_budget
from wmbench.generation.evaluate import without_folders, without_keys
from wmbench.generation.plan import Model, Plan, make_plan
from wmbench.generation.protocol import FailedError, RefusedError, Request, Service
from wmbench.inputs.video.decode import read_image
from wmbench.scoring.batch import Progress
from wmbench.scoring.config import ScoreConfig
from wmbench.scoring.pipeline.job import Job
from wmbench.scoring.pipeline.outcome import Outcome
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.scoring.results.call_log import CALLS, pack_calls
from wmbench.scoring.results.lock import locked
from wmbench.scoring.results.loop_runs import PLANNED
from wmbench.scoring.results.portable_paths import without_folders as without_paths
from wmbench.scoring.results.run_folder import Run
from wmbench.utils.digests import digest
from wmbench.utils.errors import CannotFollowError, RejectedError, WmbenchError
from wmbench.utils.files import make_folder
from wmbench.utils.table import counted

ROUNDS, MOST_ROUNDS = 3, 100


def run_planner(
    model: Model,
    suite: Path | str,
    *,
    rounds: int = ROUNDS,
    execute: float | None = None,
    out: Path | str | None = None,
    name: str | None = None,
    tasks: Sequence[str] = (),
    subset: Path | str | None = None,
    seeds: int = 1,
    settings: Mapping[str, Any] | None = None,
    videos: Path | str | None = None,
    generator: str | None = None,
    assets: Path | str | None = None,
    weights: Path | str | None = None,
    confirm: Callable[[int, float], bool] | bool = False,
    resubmit: bool = False,
    progress: Progress | None = None,
    warn: Callable[[str], None] | None = None,
) -> Run:
    """Use a video model as a planner: generate, extract, execute and look again. Return the run that is written.

    The other arguments are as in `evaluate`.

    Args:
        rounds: The most videos in an episode. It ends sooner once the task is done.
        execute: The seconds of each video that are executed. By default all.
    """
    if not 1 <= rounds <= MOST_ROUNDS:
        raise WmbenchError(f"The number of rounds must be from 1 to {MOST_ROUNDS}, not {rounds}.")
    if execute is not None and not 0 < execute < float("inf"):
        raise WmbenchError(f"--execute must be a number of seconds above 0, not {execute:g}.")
    config = ScoreConfig(model=name, tasks=tasks, subset=subset, samples=seeds, assets=assets, weights=weights)
    warn, videos = warn or partial(print, file=sys.stderr), videos or (out and Path(out, "videos"))
    with without_keys():
        plan = make_plan(model, suite, config, generator=generator, settings=settings, videos=videos, resubmit=resubmit)
        loaded = plan.subset.suite
        if loaded.actor != "robot":
            raise WmbenchError(
                f"{loaded.name} shows hands, but a planner looks at the robot. Choose a suite of robots."
            )
        if rounds > 1:
            check_can_draw(loaded)  # without GL, stop before any video is made
        reader = Pipeline.for_videos("mujoco", loaded, config.extractor_options)
        read_by = {key: value for key, value in (reader.description.extractor or {}).items() if key != "device"}
        planner = {"rounds": rounds, "execute": execute, "model": digest(plan.folder.model)[:16]}
        opened = open_run(
            plan.subset,
            list(dict.fromkeys(request.task for request in plan.requests)),
            out=out,
            model=f"{plan.config.model} ({counted(rounds, 'round')})",
            key=digest(read_by, [(one.prompt, one.negative_prompt, one.duration) for one in plan.requests]),
            settings={"policy": "planner", "policy_options": planner, "budget": PLANNED},
            details={"generation": without_folders(plan.folder.model), "read_by": read_by},
            samples=seeds,
        )
        with opened as run, closing(plan.generator):
            requests = {(one.task, one.episode, one.seed): one for one in plan.requests}
            jobs = {job: requests[job.row.task, job.row.episode, job.row.sample] for job in run.pending}
            _agree(plan, list(jobs.values()), rounds, confirm)
            make_folder(plan.folder.folder)
            with locked(plan.folder.folder):
                made = RoundVideos(plan, warn)
                for job, request in jobs.items():
                    photo = find_photo(loaded, job.episode, assets)
                    state = Rounds(job.episode, read_image(request.first_frame), photo, reader.extractor, execute)
                    try:
                        state.play(partial(made.make, request), rounds)
                        run.store(job, _judge(job, state, run.pipeline, plan.folder.folder))
                    except CannotFollowError as error:
                        run.store(job, Outcome(job.failed("error", "cannot_follow", str(error)), trace=f"{error}\n"))
                    except FailedError as error:
                        warn(f"Missing: {error}")
                    if progress:
                        progress(len(run.jobs) - len(run.pending), len(run.jobs))
                plan.folder.write_manifest()
            return run.finish()


def _agree(plan: Plan, requests: Sequence[Request], rounds: int, confirm: Callable[[int, float], bool] | bool) -> None:
    """Raise unless the videos cost nothing, or the most that they can cost is confirmed."""
    if not (isinstance(plan.generator, Service) and requests):
        return
    plan.generator.connect()
    videos, seconds = rounds * len(requests), rounds * sum(map(plan.generator.seconds, requests))
    if (confirm(videos, seconds) if callable(confirm) else confirm) is not True:
        raise WmbenchError(
            f"Nothing was ordered. Up to {videos} videos, of {seconds:g} s in all, would be paid for. "
            "To agree without being asked, give --yes, or confirm=True in Python."
        )


def _judge(job: Job, state: Rounds, pipeline: Pipeline, videos: Path) -> Outcome:
    """Make an episode's outcome. If no video gave a motion, the last one's fault is its failure."""
    for call in state.calls:
        call.reply = without_paths(call.reply, [videos, videos.resolve()])
    fault, message = state.faults[-1] if not state.live.steps else None, state.calls[-1].reply
    if isinstance(fault, RefusedError):
        return Outcome(job.failed("refused", "refused", message))
    if isinstance(fault, RejectedError):
        return Outcome(job.failed("rejected", fault.mode, message))
    budget, files = counted(len(state.calls), "video"), {CALLS: pack_calls(state.calls)}

    def explain(failure: Failure) -> Failure:  # every failure spends the budget, so a mistake keeps its own name
        is_cut_short = failure.mode == "unfinished"
        return explain_spent_budget(failure, state.live.finish(), job.episode.task, budget) if is_cut_short else failure

    warnings = [f"Round {call.arguments['round']} gave no motion. {call.reply}" for call in state.calls if call.refused]
    actions = replace(state.live.actions, warnings=tuple(warnings))
    return score_played(job, Played(actions, {"rounds": len(state.calls)}, files, explain), pipeline)
