"""What each pixel says of an object: it shows the object, something that may hide it, or the bare background."""

from __future__ import annotations

import cv2
import numpy as np

from wmbench.apparent import colours
from wmbench.apparent.footage import Footage
from wmbench.apparent.outline import grown
from wmbench.geometry import Array

SHOWN, ABSENT = 0.75, -0.75  # the evidence of a pixel; one that may hide the object gives 0
DOUBTFUL, SURE = 0.35, 0.7  # odds of a colour, between which it comes to count as the object's
SURROUNDINGS = (2, 14)  # px from its outline, between which the colours are of what it stands on
DISTURBED = 0.5  # share of its pixels; until so many have changed, what changes elsewhere is not the object
ARM_WEIGHT = 20  # where the arm is, only a colour that it all but lacks is the object's
FEWEST_PIXELS = 12
SPARSE = 3  # px between the samples that a large region's colours are taken from


def weigh(footage: Footage, home: Array, cover: Array, cell: int) -> tuple[Array, Array]:
    """How much of each cell (N, H / cell, W / cell) shows the object, and what it says for the object's being there.

    The first frame has the object at `home` (H, W), and others, which could hide it, at `cover`.
    """
    likeness, at_arm, ground = palettes(footage, home)
    height, width = (max(side // cell, 1) for side in home.shape)
    shown, evidence = np.empty((2, len(footage.time), height, width), np.float32)

    def cells(plane: Array) -> Array:
        whole = plane[: height * cell, : width * cell]
        return cv2.resize(whole, (width, height), interpolation=cv2.INTER_AREA) / np.float32(255)

    # Where the first frame had the object's colours already, little changes when it comes.
    bare = ~(home | cover | (likeness.take(footage.colour[0]) > 127))
    own = np.flatnonzero(home)
    for now, (colour, changed, arm) in enumerate(zip(footage.colour, footage.changed, footage.arm, strict=True)):
        new, kept = changed & ~arm, ~changed.take(own)
        like, absent = likeness.take(colour) * new, (bare & ~(changed | arm)) * np.uint8(255)
        beside = np.flatnonzero(changed & arm)
        like.put(beside, at_arm.take(colour.take(beside)))
        like.put(own[kept], 255)
        absent.put(own, ground.take(colour.take(own)) * new.take(own))
        shown[now] = cells(like)
        evidence[now] = SHOWN * shown[now] + ABSENT * cells(absent)
    return shown, evidence


def palettes(footage: Footage, home: Array) -> tuple[Array, Array, Array]:
    """Three tables (BINS,) of how sure a colour is, from 0 to 255.

    They are for the object's, for the object's where a robot's arm may be, and for the ground's around it.
    """
    first, inner, near = footage.colour[0], grown(home, -1) & ~footage.arm[0], grown(home, SURROUNDINGS[1])
    own = colours.histogram(first[inner if np.count_nonzero(inner) >= FEWEST_PIXELS else home])
    ground = colours.histogram(first[near & ~grown(home, SURROUNDINGS[0])])
    early = np.logical_and.accumulate(footage.changed[:, home].mean(axis=1) < DISTURBED)
    sparse = np.s_[: np.count_nonzero(early), ::SPARSE, ::SPARSE]
    away, colour, arm = ~near[::SPARSE, ::SPARSE], footage.colour[sparse], footage.arm[sparse]
    others = colours.histogram(colour[footage.changed[sparse] & ~arm & away])
    usual, arms = (ground + others) / 2, colours.histogram(colour[arm & away])
    return _sureness(own, usual), _sureness(own, usual + ARM_WEIGHT * arms), _sureness(ground, own + others)


def _sureness(own: Array, others: Array) -> Array:
    return (255 * ((colours.odds(own, others) - DOUBTFUL) / (SURE - DOUBTFUL)).clip(0, 1)).astype(np.uint8)
