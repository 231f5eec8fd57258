"""Telling which hand is which from frame to frame, and which arm follows it."""

from __future__ import annotations

import numpy as np
from scipy.optimize import linear_sum_assignment

from retarget.keypoints import seen
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply

LEAST_IN_VIEW = 0.6  # share of a hand's keypoints
MOST_TOGETHER = 0.3  # share of a track's frames in which another of the same hand is seen too


def keep_in_view(points: Array, camera: Camera) -> Array:
    """Blank the hands (..., 21, 3) that have mostly left the picture, since their size is then a guess."""
    inside = camera.contains(camera.project(apply(camera.world_from_camera, points)))
    return np.where((inside.mean(axis=-1) >= LEAST_IN_VIEW)[..., None, None], points, np.nan)


def assign_identities(points: Array) -> Array:
    """Reorder a tracker's keypoints (T, N, 21, 3) so that each of the N stays one hand."""
    ordered = np.full_like(points, np.nan)
    last = np.full((points.shape[1], *points.shape[2:-1], 2), np.nan)
    for frame, hands in enumerate(points):
        hands = hands[seen(hands)]
        flat = hands[..., :2] / hands[..., 2:]
        apart = np.linalg.norm(flat[:, None] - last, axis=-1).mean(axis=-1)
        # A hand gets a new identity only when every known one is taken.
        found, slots = linear_sum_assignment(np.nan_to_num(apart, nan=1e6))
        ordered[frame, slots], last[slots] = hands[found], flat[found]
    return ordered


def choose_hands(points: Array, arms: int) -> list[Array | None]:
    """Choose for each arm, from the picture's left to its right, the keypoints (T, 21, 3) of its hand, if any."""
    hands = _join_tracks([hand for hand in np.swapaxes(assign_identities(points), 0, 1) if seen(hand).any()])
    hands = sorted(hands, key=_range, reverse=True)[:arms]
    hands.sort(key=lambda hand: _middles(hand)[0, 0])
    absent: list[Array | None] = [None] * (arms - len(hands))
    return [*absent, *hands] if hands and _middles(hands[0])[0, 0] > 0 else [*hands, *absent]


def _join_tracks(tracks: list[Array]) -> list[Array]:
    """Join tracks (T, 21, 3) that take turns on one spot. A hand that is read twice may swap its identity."""
    joined: list[Array] = []
    for track in sorted(tracks, key=lambda track: -seen(track).sum()):
        for index, other in enumerate(joined):
            own, others = np.flatnonzero(seen(track)), np.flatnonzero(seen(other))
            mine, theirs = np.unravel_index(np.abs(own[:, None] - others).argmin(), (len(own), len(others)))
            flat = track[own[mine], :, :2] / track[own[mine], :, 2:]
            near = np.linalg.norm(_middles(track)[mine] - _middles(other)[theirs]) < np.ptp(flat, axis=0).max()
            if near and seen(other)[own].mean() < MOST_TOGETHER:
                joined[index] = np.where(seen(other)[:, None, None], other, track)
                break
        else:
            joined.append(track)
    return joined


def _middles(hand: Array) -> Array:
    middles = hand[seen(hand)].mean(axis=1)
    return middles[:, :2] / middles[:, 2:]


def _range(hand: Array) -> float:
    """Rate how much of the picture a hand covers and for how long, so that a brief false detection loses."""
    return float((np.linalg.norm(np.ptp(_middles(hand), axis=0)) + 1e-3) * seen(hand).mean())
