"""The page, with its styles, scripts and list of episodes inside it."""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import jinja2

import wmbench
from wmbench.analysis.ranking.embodiment_gap import gaps
from wmbench.analysis.report.failure_labels import NOT_SCORED, described
from wmbench.analysis.report.privacy import printable
from wmbench.scoring.ceilings.figures import marked
from wmbench.utils.table import ends_of, rate_text, samples_text, step_text

Data = dict[str, Any]
SOURCES = Path(__file__).with_name("page")
STYLES = ("base", "boards", "list", "viewer")
SCRIPTS = ("dom", "state", "series", "overlay", "player", "timeline", "plots", "viewer", "list", "main")


def render(
    boards: Sequence[Data],
    runs: Sequence[Data],
    episodes: Sequence[Data],
    files_url: str,
    probes: Sequence[Data],
    as_of: str,
) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(SOURCES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": _percent, "counted": _counted, "ends": ends_of, "rate": rate_text}
    environment.filters |= {"samples": samples_text, "step": step_text}
    environment.globals |= {"link": _link, "marked": marked, "not_scored": NOT_SCORED}
    modes = {mode for one in episodes for mode in (one.get("mode"), *one.get("flags", ())) if mode}
    index = {"files": files_url, "runs": runs, "episodes": episodes, "modes": {m: described(m) for m in sorted(modes)}}
    ranked = [board for board in boards if board["models"]]
    page = environment.get_template("page.html").render(
        boards=boards,
        probes=probes,
        gaps=gaps(ranked),
        models=list(dict.fromkeys(run["model"] for run in runs)),
        suites=list(dict.fromkeys(run["suite"] for run in runs)),
        as_of=as_of,
        version=wmbench.__version__,
        styles=_joined(STYLES, ".css"),
        scripts=_joined(SCRIPTS, ".js"),
        index=json.dumps(_finite(index), separators=(",", ":")).replace("<", "\\u003c"),
    )
    return printable(page)


def _joined(names: Sequence[str], suffix: str) -> str:
    return "\n".join((SOURCES / f"{name}{suffix}").read_text(encoding="utf-8") for name in names)


def _finite(value: Any) -> Any:
    """Python's JSON has NaN, and a browser's has not."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _percent(share: float | None, digits: int = 0) -> str:
    return "\u2013" if share is None else f"{100 * share:.{digits}f}"


def _counted(count: int, unit: str) -> str:
    return f"{count:,} {unit}{'s' * (count != 1)}"


def _link(**filters: str) -> str:
    """To the list of episodes, filtered so."""
    return "#" + urlencode({name: printable(value) for name, value in filters.items()})
