"""One writer for each run folder. The lock is the operating system's, so it ends with its holder."""

from __future__ import annotations

import errno
import sys
from pathlib import Path
from typing import IO

LOCK = ".lock"  # it stays: whoever removed it would let two others lock two different files
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP)  # as on Lustre that is mounted without `flock`


def try_lock(folder: Path) -> IO[bytes] | None:
    """A file that holds the lock until it is closed, or None if another holds it."""
    file = (folder / LOCK).open("ab")
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        if error.errno not in _NO_LOCKS:
            file.close()
            return None
    return file
