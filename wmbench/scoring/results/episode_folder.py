"""Opening an episode's folder, wherever it has been moved."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from wmbench.core.actions import Actions
from wmbench.core.rollout import Rollout
from wmbench.explain.evidence import Evidence
from wmbench.scoring.results.call_log import CALLS, Call, parse_calls
from wmbench.scoring.results.episode_setup import Setup
from wmbench.scoring.results.motion import motion_from_bytes
from wmbench.utils.errors import WmbenchError
from wmbench.utils.formats import NewerFormatError

ACTIONS, SETUP, EVIDENCE, MOTION = "actions.npz", "episode.json", "evidence.npz", "motion.npz"
RECORD, TRACE = "record.json", "error.txt"
VIDEO = "imagined.mp4"  # of a policy inside a world model
T = TypeVar("T")


@dataclass(frozen=True)
class StoredEpisode:
    """An episode's files, each read when it is first asked for. One that is broken raises `WmbenchError`."""

    folder: Path

    @cached_property
    def actions(self) -> Actions:
        return Actions.load(self.folder / ACTIONS)

    @cached_property
    def setup(self) -> Setup | None:
        """The content of `episode.json`, or None if it is absent."""
        return self._read(SETUP, lambda content: Setup.from_bytes(content, self.folder))

    @cached_property
    def evidence(self) -> Evidence | None:
        """What was seen in the video, or None for a log."""
        return self._read(EVIDENCE, Evidence.from_bytes)

    @cached_property
    def motion(self) -> Rollout | None:
        """The executed motion without its contacts, or None if nothing was executed."""
        setup = self.setup
        return self._read(MOTION, lambda content: motion_from_bytes(content, setup.scene)) if setup else None

    @cached_property
    def calls(self) -> list[Call] | None:
        """The calls of an agent or a planner, or None for any other episode."""
        return self._read(CALLS, parse_calls)

    def _read(self, name: str, parse: Callable[[bytes], T]) -> T | None:
        path = self.folder / name
        try:
            return parse(path.read_bytes())
        except FileNotFoundError:
            return None
        except OSError as error:
            raise WmbenchError(f"Cannot read {path}: {error.strerror}.") from error
        except NewerFormatError as error:
            raise NewerFormatError(path) from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else " ".join(str(error).split())[:200]
            raise WmbenchError(f"{path} is damaged: {cause}") from error
