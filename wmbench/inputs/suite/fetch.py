"""The sparse clone of RoboWM-Bench, which owns the real suites' first frames, prompts and joint logs."""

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
HAND_FOLDER = "third_party/phantom/data/raw/hand_dataset"
FOLDERS = ("wm_inputs", "GT", HAND_FOLDER)


def fetch(folder: Path, url: str = URL, commit: str = COMMIT) -> bool:
    """Clone into `folder`, which appears only once it is complete. Return False if that clone is there already."""
    if shutil.which("git") is None:
        raise WmbenchError("`wmbench fetch` needs git. Install it, or download RoboWM-Bench and use --assets.")
    if commit.startswith("-"):
        raise WmbenchError(f"'{commit}' is not a commit.")
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        if not _is_at(folder, commit):
            raise WmbenchError(f"{folder} exists, and is not a clone at commit {commit}. Choose another --out.")
        return False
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


def _git(failure: str, *arguments: str) -> str:
    environment = {**os.environ, "GIT_TERMINAL_PROMPT": "0"}
    done = subprocess.run(["git", *arguments], capture_output=True, text=True, env=environment, check=False)
    if done.returncode:
        lines = done.stderr.strip().splitlines() or ["git failed"]
        raise WmbenchError(f"{failure}: {next((line for line in lines if line.startswith('fatal')), lines[-1])}")
    return done.stdout
