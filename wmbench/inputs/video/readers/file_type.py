"""Telling what a path holds from its first bytes, whatever its name says."""

from __future__ import annotations

import codecs
import re
import stat
from pathlib import Path

from wmbench.inputs.video.error_messages import reading, truncated
from wmbench.inputs.video.structure import is_animated_png
from wmbench.utils.errors import RejectedError
from wmbench.utils.limits import check_file_size

HEAD = 1024  # bytes; enough for any signature, and to tell text from data
SHORTEST_HEADER = 16  # bytes; no video is as short
RAW_STREAMS = ("h264", "hevc", "m4v")
# Each kind but the last two is the name of the one FFmpeg demuxer that gets to see the file. Left to guess, FFmpeg
# would also take a playlist, and open the files or URLs that it lists.
_SIGNATURES = {
    "mov": rb"....(ftyp|styp|moov|mdat|wide|free|skip|junk|pnot|uuid)",
    "matroska": rb"\x1a\x45\xdf\xa3",
    "avi": rb"RIFF....AVI",
    "gif": rb"GIF8[79]a",
    "hevc": rb"\0\0\0?\x01[\x40\x46\x4e]\x01",
    "h264": rb"\0\0\0?\x01[\x06\x09\x27\x47\x67]",
    "m4v": rb"\0\0\x01\xb0",
    "webp": rb"RIFF....WEBP",
    "npy": rb"\x93NUMPY",
}
_EXPORT = "Export it as MP4."
_OTHER_DATA = {
    rb"\x89PNG|\xff\xd8\xff": "is a PNG or JPEG picture, not a video. Give a video, or a folder of frames.",
    rb"PK\x03\x04": "is a zip archive, as .npz and .pt files are, not a video. Save the frames with numpy.save.",
    rb"\x80[\x02-\x05]": "is a pickle, which is never loaded. Save the frames with numpy.save.",
    rb"\0+\Z": "starts with nothing but zeros, as an unfinished download does. Copy or export it again.",
}
_TEXTS = {
    r"version https://git-lfs": "is a Git LFS pointer, not a video. Run `git lfs pull`.",
    r"#EXTM3U|ffconcat|\[playlist]|.*<MPD": f"is a playlist, not a video, and its entries are not opened. {_EXPORT}",
    r"<": "is an HTML or XML page, not a video: probably a server's error. Download it again.",
    r"[{\[]": "is JSON, not a video: probably a server's reply. Read it, and download the video again.",
    r"": "is not a video, but text. Check what wrote it.",
}


def check_file(path: Path) -> None:
    """Reject what cannot be read to an end, without opening it: a named pipe would block for ever."""
    if path.is_symlink() and not path.exists():
        raise RejectedError(f"{path} is a dangling link to {path.readlink()}. Restore that file, or link it again.")
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise RejectedError(f"{path} is a pipe, device or folder, not a file. Save its content as a file.")
    if not status.st_size:
        raise RejectedError(f"{path} is empty (0 bytes). Copy or export it again.")
    check_file_size(path, status.st_size)


def identify(path: Path) -> str:
    """`folder`, `apng`, or a key of `_SIGNATURES`. Anything else is rejected as what it is."""
    with reading(path):
        if path.is_dir():
            return "folder"
        check_file(path)
        with path.open("rb") as file:
            head = file.read(HEAD)
    if (text := _as_text(head)) is not None and not head.startswith((b"GIF8", b"RIFF")):
        causes = (cause for start, cause in _TEXTS.items() if re.match(start, text.lstrip(), re.DOTALL))
        raise RejectedError(f"{path} {next(causes)}")
    if len(head) < SHORTEST_HEADER:
        raise truncated(path, f"it has only {len(head)} bytes")
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return kind
    if is_animated_png(path):
        return "apng"
    for signature, cause in _OTHER_DATA.items():
        if re.match(signature, head):
            raise RejectedError(f"{path} {cause}")
    raise RejectedError(
        f"{path} is not a video in MP4, MOV, Matroska, WebM, AVI, GIF, WebP, APNG or npy format. {_EXPORT}"
    )


def _as_text(head: bytes) -> str | None:
    encoding = "utf-16" if head[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig"
    try:
        text = codecs.getincrementaldecoder(encoding)().decode(head)  # the head may end inside a letter
    except UnicodeError:
        return None
    return None if re.search(r"[\x00-\x08\x0e-\x1a]", text) else text
