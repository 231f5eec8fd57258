"""An audit's folder: `audit.json`, and the files of each finding."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from wmbench.core.judge.verdict import Failure
from wmbench.scoring.results.episode_folder import ACTIONS, MOTION, SETUP
from wmbench.scoring.results.lock import LOCK, locked
from wmbench.scoring.results.output_folder import writing
from wmbench.synthetic.audit.result import FORMAT_VERSION, Audit, Finding
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import make_folder, write_bytes, write_json
from wmbench.utils.formats import check_format

DEFAULT_PARENT = Path("audits")
RESULT, REPLAY = "audit.json", "replay.mp4"


@contextmanager
def hold_audit_folder(folder: Path) -> Iterator[None]:
    """Lock the folder, which must be new, empty or an earlier audit's."""
    if os.path.lexists(folder) and not folder.is_dir():
        raise WmbenchError(f"{folder} is a file, not a folder. Choose another --out.")
    if folder.is_dir() and _earlier(folder) is None and any(path.name != LOCK for path in folder.iterdir()):
        raise WmbenchError(f"{folder} holds other files than an audit, and is left as it is. Choose another --out.")
    make_folder(folder)
    with ExitStack() as stack:
        with writing(folder):
            stack.enter_context(locked(folder))
        yield


def clear(folder: Path) -> None:
    """Remove the files of an earlier audit's findings, and nothing that has been put beside them."""
    for old in _earlier(folder) or ():
        if old.resolve().is_relative_to(folder.resolve()):
            with writing(folder):
                for name in (ACTIONS, SETUP, MOTION, REPLAY):
                    (old / name).unlink(missing_ok=True)
            with suppress(OSError):
                old.rmdir()
                old.parent.rmdir()


def write(audit: Audit, files: Mapping[str, Mapping[str, bytes]]) -> None:
    """Write the result, and then the `files` of each finding's folder, so that none is ever left unlisted."""
    with writing(audit.folder):
        write_json(audit.folder / RESULT, audit.to_json())
        for folder, contents in files.items():
            for name, content in contents.items():
                write_bytes(audit.folder / folder / name, content)


def film_finding(folder: Path, finding: Finding) -> str | None:
    """Write its MP4, with its message as the caption. None if there is no motion to show."""
    from wmbench.analysis.replay.playback import load_playback
    from wmbench.analysis.replay.write import write as write_replay

    if not (folder / finding.folder / MOTION).exists():
        return None
    shown = load_playback(folder / finding.folder)
    caption = Failure(finding.check, None, 0.0, finding.message)
    write_replay(replace(shown, verdict=replace(shown.verdict, failure=caption)), folder / finding.folder / REPLAY)
    return f"{finding.folder}/{REPLAY}"


def _earlier(folder: Path) -> list[Path] | None:
    """List the folders of an earlier audit's findings, or return None if `folder` holds no audit."""
    try:
        content = json.loads((folder / RESULT).read_bytes())
        check_format(folder, content["format_version"], FORMAT_VERSION)
        return [folder / finding["folder"] for finding in content["findings"]]
    except (OSError, ValueError, KeyError, TypeError):
        return None
