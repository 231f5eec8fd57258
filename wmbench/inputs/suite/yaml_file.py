"""Reading a YAML file into a pydantic model, with errors that name the file and the place."""

from __future__ import annotations

import re
from collections.abc import Callable
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from wmbench.inputs.suite.yaml_errors import content_error, syntax_error
from wmbench.inputs.suite.yaml_loader import Loader, RefusedError
from wmbench.utils.bounded_read import MEGABYTE, read_bounded_text
from wmbench.utils.errors import WmbenchError

LARGEST_YAML = MEGABYTE  # bytes; the largest built-in file has 6 kB

Content = TypeVar("Content", bound=BaseModel)


def find_yaml(folder: Path, stem: str) -> Path:
    """`stem`.yaml, or `stem`.yml if only that exists."""
    usual, short = folder / f"{stem}.yaml", folder / f"{stem}.yml"
    return short if short.exists() and not usual.exists() else usual


def read_yaml(path: Path, model: type[Content], version: int, loader: Callable[[str], Loader] = Loader) -> Content:
    """The file's content. `version` is the newest `format` that `model` understands."""
    text = read_bounded_text(path, LARGEST_YAML, "YAML")
    try:
        try:
            root, content = _parse(text, loader)
        except yaml.scanner.ScannerError:
            if "\t" not in text:
                raise
            text = _without_inner_tabs(text)
            root, content = _parse(text, loader)
    except yaml.MarkedYAMLError as error:
        raise syntax_error(path, text, error) from error
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise WmbenchError(f"{path} is not valid YAML: {str(error).splitlines()[0][:120]}.") from error
    if root is None or not isinstance(content, dict):
        empty = "is empty. It " if root is None else ""
        raise WmbenchError(f"{path} {empty}must be a YAML mapping that starts with `format: {version}`.")
    if isinstance(content.get("format"), int) and content["format"] > version:
        raise WmbenchError(f"{path} has format {content['format']}, and this wmbench reads up to {version}. Upgrade.")
    try:
        return model.model_validate(deepcopy(content))
    except ValidationError as error:
        raise content_error(path, text, root, error) from error


@lru_cache(maxsize=128)
def _parse(text: str, kind: Callable[[str], Loader]) -> tuple[yaml.Node | None, Any]:
    """The one document that is not empty, as nodes and as values. A stray `---` starts an empty one."""
    loader, root = kind(text), None
    while loader.check_node():
        node: Any = loader.get_node()
        if node.value == "":
            continue
        if root is not None:
            raise RefusedError("starts a second YAML document. Remove the `---`, or split the file", node.start_mark)
        root = node
    return root, loader.construct_document(root) if root else None


def _without_inner_tabs(text: str) -> str:
    """YAML allows a tab wherever a space may stand, except to indent, but PyYAML refuses most of them."""
    lines = (re.fullmatch(r"([ \t]*)(.*)", line, re.DOTALL) for line in text.split("\n"))
    parts = ((line[1], line[2].replace("\t", " ")) for line in lines if line)
    return "\n".join((indent if rest[:1] not in ("", "#") else indent.expandtabs()) + rest for indent, rest in parts)
