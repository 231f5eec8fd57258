"""A moving scene, and its files."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.spatial.transform import Rotation, RotationSpline

from real2sim.scene.scene_folder import FORMAT_VERSION, SPLATS, read_json
from wmbench.core.geometry import Array, quat_from_rotation, rotation_from_quat, transform
from wmbench.render.splats.files import read_splats, write_splats
from wmbench.render.splats.gaussians import Splats, join_splats
from wmbench.render.splats.scene_splats import BACKGROUND, model_file
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import write_json

FILE = "motion.json"


@dataclass(frozen=True, eq=False)
class RigidPath:
    time: Array  # (T,) s
    poses: Array  # (T, 4, 4) `world_from_object`

    @property
    def length(self) -> float:
        return float(np.linalg.norm(np.diff(self.poses[:, :3, 3], axis=0), axis=1).sum())

    @cached_property
    def _splines(self) -> tuple[CubicSpline, RotationSpline]:
        rotations = Rotation.from_matrix(self.poses[:, :3, :3])
        return CubicSpline(self.time, self.poses[:, :3, 3]), RotationSpline(self.time, rotations)

    def at(self, time: float) -> Array:
        """Interpolate the pose. It stands still before its first time and after its last."""
        (position, rotation), time = self._splines, float(np.clip(time, self.time[0], self.time[-1]))
        return transform(position(time), rotation(time).as_matrix())


@dataclass(frozen=True, eq=False)
class Moving:
    time: Array  # (T,) s
    background: Splats
    objects: Mapping[str, tuple[Splats, RigidPath]]  # each one's Gaussians are in its own frame

    def at(self, time: float) -> Splats:
        return join_splats([self.background, *(splats.moved(path.at(time)) for splats, path in self.objects.values())])

    def write(self, folder: Path) -> list[Path]:
        files = {model_file(folder / SPLATS, name): splats for name, (splats, _) in self.objects.items()}
        for path, splats in (files := files | {folder / SPLATS / BACKGROUND: self.background}).items():
            write_splats(path, splats)
        paths = {}
        for name, (_, motion) in self.objects.items():
            quats = quat_from_rotation(motion.poses[:, :3, :3])
            paths[name] = {"position": motion.poses[:, :3, 3].tolist(), "quat": quats.tolist()}
        write_json(folder / FILE, {"format_version": FORMAT_VERSION, "time": self.time.tolist(), "objects": paths})
        return [*files, folder / FILE]

    @classmethod
    def read(cls, folder: Path) -> Moving:
        content, objects = read_json(folder / FILE), {}
        try:
            time = np.array(content["time"], float)
            for name, entry in content["objects"].items():
                path = RigidPath(time, transform(entry["position"], rotation_from_quat(entry["quat"])))
                path.at(0)
                objects[name] = read_splats(model_file(folder / SPLATS, name)), path
        except (KeyError, ValueError, TypeError, IndexError, AttributeError) as error:
            raise WmbenchError(f"{folder / FILE} is damaged. Delete it, and fit the scene again.") from error
        return cls(time, read_splats(folder / SPLATS / BACKGROUND), objects)
