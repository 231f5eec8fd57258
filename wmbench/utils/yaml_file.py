"""YAML 1.2 files, read within limits into pydantic models.

Suite, task, camera, hints and sweep files are saved as UTF-8 or UTF-16, indented with spaces. Unknown or repeated
keys are errors. Names are case-sensitive, of ASCII letters, digits, `_` and `-`. Numbers are decimal: `010` is 10, and
`1:30` and `0,5` are refused. `yes`, `no`, `on` and `off` are text, except for a switch. A file is one document without
Python tags, of at most 1 MB, 64 levels and 100,000 values. `.yml` is read where there is no `.yaml`.
"""

from __future__ import annotations

import re
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from ruamel.yaml import YAML, MappingNode, Node, SafeConstructor, ScalarNode
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from wmbench.utils.bounded_read import MEGABYTE, read_bounded_text
from wmbench.utils.errors import WmbenchError
from wmbench.utils.formats import check_format
from wmbench.utils.yaml_errors import RefusedError, content_error, syntax_error

LARGEST_YAML = MEGABYTE  # bytes; the largest built-in file has 6 kB
DEEPEST = 64  # levels of lists and mappings, far more than conditions within conditions need
MOST_VALUES = 100_000  # with every alias written out; an episode has about 40
_TAG = "tag:yaml.org,2002:"
_PLAIN_TAGS = ("null", "bool", "int", "float", "str", "timestamp", "seq", "map", "merge")
_IN_CURLY_QUOTES = re.compile("[\u201c\u201e][^\u201c\u201d]*[\u201c\u201d]|[\u2018\u201a][^\u2018]*\u2019")
# YAML allows a tab wherever a space may stand, except to indent, but the parser refuses most of them.
_INDENT_OR_TAB = re.compile(r"(^[ \t]+(?=[^\s#]))|\t", re.MULTILINE)

Content = TypeVar("Content", bound=BaseModel)


def find_yaml(folder: Path, stem: str) -> Path:
    """Return `stem`.yaml, or `stem`.yml if only that exists."""
    usual, short = folder / f"{stem}.yaml", folder / f"{stem}.yml"
    return short if short.exists() and not usual.exists() else usual


def read_yaml(path: Path, model: type[Content], version: int) -> Content:
    """Read a file into `model`. `version` is the newest `format` that `model` understands."""
    text = _INDENT_OR_TAB.sub(lambda found: found[1] or " ", read_bounded_text(path, LARGEST_YAML, "YAML"))
    try:
        root, content = _parse(text)
    except MarkedYAMLError as error:
        raise syntax_error(path, text, error) from error
    except (YAMLError, ValueError, TypeError, IndexError, OverflowError, AssertionError) as error:
        raise WmbenchError(f"{path} is not valid YAML: {' '.join(str(error).split())[:120]}.") from error
    if root is None or not isinstance(content, dict):
        empty = "is empty. It " if root is None else ""
        raise WmbenchError(f"{path} {empty}must be a YAML mapping that starts with `format: {version}`.")
    if isinstance(content.get("format"), int):
        check_format(path, content["format"], version)
    try:
        return model.model_validate(deepcopy(content), context={"folder": path.parent})
    except ValidationError as error:
        raise content_error(path, text, root, error) from error


@lru_cache(maxsize=128)
def _parse(text: str) -> tuple[Node | None, Any]:
    """Parse the one document that is not empty, as nodes and as values. A stray `---` starts an empty one."""
    yaml = YAML(typ="safe", pure=True)
    yaml.max_depth, yaml.composer.warn_double_anchors = DEEPEST, False
    root, *others = [node for node in yaml.compose_all(text) if node.value != ""] or [None]
    if others:
        raise RefusedError("starts a second YAML document. Remove the `---`, or split the file", others[0])
    pending, count = [(root, 1)] if root else [], 0
    while pending:  # through every alias, before anything is built of them
        node, depth = pending.pop()
        children = _check_node(node)
        if (count := count + len(children)) > MOST_VALUES:
            raise RefusedError(f"passes the limit of {MOST_VALUES:,} values, with its aliases written out", node)
        if depth > DEEPEST:
            raise RefusedError(f"is nested too deeply, or refers to itself: the limit is {DEEPEST} levels", node)
        pending += [(child, depth + 1) for child in reversed(children)]
    return root, SafeConstructor(loader=yaml).construct_document(root) if root else None


def _check_node(node: Node) -> list[Node]:
    """Refuse what is valid YAML but cannot be meant, and return the node's children."""
    if (tag := str(node.tag).removeprefix(_TAG)) not in _PLAIN_TAGS:
        tag = str(node.tag).replace(_TAG, "!!")
        raise RefusedError(f"has the tag {tag!r}. Write plain lists and numbers, as yaml.safe_dump does", node)
    if isinstance(node, ScalarNode):
        if not node.style and _IN_CURLY_QUOTES.fullmatch(node.value):
            raise RefusedError('has curly quotes, which would be read as part of the text. Write " instead', node)
        # pydantic reads text as whatever its key needs, but would take False for a length of 0, and 007 for no name.
        if tag in ("bool", "timestamp") or re.fullmatch(r"0\d+", node.value):
            node.tag = f"{_TAG}str"
        return []
    if not isinstance(node, MappingNode):
        return node.value
    seen = set()
    for key, value in (pair for pair in node.value if isinstance(pair[0], ScalarNode)):
        if key.value.isdigit() and value.value == "" and node.flow_style:
            raise RefusedError(f"has a decimal comma before {key.value}. Write a point", key)
        if key.value in seen:  # the parser would let it pass beside a `<<`, and so drop a condition
            raise RefusedError(f"has a repeated key: {key.value!r} is given twice", key)
        seen.add(key.value)
    return [child for pair in node.value for child in pair]
