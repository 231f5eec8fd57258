"""Reading users' text files, and writing files so that an interruption never leaves half of one."""

from __future__ import annotations

import codecs
import hashlib
import json
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wmbench.errors import WmbenchError


def read_text(path: Path, failure: type[WmbenchError] = WmbenchError) -> str:
    """The text of a file in UTF-8, or in the UTF-16 that Windows tools write. Raises `failure` if there is none."""
    try:
        content = path.read_bytes()
        return content.decode("utf-16" if content[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig")
    except OSError as error:
        raise failure(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise failure(f"{path} is not text in UTF-8. Save it in that encoding.") from error


def list_files(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """The files below `folder` that have one of `suffixes`, in order. Links are followed; hidden names are not."""
    if not folder.is_dir():
        raise WmbenchError(f"{folder} is a file, not a folder." if folder.exists() else f"There is no folder {folder}.")
    return list(_walk(folder, suffixes, frozenset()))


def _walk(folder: Path, suffixes: Collection[str], ancestors: frozenset[Path]) -> Iterator[Path]:
    if folder.resolve() in ancestors:
        return
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.is_dir():
            yield from _walk(path, suffixes, ancestors | {folder.resolve()})
        elif path.suffix.lower() in suffixes:
            yield path


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WmbenchError(f"Cannot create the folder {path}: {error.strerror}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path with the same suffix, which becomes `path` if the block ends without an error."""
    make_folder(path.parent)
    temporary = path.with_name(f".{os.getpid()}-{path.name}")
    try:
        yield temporary
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def write_json(path: Path, content: Any) -> None:
    write_text(path, json.dumps(content, indent=2) + "\n")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
