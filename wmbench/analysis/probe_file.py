"""Reading `probes.json`, which `probe score` puts in its run folder."""

from __future__ import annotations

import json
from typing import Any

from wmbench.scoring.results.run_folder import Run
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import read_text

FORMAT_VERSION = 1
FILE = "probes.json"


def read_result(run: Run) -> dict[str, Any] | None:
    """None for a run of plain episodes."""
    if not run.info.get("cases"):
        return None
    try:
        content = json.loads(read_text(run.folder / FILE))
        if content["format_version"] > FORMAT_VERSION:
            raise WmbenchError(f"{run.folder / FILE} was written by a newer wmbench. Upgrade to read it.")
        if content["created"] == run.info["created"]:
            return dict(content)
    except (ValueError, KeyError, TypeError):
        pass
    raise WmbenchError(f"{run.folder / FILE} is damaged, or older than its run. Run `wmbench probe score` again.")
