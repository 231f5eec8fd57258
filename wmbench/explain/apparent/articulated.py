"""Tracking of an object on a slide or hinge, such as a drawer, by where the picture changes as its outline moves.

A clear drawer has no colour of its own, but it veils what is behind it.
"""

from __future__ import annotations

import numpy as np

from wmbench.core.geometry import Array, apply, invert
from wmbench.core.scene.scene import Body
from wmbench.core.viterbi import viterbi
from wmbench.explain.apparent.pixel_likelihood import find_foreground
from wmbench.explain.apparent.reduced_clip import ReducedClip
from wmbench.explain.apparent.silhouettes import dilate, lever_arm, silhouette

STEP, MOST_STEPS = 0.005, 80  # m between the positions that are tried, unless that makes more than so many
CHANGED = 0.35  # share of a region that changes when the object comes or goes; a clear one leaves much as it was
BLEED = 2  # px by which a faint change spreads
HALO = 6  # px around a hand, in which it makes the picture count as changed
STEP_COST = 0.4  # what a step costs, in steps of evidence


def track_joint(reduced: ReducedClip, body: Body, solids: list[Array], others: list[Array]) -> Array | None:
    """Track its joint's position (N,); None if moving would not show. `solids` and `others` are in the world."""
    assert body.model.joint
    camera, (low, high) = reduced.camera, body.model.joint.range
    step = max(STEP / lever_arm(body), (high - low) / MOST_STEPS)
    back, on = int(max(body.joint - low, 0) / step + 0.5), int(max(high - body.joint, 0) / step + 0.5)
    shifts = step * np.arange(-back, on + 1)
    home, covered = silhouette(camera, solids), silhouette(camera, others)
    moves = (body.pose(body.joint + shift) @ invert(body.pose()) for shift in shifts)
    outlines = (silhouette(camera, [apply(move, solid) for solid in solids]) for move in moves)
    differing = np.stack([dilate((outline ^ home) & ~covered, BLEED) for outline in outlines])
    zone = differing.any(axis=0) & ~covered
    if np.count_nonzero(zone) < len(shifts):
        return None
    hidden = np.stack([dilate(mask, HALO)[zone] for mask in find_foreground(reduced, home, zone | home)])
    evidence = np.where(hidden | hidden[0], np.float32(0), reduced.changed[:, zone] - np.float32(CHANGED))
    scores = evidence @ differing[:, zone].T.astype(np.float32) * len(shifts) / np.count_nonzero(zone)
    places = np.arange(len(shifts))
    transitions = [STEP_COST * np.abs(places[:, None] - places)] * (len(scores) - 1)
    return body.joint + shifts[viterbi(-scores[1:], transitions, back)]
