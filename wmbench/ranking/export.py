"""Writing a result to files, in the formats that their suffixes name, and never over what it was made from."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path
from typing import Any

from wmbench.errors import WmbenchError
from wmbench.files import write_text
from wmbench.ranking import formats
from wmbench.ranking.folders import INDEX, is_sweep
from wmbench.ranking.sheet import Sheet
from wmbench.runs.folder import INFO, RESULTS, SUMMARY, Run

SUFFIXES = (".md", ".csv", ".tex", ".json")

Result = dict[str, Any]


def check_targets(
    targets: Sequence[Path], runs: Sequence[Run], inputs: Sequence[Path] = (), suffixes: Collection[str] = SUFFIXES
) -> None:
    """Raise unless every one of `targets` can be written without losing an input, or a part of any run."""
    kept = [*inputs, *(path for run in runs for path in _sources(run))] if targets else []
    for target in targets:
        if target.suffix.lower() not in suffixes:
            raise WmbenchError(f"Cannot tell the format of {target}. End its name with one of: {', '.join(suffixes)}.")
        if target.is_dir():
            raise WmbenchError(f"{target} is a folder. Give the name of a file.")
        if _is_part_of_a_run(target) or (target.exists() and any(_same(target, path) for path in kept)):
            raise WmbenchError(f"{target} is an input or a part of a run, and would be lost. Choose another name.")


def export(
    targets: Sequence[Path],
    result: Result,
    sheets: Callable[[Result], Iterable[Sheet]],
    records: Callable[[Result], Iterable[dict[str, Any]]],
) -> None:
    writers: dict[str, Callable[[], str]] = {
        ".md": lambda: formats.markdown(sheets(result)),
        ".tex": lambda: formats.latex(sheets(result)),
        ".csv": lambda: formats.comma_separated(list(records(result))),
        ".json": lambda: json.dumps(result, indent=2) + "\n",
    }
    for target in targets:
        write_text(target, writers[target.suffix.lower()]())


def _sources(run: Run) -> list[Path]:
    """The manifest or file that the run scored, and its files: a log may be JSON or CSV."""
    source = Path(str(run.info["settings"].get("input")))
    base = source if source.is_dir() else source.parent
    return [source, *(base / row.source for row in run.rows if row.source)]


def _is_part_of_a_run(target: Path) -> bool:
    name, folder = target.name.lower(), target.parent
    return (name in (INFO, RESULTS, SUMMARY) and (folder / INFO).exists()) or (
        name == INDEX and (is_sweep(folder) or (folder / INFO).exists())
    )


def _same(target: Path, path: Path) -> bool:
    try:
        return target.samefile(path)
    except OSError:  # an input that has gone, or is out of reach, is not the target
        return False
