"""The twin of a photo: its camera and its objects, with how sure each is."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from real2sim.photo.hints import PhotoHints
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.core.scene.scene import Body, Scene
from wmbench.inputs.suite.schema import ArmEntry


@dataclass(frozen=True, eq=False)
class TwinObject:
    body: Body
    shape: str  # one of the hints' shapes
    size: tuple[float, float, float]  # m: its length, width and height
    on: str  # what it stands on or belongs to: an object's name, or `table`
    position_sigma: float  # m
    size_sigma: float  # m, of its least certain side
    residual: float  # px between its outline and the photo's
    doubtful: bool  # whether the shape explains the outline badly
    lines: tuple[Array, ...]  # its edges in the photo, as lines (N, 2) through pixels


@dataclass(frozen=True, eq=False)
class Twin:
    hints: PhotoHints  # with the proposed objects, if none were marked
    camera: Camera  # in the scene's frame, whose z is up
    camera_source: str  # what gave it, such as `robot`, `paper` or `objects`
    scene: Scene
    objects: Mapping[str, TwinObject]
    arm: ArmEntry  # where the arm stands, and its joints at the start
    camera_sigma: float  # m by which the camera alone may misplace the table's middle
    camera_outline: Array  # (N, 2) px; dots on what gave the camera
    proposed: bool = False  # whether nothing was marked
    notes: tuple[str, ...] = ()  # whole sentences on how the camera was found
    warnings: tuple[str, ...] = ()  # whole sentences

    @property
    def actor(self) -> str:
        """What its videos must show, in a prompt's words."""
        return "robot arm" if self.camera_source == "robot" else "hand"
