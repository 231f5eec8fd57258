"""A user's own model or policy: importing it, telling when it has changed, and saying what it raised."""

from __future__ import annotations

import importlib
import inspect
import sys
import textwrap
import traceback
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError

LONGEST_QUOTE = 300  # characters of another program's message
_LENGTH = 16  # characters of a hash


def import_callable(name: str, arguments: str, returns: str = "frames") -> Any:
    """Import `module:function` from the current folder. `arguments` says in an error what it must take."""
    module, _, attribute = name.rpartition(":")
    path = Path(module.removesuffix(".py"))
    is_outside = path.is_absolute() or ".." in path.parts
    sys.path.append(str(path.parent.resolve() if is_outside else Path.cwd()))
    try:
        found = getattr(importlib.import_module(path.name if is_outside else ".".join(path.parts)), attribute)
    except (ImportError, AttributeError, TypeError, ValueError) as error:
        raise WmbenchError(f"Cannot load the model {name}: {error}. It is sought from the current folder.") from error
    if not callable(found):
        raise WmbenchError(f"{name} cannot be called. It must take {arguments}, and return {returns}.")
    return found


def describe_exception(error: BaseException) -> str:
    """Say on one line, with no full stop, what a user's code raised and where: "KeyError in mine.py, line 3: 'a'"."""
    place, text = traceback.extract_tb(error.__traceback__)[-1], shorten(str(error))
    return f"{type(error).__name__} in {Path(place.filename).name}, line {place.lineno}: {text}".rstrip(".: ")


def shorten(message: str) -> str:
    """Put a message on one short line. No word is cut, so a key in it can still be found and hidden."""
    return textwrap.shorten(message, LONGEST_QUOTE, break_long_words=False, break_on_hyphens=False)


def hash_model(model: Any) -> str:
    """Hash what can be seen of a callable: its name, its source, and the plain values that it was set up with."""
    return digest(_traits(model))[:_LENGTH]


def _traits(model: Any) -> list[Any]:
    if isinstance(model, partial):
        return [_traits(model.func), _plain(dict(enumerate(model.args))), _plain(model.keywords)]
    code = model if inspect.isroutine(model) else type(model)
    traits: list[Any] = [code.__module__, code.__qualname__]
    for part in (code, inspect.getmodule(code)):
        with suppress(OSError, TypeError):  # a notebook or a compiled module has no source
            traits.append(part and inspect.getsource(part))
    closure = inspect.getclosurevars(model).nonlocals if inspect.isfunction(model) else {}
    return [*traits, _plain(closure), _plain(getattr(getattr(model, "__self__", model), "__dict__", {}))]


def _plain(values: Any) -> dict[str, Any]:
    """Pick the values that can name a checkpoint or a setting."""
    return {str(name): value for name, value in values.items() if isinstance(value, str | int | float | Path)}
