"""An agent's episodes, one after another, as an ordinary run."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wmbench.closed_loop.agents.attempt import Attempt, Reply
from wmbench.closed_loop.budget import count_steps
from wmbench.closed_loop.cameras import WIDTH, Cameras, check_can_draw, find_photo, picture_size
from wmbench.closed_loop.observation import read_prompt
from wmbench.closed_loop.played import Played, open_run, score_played
from wmbench.inputs.suite.subsets import Subset
from wmbench.scoring.pipeline.job import Job
from wmbench.scoring.results.call_log import CALLS, pack_calls, parse_calls
from wmbench.scoring.results.commit import UNFINISHED
from wmbench.scoring.results.output_folder import writing
from wmbench.scoring.results.run_folder import Run
from wmbench.synthetic.experts.execution import RATE
from wmbench.utils.errors import WmbenchError

COACHED = " (coached)"  # ends the model's name, so that no table or file shows the score without it
JOURNAL = Path(UNFINISHED, "journal")  # the calls of episodes that have not ended, which outlast a kill


@dataclass(frozen=True)
class AgentConfig:
    budget: int | None = None  # control steps in each episode; by default it follows from the task's duration
    width: int = WIDTH  # px of the pictures
    coach: bool = False


class AgentRun(AbstractContextManager["AgentRun"]):
    """The run that an agent's calls go into. Each episode is attempted once, whatever becomes of the connection."""

    def __init__(
        self,
        subset: Subset,
        tasks: Sequence[str],
        out: Path,
        name: str,
        config: AgentConfig,
        assets: Path | None = None,
    ) -> None:
        episodes, suite, self.config = subset.select(tasks), subset.suite, config
        picture_size(episodes[0], config.width)
        self._prompts = {episode: read_prompt(suite, episode, assets) for episode in episodes}
        self._photos = {episode: find_photo(suite, episode, assets) for episode in episodes}
        self._budgets = {task: count_steps(suite, task, RATE, config.budget) for task in suite.tasks}
        check_can_draw(suite)
        settings: dict[str, Any] = {"policy": "agent", "rate": RATE, "width": config.width, "budget": config.budget}
        settings |= {"coach": config.coach or None, "suite_sha256": suite.sha256}  # old calls do not fit new scenes
        model = name.removesuffix(COACHED) + COACHED if config.coach else name
        with ExitStack() as stack:
            self._run = stack.enter_context(open_run(subset, tasks, out=out, model=model, key="", settings=settings))
            self._attempt: Attempt | None = None
            self._recover()
            self._stack = stack.pop_all()

    def call(self, name: str, arguments: dict[str, Any]) -> Reply:
        """Answer a call in the current episode. After a `finish`, the next call begins the next one."""
        if not (pending := self._run.pending):
            return Reply("There are no tasks left.", refused=True)
        attempt = self._attempt = self._attempt or self._begin(pending[0])
        logged, reply = len(attempt.calls), attempt.call(name, arguments)
        if attempt.finished:
            left = (
                f"Tasks left: {len(pending) - 1}. Call `look` to see the next." if pending[1:] else "It was the last."
            )
            reply = Reply(f"{reply.text} {left}")
            attempt.calls[-1].reply = reply.text
        with writing(self._run.folder):
            (path := self._run.folder / JOURNAL / pending[0].folder / CALLS).parent.mkdir(parents=True, exist_ok=True)
            with path.open("ab") as journal:
                journal.write(pack_calls(attempt.calls[logged:]))
        if attempt.finished:
            self._store(pending[0], attempt)
            self._attempt = None
        return reply

    def finish(self) -> Run:
        """Judge an episode that was begun as it stands, and commit the run. Those not begun are `missing`."""
        if self._attempt:
            self._store(self._run.pending[0], self._attempt)
        return self._run.finish()

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def _begin(self, job: Job) -> Attempt:
        episode, cameras = job.episode, Cameras(job.episode, self.config.width, self._photos[job.episode])
        return Attempt(cameras, self._prompts[episode], self._budgets[episode.task.name], self.config.coach)

    def _store(self, job: Job, attempt: Attempt) -> None:
        notes, files = {"steps": attempt.live.steps, "calls": len(attempt.calls)}, {CALLS: pack_calls(attempt.calls)}
        played = Played(attempt.live.actions, notes, files, attempt.explain)
        self._run.store(job, score_played(job, played, self._run.pipeline))

    def _recover(self) -> None:
        """Judge from their calls the episodes that a kill has cut short, and those whose verdict is out of date."""
        for job in self._run.pending:
            logs = (self._run.folder / place / job.folder / CALLS for place in (JOURNAL, UNFINISHED, ""))
            if path := next(filter(Path.is_file, logs), None):
                attempt = self._begin(job)
                try:
                    attempt.repeat(parse_calls(path.read_bytes()))
                except ValueError as error:
                    raise WmbenchError(f"{path} is damaged. Delete it to attempt that episode again.") from error
                self._store(job, attempt)
