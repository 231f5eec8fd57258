"""Whether a frame shows the arm at all, and how far what it shows is from any rigid one."""

from __future__ import annotations

import numpy as np

from idm.fit import USABLE_CLARITY, Evidence
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.utils.errors import CannotFollowError

LEAST_SEEN = 0.6  # of the keypoints that should be in the picture; where there is no arm, up to half are imagined
WORST_PART = 80  # the percentile of the keypoints' misses, since one bent link moves only a few of them
RIGID_WITHIN = 0.01  # m; true first frames of a Franka miss by up to 5 mm, and those with another gripper by 26 or more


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


def require_start_fit(metres: float, arm: str) -> None:
    """Raise `CannotFollowError` unless the misfit of frame 0, which no model drew, is that of a rigid arm.

    Args:
        metres: By how much the known start pose misses what was seen; NaN if no arm was found.
        arm: What the message calls the arm, such as "the left arm".
    """
    if metres <= RIGID_WITHIN:
        return
    cause = (
        f"it does not find {arm} where the suite puts it"
        if np.isnan(metres)
        else f"{arm} is {1000 * metres:.0f} mm from its start pose, where {1000 * RIGID_WITHIN:.0f} mm are allowed"
    )
    raise CannotFollowError(
        f"wmbench cannot follow this robot or view: in the first frame {cause}. It needs a Franka with the standard "
        "hand, mostly in view. Check the suite's camera and start joints, or see `wmbench idm adapt`."
    )
