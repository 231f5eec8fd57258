"""`labelled.json`: verdicts on labelled videos, and how often they are right.

`all` and `suites` count `videos`, `unclear`, `rejected` and `errors`, and have `successes_passed` (errors included),
`failures_passed` (errors left out) and `right`, each with `count`, `of`, `rate` and `interval`.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter

from wmbench.scoring.ceilings.error_rates import rate_of
from wmbench.scoring.ceilings.rendered_record import reading
from wmbench.scoring.results.row import Status
from wmbench.utils.stats.rates import LEVEL

FORMAT_VERSION = 1
FILE, KIND = "labelled.json", "labelled"
Footage = Literal["generated", "real"]


@dataclass(frozen=True)
class LabelledVideo:
    suite: str
    task: str
    episode: int
    sample: int
    sha256: str  # of the file, or of a folder's frames
    instrument: str  # the hash of the extractor and engine that scored it
    expected: bool | None  # whether it should pass; None if that is unclear
    status: Status
    success: bool
    reason: str | None = None  # why it did not pass

    @property
    def judged(self) -> bool:
        """Whether it got a verdict. A rejected file does: that of failure."""
        return self.status in ("scored", "rejected")

    @property
    def right(self) -> bool | None:
        """Whether the verdict is the label's; None without a clear label. An error is never right."""
        return None if self.expected is None else self.judged and self.success == self.expected


@dataclass(frozen=True)
class Labelled:
    footage: Footage
    about: str  # what the videos are, in a few words
    held_out: bool | None  # whether neither weights nor thresholds saw them; None if that is not known
    instruments: dict[str, dict[str, Any]]  # by their hash
    videos: tuple[LabelledVideo, ...]
    left_out: tuple[str, ...] = ()  # a sentence on each row without a video, and each video without a row

    def of(self, instrument: str) -> Labelled:
        """Return the part that one extractor and engine scored."""
        videos = tuple(video for video in self.videos if video.instrument == instrument)
        return replace(self, instruments={instrument: self.instruments[instrument]}, videos=videos)

    def content(self) -> dict[str, Any]:
        """Return the file's content. Its rates are for the reader, and are worked out again when it is loaded."""
        names = dict.fromkeys(video.suite for video in self.videos)
        suites = {name: figures([video for video in self.videos if video.suite == name]) for name in names}
        about = asdict(self) | {"left_out": list(self.left_out)}
        del about["videos"]  # they come last, after the rates
        videos = [asdict(video) | {"right": video.right} for video in self.videos]
        rates = {"level": LEVEL, "all": figures(self.videos), "suites": suites}
        return {"format_version": FORMAT_VERSION, "kind": KIND, **about, **rates, "videos": videos}


def figures(videos: Sequence[LabelledVideo]) -> dict[str, Any]:
    """Count the verdicts. An error improves no rate: it is not right, and is left out of the failures that pass."""
    clear = [((one.suite, one.task, one.episode), one) for one in videos if one.expected is not None]
    judged = [(episode, one) for episode, one in clear if one.judged]
    return {
        "videos": len(videos),
        "unclear": len(videos) - len(clear),
        "rejected": sum(one.status == "rejected" for _, one in clear),
        "errors": len(clear) - len(judged),
        "successes_passed": rate_of((episode, bool(one.right)) for episode, one in clear if one.expected),
        "failures_passed": rate_of((episode, one.success) for episode, one in judged if not one.expected),
        "right": rate_of((episode, bool(one.right)) for episode, one in clear),
    }


def read_labelled(path: Path) -> Labelled:
    """Read a `labelled.json`. Raises `WmbenchError` unless it is whole."""
    with reading(path, KIND, FORMAT_VERSION) as content:
        return TypeAdapter(Labelled).validate_python(content)
