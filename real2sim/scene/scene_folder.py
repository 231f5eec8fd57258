"""A scene's folder. `scene.json` says what it was made from, and which files are wmbench's to replace.

The folder holds:

    scene.json: `settings`, `executable`, `scale`, `objects`, the photos' cameras and `world_from_capture`.
    metrics.json, held_out/: `psnr` and `ssim` of the held-out photos; each of them beside its rendering.
    splats.ply: All Gaussians, with z up: in the arm's frame, if the scale is known.
    suite.yaml, my_task.yaml, frames/, splats/, meshes/, objects.png: The suite. Only fitting again needs `work/`.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from wmbench.core.camera import Camera
from wmbench.inputs.suite.schema import CameraEntry
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import sha256, walk, write_json
from wmbench.utils.formats import read_versioned_json

FORMAT_VERSION = 1
INFO, METRICS, WHOLE, SPLATS, HELD_OUT, WORK = "scene.json", "metrics.json", "splats.ply", "splats", "held_out", "work"


class SceneFolder:
    def __init__(self, path: Path, source: Path, fingerprint: str, kind: str) -> None:
        """Open the folder without writing to it. Raise `WmbenchError` if it is another's."""
        self.path = path
        self.info: dict[str, Any] = {"format_version": FORMAT_VERSION, "kind": kind, "capture_sha256": fingerprint}
        if source.is_dir() and path.resolve().is_relative_to(source.resolve()):
            raise WmbenchError(f"{path} is inside the capture {source}, which is never changed. Choose another --out.")
        if (path / INFO).exists():
            earlier = read_json(path / INFO)
            if (earlier.get("kind"), earlier.get("capture_sha256")) == (kind, fingerprint):
                self.info = earlier
            elif "written" in earlier or any((path / WORK).glob("training-*")):
                raise WmbenchError(f"{path} holds the scene of other pictures. Choose another --out, or delete it.")

        elif path.exists() and any(files for _, files in walk(path)):
            raise WmbenchError(f"{path} is not empty, and holds no scene. Choose another --out.")

    def is_done(self, settings: Mapping[str, Any]) -> bool:
        """Tell whether the scene has these settings. If not, raise unless it can be made again without loss."""
        written = self.info.get("written", {})
        present = {self.path / name: content for name, content in written.items() if (self.path / name).exists()}
        if self.info.get("settings") == json.loads(json.dumps(settings)) and len(present) == len(written):
            return True
        for path, content in present.items():
            if sha256(path) != content:
                raise WmbenchError(f"{path} has been edited, and would be written again. Move it away first.")
        return False

    def begin(self) -> None:

        write_json(self.path / INFO, self.info)

    def clear(self) -> None:
        """Remove what an earlier fit wrote."""
        for path in (self.path / name for name in self.info.get("written", {})):
            if path.resolve().is_relative_to(self.path.resolve()):
                path.unlink(missing_ok=True)
                with suppress(OSError):
                    path.parent.rmdir()
        self.info = {key: self.info[key] for key in ("format_version", "kind", "capture_sha256")}
        self.begin()

    def finish(
        self, settings: Mapping[str, Any], facts: Mapping[str, Any], metrics: Mapping[str, Any], files: Iterable[Path]
    ) -> None:
        write_json(self.path / METRICS, {"format_version": FORMAT_VERSION, **metrics})
        files = [*files, self.path / METRICS, *(self.path / row["picture"] for row in metrics["held_out"])]
        written = {path.relative_to(self.path).as_posix(): sha256(path) for path in files}
        self.info |= {"settings": settings, **facts, "written": written}
        self.begin()


def read_json(path: Path) -> dict[str, Any]:
    damaged = "is damaged, or was not written by wmbench. Fit the scene into a new folder."
    return read_versioned_json(path, FORMAT_VERSION, damaged)


def camera_entry(camera: Camera) -> dict[str, Any]:
    return CameraEntry.of(camera).model_dump(mode="json")


def check_new(out: Path) -> None:
    if os.path.lexists(out):
        raise WmbenchError(f"{out} exists, and is left as it is. Choose another --out.")
