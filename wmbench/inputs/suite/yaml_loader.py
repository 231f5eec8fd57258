"""YAML within limits, and without the guesses of YAML 1.1 that change what was written."""

from __future__ import annotations

import re
from typing import Any

import yaml

DEEPEST = 64  # levels of lists and mappings, far more than conditions within conditions need
MOST_VALUES = 100_000  # with every alias written out; an episode has about 40
_TAG = "tag:yaml.org,2002:"
_IN_CURLY_QUOTES = re.compile("[\u201c\u201e][^\u201c\u201d]*[\u201c\u201d]|[\u2018\u201a][^\u2018]*\u2019")


class RefusedError(yaml.MarkedYAMLError):
    """Valid YAML that wmbench does not take."""

    def __init__(self, cause: str, mark: Any) -> None:
        super().__init__(problem=cause, problem_mark=mark)


class Loader(yaml.SafeLoader):
    """Leaves `010`, `1:30`, `no` and dates as text, which pydantic then reads as whatever their key needs.

    YAML 1.1 would make them 8, 90, False and a date, and pydantic would take False for a length of 0.
    """

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._depth, self._values = 0, 0
        self._extents: dict[yaml.Node, tuple[int, int]] = {}  # the values and levels of each finished node

    def compose_node(self, parent: Any, index: Any) -> Any:
        mark, is_alias, before = self.peek_event().start_mark, self.check_event(yaml.AliasEvent), self._values
        self._count(0 if is_alias else 1, 1, mark)
        self._depth += 1
        node: Any = super().compose_node(parent, index)
        self._depth -= 1
        if is_alias:
            if node not in self._extents:
                raise RefusedError("has an alias within its own anchor, so it refers to itself", mark)
            self._count(*self._extents[node], mark)
        else:
            _check(node)
            levels = max((self._extents[child][1] for child in _children(node)), default=0)
            self._extents[node] = self._values - before, levels + 1
        return node

    def _count(self, values: int, levels: int, mark: Any) -> None:
        self._values += values
        if self._depth + levels > DEEPEST:
            raise RefusedError(f"is nested too deeply: the limit is {DEEPEST} levels", mark)
        if self._values > MOST_VALUES:
            raise RefusedError(f"passes the limit of {MOST_VALUES:,} values, with its aliases written out", mark)


class QuickLoader(Loader):
    """Parses with libyaml, in a third of the time. That words its errors otherwise, so it is for our own files."""

    def __init__(self, text: str) -> None:
        super().__init__("")
        parser = getattr(yaml, "CSafeLoader", yaml.SafeLoader)(text)
        vars(self).update({name: getattr(parser, name) for name in ("check_event", "peek_event", "get_event")})


def _children(node: yaml.Node) -> list[yaml.Node]:
    if isinstance(node, yaml.MappingNode):
        return [child for pair in node.value for child in pair]
    return node.value if isinstance(node, yaml.SequenceNode) else []


def _check(node: yaml.Node) -> None:
    if node.tag not in Loader.yaml_constructors and node.tag != f"{_TAG}merge":
        tag = node.tag.replace(_TAG, "!!")
        raise RefusedError(
            f"has the tag {tag!r}. Write plain lists and numbers, as yaml.safe_dump does", node.start_mark
        )
    if isinstance(node, yaml.ScalarNode) and not node.style and _IN_CURLY_QUOTES.fullmatch(node.value):
        raise RefusedError(
            'has curly quotes, which would be read as part of the text. Write " instead', node.start_mark
        )
    if isinstance(node, yaml.MappingNode):
        seen = set()
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                continue
            if key.value.isdigit() and value.value == "" and node.flow_style:
                raise RefusedError(f"has a decimal comma before {key.value}. Write a point", key.start_mark)
            if key.value in seen:  # YAML would silently keep the second, and so drop a condition
                raise RefusedError(f"has a repeated key: {key.value!r} is given twice", key.start_mark)
            seen.add(key.value)


def _integer(loader: Loader, node: yaml.ScalarNode) -> int:
    text = loader.construct_scalar(node)
    return int(text, 16 if "0x" in text else 10)


def _float(loader: Loader, node: yaml.ScalarNode) -> float:
    return float(re.sub(r"\.(?=inf|nan)", "", loader.construct_scalar(node).lower()))


Loader.yaml_implicit_resolvers, Loader.yaml_constructors = {}, {}
for _kind, _pattern in {
    "null": r"~|null|Null|NULL|",
    "int": r"[-+]?(0|[1-9][0-9]{0,30}|0x[0-9a-fA-F]{1,30})",
    "float": r"[-+]?[0-9]+\.[0-9]*([eE][-+][0-9]+)?|[-+]?\.(inf|Inf|INF|nan|NaN|NAN)",
    "merge": r"<<",
}.items():
    Loader.add_implicit_resolver(_TAG + _kind, re.compile(rf"(?:{_pattern})\Z"), None)
for _kind in ("null", "str", "seq", "map"):
    Loader.add_constructor(_TAG + _kind, yaml.SafeLoader.yaml_constructors[_TAG + _kind])
Loader.add_constructor(f"{_TAG}int", _integer)
Loader.add_constructor(f"{_TAG}float", _float)
Loader.add_constructor(f"{_TAG}bool", Loader.yaml_constructors[f"{_TAG}str"])
