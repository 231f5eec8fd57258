"""Running a policy on a suite."""

from __future__ import annotations

import traceback
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from wmbench.closed_loop.cameras import check_can_draw
from wmbench.closed_loop.loop import Loop, play
from wmbench.closed_loop.observation import read_prompt
from wmbench.closed_loop.played import Played, forfeit, open_run, score_played
from wmbench.closed_loop.policies.guarded import TIMEOUT, GuardedPolicy
from wmbench.closed_loop.policies.protocol import PolicyError
from wmbench.generation.secrets import check_settings
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.suite import Suite
from wmbench.scoring.batch import Progress
from wmbench.scoring.discovery.episode_list import find_subset
from wmbench.scoring.discovery.samples import check_samples
from wmbench.scoring.pipeline.job import Job
from wmbench.scoring.pipeline.outcome import Outcome
from wmbench.scoring.pipeline.pipeline import Pipeline
from wmbench.scoring.results.portable_paths import without_folders
from wmbench.scoring.results.run_folder import Run
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError

Player = Callable[[Loop, Job], Played | Outcome]


def run_policy(
    policy: str | Path | Callable[..., Any],
    suite: Suite | Path | str,
    *,
    out: Path | str | None = None,
    model: str | None = None,
    tasks: Sequence[str] = (),
    subset: Path | str | Sequence[tuple[str, int]] | None = None,
    seeds: int = 1,
    control: str | None = None,
    rate: float | None = None,
    cameras: Sequence[str] | None = None,
    width: int | None = None,
    max_steps: int | None = None,
    chunk: int | None = None,
    options: Mapping[str, Any] | None = None,
    timeout: float = TIMEOUT,
    assets: Path | str | None = None,
    player: Player = play,
    settings: Mapping[str, Any] | None = None,
    keep_finished: bool = True,
    progress: Progress | None = None,
) -> Run:
    """Run a policy in the loop on each episode, and return the run that is written. An interrupted call is resumed.

    A policy that hangs, crashes or gives an unusable action gets a `rejected` row for that episode. `control`, `rate`,
    `cameras` and `width` are as in `TaskEnv`, unless the policy declares its own. The rest is as in `score`.

    Args:
        policy: A callable or its `module:name`, a LeRobot checkpoint, or the `ws://` address of an openpi server.
        seeds: How many times each episode is played.
        max_steps: The steps of an episode. By default those of five times its task's duration.
        chunk: The most actions of one answer that are taken before the policy is asked again. By default all.
        options: Keywords for the policy's constructor, or for each call of a function.
        timeout: The seconds that one answer may take.
        player: What plays an episode, in place of the loop with the twin.
        settings: More of run.json's settings, which say what that player is.
        keep_finished: False plays the episodes of a finished run again, as for a player whose changes go unseen.
    """
    check_samples(seeds)
    check_settings({name: _as_text(value) for name, value in (options or {}).items()})
    chosen = find_subset(suite if isinstance(suite, Suite) else load_suite(suite), subset)
    episodes = chosen.select(tasks)
    prompts = [read_prompt(chosen.suite, episode, assets) for episode in episodes]
    given = {"control": control, "rate": rate, "cameras": cameras, "width": width, "max_steps": max_steps}
    with GuardedPolicy(str(policy) if isinstance(policy, Path) else policy, options, timeout) as guarded:
        loop = Loop.of(guarded, chosen.suite, chunk=chunk, assets=assets, **given)
        if loop.cameras:
            check_can_draw(chosen.suite)
        recorded = {name: _shareable(value) for name, value in guarded.options.items()}
        with open_run(
            chosen,
            tasks,
            out=out,
            model=model or guarded.name,
            key=digest(guarded.loaded.revision, prompts),
            settings=loop.settings() | {"policy_options": recorded or None} | dict(settings or {}),
            details={"policy_revision": guarded.loaded.revision},
            samples=seeds,
            keep_finished=keep_finished and guarded.is_known_by_revision,
        ) as run:
            report, pending = progress or (lambda *_: None), run.pending
            report(len(run.jobs) - len(pending), len(run.jobs))
            for done, job in enumerate(pending, len(run.jobs) - len(pending) + 1):
                run.store(job, _play_and_score(player, loop, job, run.pipeline))
                report(done, len(run.jobs))
            return run.finish()


def _play_and_score(player: Player, loop: Loop, job: Job, pipeline: Pipeline) -> Outcome:
    try:
        played = player(loop, job)
        return played if isinstance(played, Outcome) else score_played(job, played, pipeline)
    except PolicyError as error:
        return forfeit(job, error)
    except WmbenchError:
        raise
    except Exception as error:  # noqa: BLE001 (whatever goes wrong in one episode, the others are still played)
        row = job.failed("error", "error", f"{type(error).__name__}: {error}. See {job.folder}/error.txt in the run.")
        return Outcome(row, trace=job.shareable("".join(traceback.format_exception(error))))


def _as_text(value: Any) -> Any:
    return value if isinstance(value, int | float) else str(value)


def _shareable(value: Any) -> Any:
    return value if isinstance(value, int | float) else without_folders(str(value))
