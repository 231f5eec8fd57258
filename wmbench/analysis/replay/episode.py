"""The episode that is replayed: a row of a run, or an episode's folder on its own."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path

from wmbench.core.judge.verdict import Verdict
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.locate import built_in_suites
from wmbench.inputs.suite.suite import Suite
from wmbench.scoring.results.commit import EPISODES
from wmbench.scoring.results.episode_folder import EVIDENCE, MOTION, SETUP, StoredEpisode
from wmbench.scoring.results.episode_setup import Setup
from wmbench.scoring.results.row import Row
from wmbench.scoring.results.run_folder import Run
from wmbench.scoring.results.source_video import stored_episode
from wmbench.utils.errors import WmbenchError


@dataclass(frozen=True, eq=False)
class Source:
    """A run, with the suite that the user named for it."""

    run: Run
    given_suite: str | Path | None = None

    @cached_property
    def suite(self) -> Suite:
        """Needed only for a task's aliases, and for episodes that have no `episode.json`."""
        name = str(self.run.info["settings"].get("suite"))
        if self.given_suite is None and name not in built_in_suites():
            cause = f"holds episodes without {SETUP}, as earlier releases wrote them, and '{name}' is not built in"
            raise WmbenchError(f"{self.run.folder} {cause}. Give that suite's path as --suite.")
        suite = load_suite(self.given_suite or built_in_suites()[name])
        if suite.name != name:
            raise WmbenchError(f"{self.run.folder} was scored on the suite '{name}', but --suite is '{suite.name}'.")
        return suite

    def aliases(self) -> dict[str, str]:
        if self.given_suite is None and self.run.info["settings"].get("suite") not in built_in_suites():
            return {}
        return dict(self.suite.aliases)

    def strays(self) -> list[Setup]:
        """Of the episodes that were scored into this run, and have no such row any more."""
        scored = [row for row in self.run.rows if row.status == "scored"]
        listed = {(row.task, row.episode, row.sample) for row in scored}
        named = {(self.run.folder / row.actions).parent for row in scored if row.actions}
        folders = sorted({path.parent for path in self.run.folder.glob(f"{EPISODES}/*/*/{SETUP}")} - named)
        setups = filter(None, (StoredEpisode(folder).setup for folder in folders))
        return [setup for setup in setups if (setup.task.name, setup.episode, setup.sample) not in listed]

    def subject(self, row: Row) -> Subject:
        stored = stored_episode(self.run, row) if row.status == "scored" else None
        subject = Subject(row.task, row.episode, row.sample, stored, row)
        if stored is None or not _is_earlier(stored.folder):
            return subject
        suite = self.suite
        episode = suite.episode(row.task, row.episode)
        # The release that stored no scenes gave compliant arms only to suites of hands.
        robots = tuple(replace(one, compliant=one.compliant and suite.actor == "hand") for one in episode.scene.robots)
        setup = Setup(
            episode=row.episode,
            sample=row.sample,
            task=episode.task,
            scene=replace(episode.scene, robots=robots),
            camera=episode.camera,
            engine=self.run.info["settings"].get("engine") or "mujoco",
            versions=dict(self.run.info.get("versions") or {}),
            source_sha256=None,
            fps=self.run.info["settings"].get("fps"),
            executed=row.executed,
            verdict=verdict_of(row),
        )
        return replace(subject, rebuilt=setup, suite_changed=suite.sha256 != self.run.info.get("suite_sha256"))


@dataclass(frozen=True, eq=False)
class Subject:
    task: str
    episode: int
    sample: int
    stored: StoredEpisode | None  # None unless it was scored
    row: Row | None  # None without a run
    rebuilt: Setup | None = None  # from the suite, if none is stored
    suite_changed: bool = False  # since the run, if the setup was rebuilt

    @property
    def label(self) -> str:
        return label(self.task, self.episode, self.sample)

    @property
    def files(self) -> StoredEpisode:
        if self.stored and self.stored.folder.is_dir():
            return self.stored
        if self.stored:
            raise WmbenchError(f"The folder {self.stored.folder} is gone.")
        assert self.row
        if self.row.status == "scored":
            raise WmbenchError(f"The row of {self.label} names no actions inside its run.")
        reason = f" {self.row.failure.message}" if self.row.failure else ""
        raise WmbenchError(f"The status of {self.label} is '{self.row.status}', so it has nothing to replay.{reason}")

    @property
    def setup(self) -> Setup:
        setup = self.rebuilt or self.files.setup
        if setup is None:
            raise WmbenchError(f"{self.files.folder} has lost its {SETUP}.")
        return setup


def _is_earlier(folder: Path) -> bool:
    """Whether a release wrote it that stored only the actions."""
    return folder.is_dir() and not any((folder / name).exists() for name in (SETUP, EVIDENCE, MOTION))


def label(task: str, episode: int, sample: int) -> str:
    return f"{task} episode {episode}" + (f" sample {sample}" if sample else "")


def verdict_of(row: Row) -> Verdict:
    return Verdict(**{field.name: getattr(row, field.name) for field in fields(Verdict)})
