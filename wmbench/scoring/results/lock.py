"""One writer for each output folder. The lock is the operating system's, so it ends with its holder."""

from __future__ import annotations

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wmbench.utils.errors import WmbenchError

LOCK = ".lock"
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)  # as on Lustre that is mounted without `flock`


class BusyError(WmbenchError):
    """The error for a folder that another process holds."""


@contextmanager
def locked(folder: Path, out: Path | None = None) -> Iterator[None]:
    """Hold `folder` for the block, or raise `BusyError` at once. The error names `out`, if the user gave that."""
    import filelock

    lock = filelock.FileLock(folder / LOCK, blocking=False, thread_local=False, fallback_to_soft=False)
    try:
        lock.acquire()
    except filelock.Timeout as error:
        way_out = "Wait for it, or choose another --out."
        raise BusyError(f"Another wmbench is writing to {out or folder}. {way_out}") from error
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            raise
    try:
        yield
    finally:
        lock.release()
