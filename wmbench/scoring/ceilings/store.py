"""Where calibrations are kept, and which of them a run quotes. It renders nothing, and changes no verdict."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs

from wmbench.inputs.suite.suite import Suite
from wmbench.scoring.ceilings import labelled_record
from wmbench.scoring.ceilings.error_rates import figures_by
from wmbench.scoring.ceilings.labelled_record import Labelled, read_labelled
from wmbench.scoring.ceilings.rendered_record import FILE, Calibration, read_calibration
from wmbench.scoring.results.instrument import hash_of
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import write_json

VARIABLE = "WMBENCH_CALIBRATIONS"
SHIPPED = Path(__file__).with_name("shipped")  # laid out as the user's shelf is
_TRUST = (False, None, True)  # of `held_out`, from least to most
_NAME = 16  # characters of a hash in a file's name


def shelve(calibration: Calibration) -> Path:
    """Keep a copy where later scores of its suite find it. It replaces only that of the same call."""
    episodes = [(trial.task, trial.episode) for trial in calibration.trials]
    name = digest(calibration.instrument, calibration.seed, calibration.film, episodes)[:_NAME]
    path = shelf_of(calibration.suite_sha256) / f"{name}.json"
    write_json(path, calibration.content())
    return path


def quote(suite: Suite, instrument: Mapping[str, Any], tasks: Collection[str]) -> dict[str, Any] | None:
    """Return what `run.json` records of the best calibration of this suite and instrument that has all of `tasks`.

    The best is held out, and then has the most videos of them. Its rates play no part in the choice.
    """
    usable = [
        found
        for found in _calibrations(suite)
        if found.instrument == instrument and {*tasks} <= {trial.task for trial in found.headline}
    ]
    if not usable:
        return None
    best = max(usable, key=lambda found: (found.held_out, sum(trial.task in tasks for trial in found.headline)))
    counts = {
        task: {key: [rates[key]["count"], rates[key]["of"]] for key in ("false_fails", "false_passes")}
        for task, rates in figures_by(best.headline, "task").items()
    }
    return {"seed": best.seed, "held_out": best.held_out, "own_episodes": list(best.own_episodes), "tasks": counts}


def shelve_labelled(labelled: Labelled, source: Path) -> None:
    """Keep each instrument's part under its hash. It replaces only that of the same `source` folder."""
    for instrument in labelled.instruments:
        write_json(shelf_of(instrument) / f"{digest(source)[:_NAME]}.json", labelled.of(instrument).content())


def quote_labelled(instrument: Mapping[str, Any]) -> dict[str, Any]:
    """Return what `run.json` records of this instrument's best labelled videos, for each kind of footage that has any.

    The best are held out, or else not known to be developed on, and then have the most successes. Of equals, the
    user's come before the shipped ones. Their rates play no part in the choice.
    """
    key, quotes = hash_of(instrument), []
    for found in _labelled([*sorted(shelf_of(key).glob("*.json")), *sorted((SHIPPED / key).glob("*.json"))]):
        rates = labelled_record.figures([video for video in found.videos if video.instrument == key])
        counts = {name: [rates[name]["count"], rates[name]["of"]] for name in ("successes_passed", "failures_passed")}
        if rates["successes_passed"]["of"]:
            said = {"about": found.about, "held_out": found.held_out, **counts, "errors": rates["errors"]}
            quotes.append((found.footage, said))
    quotes.sort(key=lambda one: (_TRUST.index(one[1]["held_out"]), one[1]["successes_passed"][1]), reverse=True)
    return dict(reversed(quotes))


def developed_on() -> set[str]:
    """Return the hashes of the videos that wmbench's own extractors were developed on."""
    shipped = _labelled(sorted(SHIPPED.glob("*/*.json")))
    return {video.sha256 for found in shipped if found.held_out is False for video in found.videos}


def _labelled(paths: Iterable[Path]) -> Iterator[Labelled]:
    for path in paths:
        with suppress(WmbenchError):
            yield read_labelled(path)


def _calibrations(suite: Suite) -> Iterator[Calibration]:
    """Yield a suite's calibrations, its own first. Skip unreadable ones: a camera's may have the same file name."""
    for path in (suite.folder / FILE, *sorted(shelf_of(suite.sha256).glob("*.json"))):
        with suppress(WmbenchError):
            found = read_calibration(path)
            if found.suite_sha256 == suite.sha256 and all(trial.status != "error" for trial in found.trials):
                yield found


def shelf_of(key: str) -> Path:
    """Return the user's folder for floors, or for the hash of a suite or of an instrument."""
    shelf = os.environ.get(VARIABLE) or platformdirs.user_cache_path("wmbench") / "calibrations"
    return Path(shelf).expanduser() / key[:_NAME]
