"""Registering `wmbench/Task-v0` without importing Gymnasium, which would slow the start of every command."""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec
from typing import Any

ENV_ID = "wmbench/Task-v0"
_GYMNASIUM = "gymnasium"


def register() -> None:
    """Register the environment now if Gymnasium is imported, and otherwise as soon as it is."""
    if _GYMNASIUM not in sys.modules:
        sys.meta_path.insert(0, _AfterImport())
    elif (gymnasium := sys.modules[_GYMNASIUM]) and ENV_ID not in gymnasium.registry:
        gymnasium.register(ENV_ID, entry_point="wmbench.closed_loop.env:TaskEnv")


class _AfterImport:
    """An import hook, since Gymnasium 1 no longer reads entry points."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name != _GYMNASIUM:
            return None
        others = (finder for finder in sys.meta_path if not isinstance(finder, _AfterImport))
        spec: Any = next(filter(None, (finder.find_spec(name, path, target) for finder in others)), None)
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_register(module: Any) -> None:
                execute(module)
                if module.__name__ == _GYMNASIUM:
                    register()

            spec.loader.exec_module = execute_and_register
        return spec
