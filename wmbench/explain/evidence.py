"""`evidence.npz`: what a video showed besides the actions. With it, a failure is explained without the video."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.core.npz import below, packed, prefixed, unpacked
from wmbench.core.trace import Trace
from wmbench.explain.apparent.tracks import Tracks
from wmbench.inputs.video.panels import Panel

FORMAT_VERSION = 2  # 1 has no panel


@dataclass(frozen=True, eq=False)
class Evidence:
    camera: Camera  # the clip's: its pixels are those of the steadied frames, at the video's size
    time: Array  # (T,) s, of the frames that were scored
    cut: float | None  # s
    trace: Trace | None  # None if the extractor gives none
    tracks: Tracks
    panel: Panel | None = None  # the part of the file's frames that was scored, if it shows several

    def to_bytes(self) -> bytes:
        tracks, arrays = self.tracks, {"time": self.time, "cut": np.nan if self.cut is None else self.cut}
        arrays |= prefixed("camera", vars(self.camera)) | {"tracks/time": tracks.time}
        for name in ("pixels", "centres", "measures"):
            arrays |= prefixed(f"tracks/{name}", getattr(tracks, name))
        if self.trace:
            arrays |= prefixed("trace", vars(self.trace) | {"keypoints": self.trace.keypoints.astype(np.float32)})
        if self.panel:
            arrays["panel"] = np.array(self.panel)
        return packed(FORMAT_VERSION, arrays)

    @classmethod
    def from_bytes(cls, content: bytes) -> Evidence:
        arrays = unpacked(content, FORMAT_VERSION)
        cut, trace = float(arrays["cut"]), _fields("trace", arrays)
        mappings = (below(f"tracks/{name}", arrays) for name in ("pixels", "centres", "measures"))
        return cls(
            Camera(**_fields("camera", arrays)),
            arrays["time"],
            None if np.isnan(cut) else cut,
            Trace(**trace) if trace else None,
            Tracks(arrays["tracks/time"], *mappings),
            Panel(*arrays["panel"].tolist()) if "panel" in arrays else None,
        )


def _fields(prefix: str, arrays: dict[str, Array]) -> dict[str, Any]:
    return {name: value if value.ndim else value.item() for name, value in below(prefix, arrays).items()}
