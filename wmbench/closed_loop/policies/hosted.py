"""A loaded policy, in the process or thread that it runs in. Whatever it raises comes back as a value."""

from __future__ import annotations

import inspect
import random
import sys
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from wmbench.closed_loop.controls import ActionError, Control
from wmbench.closed_loop.observation import Observation
from wmbench.closed_loop.policies.load import load_policy
from wmbench.closed_loop.policies.protocol import BAD_ACTION, DECLARED, PolicyError, UnavailableError
from wmbench.closed_loop.policies.revision import hash_policy, watching_files
from wmbench.utils.errors import WmbenchError
from wmbench.utils.user_code import describe_exception


@dataclass(frozen=True)
class Loaded:
    declared: dict[str, Any]  # those of `DECLARED` that it has
    revision: str  # a hash of its code, options and weights
    default_control: bool  # whether its control is a guess, which its first action may belie


class Hosted:
    """`alone` says that the process is the policy's own, whose random generators may then be seeded."""

    def __init__(self, alone: bool) -> None:
        self._alone = alone

    def call(self, method: str, *arguments: Any) -> Any:
        """Return the result of one of the other methods, or the `WmbenchError` that stands for its failure."""
        try:
            return getattr(self, method)(*arguments)
        except ActionError as error:
            return PolicyError(str(error), BAD_ACTION)
        except (PolicyError, UnavailableError) as error:
            return error
        except BaseException as error:  # noqa: BLE001 (even a policy's sys.exit costs only its episode)
            if method == "load" and isinstance(error, WmbenchError):
                return WmbenchError(str(error))
            trace = "".join(traceback.format_exception(error))
            return PolicyError(f"The policy raised {describe_exception(error)}.", trace=trace)

    def load(self, spec: str | Callable[..., Any], options: Mapping[str, Any]) -> Loaded:
        self._seed(0)
        with watching_files(self._alone) as files:
            self._policy = load_policy(spec, options)
        self._owner = owner = self._policy.func if isinstance(self._policy, partial) else self._policy
        self._made = isinstance(spec, str) or not (self._policy is spec or isinstance(self._policy, partial))
        declared = {name: value for name in DECLARED if _is_plain(value := getattr(owner, name, None))}
        revision = hash_policy(self._policy, spec, options, files)
        return Loaded(declared, revision, bool(getattr(owner, "guesses_control", False)))

    def reset(self, offered: Mapping[str, Any]) -> None:
        self._seed(offered["seed"])
        if callable(reset := getattr(self._owner, "reset", None)):
            reset(**{name: value for name, value in offered.items() if name in inspect.signature(reset).parameters})

    def ask(self, observation: Observation, control: Control) -> np.ndarray:
        return control.read(self._policy(observation))

    def close(self) -> None:
        """Close a policy that was made here. One that was handed over is its owner's."""
        if self._made and callable(close := getattr(self._owner, "close", None)):
            close()

    def _seed(self, seed: int) -> None:
        """Make an episode's result the same whichever episodes came before it."""
        if self._alone:
            random.seed(seed)
            np.random.seed(seed)
            if torch := sys.modules.get("torch"):
                torch.manual_seed(seed)


def _is_plain(value: Any) -> bool:
    """Tell a default from a method or a part of the policy that happens to have its name."""
    return isinstance(value, str | int | float) or (isinstance(value, list | tuple) and all(map(_is_plain, value)))


_OWN = Hosted(alone=True)


def call_in_worker(method: str, *arguments: Any) -> Any:
    return _OWN.call(method, *arguments)
