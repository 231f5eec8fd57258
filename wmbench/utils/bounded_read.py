"""Reading a user's file only if it is a plain file of a sensible size."""

from __future__ import annotations

import stat
from pathlib import Path

from wmbench.utils.errors import RejectedError, WmbenchError
from wmbench.utils.files import read_text

MEGABYTE = 10**6
# What people save under the name of a text file, by its first bytes.
NOT_TEXT = {
    b"PK\x03\x04": "an Excel workbook or another zip file",
    b"\xd0\xcf\x11\xe0": "an Excel workbook or another Office file",
    b"\x93NUMPY": "an npy file",
    b"PAR1": "a parquet file",
    b"\x1f\x8b": "a gzip file",
    b"{\\rtf": "rich text (RTF)",
}
LFS_POINTER = b"version https://git-lfs"


def over_limit(message: str, failure: type[WmbenchError]) -> WmbenchError:
    """Make a `failure` whose row in a run, if it gets one, has the mode `over_limit`."""
    return RejectedError(message, mode="over_limit") if failure is RejectedError else failure(message)


def first_bytes(path: Path, largest: int, failure: type[WmbenchError] = WmbenchError) -> bytes:
    """Read enough of a file to tell its kind. Raise `failure` unless it is a plain file of at most `largest` bytes."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):  # a pipe would never end
            raise failure(f"{path} is a folder, pipe or device, not a file.")
        if status.st_size > largest:
            sizes = f"{status.st_size / MEGABYTE:.1f} MB, and the limit is {largest / MEGABYTE:g} MB"
            raise over_limit(f"{path} holds {sizes}. Check that it is the right file.", failure)
        with path.open("rb") as file:
            start = file.read(len(LFS_POINTER))
    except OSError as error:
        if isinstance(error, FileNotFoundError) and path.is_symlink():
            raise failure(f"Cannot read {path}: it is a link to {path.readlink()}, which does not exist.") from error
        raise failure(f"Cannot read {path}: {error.strerror}.") from error
    if start == LFS_POINTER:
        raise failure(f"{path} is a Git LFS pointer, not the file itself. Run `git lfs pull`.")
    return start


def read_bounded_text(path: Path, largest: int, form: str, failure: type[WmbenchError] = WmbenchError) -> str:
    """Read a text of at most `largest` bytes, with \\n for every line break. `form` is such as "CSV"."""
    start = first_bytes(path, largest, failure)
    for signature, kind in NOT_TEXT.items():
        if start.startswith(signature):
            raise failure(f"{path} is {kind}, not {form}. Save it as {form}, in UTF-8.")
    text = read_text(path, failure)
    if "\0" in text:
        raise failure(f"{path} is binary or damaged: it holds zero bytes. Save it as {form}, in UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")
