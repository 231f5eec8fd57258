"""The two replaceable parts of the pipeline. Both are found by name through entry points, and loaded when used."""

from __future__ import annotations

import inspect
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from importlib.metadata import EntryPoint, EntryPoints, entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from wmbench.utils.errors import unknown

if TYPE_CHECKING:
    from wmbench.core.actions import Actions
    from wmbench.core.robot.franka import Robot
    from wmbench.core.rollout import Rollout
    from wmbench.core.scene.scene import Scene
    from wmbench.inputs.video.clip import Clip

_MAY_DOWNLOAD = ContextVar("may_download", default=True)


class Extractor(Protocol):
    """Reads motion out of a video. Entry point group: `wmbench.extractors`.

    Its constructor gets those of `weights`, `hand_tracker` and `hand_models` that the user gave. One that sets
    `uses_surfaces = True` gets the scene's nameless start geometry as a third argument of `extract`.
    """

    def extract(self, clip: Clip, robots: Sequence[Robot]) -> Actions:
        """The actions shown in `clip`, given only how the arms stand at its start."""

    def describe(self) -> dict[str, Any]:
        """What a run should record: settings, hashes, and optionally under `ceiling` a sentence on real clips.

        Stored actions are reused while this and the extractor's package stay the same, so it must name all else that
        decides them. `error` is the size of its error in metres, `across` and `along` the line of sight.
        """


class Engine(Protocol):
    """Executes actions. Entry point group: `wmbench.engines`.

    It may have a `describe()` that returns a dictionary of all that decides its rollouts, apart from its package.
    Only then are the verdicts of a finished run reused.
    """

    def execute(self, scene: Scene, actions: Actions, settle: float) -> Rollout:
        """Perform `actions`, then hold the last targets for `settle` seconds."""


def installed(kind: str) -> dict[str, EntryPoint]:
    """The entry points of one kind: `extractor`, `engine` or `command`."""
    folders = (Path(entry).absolute() for entry in sys.path)
    state = tuple((folder, folder.stat().st_mtime_ns) for folder in folders if os.access(folder, os.F_OK))
    return {point.name: point for point in _entry_points(f"wmbench.{kind}s", state)}


@lru_cache(maxsize=8)
def _entry_points(group: str, _folders: object) -> EntryPoints:
    """Every package is read for them, so that is done again only when the folders of packages change."""
    return entry_points(group=group)


def find(kind: str, name: str) -> EntryPoint:
    points = installed(kind)
    if name not in points:
        raise unknown(kind, name, points)
    return points[name]


def load(kind: str, name: str) -> Any:
    return find(kind, name).load()


def accepts(factory: Any, argument: str) -> bool:
    """Whether `factory` can be called with this keyword."""
    try:
        inspect.signature(factory).bind_partial(**{argument: None})
    except TypeError:
        return False
    except ValueError:  # compiled code may have no signature, and must then answer for itself
        pass
    return True


def default_of(factory: Any, argument: str) -> Any:
    """What `factory` takes for this keyword if it is not given, or None."""
    try:
        default = inspect.signature(factory).parameters[argument].default
    except (KeyError, ValueError):
        return None
    return None if default is inspect.Parameter.empty else default


def may_download() -> bool:
    """If not, a part whose files are absent raises `NotFetchedError` instead of fetching them."""
    return _MAY_DOWNLOAD.get()


@contextmanager
def offline() -> Iterator[None]:
    """Turns downloads off for the parts that are loaded within it."""
    token = _MAY_DOWNLOAD.set(False)
    try:
        yield
    finally:
        _MAY_DOWNLOAD.reset(token)
