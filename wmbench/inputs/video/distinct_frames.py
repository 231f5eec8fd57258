"""The check that a motion is shown in enough pictures to be followed.

Pictures are counted, not seconds: speed is not judged, and repeating a frame adds nothing.
"""

from __future__ import annotations

from collections.abc import Iterable

from wmbench.core.geometry import Array
from wmbench.inputs.video.jump_cuts import change, make_thumbnail

FEWEST_PICTURES = 12  # reaching, closing, carrying and letting go each need a start, a middle and an end
NEW = 0.002  # share of a frame that must differ from the last picture to make it a new one; compression changes less
LEAP = 0.02  # share that changes at once when a hand or an arm is suddenly elsewhere; a video with no leap stands still


def count_if_too_few(greys: Iterable[Array]) -> int | None:
    """Count the different pictures among a video's grey frames, if they show a motion and are too few to follow it.

    That is so of a short video, and of slides. A quick motion between pauses is neither, and is left to the extractor.
    """
    thumbnails = map(make_thumbnail, greys)
    last = next(thumbnails)
    changes: dict[int, float] = {}  # by the frame that brings a new picture
    for frame, picture in enumerate(thumbnails, 1):
        if (changed := change(last, picture)) > NEW:
            last, changes[frame] = picture, changed
        flows = any(new + 1 in changes for new in changes)
        if len(changes) + 1 >= FEWEST_PICTURES or (flows and frame + 1 >= FEWEST_PICTURES):
            return None
    return len(changes) + 1 if max(changes.values(), default=0.0) > LEAP else None
