"""What a worker is asked to do. It writes nothing: all that it finds goes back to the run's own process."""

from __future__ import annotations

import traceback
from dataclasses import dataclass, field

from wmbench.inputs.video.decode import read_image
from wmbench.inputs.video.first_frames import Start
from wmbench.scoring.parallel.worker_context import Cost, WorkerContext, WorkItem
from wmbench.scoring.pipeline.extraction import Companions, Files, Reading, read
from wmbench.scoring.pipeline.fragility import Fragility
from wmbench.scoring.pipeline.judging import judged
from wmbench.scoring.pipeline.pipeline import Description, Job
from wmbench.scoring.results.row import Row
from wmbench.utils.errors import CannotFollowError, RejectedError
from wmbench.utils.profiling import stage, timed
from wmbench.utils.resource_errors import causes, explain_shortage


@dataclass(frozen=True, eq=False, kw_only=True)
class LoadPlugins(WorkItem):
    """Load the parts. What is broken in them is the call's fault, and stops it here, not one file at a time."""

    starts: tuple[Start, ...] = ()
    needed: tuple[Start, ...] = ()  # those that must be sound
    only_import: bool = False  # so that one worker alone fetches what an extractor needs
    only_engine: bool = False  # for when the extractor's description is remembered

    def load(self, context: WorkerContext) -> None:
        pipeline = context.pipeline(self)
        if pipeline.extractor_name and not self.only_engine:
            _ = pipeline.factory if self.only_import else pipeline.description
        context.load_first_frames(self.starts)
        for start in self.needed:
            if start.glance() is None:
                read_image(start.path)

    def run(self, context: WorkerContext) -> Description | None:
        if self.only_engine:
            return Description({}, engine=context.pipeline(self).engine_description)
        return None if self.only_import else context.pipeline(self).description


@dataclass(eq=False)
class Outcome:
    row: Row
    reading: Reading | None = None
    files: Files = field(default_factory=dict)
    companions: Companions = field(default_factory=dict)
    extracted: bool = False  # whether the actions are new
    trace: str | None = None  # of an error
    lasting: bool = True  # whether the same inputs would always give it
    cost: Cost = field(default_factory=Cost)


@dataclass(frozen=True, eq=False, kw_only=True)
class ScoreFile(WorkItem):
    """One file's way to its row."""

    job: Job
    description: Description
    fragility: Fragility
    known: tuple[Reading, Files] | None = None  # if it was read before
    companions: Companions = field(default_factory=dict)  # those that it was then read from
    content: str | None = None  # its sha256; one that cannot be read is only to be told why, and that needs no model

    @property
    def _extracts(self) -> bool:
        return self.content is not None and not self.known

    def load(self, context: WorkerContext) -> None:
        pipeline = context.pipeline(self)
        if self._extracts:
            _ = pipeline.description
            context.load_first_frames(self.job.starts)

    def run(self, context: WorkerContext) -> Outcome:
        """Whatever goes wrong with one file, the others are still scored."""
        job, pipeline = self.job, context.pipeline(self)
        outcome = Outcome(job.row, companions=dict(self.companions), extracted=not self.known)
        with timed() as seconds:
            try:
                with stage("extract"):
                    outcome.reading, outcome.files = self.known or read(pipeline, job, outcome.companions)
                outcome.row, outcome.files = judged(
                    pipeline, job, outcome.reading, outcome.files, self.fragility, self.content
                )
            except Exception as error:  # noqa: BLE001 (it becomes this file's row)
                outcome.row, outcome.trace = blame(job, error)
                if outcome.row.status == "rejected":
                    outcome.lasting = not any(isinstance(cause, OSError) for cause in causes(error))
        # The code or the weights may have been replaced between the start of the run and that of this worker.
        outcome.lasting &= context.code(self) == self.code
        outcome.lasting &= pipeline.engine_description == self.description.engine
        outcome.lasting &= not self._extracts or pipeline.description.identity == self.description.identity
        outcome.cost = context.timings(seconds)
        return outcome


def blame(job: Job, error: Exception) -> tuple[Row, str | None]:
    """Make the row of a file whose scoring raised `error`, with the text of its `error.txt` if the fault is ours."""
    trace = job.shareable("".join(traceback.format_exception(error)))
    if shortage := explain_shortage(error):
        return job.failed("error", "shortage", shortage), trace
    if isinstance(error, RejectedError):
        return job.failed("rejected", error.mode, str(error)), None
    if isinstance(error, CannotFollowError):
        return job.failed("error", "cannot_follow", str(error)), job.shareable(f"{error}\n")
    message = f"{type(error).__name__}: {error}. See {job.folder}/error.txt in the run."
    return job.failed("error", "error", message), trace
