"""Reading `probes.json`, which `probe score` puts in its run folder."""

from __future__ import annotations

from typing import Any

from wmbench.scoring.results.run_folder import Run
from wmbench.utils.errors import WmbenchError
from wmbench.utils.formats import read_versioned_json

FORMAT_VERSION = 1
FILE = "probes.json"
_STALE = "is damaged, or older than its run. Run `wmbench probe score` again."


def read_result(run: Run) -> dict[str, Any] | None:
    """Read a run's probe scores. A run of plain episodes has None."""
    if not run.info.get("cases"):
        return None
    content = read_versioned_json(run.folder / FILE, FORMAT_VERSION, _STALE)
    if content.get("created") != run.info["created"]:
        raise WmbenchError(f"{run.folder / FILE} {_STALE}")
    return content
