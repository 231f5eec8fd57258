"""The page, with its styles, scripts and list of episodes inside it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import urlencode

import jinja2

import wmbench
from wmbench.analysis import Data
from wmbench.analysis.ranking import breakdowns
from wmbench.analysis.ranking.embodiment_gap import find_gaps
from wmbench.analysis.report.failure_labels import NOT_SCORED, describe_mode
from wmbench.analysis.report.privacy import escape_bytes
from wmbench.scoring.ceilings import floors
from wmbench.scoring.ceilings.figures import marked
from wmbench.utils.table import counted, ends_of, rate_text, samples_text, step_text

SOURCES = Path(__file__).with_name("page")
STYLES = ("base", "boards", "list", "viewer")
SCRIPTS = ("dom", "state", "series", "overlay", "player", "timeline", "plots", "calls", "viewer", "list", "main")


def render(
    boards: Sequence[Data],
    runs: Sequence[Data],
    episodes: Sequence[Data],
    files_url: str,
    probes: Sequence[Data],
    worlds: Sequence[Data],
    as_of: str,
) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(SOURCES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": _percent, "counted": counted, "ends": ends_of, "rate": rate_text}
    environment.filters |= {"samples": samples_text, "step": step_text}
    environment.globals |= {"link": _link, "marked": marked, "not_scored": NOT_SCORED, "floor_meaning": floors.MEANING}
    environment.globals |= {"list_factors": breakdowns.list_factors, "has_pairs": breakdowns.has_pairs}
    environment.globals |= {"factor_note": breakdowns.FACTOR_NOTE, "instruction_note": breakdowns.INSTRUCTION_NOTE}
    modes = {mode for one in episodes for mode in (one.get("mode"), *one.get("flags", ())) if mode}
    index = {
        "files": files_url,
        "runs": runs,
        "episodes": episodes,
        "modes": {m: describe_mode(m) for m in sorted(modes)},
    }
    finite = json.loads(json.dumps(index), parse_constant=lambda _: None)  # a browser's JSON has no NaN
    ranked = [board for board in boards if board["models"]]
    page = environment.get_template("page.html").render(
        boards=boards,
        probes=probes,
        worlds=worlds,
        gaps=find_gaps(ranked),
        models=list(dict.fromkeys(run["model"] for run in runs)),
        suites=list(dict.fromkeys(run["suite"] for run in runs)),
        as_of=as_of,
        version=wmbench.__version__,
        styles=_join(STYLES, ".css"),
        scripts=_join(SCRIPTS, ".js"),
        index=json.dumps(finite, separators=(",", ":")).replace("<", "\\u003c"),
    )
    return escape_bytes(page)


def _join(names: Sequence[str], suffix: str) -> str:
    return "\n".join((SOURCES / f"{name}{suffix}").read_text(encoding="utf-8") for name in names)


def _percent(share: float | None, digits: int = 0) -> str:
    return "\u2013" if share is None else f"{100 * share:.{digits}f}"


def _link(**filters: str) -> str:
    """Return a link to the list of episodes, with these filters."""
    return "#" + urlencode({name: escape_bytes(value) for name, value in filters.items()})
