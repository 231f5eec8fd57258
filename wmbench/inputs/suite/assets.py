"""A suite's first frames and prompts."""

from __future__ import annotations

import os
import shlex
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from wmbench.inputs.suite.frame_marks import check_mark
from wmbench.inputs.suite.suite import Episode, Suite
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import read_text

VARIABLE = "WMBENCH_ASSETS"
_WAY_OUT = f"Run `wmbench fetch`, or name your clone of RoboWM-Bench with --assets or {VARIABLE}."


def default_clone() -> Path:
    """Locate the clone of RoboWM-Bench that is used when none is named."""
    return Path(os.environ.get(VARIABLE) or platformdirs.user_cache_path("wmbench") / "robowm").expanduser()


@dataclass(frozen=True)
class Assets:
    suite: Suite
    folder: Path

    def first_frame(self, episode: Episode) -> Path:
        if episode.first_frame is None:
            raise WmbenchError(f"{episode.stem} of {self.suite.name} has no `first_frame`, and videos need one.")
        render = f"Render it with `wmbench frames --suite {shlex.quote(str(self.folder))}`, or check its path."
        check_mark(path := self._existing(episode.first_frame, render), self.suite, episode)
        return path

    def prompt(self, episode: Episode) -> str:
        """Read an episode's prompt, and apply its corrections."""
        prompt = self.published_prompt(episode)
        for wrong, right in episode.prompt_corrections:
            prompt = prompt.replace(wrong, right)
        return prompt

    def published_prompt(self, episode: Episode) -> str:
        if episode.prompt_file is None:
            return episode.prompt or ""
        return read_text(self._existing(episode.prompt_file)).strip()

    def _existing(self, relative: str, way_out: str = "Check the path in the task file.") -> Path:
        if not (self.folder / relative).is_file():
            way_out = _WAY_OUT if self.suite.needs_clone else way_out
            raise WmbenchError(f"The assets in {self.folder} lack {relative}. {way_out}")
        return self.folder / relative


def find_assets(suite: Suite, folder: Path | str | None = None) -> Assets:
    """Find the suite's own folder, or for a real suite the clone in `folder`, the environment or the cache."""
    if not suite.needs_clone:
        return Assets(suite, suite.folder)
    folder = Path(folder) if folder else default_clone()
    if not folder.is_dir():
        raise WmbenchError(f"The assets of {suite.name} are missing: there is no folder {folder}. {_WAY_OUT}")
    return Assets(suite, folder)
