"""A planner's videos, kept as those of `evaluate` are, so that none is made or paid for twice."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from wmbench.core.geometry import Array
from wmbench.generation.generate import Tally, run_generator, run_service
from wmbench.generation.plan import Plan
from wmbench.generation.protocol import FailedError, RefusedError, Request, Service
from wmbench.generation.video_folder import VideoFolder
from wmbench.inputs.video.encode import encode_png
from wmbench.utils.files import write_bytes
from wmbench.utils.limits import MOST_SAMPLES

HASH_LENGTH = 12  # characters


class RoundVideos:
    """The videos of all rounds. The first round's are the `plan`'s own; a later one is kept by its picture's hash."""

    def __init__(self, plan: Plan, warn: Callable[[str], None]) -> None:
        self._plan, self._tally = plan, Tally(0, 0, lambda *_: None, warn)
        plan.folder.check(plan.requests)
        plan.folder.claim()

    def make(self, first: Request, number: int, picture: Array) -> Path:
        """Return the video of round `number`, which starts on `picture`, and make it if there is none.

        Raises:
            RefusedError: If a safety filter refused it.
            FailedError: If it was not made this time.
        """
        folder, request, generator = self._plan.folder, first, self._plan.generator
        if number > 1:
            content = encode_png(picture)
            place = folder.folder / f"round_{number}" / hashlib.sha256(content).hexdigest()[:HASH_LENGTH]
            seed = first.seed + MOST_SAMPLES * (number - 1)  # or a video that was of no use would be made again
            request = replace(first, seed=seed, first_frame=place / "picture.png")
            write_bytes(request.first_frame, content)
            folder = VideoFolder(place, folder.suite, folder.model)
            folder.check([request])
            folder.claim()
        standing = folder.standing(request)
        is_due = standing == "new" or (standing == "doubtful" and self._plan.resubmit)
        if isinstance(generator, Service):
            run_service(generator, [request] * is_due, [request] * (standing == "running"), folder, self._tally)
        elif is_due:
            run_generator(generator, [request], folder, self._tally)
        record, standing = folder.record(request), folder.standing(request)
        if record and standing == "refused":
            raise RefusedError(f"A safety filter refused the video: {record.reason}")
        if standing == "doubtful":
            raise FailedError(f"{request.stem} may have been paid for, and did not arrive. --resubmit orders it again.")
        if standing != "made":
            raise FailedError(f"The video of round {number} of {first.stem} was not made. Run the command again.")
        return folder.video(request)
