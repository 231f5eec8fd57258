"""Writing a result to files, in the formats that their suffixes name, and only over an earlier export.

Markdown and LaTeX have the tables in percent; CSV and JSON have unrounded shares. A leaderboard's CSV has one figure a
line, and its score is the `success_rate` with no task. A measure that begins with `factor_` is of the
episodes with its `factor`. Text that a spreadsheet would run gets an apostrophe. The JSON has
`format_version` 1 and a `kind`:

    leaderboard: `suites`, each with its instrument, `floor`, `ceiling`, `task_ceilings`, `cite`, `notes` and `models`
        by rank, which have a summary's fields, `interval`, `pass_at`, `reward`, `absent`, `own_success_rate` and the
        kind of `baseline`, and an `interval` in each of their `factors`;
        `gaps` between human and robot; and `errors`.
    comparison: `suites`, each with `floor`, `level_of_each`, `models` (`better_than`, `worse_than`) and `pairs`:
        `a` (the higher), `b`, their rates, `difference`, `interval`, `told_apart`, `verdict`, `episodes`, wins and
        `tasks`.
    agreement: `pairs` of engines, each with `verdicts`, `agreement`, `interval`, `both_pass`, `both_fail`,
        `only_a_passes`, `only_b_passes`, `tasks`, `not_compared` and `disagreements`.
    correlation: `points`, `unmatched`, and `models`, `pooled` and `tasks`, each with `pearson`, `pearson_interval`,
        `spearman`, `mmrv`, and under `undefined` why there is none.
"""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wmbench.analysis import Data
from wmbench.analysis.ranking.find_runs import INDEX, is_sweep
from wmbench.scoring.results.run_folder import INFO, RESULTS, SUMMARY
from wmbench.utils import table_formats
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import replacing, sha256
from wmbench.utils.table import Table

SUFFIXES = (".md", ".csv", ".tex", ".json")
LEDGER = ".wmbench-exports"  # beside the exports: a line for each, with its name and its hash
SWEEP_STEM = "leaderboard"
_PATHS = ("run", "a_run", "b_run", "file")


def check_targets(targets: Sequence[Path], inputs: Sequence[Path] = (), suffixes: Collection[str] = SUFFIXES) -> None:
    """Raise unless every one of `targets` can be written without losing anything."""
    for target in targets:
        if target.suffix.lower() not in suffixes:
            raise WmbenchError(f"Cannot tell the format of {target}. End its name with one of: {', '.join(suffixes)}.")
        if target.is_dir():
            raise WmbenchError(f"{target} is a folder. Give the name of a file.")
        if _is_part_of_a_run(target) or (target.exists() and any(_same(target, path) for path in inputs)):
            raise WmbenchError(f"{target} is an input or a part of a run, and would be lost. Choose another name.")
        _check_replaceable(target)


def export(
    targets: Sequence[Path],
    result: Data,
    tables: Callable[[Data], Iterable[Table]],
    records: Callable[[Data], Iterable[Data]],
    own: Mapping[str, Callable[[], str]] | None = None,
) -> None:
    """Write a result to each target: its `tables` as .md or .tex, its `records` as .csv, or itself as .json.

    `own` has, by suffix, the writers that a kind of result adds or has instead.
    """
    writers: dict[str, Callable[[], str]] = {
        ".md": lambda: table_formats.markdown(tables(result)),
        ".tex": lambda: table_formats.latex(tables(result)),
        ".csv": lambda: table_formats.comma_separated(list(records(result))),
        ".json": lambda: json.dumps(_shorten_paths(result, target.parent), indent=2) + "\n",
        **(own or {}),
    }
    for target in targets:
        with exporting(target) as temporary:
            temporary.write_text(writers[target.suffix.lower()](), encoding="utf-8")


@contextmanager
def exporting(target: Path) -> Iterator[Path]:
    """Yield a path to write, which then becomes `target`. Its hash is noted first, so that a later call knows it."""
    with replacing(target) as temporary:
        yield temporary
        _check_replaceable(target)
        if (line := _line(target, sha256(temporary))) not in _read_ledger(target):
            with (target.parent / LEDGER).open("a", encoding="ascii") as ledger:
                ledger.write(f"{line}\n")


def _check_replaceable(target: Path) -> None:
    """Raise unless the file is absent, empty, or an export that was not edited."""
    if not os.path.lexists(target):
        return
    if target.is_file():
        noted = [line for line in _read_ledger(target) if line.startswith(_line(target, ""))]
        of_a_sweep = target.stem == SWEEP_STEM and target.suffix in SUFFIXES and is_sweep(target.parent)
        # Sweeps of release 3a75079 have no ledger.
        if not target.stat().st_size or _line(target, sha256(target)) in noted or (of_a_sweep and not noted):
            return
    raise WmbenchError(
        f"{target} exists and is not as wmbench wrote it, so it is left as it is. Move it away, or write elsewhere."
    )


def _line(target: Path, digest: str) -> str:
    return f"{json.dumps(target.name)} {digest}"


def _read_ledger(target: Path) -> list[str]:
    path = target.parent / LEDGER
    return path.read_text(encoding="ascii", errors="replace").splitlines() if path.exists() else []


def _shorten_paths(content: Any, folder: Path, key: str | None = None) -> Any:
    """Make absolute paths relative to the working folder or else to `folder`. One outside both keeps its last part."""
    if isinstance(content, dict):
        return {name: _shorten_paths(value, folder, name) for name, value in content.items()}
    if isinstance(content, list):
        return [_shorten_paths(value, folder) for value in content]
    if key not in _PATHS or not isinstance(content, str) or not Path(content).is_absolute():
        return content
    path = Path(content).resolve()
    bases = (base for base in (Path.cwd(), folder.resolve()) if base.name and path.is_relative_to(base))
    return path.relative_to(next(bases, path.parent)).as_posix()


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
