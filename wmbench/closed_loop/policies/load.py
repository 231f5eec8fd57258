"""Making a policy from what a user names."""

from __future__ import annotations

import inspect
import re
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from wmbench.closed_loop.policies.names import is_file, is_server, name_policy
from wmbench.closed_loop.policies.protocol import Policy
from wmbench.utils.errors import WmbenchError, require
from wmbench.utils.user_code import import_callable

_FORMS = (
    "Give module:name, a file of `wmbench policy train`, a LeRobot checkpoint's folder or Hub id, or ws://HOST:PORT."
)


def load_policy(spec: str | Callable[..., Any], options: Mapping[str, Any]) -> Policy:
    """Make a policy. `options` go to a class's constructor, or else to each call."""
    found = _find(spec) if isinstance(spec, str) else spec
    is_factory = inspect.isclass(found.func if isinstance(found, partial) else found)
    try:
        inspect.signature(found).bind(*() if is_factory else (None,), **options)
    except TypeError as error:
        wanted = "these options" if is_factory else "an observation" + " and these options" * bool(options)
        raise WmbenchError(f"The policy {name_policy(spec)} cannot take {wanted}: {error}.") from error
    except ValueError:  # compiled code may have no signature
        pass
    policy = found(**options) if is_factory else partial(found, **options) if options else found
    if not callable(policy):
        raise WmbenchError(f"The policy {name_policy(spec)} cannot be called. Give it a __call__(self, observation).")
    return policy


def _find(spec: str) -> Callable[..., Any]:
    if is_server(spec):
        from wmbench.closed_loop.policies.openpi import OpenpiPolicy

        return partial(OpenpiPolicy, spec)
    if "://" in spec or re.fullmatch(r"[\w.-]+:\d+", spec):
        address = urlsplit(spec).netloc.rpartition("@")[2] if "://" in spec else spec
        raise WmbenchError(f"A policy server is reached over a WebSocket. Give ws://{address}.")
    if spec.endswith(".safetensors"):
        require(["torch"], "A trained policy", "train")
        from wmbench.closed_loop.learning.policy import LearnedPolicy

        return partial(LearnedPolicy, spec)
    if ":" in spec and not is_file(spec):
        return import_callable(spec, "an observation", "actions")
    if spec.endswith(".py"):
        raise WmbenchError(f"{spec} needs the name of its function or class, as in {spec}:policy.")
    if Path(spec).is_dir() if is_file(spec) else re.fullmatch(r"\w[\w.-]*/[\w.-]+", spec):
        from wmbench.closed_loop.policies.lerobot import LeRobotPolicy

        return partial(LeRobotPolicy, spec)
    raise WmbenchError(f"{spec} is no policy. {_FORMS}")
