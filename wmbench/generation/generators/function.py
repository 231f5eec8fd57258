"""A Python callable as a model: `function(image, prompt, **settings)` returns the frames and their rate."""

from __future__ import annotations

import inspect
import os
import shutil
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from wmbench.generation.generators.frames import check_rate, free_memory, save_frames
from wmbench.generation.protocol import Request
from wmbench.utils.errors import WmbenchError
from wmbench.utils.user_code import hash_model, import_callable

ALWAYS_OFFERED = ("seed", "negative_prompt", "duration")  # also to **keywords
OFFERED_BY_NAME = ("task", "episode")
_RETURN = "Return (frames, fps), or the path of a video on this machine."


class FunctionGenerator:
    """A callable, or its `module:name`. `fps` is the rate of one that returns frames alone."""

    def __init__(self, model: Callable[..., Any] | str, settings: Mapping[str, Any]) -> None:
        if "seed" in settings:
            raise WmbenchError("The setting seed would give all samples one seed. Give --seeds, which counts from 0.")
        before = set(sys.modules)
        self._function: Any = import_callable(model, "an image and a prompt") if isinstance(model, str) else model
        own = getattr(self._function, "__module__", None)
        self._imported = own if own not in before else None
        self._name = model if isinstance(model, str) else getattr(model, "__name__", type(model).__name__)
        self._revision, self._settings = hash_model(self._function), dict(settings)
        signature = inspect.signature(self._function)
        takes_any = any(one.kind is one.VAR_KEYWORD for one in signature.parameters.values())
        self._offered = [
            name
            for name in (*ALWAYS_OFFERED, *OFFERED_BY_NAME)
            if name in signature.parameters or (takes_any and name in ALWAYS_OFFERED)
        ]
        takes_fps = takes_any or "fps" in signature.parameters
        self._keywords = {name: value for name, value in settings.items() if name != "fps" or takes_fps}
        try:
            signature.bind(None, None, **dict.fromkeys(self._offered) | self._keywords)
        except TypeError as error:
            raise WmbenchError(f"{self._name} cannot take an image, a prompt and these settings: {error}.") from error

    def describe(self) -> dict[str, Any]:
        return {"model": self._name, "revision": self._revision, "settings": self._settings, "given": self._offered}

    def generate(self, request: Request, path: Path) -> None:
        keywords = {name: getattr(request, name) for name in self._offered} | self._keywords
        try:
            answer = self._function(request.image(), request.prompt, **keywords)
            is_pair = isinstance(answer, tuple) and len(answer) == 2
            frames, fps = answer if is_pair else (answer, self._settings.get("fps"))
            frames = list(frames) if isinstance(frames, Iterator) else frames
        except WmbenchError:
            raise
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            cause = f"{type(error).__name__} in {place.filename}, line {place.lineno}: {error}"
            raise WmbenchError(f"{self._name} failed on {request.stem}, with {cause}") from error
        if isinstance(frames, Path | str):
            if not os.path.isfile(frames):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
                raise WmbenchError(f"{self._name} returned {str(frames)[:200]!r}, which is no file. {_RETURN}")
            shutil.copyfile(frames, path)
        elif fps is None:
            raise WmbenchError(f"{self._name} returned a {type(answer).__name__}. Return (frames, fps), or give --fps.")
        else:
            save_frames(path, frames, check_rate(fps))

    def close(self) -> None:
        """Forget the function, and its module if that was imported for it, so that its weights are collected."""
        self._function = None
        if self._imported and sys.modules.pop(self._imported, None):
            package, _, name = self._imported.rpartition(".")
            if package in sys.modules:
                vars(sys.modules[package]).pop(name, None)
        free_memory()
