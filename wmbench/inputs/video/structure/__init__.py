"""Walking through the parts of a file, to see that none is missing.

FFmpeg takes the end of the data for the end of the video, and skips what it cannot parse. Each format's own sizes and
end marks tell a cut from an end exactly, whatever the lengths of the sound and of the last frame.
"""

from __future__ import annotations

from pathlib import Path

from wmbench.inputs.video.structure.gif import gif_delays
from wmbench.inputs.video.structure.matroska import check_matroska
from wmbench.inputs.video.structure.mp4 import check_mp4
from wmbench.inputs.video.structure.png import is_animated_png
from wmbench.inputs.video.structure.reader import Outline
from wmbench.inputs.video.structure.riff import check_avi, webp_delays

__all__ = ["Outline", "check", "gif_delays", "is_animated_png", "webp_delays"]
_CHECKS = {"mov": check_mp4, "matroska": check_matroska, "avi": check_avi}


def check(path: Path, kind: str) -> Outline:
    """Rejects a file with a missing or garbled part."""
    # A GIF is checked while its delays are read. A raw stream has no structure to check.
    return _CHECKS[kind](path) if kind in _CHECKS else Outline(whole=kind == "gif")
