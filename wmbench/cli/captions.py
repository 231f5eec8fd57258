"""`wmbench captions`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

import wmbench
from wmbench.cli import options
from wmbench.cli.output import print_json, progress_bar, say


def captions(
    dataset: Annotated[Path, Argument(help="A folder that `wmbench demos` wrote. It is not changed.")],
    jobs: options.Jobs = options.JOBS,
    as_json: options.AsJson = False,
) -> None:
    """Find demonstrations whose caption is wrong.

    Each is executed in its scene, and judged by what its caption asks. Exits with 1 if a caption is wrong.

    Example: wmbench captions my-demos
    """
    with progress_bar("Checking") as progress:
        found = wmbench.check_captions(dataset, jobs=jobs, progress=progress)
    if as_json:
        print_json(found)
    else:
        for one in (one for one in found["episodes"] if one["verdict"] in ("wrong", "unclear")):
            say(f"Episode {one['episode_index']} is {one['verdict']}: {one['caption']}", f"  {one['reason']}")
        right, attempted, unclear, wrong = found["counts"].values()
        say(f"Captions: {wrong} wrong, {unclear} unclear, {right} right, and {attempted} of attempts that fail.")
    raise Exit(1 if found["counts"]["wrong"] else 0)
