"""Errors that are the caller's to fix. Anything else that is raised is a fault of wmbench."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from typing import Any


class WmbenchError(Exception):
    """A wrong call or an unusable file. The message is one line that names the cause and the way out."""


class RejectedError(WmbenchError):
    """One video or log cannot be scored. The run goes on, and the episode counts as a failure."""

    def __init__(self, message: str, mode: str = "unreadable") -> None:
        super().__init__(message)
        self.mode = mode


class NotFetchedError(WmbenchError):
    """A file that can be downloaded is absent, because downloads are off or the user named its folder."""


class NotInstalledError(WmbenchError):
    """An optional package is absent. The message says how to install it."""


class NothingToFollowError(WmbenchError):
    """A sound video shows no motion to execute, such as one without a hand. That is a failure of the model."""

    def __init__(self, message: str, mode: str = "no_hand") -> None:
        super().__init__(message)
        self.mode = mode


class CannotFollowError(WmbenchError):
    """An extractor fails on a video's first frame, which is a true picture. That is no failure of the model."""


class ScoringError(RuntimeError):
    """wmbench or the machine failed on a video that a `Scorer` was given. That is no failure of the model.

    Its `scores` are those of the whole batch, with None for each video that has none.
    """

    scores: Sequence[Any] = ()


def is_installed(module: str) -> bool:
    """Tell whether a module is installed, without importing it."""
    try:
        return find_spec(module) is not None
    except ImportError:
        return False


def install_hint(extra: str) -> str:
    return f"Install it with: pip install 'wmbench[{extra}]'"


def require(modules: Iterable[str], purpose: str, extra: str) -> None:
    """Raise unless the `modules` that `purpose` needs are installed, and name the extra that brings them."""
    if missing := [name for name in modules if not is_installed(name)]:
        raise NotInstalledError(f"{purpose} needs {' and '.join(missing)}. {install_hint(extra)}")


def unknown(kind: str, name: str, choices: Iterable[str]) -> WmbenchError:
    """Make the error for a name that is not among `choices`."""
    valid = sorted(choices)
    close = difflib.get_close_matches(name, valid, n=1)
    hint = f" Did you mean '{close[0]}'?" if close else ""
    return WmbenchError(f"There is no {kind} '{name}'.{hint} Choose from: {', '.join(valid)}.")
