"""From a tracker's keypoints to the actions of one or two arms, with what went wrong on the way."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from retarget.gripper import retarget
from retarget.hand import Hand
from retarget.identities import choose, in_view
from retarget.keypoints import BONES, COUNT, seen
from retarget.reach import LEAD_IN_STEPS, reach
from retarget.rigidity import RIGID_WITHIN, misfit
from wmbench.actions import Actions
from wmbench.camera import Camera
from wmbench.errors import NothingToFollowError
from wmbench.geometry import Array, apply
from wmbench.robot import kinematics
from wmbench.robot.franka import Robot
from wmbench.scene.surfaces import Surfaces
from wmbench.trace import Trace

LEAD_IN = 2.0  # s before the video starts, in which the arm comes to the hand's first pose
LONG_GAP = 0.3  # s; a hand can grasp or let go unseen in this time
OUT_OF_REACH = 0.01  # m


def actions_from(keypoints: Array, time: Array, camera: Camera, robots: Sequence[Robot], surfaces: Surfaces) -> Actions:
    """`keypoints` (T, N, 21, 3) are a tracker's, at `time` (T,). An arm that has no hand to follow stands still."""
    hands = choose(in_view(keypoints, camera), len(robots))
    if all(hand is None for hand in hands):
        raise NothingToFollowError(f"No hand was found in any of the video's {len(time)} frames.")
    lead_in = time[0] + np.linspace(-LEAD_IN, 0, 2 * LEAD_IN_STEPS, endpoint=False)
    steps = len(lead_in) + len(time)
    joints = np.tile([robot.joints for robot in robots], (steps, 1, 1)).astype(float)
    gripper = np.tile([robot.opening for robot in robots], (steps, 1)).astype(float)
    shape = (len(time), len(robots))
    pixels, residual, shortfall = np.full((*shape, COUNT, 2), np.nan), np.full(shape, np.nan), np.zeros(shape)
    notes: dict[str, float] = {}
    warnings: list[str] = []
    for arm, (robot, points) in enumerate(zip(robots, hands, strict=True)):
        side = ("left", "right")[arm] if len(robots) == 2 else ""
        label, suffix = (f"The hand on the {side}", f"_{side}") if side else ("The hand", "")
        if points is None:
            notes[f"hand_found{suffix}"] = 0.0
            warnings.append(f"{label} was never found, so its arm stood still.")
            continue
        path = retarget(Hand.from_keypoints(points, camera), surfaces, _start(robot))
        reached = reach(robot, path.world_from_tool, surfaces.top())
        joints[:, arm] = reached.joints
        gripper[:, arm] = np.concatenate([np.linspace(robot.opening, path.opening[0], len(lead_in)), path.opening])
        pixels[:, arm] = camera.project(apply(camera.world_from_camera, points))
        residual[:, arm], shortfall[:, arm] = misfit(points), reached.shortfall
        lost = list(gaps(seen(points), time))
        measured = {
            "hand_found": seen(points).mean(),
            "longest_gap": max((end - start for start, end in lost), default=0.0),
            "hand_scale": path.scale,
            "anchored": path.anchored,
            "reach_error": reached.shortfall.max(),
        }
        notes |= {name + suffix: round(float(value), 4) for name, value in measured.items()}
        warnings += [_gap_warning(label, start, end, time) for start, end in lost if end - start > LONG_GAP]
        if reached.shortfall.max() > OUT_OF_REACH:
            worst = int(np.argmax(reached.shortfall))
            beyond = f"{100 * reached.shortfall[worst]:.0f} cm beyond the arm's reach at {time[worst]:.1f} s"
            warnings.append(f"{label} was {beyond}.")
    trace = Trace(time, pixels, np.array(BONES), residual, RIGID_WITHIN, shortfall, "hand")
    return Actions(np.concatenate([lead_in, time]), joints, gripper, notes, tuple(warnings), trace)


def _start(robot: Robot) -> Array | None:
    return (robot.world_from_base @ kinematics.arm().tool_pose(robot.joints))[:3, 3] if robot.hand_at_tool else None


def gaps(found: Array, time: Array) -> Iterator[tuple[float, float]]:
    """The times of the sightings on either side of each gap in `found` (T,), or of the video's ends."""
    for first, after in np.flatnonzero(np.diff(~found, prepend=False, append=False)).reshape(-1, 2):
        yield float(time[max(first - 1, 0)]), float(time[min(after, len(time) - 1)])


def _gap_warning(label: str, start: float, end: float, time: Array) -> str:
    if end == time[-1]:
        return f"{label} was lost from {start:.1f} s to the end, at {end:.1f} s; the arm stopped where it was."
    if start == time[0]:
        return f"{label} was not found until {end:.1f} s; the arm waited there."
    return f"{label} was lost from {start:.1f} to {end:.1f} s; the arm took the straight way."
