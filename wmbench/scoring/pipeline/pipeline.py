"""One file to score, and the parts that it goes through."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from wmbench.core.judge.verdict import Failure
from wmbench.inputs import plugins
from wmbench.inputs.suite.suite import Episode
from wmbench.inputs.video.first_frames import Start
from wmbench.scoring.pipeline.episode_logs import StartPoses
from wmbench.scoring.results.commit import episode_folder
from wmbench.scoring.results.portable_paths import PATH_SETTINGS, without_folders
from wmbench.scoring.results.row import Row, Status
from wmbench.scoring.sources import Archived
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError

EXTRACTOR_OPTIONS = ("weights", "hand_tracker", "hand_models")


@dataclass(frozen=True, eq=False)
class Job:
    row: Row  # as it stands if nothing is found out
    episode: Episode
    path: Path
    fps: float | None = None  # of a video that has no clock; a log's rate
    start: Start | None = None  # None for a log, and for the video of an example that has no first frame
    starts: tuple[Start, ...] = ()  # all of the suite's
    panel: int | None = None  # the prediction's number, in a video of several panels
    archived: Archived | None = None  # its earlier result, if the file is gone
    poses: StartPoses | None = None  # the suite's, for a log

    @property
    def folder(self) -> str:
        """Relative to the run."""
        return episode_folder(self.episode.task.name, self.episode.number, self.row.sample)

    def failed(self, status: Status, mode: str, message: str) -> Row:
        return replace(self.row, status=status, failure=Failure(mode, None, None, self.shareable(message)))

    def shareable(self, text: str) -> str:
        """Cut from the paths in `text` the folders above the scored one, and those above the first frame's."""
        depth = len(Path(self.row.source or "").parts)
        return without_folders(text, [*self.path.parents[depth:], *(self.start.path.parents[1:] if self.start else ())])


@dataclass(frozen=True)
class Description:
    """What only the loaded parts can tell."""

    settings: dict[str, str | None]
    extractor: dict[str, Any] | None = None  # what it says of itself
    uses_surfaces: bool = False
    engine: dict[str, Any] | None = None  # what it says of itself, if it does

    @property
    def identity(self) -> str:
        """The same on all machines of a cluster, whether or not each has a GPU."""
        return digest({key: value for key, value in (self.extractor or {}).items() if key != "device"})


@dataclass(frozen=True)
class Pipeline:
    """The parts are named rather than held, so that each worker process can load its own."""

    engine_name: str
    extractor_name: str | None = None  # None executes logs
    weights: Path | None = None
    hand_tracker: str | None = None
    hand_models: Path | None = None

    @cached_property
    def engine(self) -> plugins.Engine:
        return plugins.load("engine", self.engine_name)()

    @cached_property
    def engine_description(self) -> dict[str, Any] | None:
        describe = getattr(self.engine, "describe", None)
        said = json.loads(json.dumps(describe(), default=repr)) if callable(describe) else None
        return said if said is None or isinstance(said, dict) else {"description": said}

    @cached_property
    def extractor(self) -> plugins.Extractor:
        given = {name: getattr(self, name) for name in EXTRACTOR_OPTIONS if getattr(self, name) is not None}
        for name in given:
            if not plugins.accepts(self.factory, name):
                option = f"--{name.replace('_', '-')}"
                raise WmbenchError(f"This suite's extractor, {self.extractor_name}, takes no {option}. Leave it out.")
        return self.factory(**given)

    @property
    def factory(self) -> Any:
        return plugins.load("extractor", str(self.extractor_name))

    def settings(self) -> dict[str, str | None]:
        """What a run records of the parts, as far as it is known before they are loaded."""
        options = {name: getattr(self, name) for name in EXTRACTOR_OPTIONS}
        texts = {name: None if value is None else str(value) for name, value in options.items()}
        if self.extractor_name and self.hand_tracker is None:
            del texts["hand_tracker"]
        return {"engine": self.engine_name, "extractor": self.extractor_name, **texts}

    @cached_property
    def description(self) -> Description:
        """Loads the extractor. The default tracker is named, so that naming it is the same command."""
        settings = {name: value for name, value in self.settings().items() if name not in PATH_SETTINGS}
        if self.extractor_name is None:
            return Description(settings, engine=self.engine_description)
        if self.hand_tracker is None:
            default = plugins.default_of(self.factory, "hand_tracker")
            settings["hand_tracker"] = None if default is None else str(default)
        said = json.loads(json.dumps(self.extractor.describe()))  # as it comes back from a run folder
        uses_surfaces = bool(getattr(self.extractor, "uses_surfaces", False))
        return Description(settings, said, uses_surfaces, self.engine_description)
