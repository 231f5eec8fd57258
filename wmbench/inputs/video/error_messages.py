"""The errors that reject a video in any format."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wmbench.utils import limits
from wmbench.utils.bounded_read import first_bytes
from wmbench.utils.errors import RejectedError
from wmbench.utils.resource_errors import check_memory

NO_END_MARK = "The file does not say how long it is, so a cut between two frames would not show. Check its length."
# What is saved under a video's name by mistake, by its first bytes. This only words the error: no reader goes by it.
_MISTAKES = {
    rb"#EXTM3U|ffconcat|\[playlist]|.*<MPD": "is a playlist, not a video. Export what it lists as one MP4.",
    rb"(\xef\xbb\xbf)?\s*<": "is an HTML or XML page, not a video: probably a server's error. Download it again.",
    rb"(\xef\xbb\xbf)?\s*[{\[]": "is JSON, not a video: probably a server's reply. Read it, and download again.",
    rb"\x89PNG|\xff\xd8\xff": "is a PNG or JPEG picture, not a video. Give a video, or a folder of frames.",
    rb"PK\x03\x04": "is a zip archive, as .npz and .pt files are, not a video. Save the frames with numpy.save.",
    rb"\x80[\x02-\x05]": "is a pickle, which is never loaded. Save the frames with numpy.save.",
    rb"\0{16,}\Z": "starts with nothing but zeros, as an unfinished download does. Copy or export it again.",
    rb"\xff\xfe|(?!RIFF|GIF8)[^\0-\x08\x0e-\x1a]+\Z": "is not a video, but text. Check what wrote it.",
    rb"": "is truncated, or is not a video in MP4, MOV, Matroska, WebM, AVI, GIF, WebP, APNG or npy. Export it again.",
}


def not_a_video(path: Path) -> RejectedError:
    """Build the error for a file that no reader opens."""
    check_memory()
    with path.open("rb") as file:
        head = file.read(1024)
    return next(RejectedError(f"{path} {cause}") for start, cause in _MISTAKES.items() if re.match(start, head, re.S))


def truncated(path: Path, evidence: str) -> RejectedError:
    return RejectedError(f"{path} is truncated: {evidence}. Copy or export it again.")


def damaged(path: Path, evidence: str) -> RejectedError:
    """Blame the file, or raise `MemoryError` if a lack of memory may be what stopped its decoder."""
    check_memory()
    return RejectedError(f"{path} is truncated or damaged: {evidence}. Copy or export it again.")


def one_frame(path: Path) -> RejectedError:
    return RejectedError(f"{path} has only one frame, so it shows no motion. Export the whole video.")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn the system's refusal to read `path` into a rejection."""
    try:
        yield
    except OSError as error:
        raise RejectedError(f"Cannot read {path}: {error.strerror}. Check the file and its permissions.") from error


def check_file(path: Path) -> bytes:
    """Return a file's first bytes. Reject it if it is empty, too large or no plain file."""
    if not (start := first_bytes(path, limits.LARGEST_FILE, RejectedError)):
        raise RejectedError(f"{path} is empty (0 bytes). Copy or export it again.")
    return start
