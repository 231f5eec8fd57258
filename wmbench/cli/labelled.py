"""What `wmbench calibrate --labelled` prints."""

from __future__ import annotations

import shlex

from wmbench.cli.output import print_tables, say
from wmbench.scoring.ceilings.labelled_record import LabelledVideo
from wmbench.synthetic.calibration.labelled import Validated
from wmbench.synthetic.calibration.tables import labelled_sheet
from wmbench.utils.table import printable


def print_validated(validated: Validated) -> None:
    print_tables(*[labelled_sheet(validated.labelled)])
    for video in validated.labelled.videos:
        if video.right is False:
            say(printable(_disagreement(video)))
    say(f"Result: {validated.path}")
    if validated.quoted:
        say("Scores with this extractor and engine can now quote it as their ceiling.")
    say(f"To see each video: wmbench report {shlex.join(str(run.folder) for run in validated.runs)}")


def _disagreement(video: LabelledVideo) -> str:
    kind = "Error" if not video.judged else "False pass" if video.success else "False fail"
    reason = video.reason or "It is labelled as a failure, but its motion does the task in the simulation."
    return f"{kind}: {video.suite} {video.task} episode {video.episode}, sample {video.sample}. {reason}"
