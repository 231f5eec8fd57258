"""The places of a suite's file, and of the one that holds its scenes."""

from __future__ import annotations

from pathlib import Path

import wmbench
from wmbench.inputs.suite.schema import FORMAT_VERSION, Content, LikeFile, SuiteFile
from wmbench.utils.errors import WmbenchError, unknown
from wmbench.utils.yaml_file import find_yaml, read_yaml

SUITE_STEM = "suite"
SUITE_FILE = f"{SUITE_STEM}.yaml"
FRAMES = "frames"


def built_in_suites() -> dict[str, Path]:
    """List the suites' folders: inside the package if it came from a wheel, and in `tasks/` in a checkout."""
    package = Path(wmbench.__file__).parent
    folder = package / "_tasks" if (package / "_tasks").is_dir() else package.parent / "tasks"
    return {path.parent.name: path.parent for path in sorted(folder.glob(f"*/{SUITE_FILE}"))}


def suite_file(suite: str | Path) -> Path:
    """Find the file of a built-in suite by its name, or of your own by the path of its folder or of the file."""
    built_in = built_in_suites()
    path = built_in.get(suite, Path(suite)) if isinstance(suite, str) else suite
    if find_yaml(Path(suite), SUITE_STEM).is_file() and not path.samefile(suite):
        raise WmbenchError(f"'{suite}' is both a built-in suite and a folder here. Write ./{suite}, or rename yours.")
    if path.is_dir():
        if not find_yaml(path, SUITE_STEM).is_file():
            raise WmbenchError(f"{path} is not a suite: it has no {SUITE_FILE}.")
        return find_yaml(path, SUITE_STEM)
    if not path.is_file():
        raise unknown("suite", str(suite), built_in)
    return path


def read_header(path: Path) -> tuple[SuiteFile, Path]:
    """Read a suite file. Return it, and the file that holds its scenes: itself, or the one that it is `like`."""
    if "like" not in read_yaml(path, Content, FORMAT_VERSION).root:
        return read_yaml(path, SuiteFile, FORMAT_VERSION), path
    own = read_yaml(path, LikeFile, FORMAT_VERSION)
    beside, built_in = path.parent / own.like, built_in_suites()
    source = find_yaml(beside if beside.is_dir() else built_in.get(own.like, beside), SUITE_STEM)
    if not source.is_file():
        raise WmbenchError(
            f"{path} is `like` {own.like}, which is neither a built-in suite nor a folder with a {SUITE_FILE}."
        )
    if "like" in read_yaml(source, Content, FORMAT_VERSION).root:
        raise WmbenchError(
            f"{path} is `like` {source}, which is itself like another. Name the suite that holds the scenes."
        )
    header = read_yaml(source, SuiteFile, FORMAT_VERSION)
    return header.model_copy(update=own.model_dump(exclude={"like"})), source
