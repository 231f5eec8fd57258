"""The audit of a whole suite."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from wmbench.inputs.objects.copies import store_looks
from wmbench.inputs.robots.store import store_robot
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.suite import Episode, Suite
from wmbench.scoring.parallel.worker import WorkerLost
from wmbench.scoring.results.episode_folder import ACTIONS
from wmbench.scoring.results.output_folder import writing
from wmbench.scoring.results.run_folder import package_versions
from wmbench.synthetic.audit import audit_folder
from wmbench.synthetic.audit.cache import Cache
from wmbench.synthetic.audit.false_pass_search import HUNTS, assign_hunts
from wmbench.synthetic.audit.first_frames import check_cameras
from wmbench.synthetic.audit.result import Audit, Finding, Tally, TaskAudit
from wmbench.synthetic.audit.work_items import CAMERA, CHECKS, AuditItem, Outcome, idle_files
from wmbench.synthetic.work_items import run_items
from wmbench.utils.errors import WmbenchError

TIMEOUT = 7200.0  # s for one episode; every hunt on a large cloth takes minutes

Progress = Callable[[int, int, str], None]
Outcomes = Mapping[Episode, Mapping[str, Outcome]]


def audit(
    suite: Suite | str | Path,
    *,
    tasks: Sequence[str] = (),
    episode: int | None = None,
    out: Path | str | None = None,
    hunts: int | None = 2,
    replays: int = 20,
    jobs: int = 1,
    cache: Path | str | bool = True,
    progress: Progress = lambda done, total, label: None,
) -> Audit:
    """Look for flaws in a suite's scenes, experts and goals, and return what is written to `audit.json`.

    Args:
        suite: A suite, or its name or folder.
        tasks: Only these. The default is all.
        episode: Only the episode of this number in each task.
        out: The folder. The default is `audits/NAME`.
        hunts: On how many episodes of a task each hunt for false passes is tried. None is all.
        replays: How many findings, from the first, get an MP4.
        jobs: Worker processes.
        cache: As in `score`.
        progress: Is called with the number done, the number in all, and the stage's name.
    """
    if min(hunts or 0, replays, jobs - 1) < 0:
        raise WmbenchError("`hunts` and `replays` cannot be negative, and `jobs` is at least 1.")
    suite = suite if isinstance(suite, Suite) else load_suite(suite)
    chosen = _chosen(suite, tasks, episode)
    folder = Path(out or audit_folder.DEFAULT_PARENT / suite.name)
    result = Audit(folder, suite.name, suite.sha256, package_versions(), {})
    parts = {one: (CHECKS, *names) for group in chosen.values() for one, names in assign_hunts(group, hunts).items()}
    for name, group in chosen.items():
        result.tasks[name] = TaskAudit(len(group), bool(group[0].expert), {hunt: Tally() for hunt in HUNTS})
    with audit_folder.hold_audit_folder(result.folder):
        outcomes = {one: dict(done) for one, done in _examine(result, parts, Cache(cache), jobs, progress).items()}
        for one, flaw in check_cameras(suite, list(parts)):  # which the cache does not know
            outcomes[one][CAMERA] = Outcome(flaws=[(flaw, idle_files(one))])
        files = _gather(result, outcomes)
        audit_folder.clear(result.folder)
        audit_folder.write(result, files)
        if result.findings:
            with writing(folder):
                store_robot(suite.robot, folder)
                store_looks((episode.scene for episode in suite.episodes), folder)
        for number, finding in enumerate(shown := result.findings[:replays]):
            progress(number, len(shown), "Replays")
            finding.replay = audit_folder.film_finding(result.folder, finding)
            audit_folder.write(result, {})
    return result


def _chosen(suite: Suite, tasks: Sequence[str], number: int | None) -> dict[str, list[Episode]]:
    chosen: dict[str, list[Episode]] = {}
    for episode in suite.select(tasks):
        if number in (None, episode.number):
            chosen.setdefault(episode.task.name, []).append(episode)
    for name in map(suite.task_name, tasks):
        if name not in chosen:
            raise WmbenchError(f"The task {name} of {suite.name} has no episode {number}.")
    if not chosen:
        raise WmbenchError(f"No task of {suite.name} has an episode {number}.")
    return chosen


def _examine(
    result: Audit, parts: Mapping[Episode, Sequence[str]], cache: Cache, jobs: int, progress: Progress
) -> Outcomes:
    keys = {episode: cache.key(episode) for episode in parts}
    outcomes = {one: {part: old for part in parts[one] if (old := cache.read(keys[one], part))} for one in parts}
    due = {one: tuple(part for part in parts[one] if part not in outcomes[one]) for one in parts}
    items = [AuditItem(episode=one, parts=left) for one, left in due.items() if left]
    result.reused = len(parts) - len(items)
    progress(result.reused, len(parts), "Auditing")
    with closing(run_items(items, jobs, TIMEOUT)) as finished:
        for done, (item, answer) in enumerate(finished, result.reused + 1):
            episode = item.episode
            if isinstance(answer, WorkerLost):
                result.errors.append(f"{episode.task.name} episode {episode.number} was not audited. {answer.message}")
            else:
                outcomes[episode] |= answer
                for part, outcome in answer.items():
                    cache.write(keys[episode], part, outcome)
            progress(done, len(parts), "Auditing")
    result.errors.sort()
    return outcomes


def _gather(result: Audit, outcomes: Outcomes) -> dict[str, dict[str, bytes]]:
    """Fill in the tallies and the findings, and return the files of each finding's folder."""
    found: dict[tuple[str, str, str], Finding] = {}
    files: dict[str, dict[str, bytes]] = {}
    # Hunts go first, so that a cause is shown by legal actions where there are any.
    for task, part in ((task, part) for task in result.tasks for part in (*HUNTS, CHECKS, CAMERA)):
        for episode in (one for one, done in outcomes.items() if one.task.name == task and part in done):
            outcome = outcomes[episode][part]
            if tally := result.tasks[task].hunts.get(part):
                tally.tried, tally.passed = tally.tried + outcome.tried, tally.passed + outcome.passed
                tally.false += sum(flaw.check == part for flaw, _ in outcome.flaws)
            for flaw, contents in outcome.flaws:
                if (cause := (task, flaw.check, flaw.remedy)) not in found:
                    place = f"{task}/{flaw.check}_{sum(other[:2] == cause[:2] for other in found) + 1}"
                    texts = (flaw.message, flaw.remedy, flaw.time)
                    found[cause] = Finding(task, flaw.check, [], *texts, place, f"{place}/{ACTIONS}")
                    files[place] = contents
                if episode.number not in found[cause].episodes:
                    found[cause].episodes.append(episode.number)
    result.findings = list(found.values())
    return files
