"""The gripper's whole path: the segments of its contacts, and between them the free hand's line of sight."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.ndimage import minimum_filter1d
from scipy.spatial.transform import Rotation, Slerp

from retarget.config import FIT, GRIPPER, HAND
from retarget.estimate import Estimate, Timeline
from retarget.grasps import LEVEL, UP, closing_line
from retarget.hand import INDEX_TIP, unit
from retarget.heights import Layout
from retarget.orientation import pointing_down
from retarget.reach import HALF_TURN
from retarget.segments import Segment, squeeze
from retarget.smoothing import smoothstep
from wmbench.core.geometry import Array, apply, transform
from wmbench.core.robot.fingers import Gripper
from wmbench.core.robot.model import FRANKA

WAYPOINT_GAP, SAME_HEIGHT = 0.015, 0.003  # m
NEAREST = 0.2  # share of its distance, which is in front of the scene even if the smallest hand is taken for an adult's
Waypoint = tuple[Array, float]  # a pose (4, 4) and an opening


@dataclass(frozen=True, eq=False)
class GripperPath:
    frames: Array  # (N,) increasing; a fraction is a waypoint between two frames, and one below 0 comes before them all
    world_from_tool: Array  # (N, 4, 4)
    opening: Array  # (N,) m
    touching: Array  # (N,)


def gripper_path(estimate: Estimate, timeline: Timeline, gripper: Gripper = FRANKA.gripper) -> GripperPath:
    """Join a hand's segments into one path. In every frame, the tool is on the line of sight of the fingers.

    A hand slips in from the side where a gripper cannot. So between two frames, the gripper comes down along its own
    axis before each segment, and goes back up after it.
    """
    hand, segments = estimate.hand, _unflip(estimate.segments)
    poses, opening = _free_path(estimate, segments, timeline, gripper)
    touching, between = np.zeros(len(hand), bool), dict[int, list[Waypoint]]()
    for one in segments:
        frames = one.contact.frames
        poses[frames], opening[frames], touching[frames] = one.world_from_tool, one.opening, True
    for one in segments:
        first, last, start, end = one.world_from_tool[0], one.world_from_tool[-1], one.contact.start, one.contact.end
        landing = transform(first[:3, 3] + one.run_up, first[:3, :3])
        over = _withdraw(landing, one.arriving, timeline.at(start), one, gripper)
        way_in = [(over, one.arriving), (landing, one.arriving), (first, one.arriving)]
        between[start - 1] = [*between.get(start - 1, []), *way_in]
        if end < len(hand) - 1:
            down = transform(last[:3, 3] - one.lowering * UP, last[:3, :3])
            away = _withdraw(down, one.leaving, timeline.at(end + 1), one, gripper)
            between[end] = [(down, one.opening[-1]), (down, one.leaving), (away, one.leaving)]
    rows: list[tuple[float, Array, float, bool]] = list(zip(range(len(hand)), poses, opening, touching, strict=True))
    for frame, stops in between.items():
        before = [(poses[frame], opening[frame])] if frame >= 0 else stops[:1]
        steps = list(_interpolate([*before, *stops, (poses[frame + 1], opening[frame + 1])]))[:-1]
        rows += [(frame + (index + 1) / (len(steps) + 1), *step, False) for index, step in enumerate(steps)]
    return GripperPath(*map(np.array, zip(*sorted(rows, key=lambda row: row[0]), strict=True)))


def hand_sizes(estimate: Estimate) -> Array:
    """Interpolate the hand's size (T,) between its anchors. Without any, it is an adult's."""
    frames, sizes = np.transpose(sorted(estimate.anchors) or [(0, 1.0)])
    return np.interp(np.arange(len(estimate.hand)), frames, sizes)


def _unflip(segments: list[Segment]) -> list[Segment]:
    """Turn each segment's gripper by half a turn if that is nearer to the segment before. Its fingers are alike."""
    result: list[Segment] = []
    for one in segments:
        if result and one.world_from_tool[0, :3, 1] @ result[-1].world_from_tool[-1, :3, 1] < 0:
            one = replace(one, world_from_tool=one.world_from_tool @ HALF_TURN)
        result.append(one)
    return result


def _free_path(
    estimate: Estimate, segments: list[Segment], timeline: Timeline, gripper: Gripper
) -> tuple[Array, Array]:
    """Follow the pinch in poses (T, 4, 4) and openings (T,), near enough to the camera to touch nothing."""
    hand, sizes = estimate.hand, hand_sizes(estimate)
    keys = {one.contact.start: one.world_from_tool[0, :3, :3] for one in segments}
    keys |= {one.contact.end: one.world_from_tool[-1, :3, :3] for one in segments}
    keys = keys or {0: pointing_down(unit(closing_line(hand, int(hand.pause.argmax()), INDEX_TIP) * LEVEL))}
    keys = {-1: keys[min(keys)], **dict(sorted(keys.items())), len(hand): keys[max(keys)]}
    rotations = Slerp(list(keys), Rotation.from_matrix(list(keys.values())))(np.arange(len(hand))).as_matrix()
    opening = np.minimum(hand.aperture * sizes + GRIPPER.clearance, gripper.max_opening)
    for contact in estimate.contacts:
        frames = contact.frames
        opening[frames] = squeeze((hand.aperture * sizes)[frames], hand.travel[frames], sizes[contact.start])

    outline, clear = _outline(gripper, gripper.max_opening), np.full(len(hand), NEAREST)
    # Far from its contacts, the hand's depth is a guess, so the whole gripper stays over whatever is near.
    ends = hand.travel[[frame for one in segments for frame in (one.contact.start, one.contact.end)]]
    idle = smoothstep(np.abs(hand.travel[:, None] - ends).min(axis=1, initial=1.0), *GRIPPER.idle)
    reach = float(np.linalg.norm(outline[:, :2], axis=1).max()) + GRIPPER.clearance
    changes = sorted({0, len(hand), *(one.contact.end + 1 for other in timeline.estimates for one in other.segments)})
    for first, after in pairwise(changes):
        frames = slice(first, after)
        layout, turned = timeline.at(first), np.einsum("tij,kj->tki", rotations[frames], outline)[:, None]
        for steps in (
            np.arange(0, 1.01 - NEAREST, 0.01),
            np.arange(8) / 800,
        ):  # of its distance; the second refines the first
            shares = np.minimum(clear[frames, None] + steps, 1)
            places = hand.eye + (sizes[frames, None] * shares)[..., None] * hand.pinch[frames, None]
            over = layout.table + idle[frames, None] * (layout.skyline(places, reach) - layout.table)
            sunk = np.maximum(layout.sunk(places[:, :, None] + turned).max(axis=-1), over - places[..., 2])
            blocked = np.logical_or.accumulate(sunk > 0, axis=1)
            clear[frames] = np.minimum(clear[frames] + steps[np.maximum((~blocked).sum(axis=1) - 1, 0)], 1)
    # The way between two frames must be clear too. Rounding the pace would make the path jump with it.
    whole, share = divmod(max(hand.pace, 1), 1)
    near, far = (minimum_filter1d(clear, 2 * int(span) + 1, mode="nearest") for span in (whole, whole + 1))
    clear = near + share * (far - near)
    return transform(hand.eye + (sizes * clear)[:, None] * hand.pinch, rotations), opening


def _outline(gripper: Gripper, opening: float) -> Array:
    """List points (K, 3) in the tool's frame that keep the gripper's lowest parts at a distance."""
    points, radii = gripper.outline(min(opening, gripper.max_opening))
    lowest = (points[:, 2] > points[:, 2].max() - SAME_HEIGHT) | (points[:, 2] == points[radii > 0, 2].max())
    between_tips = (points[:, 2].max() + GRIPPER.clearance) * UP
    return np.vstack([points[lowest] + (radii[lowest, None] + GRIPPER.clearance) * UP, between_tips])


def _withdraw(pose: Array, opening: float, layout: Layout, segment: Segment, gripper: Gripper) -> Array:
    """Move a pose back along the tool's axis, and up, until the gripper is over everything beneath it."""
    away = unit(UP / 2 - pose[:3, 2] * (segment.kind == "hold"))
    shifts = np.arange(2 * HAND.pace, 0.2, FIT.step)[:, None] * away
    points = apply(pose, np.vstack([_outline(gripper, share * opening) for share in (0, 0.5, 1)])) + shifts[:, None]
    clear = (layout.height(points) <= points[..., 2]).all(axis=1)
    return transform(pose[:3, 3] + shifts[np.argmax(clear) if clear.any() else -1], pose[:3, :3])


def _interpolate(stops: list[Waypoint]) -> Iterator[Waypoint]:
    """Yield waypoints on the straight ways from the first of `stops` through the others."""
    for (first, before), (last, after) in pairwise(stops):
        count = int(np.linalg.norm(last[:3, 3] - first[:3, 3]) / WAYPOINT_GAP) + 1
        shares = np.arange(1, count + 1) / count
        rotations = Slerp([0, 1], Rotation.from_matrix([first[:3, :3], last[:3, :3]]))(shares).as_matrix()
        places = first[:3, 3] + shares[:, None] * (last[:3, 3] - first[:3, 3])
        yield from zip(transform(places, rotations), before + shares * (after - before), strict=True)
