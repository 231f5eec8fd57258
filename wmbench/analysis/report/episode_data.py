"""An episode's data as a script of its own: a page that is opened from a file may load scripts, but not JSON."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path
from typing import Any

import wmbench
from wmbench.analysis.report.output_folder import key_of
from wmbench.analysis.report.viewer_data import Parts, make_drawing
from wmbench.scoring.results.call_log import CALLS
from wmbench.scoring.results.episode_folder import ACTIONS, EVIDENCE, MOTION, SETUP, StoredEpisode
from wmbench.utils.cache import code_digest
from wmbench.utils.digests import Digests
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import write_text

_FILES = {"actions": ACTIONS, "setup": SETUP, "evidence": EVIDENCE, "motion": MOTION, "calls": CALLS}


def write_data(stored: StoredEpisode, of_video: bool, folder: Path) -> str:
    """Write an episode's script into `folder`, unless it is there, and return its name without `.js`."""
    contents = [Digests().of(stored.folder / name) for name in _FILES.values()]
    key = key_of(_code(), of_video, contents)
    if not (path := folder / f"{key}.js").is_file():
        content = json.dumps(_data(stored, of_video), separators=(",", ":"))
        write_text(path, f'wmbenchEpisode("{key}",{content});\n')
    return key


def _data(stored: StoredEpisode, of_video: bool) -> dict[str, Any]:
    found: dict[str, Any] = dict.fromkeys(_FILES)
    damaged = []
    for part, name in _FILES.items():
        try:
            found[part] = None if part == "motion" and not found["setup"] else getattr(stored, part)
        except WmbenchError:
            damaged.append(name)
    calls = {"calls": [call.model_dump(exclude={"format_version"}) for call in found.pop("calls") or ()]}
    parts = Parts(**found)
    absent = [f"Its {name} cannot be read, so what that holds is not shown." for name in damaged]
    absent += _absent(parts, of_video, damaged)
    try:
        return make_drawing(parts) | calls | {"absent": absent}
    except (ValueError, LookupError, TypeError):
        sentence = "Its files do not belong together, so only its actions are shown."
        return make_drawing(Parts(parts.actions, None, None, None)) | calls | {"absent": [*absent, sentence]}


def _absent(parts: Parts, of_video: bool, damaged: list[str]) -> list[str]:
    if not parts.setup:
        return [] if SETUP in damaged else [f"It has no {SETUP}. Score it again to see the executed motion."]
    lacks = {
        "Nothing was executed, since the video gave no motion to follow.": not parts.setup.executed,
        f"It has no {MOTION}, so the executed motion is not shown.": (
            parts.setup.executed and not parts.motion and MOTION not in damaged
        ),
        f"It has no {EVIDENCE}, so what was read from the video is not shown.": (
            of_video and not parts.evidence and EVIDENCE not in damaged
        ),
    }
    return [sentence for sentence, true in lacks.items() if true]


@cache
def _code() -> list[str]:
    return [wmbench.__version__, code_digest(Path(__file__).parent)]
