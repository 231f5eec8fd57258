"""Making a sparse clone of RoboWM-Bench, which owns the real suites' first frames, prompts and joint logs."""

from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import make_folder

URL = "https://github.com/fffstrong/RoboWM-Bench"
COMMIT = "6a0b922"  # the one whose images the suites were measured on
ROBOT_FOLDERS = ("wm_inputs", "GT")  # all that release 0.1 checked out
HAND_FOLDER = "third_party/phantom/data/raw/hand_dataset"
FOLDERS = (*ROBOT_FOLDERS, HAND_FOLDER)


def fetch(folder: Path, url: str = URL, commit: str = COMMIT) -> bool:
    """Clone into `folder`, which appears only once it is complete. False if there was nothing to do.

    A clone that an earlier release made gets the folders that it lacks. Any other is left as it is.
    """
    if shutil.which("git") is None:
        raise WmbenchError("`wmbench fetch` needs git. Install it, or download RoboWM-Bench and use --assets.")
    if commit.startswith("-"):
        raise WmbenchError(f"'{commit}' is not a commit.")
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        if not _is_at(folder, commit):
            raise WmbenchError(f"{folder} exists, and is not a clone at commit {commit}. Choose another --out.")
        if not _is_earlier_fetch(folder):
            return False
        _git(f"Cannot add {HAND_FOLDER} to {folder}", "-C", str(folder), "sparse-checkout", "add", HAND_FOLDER)
        return True
    make_folder(folder.parent)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".fetch-") as scratch:
        clone = str(Path(scratch) / "clone")
        _git(f"Cannot clone {url}", "clone", "--quiet", "--filter=blob:none", "--no-checkout", "--", url, clone)
        _git("This git cannot make sparse clones", "-C", clone, "sparse-checkout", "set", "--cone", *FOLDERS)
        _git(f"Cannot check out {commit} of {url}", "-C", clone, "checkout", "--quiet", commit, "--")
        if folder.exists():
            folder.rmdir()
        Path(clone).rename(folder)
    return True


def _is_at(folder: Path, commit: str) -> bool:
    try:
        found = _git("", f"--git-dir={folder / '.git'}", "rev-parse", "HEAD", f"{commit}^{{commit}}")
    except WmbenchError:
        return False
    return len(set(found.split())) == 1


def _is_earlier_fetch(folder: Path) -> bool:
    """Such a clone bears no mark, but it is cut and filtered in just this way."""
    try:
        folders = _git("", "-C", str(folder), "sparse-checkout", "list").splitlines()
        left_out = _git("", "-C", str(folder), "config", "remote.origin.partialclonefilter").strip()
    except WmbenchError:
        return False
    return sorted(folders) == sorted(ROBOT_FOLDERS) and left_out == "blob:none"


def _git(failure: str, *arguments: str) -> str:
    environment = {**os.environ, "GIT_TERMINAL_PROMPT": "0"}
    done = subprocess.run(["git", *arguments], capture_output=True, text=True, env=environment, check=False)
    if done.returncode:
        lines = done.stderr.strip().splitlines() or ["git failed"]
        raise WmbenchError(f"{failure}: {next((line for line in lines if line.startswith('fatal')), lines[-1])}")
    return done.stdout
