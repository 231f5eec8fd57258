"""Reading users' text files, and writing files so that an interruption never leaves half of one."""

from __future__ import annotations

import codecs
import errno
import hashlib
import json
import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wmbench.utils.errors import WmbenchError
from wmbench.utils.resource_errors import DISK, shortage_of

FRAME_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".tif", ".tiff")  # of the pictures in a folder of frames
_LITTER = ("__macosx", "thumbs.db", "desktop.ini", "$recycle.bin", "system volume information", "lost+found", "@eadir")


def read_text(path: Path, failure: type[WmbenchError] = WmbenchError) -> str:
    """Read a text in UTF-8, or in the UTF-16 that Windows tools write. Raise `failure` if there is none."""
    try:
        content = path.read_bytes()
        return content.decode("utf-16" if content[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig")
    except OSError as error:
        raise failure(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise failure(f"{path} is not text in UTF-8. Save it in that encoding.") from error


def list_files(folder: Path, suffixes: Collection[str]) -> list[Path]:
    """List in order the files below `folder` that have one of `suffixes`."""
    return sorted(path for _, files in walk(folder) for path in files if path.suffix.lower() in suffixes)


def walk(folder: Path) -> Iterator[tuple[Path, list[Path]]]:
    """Yield `folder` and each one below it, with its files. Links are followed, and one that dangles counts as a file.

    Hidden names, and what operating systems leave behind, are passed over.
    """
    if not folder.is_dir():
        raise WmbenchError(f"{folder} is a file, not a folder." if folder.exists() else f"There is no folder {folder}.")
    return _walk(folder, frozenset())


def _walk(folder: Path, ancestors: frozenset[Path]) -> Iterator[tuple[Path, list[Path]]]:
    if folder.resolve() in ancestors:
        return
    try:
        paths = sorted(path for path in folder.iterdir() if not _is_litter(path.name))
        for path in paths[:1]:
            path.lstat()  # a folder may be listed and yet not be entered
    except OSError as error:
        raise WmbenchError(f"Cannot read the folder {folder}: {error.strerror}. Allow it, or move it away.") from error
    folders = dict.fromkeys(filter(is_folder, paths))
    yield folder, [path for path in paths if path not in folders]
    for path in folders:
        yield from _walk(path, ancestors | {folder.resolve()})


def _is_litter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _LITTER


def is_folder(path: Path) -> bool:
    """Tell whether a path is a folder. A link that cannot be followed is none, so that whoever opens it can say why."""
    return os.path.isdir(path)  # noqa: PTH112 (Path.is_dir raises if it may not look)


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WmbenchError(f"Cannot create the folder {path}: {error.strerror}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which becomes `path` if the block ends without an error."""
    make_folder(path.parent)
    temporary = path.with_name(f".{os.getpid()}-{path.name}")
    try:
        yield temporary
        temporary.replace(path)
    except Exception as error:
        if not isinstance(error, WmbenchError) and shortage_of(error) == DISK:  # a failed write does not name its file
            number = getattr(error, "errno", None) or errno.ENOSPC
            raise OSError(number, os.strerror(number), str(path)) from error
        raise
    finally:
        temporary.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def write_json(path: Path, content: Any) -> None:
    write_text(path, json.dumps(content, indent=2) + "\n")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
