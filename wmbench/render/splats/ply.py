"""The PLY container: tables of numbers, under a header of text."""

from __future__ import annotations

import re
from collections.abc import Mapping

import numpy as np
from numpy.lib.recfunctions import unstructured_to_structured

from wmbench.core.geometry import Array

_NAMED = {"char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4"}
_TYPES = _NAMED | {"float": "f4", "double": "f8"}
_TYPES |= {np.dtype(code).name: code for code in _TYPES.values()}
_ORDERS = {"binary_little_endian": "<", "binary_big_endian": ">", "ascii": "="}
_END = re.compile(rb"\nend_header[ \t]*\r?\n")
LONGEST_HEADER = 1 << 16  # bytes


def parse_ply(content: bytes) -> dict[str, Array]:
    """Parse each element into a structured array, up to the first with lists. Raise `ValueError` with the cause."""
    if content[:4].rstrip() != b"ply":
        raise ValueError("it does not start with `ply`")
    if not (end := _END.search(content, 0, LONGEST_HEADER)):
        raise ValueError("its header has no end")
    encoding, elements = _parse_header(content[: end.start()].decode("latin-1"))
    words, place = (content[end.end() :].split(), 0) if encoding == "ascii" else ([], end.end())
    tables = {}
    for name, count, columns in elements:
        layout = np.dtype([(column, _ORDERS[encoding] + code) for column, code in columns.items()])
        size, total = (len(columns), len(words)) if encoding == "ascii" else (layout.itemsize, len(content))
        if not size:
            continue
        if place + count * size > total:
            raise ValueError(f"it is cut short, after {(total - place) // size} of its {count} `{name}` rows")
        if encoding == "ascii":
            numbers = np.array(words[place : place + count * size], float).reshape(count, size)
            tables[name] = unstructured_to_structured(numbers, layout)
        else:
            tables[name] = np.frombuffer(content, layout, count, place)
        place += count * size
    return tables


def _parse_header(text: str) -> tuple[str, list[tuple[str, int, dict[str, str]]]]:
    encoding, elements = None, list[tuple[str, int, dict[str, str]]]()
    for line in text.split("\n")[1:]:
        match line.split():
            case ["format", name, _] if name in _ORDERS:
                encoding = name
            case ["element", name, count] if count.isdecimal():
                elements.append((name, int(count), {}))
            case ["property", "list", *_] if elements:
                elements.pop()
                break
            case ["property", kind, name] if elements and kind in _TYPES and name not in elements[-1][2]:
                elements[-1][2][name] = _TYPES[kind]
            case [] | ["comment" | "obj_info", *_]:
                pass
            case _:
                raise ValueError(f"its header has the line {line.strip()[:60]!r}")
    if encoding is None:
        raise ValueError("its header names no format")
    return encoding, elements


def read_columns(table: Array, *names: str) -> Array:
    """Read the named columns as floats (N, len(names))."""
    if missing := [name for name in names if name not in (table.dtype.names or ())]:
        raise ValueError(f"it has no property `{missing[0]}`")
    return np.array([table[name] for name in names], np.float32).reshape(len(names), len(table)).T


def encode_ply(vertices: Mapping[str, Array]) -> bytes:
    """Encode float columns as a binary file."""
    rows = np.stack(list(vertices.values()), axis=1).astype("<f4")
    lines = ["ply", "format binary_little_endian 1.0", f"element vertex {len(rows)}"]
    lines += [*(f"property float {name}" for name in vertices), "end_header\n"]
    return "\n".join(lines).encode() + rows.tobytes()
