"""`calibration.json`: verdicts on rendered videos, and how often they are wrong.

Its format version is 2; 1 had no near misses. `all`, `tasks`, `near_misses` and `kinds` count `videos`, `rejected` and
`errors`, and have `false_fails`, `false_passes` and `agreement`, each with `count`, `of`, `rate` and `interval`.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from wmbench.scoring.ceilings.error_rates import Trial, figures, figures_by
from wmbench.scoring.ceilings.near_misses import NEAR
from wmbench.scoring.ceilings.seeds import is_held_out
from wmbench.utils.bounded_read import MEGABYTE, read_bounded_text
from wmbench.utils.errors import WmbenchError
from wmbench.utils.formats import check_format
from wmbench.utils.stats.rates import LEVEL

FORMAT_VERSION = 2  # 1 had no near misses
FILE, KIND = "calibration.json", "calibration"
LARGEST = 50 * MEGABYTE  # about 200,000 videos


@dataclass(frozen=True)
class Calibration:
    suite: str
    suite_sha256: str
    instrument: dict[str, Any]  # all of the extractor and engine that can move a verdict
    seed: int
    held_out: bool  # whether its episodes are new to the extractors, as far as wmbench knows
    own_episodes: tuple[str, ...]  # the tasks that have no `vary`, and were filmed on the suite's fixed episodes
    film: dict[str, int | float]  # width, fps and speed
    trials: tuple[Trial, ...]  # each video's `kind`, `truth`, `status`, `success`, and the `cause` of a disagreement

    @property
    def headline(self) -> list[Trial]:
        """All trials but the near misses, whose rates are given apart."""
        return [trial for trial in self.trials if trial.kind not in NEAR]

    @property
    def near_misses(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.kind in NEAR]

    def content(self) -> dict[str, Any]:
        """Return the file's content. Its rates are for the reader, and are worked out again when it is loaded."""
        about = asdict(self) | {"own_episodes": list(self.own_episodes)}
        trials = list(about.pop("trials"))
        rates = {"all": figures(self.headline), "tasks": figures_by(self.headline, "task")}
        rates |= {"near_misses": figures(self.near_misses), "kinds": figures_by(self.trials, "kind")}
        return {"format_version": FORMAT_VERSION, "kind": KIND, **about, "level": LEVEL, **rates, "trials": trials}


def read_calibration(path: Path) -> Calibration:
    with reading(path, KIND, FORMAT_VERSION) as content:
        found = TypeAdapter(Calibration).validate_python(content)
    # It may have been tuned on since.
    return replace(found, held_out=found.held_out and is_held_out(found.seed, found.suite))


@contextmanager
def reading(path: Path, kind: str, version: int) -> Iterator[Any]:
    """Yield the content of a result of this kind. A fault in it, here or in the block, becomes one sentence."""
    try:
        content = json.loads(read_bounded_text(path, LARGEST, "JSON"))
        if content["kind"] != kind:
            raise ValueError(content["kind"])
        check_format(path, content["format_version"], version)
        yield content
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise WmbenchError(f"{path} is not a whole result of wmbench calibrate.") from error
