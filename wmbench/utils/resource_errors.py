"""Telling when the machine has run short of something, for which no file and no model is to blame."""

from __future__ import annotations

import errno
import re
from collections.abc import Iterator

from wmbench.utils.errors import WmbenchError

DISK, MEMORY, THREADS, FILES = "disk space", "memory", "threads or processes", "file handles"
LEAST_ROOM = 256 * 2**20  # bytes; more than a decoder asks for at once, even for a frame of 8K

_BY_NUMBER: dict[int | None, str] = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), DISK),
    **dict.fromkeys((errno.EMFILE, errno.ENFILE), FILES),
    errno.ENOMEM: MEMORY,
    errno.EAGAIN: THREADS,
}
# OpenCV, torch, MuJoCo, Pillow, safetensors and Python's loader have no type of error for these.
_BY_WORDS = {
    r"(insufficient|out of|not enough) memory|bad_alloc|(can't|cannot|not|failed to) allocate|map segment": MEMORY,
    r"can't start new thread|resource temporarily unavailable": THREADS,
    r"too many open files": FILES,
    r"no space left on device|disk quota exceeded": DISK,
}
_WAYS_OUT = {
    DISK: "Free some, also in the temporary folder",
    MEMORY: "Allow more, or give fewer --jobs",
    THREADS: "Raise `ulimit -u`, or give fewer --jobs",
    FILES: "Raise `ulimit -n`, or give fewer --jobs",
}


def causes(error: BaseException | None) -> Iterator[BaseException]:
    """Yield `error`, and then each error that led to it."""
    while error:
        yield error
        error = error.__cause__ if error.__suppress_context__ else error.__context__


def shortage_of(error: BaseException) -> str | None:
    """Name what the machine lacked, if a lack led to `error`."""
    for cause in causes(error):
        if isinstance(cause, MemoryError):
            return MEMORY
        if isinstance(cause, OSError) and cause.errno in _BY_NUMBER:
            return _BY_NUMBER[cause.errno]
        if not isinstance(cause, WmbenchError) and not getattr(cause, "filename", None):  # those quote users' names
            for words, lacking in _BY_WORDS.items():
                if re.search(words, str(cause), re.IGNORECASE):
                    return lacking
    unexplained = not isinstance(error, WmbenchError | OSError)  # such as oneDNN's "could not create a primitive"
    return MEMORY if unexplained and not has_memory(LEAST_ROOM) else None


def explain_shortage(error: BaseException) -> str | None:
    """Say what the machine lacked and how to go on, if a lack led to `error`."""
    lacking = shortage_of(error)
    return lacking and f"The machine ran short of {lacking}. {_WAYS_OUT[lacking]}, and run the same command again."


def has_memory(size: int) -> bool:
    """Tell whether this process may reserve `size` more bytes. None of them is touched."""
    try:
        bytes(size)
    except MemoryError:
        return False
    return True


def check_memory() -> None:
    """Raise if memory is nearly used up. Call it before blaming a file: decoders report that lack as invalid data."""
    if not has_memory(LEAST_ROOM):
        raise MemoryError("A decoder failed while memory was nearly used up.")
