"""Where the extractor puts the hands or grippers. They are hints: no object is taken to be in them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from wmbench.actions import Actions
from wmbench.apparent.outline import CORNERS, drawn, pixels_per_metre
from wmbench.camera import Camera
from wmbench.geometry import Array, apply
from wmbench.robot.franka import TOOL_OFFSET
from wmbench.robot.kinematics import HAND, arm
from wmbench.scene.scene import Scene

# m around the line that leads to each joint and to the hand; a little more than the arm's
LINK_RADII = np.array([0.08, 0.08, 0.08, 0.08, 0.08, 0.08, 0.08, 0.07, 0.052])
PALM = CORNERS * (0.036, 0.108, 0.04) + (0, 0, 0.032)  # m in the hand's frame, with room for the extractor's error
FINGER = CORNERS * (0.012, 0.012, 0.022) + (0, 0, 0.088)


@dataclass(frozen=True, eq=False)
class Hands:
    links: Array  # (N, arms, 9, 4, 4) poses in the world
    opening: Array  # (N, arms) m

    @classmethod
    def of(cls, actions: Actions, scene: Scene, time: Array) -> Hands:
        """At `time` (N,) on the video's clock."""
        after = np.searchsorted(actions.time, time - 1e-6).clip(max=len(actions.time) - 1)
        bases = np.array([robot.world_from_base for robot in scene.robots])
        return cls(bases[:, None] @ arm().link_poses(actions.joints[after]), actions.gripper[after])

    @property
    def tools(self) -> Array:
        """The points (N, arms, 3) between the fingertips."""
        return apply(self.links[:, :, HAND], (0, 0, TOOL_OFFSET))

    @property
    def rotations(self) -> Array:
        return self.links[:, :, HAND, :3, :3]

    def masks(self, camera: Camera) -> Iterator[Array]:
        """For each time, where (H, W) a video of the arms themselves would show them."""
        joints, hands = self.links[:, :, :, :3, 3], self.links[:, :, HAND, None]
        aside = (self.opening[..., None, None] / 2 + FINGER[:, 1].max()) * (0, 1, 0)
        boxes = np.stack([camera.project(apply(hands, box)) for box in (PALM, FINGER + aside, FINGER - aside)], axis=2)
        ends = camera.project(joints).clip(-1e4, 1e4).round().astype(int)
        widths = (2 * LINK_RADII * pixels_per_metre(camera, joints)).astype(int).clip(min=1)
        for now in range(len(joints)):
            mask = drawn(boxes[now].reshape(-1, len(CORNERS), 2), (camera.height, camera.width)).view(np.uint8)
            for chain, width in zip(ends[now].tolist(), widths[now].tolist(), strict=True):
                for link in range(1, HAND + 1):
                    cv2.line(mask, chain[link - 1], chain[link], 1, width[link])
            yield mask.view(bool)
