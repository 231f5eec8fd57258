"""Where the extractor puts the hands or grippers. They are hints: no object is taken to be in them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from wmbench.core.actions import Actions
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply
from wmbench.core.robot.franka import TOOL_OFFSET
from wmbench.core.robot.kinematics import HAND, arm
from wmbench.core.scene.scene import Scene
from wmbench.explain.apparent.silhouettes import CORNERS, fill_hulls, pixels_per_metre

# m around the line that leads to each joint and to the hand; a little more than the arm's
LINK_RADII = np.array([0.08, 0.08, 0.08, 0.08, 0.08, 0.08, 0.08, 0.07, 0.052])
# What bulges beyond those lines: the forearm behind the elbow, the top of the wrist, and the flange's socket.
BULGE_LINKS, BULGE_RADII = np.array([[4], [6], [7]]), np.array([0.068, 0.058, 0.035])
BULGES = np.array(  # m, the two ends of each in its link's frame
    [[(-0.0825, 0.09, 0), (-0.0825, 0.3, 0)], [(0.088, 0.04, 0), (0.088, 0, 0)], [(0, 0, 0.08), (0.05, 0.05, 0.08)]]
)
PALM = CORNERS * (0.036, 0.108, 0.04) + (0, 0, 0.032)  # m in the hand's frame, with room for the extractor's error
FINGER = CORNERS * (0.012, 0.012, 0.022) + (0, 0, 0.088)


@dataclass(frozen=True, eq=False)
class HandPoses:
    links: Array  # (N, arms, 9, 4, 4) poses in the world
    opening: Array  # (N, arms) m

    @classmethod
    def of(cls, actions: Actions, scene: Scene, time: Array) -> HandPoses:
        """Pose the arms as the actions have them at `time` (N,) on the video's clock."""
        after = np.searchsorted(actions.time, time - 1e-6).clip(max=len(actions.time) - 1)
        bases = np.array([robot.world_from_base for robot in scene.robots])
        return cls(bases[:, None] @ arm().link_poses(actions.joints[after]), actions.gripper[after])

    @property
    def tools(self) -> Array:
        """Compute the points (N, arms, 3) between the fingertips."""
        return apply(self.links[:, :, HAND], (0, 0, TOOL_OFFSET))

    @property
    def rotations(self) -> Array:
        return self.links[:, :, HAND, :3, :3]

    def masks(self, camera: Camera) -> Iterator[Array]:
        """Yield for each time the mask (H, W) that a video of the arms themselves would show them in."""
        joints, hands = self.links[:, :, :, :3, 3], self.links[:, :, HAND, None]
        aside = (self.opening[..., None, None] / 2 + FINGER[:, 1].max()) * (0, 1, 0)
        boxes = np.stack([camera.project(apply(hands, box)) for box in (PALM, FINGER + aside, FINGER - aside)], axis=2)
        lines = np.stack([joints[:, :, :-1], joints[:, :, 1:]], axis=3)
        lines = np.concatenate([lines, apply(self.links[:, :, BULGE_LINKS], BULGES)], axis=2)
        scales, ends = pixels_per_metre(camera, lines[..., 1, :]), camera.project(lines).clip(-1e4, 1e4).round()
        widths = (2 * np.append(LINK_RADII[1:], BULGE_RADII) * scales).astype(int).clip(min=1)
        for now in range(len(joints)):
            mask = fill_hulls(boxes[now].reshape(-1, len(CORNERS), 2), (camera.height, camera.width)).view(np.uint8)
            for line, width in zip(ends[now].reshape(-1, 2, 2).astype(int).tolist(), widths[now].flat, strict=True):
                cv2.line(mask, line[0], line[1], 1, int(width))
            yield mask.view(bool)
