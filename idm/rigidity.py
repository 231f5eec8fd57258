"""Whether a frame shows the arm at all, and how far what it shows is from any rigid one."""

from __future__ import annotations

import numpy as np

from idm.fit import USABLE_CLARITY, Evidence
from wmbench.camera import Camera
from wmbench.geometry import Array

LEAST_SEEN = 0.6  # of the keypoints that should be in the picture; where there is no arm, up to half are imagined
WORST_PART = 80  # the percentile of the keypoints' misses, since one bent link moves only a few of them
RIGID_WITHIN = 0.01  # m


def misfit(evidence: Evidence, joints: Array, camera: Camera) -> Array:
    """By how many px (T,) the fit misses the first sightings, beyond their error bars. NaN where the arm is lost."""
    layout, miss, weight = evidence.compare(joints)
    shown = camera.contains(camera.project(layout.points)) & (layout.clarity > USABLE_CLARITY)
    excess = np.maximum(np.linalg.norm(miss[0], axis=-1) - evidence.sightings[0].spread, 0)
    seen = (weight[0] > 0) & shown  # a point just outside the picture is often imagined inside it
    found = seen.sum(axis=1) > LEAST_SEEN * shown.sum(axis=1)
    return np.array(
        [np.percentile(e[s], WORST_PART) if f else np.nan for e, s, f in zip(excess, seen, found, strict=True)]
    )
