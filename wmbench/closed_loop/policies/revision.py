"""The hash by which a run knows that its policy has changed, and that its stored episodes no longer count."""

from __future__ import annotations

import site
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wmbench.closed_loop.policies.names import is_file
from wmbench.utils.digests import Digests, digest, files_below
from wmbench.utils.user_code import hash_model

WEIGHTS = (".pt", ".pth", ".ckpt", ".bin", ".safetensors", ".onnx", ".npz", ".npy", ".pkl", ".h5", ".msgpack")
SETTINGS = (".json", ".yaml", ".yml", ".toml")
_LENGTH = 16  # characters of the hash


@contextmanager
def watching_files(watch: bool) -> Iterator[set[Path]]:
    """Collect the user's modules that are imported within the block, and the weights and settings that are read."""
    found: set[Path] = set()
    read: set[str] = set()
    before, active = set(sys.modules), [watch]

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and active[0] and arguments[1] == "r" and str(arguments[0]).endswith(WEIGHTS + SETTINGS):
            read.add(str(arguments[0]))

    if watch:
        sys.addaudithook(note)  # it cannot be removed, and so is only for a process that is the policy's own
    try:
        yield found
    finally:
        active[0] = False
    modules = (
        vars(sys.modules[name]) for name in sys.modules.keys() - before if hasattr(sys.modules[name], "__dict__")
    )
    for module in (one for one in modules if watch and _is_users(one.get("__file__"))):
        read |= {module["__file__"], *_named_weights(module)}
    found |= {Path(path).resolve() for path in read if _is_users(path)}


def hash_policy(policy: Any, spec: Any, options: Mapping[str, Any], files: set[Path]) -> str:
    """Hash a policy's code and options, the `files` that it has read, and those that it or its options name."""
    named = [text for text in (spec, *options.values()) if isinstance(text, str) and is_file(text)]
    named = [text for text in named if text is spec or Path(text).is_file()]  # a folder may be for its own output
    paths = files | {one for text in (*named, *_named_weights(getattr(policy, "__dict__", {}))) for one in _below(text)}
    contents = sorted(filter(None, map(Digests().of, {path.resolve() for path in paths})))
    return digest(hash_model(policy), {name: repr(value) for name, value in options.items()}, contents)[:_LENGTH]


def _below(text: str) -> list[Path]:
    return [path for path in files_below(Path(text)) if path.suffix in WEIGHTS + SETTINGS]


def _named_weights(values: Mapping[str, Any]) -> list[str]:
    """List the weights that variables name. Compiled loaders, such as those of safetensors, open them unseen."""
    texts = (str(value) for value in values.values() if isinstance(value, str | Path))
    return [text for text in texts if text.endswith(WEIGHTS) and is_file(text)]


def _is_users(path: Any) -> bool:
    installed = (sys.prefix, sys.base_prefix, site.getusersitepackages(), str(Path(__file__).parents[2]))
    return isinstance(path, str) and is_file(path) and not any(map(Path(path).absolute().is_relative_to, installed))
