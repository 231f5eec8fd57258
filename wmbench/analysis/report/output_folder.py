"""Where a report's files go. It replaces and deletes only what an earlier report wrote."""

from __future__ import annotations

import os
import re
import zipfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import quote

from wmbench.scoring.results.commit import EPISODES
from wmbench.scoring.results.run_folder import REPORT_MARK, Run
from wmbench.scoring.results.stale_outputs import PAGE, SIGNATURE, is_archive, is_page
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import write_text

_KEY_LENGTH = 20
_OWN_FILE = re.compile(rf"[a-p]{{{_KEY_LENGTH}}}\.(js|json|mp4|jpg)")
_LETTERS = str.maketrans("0123456789abcdef", "abcdefghijklmnop")


def key_of(*values: Any) -> str:
    """Name a file after all that it is made of, without digits, so that it is never taken for an episode's."""
    return digest(*values)[:_KEY_LENGTH].translate(_LETTERS)


@dataclass(frozen=True)
class ReportFolder:
    page: Path

    @classmethod
    def at(cls, out: Path, runs: Sequence[Run]) -> ReportFolder:
        """Choose the page's path from `out`, which is the page or its folder."""
        named = out.suffix.lower() in (".html", ".htm") and not out.is_dir()
        if not named and (out.is_file() or (out.suffix.lower() in (".zip", ".pdf") and not out.is_dir())):
            raise WmbenchError(f"--out is {out}. Give a .html file or a folder; --zip adds an archive.")
        if any(out.resolve().is_relative_to((run.folder / EPISODES).resolve()) for run in runs):
            raise WmbenchError(f"{out} lies among a run's episodes, which scoring replaces. Choose another --out.")
        return cls(out if named else out / PAGE)

    @property
    def files(self) -> Path:
        return self.page.with_name(f"{self.page.stem}_files")

    @property
    def files_url(self) -> str:
        return quote(os.fsencode(self.files.name)) + "/"

    @property
    def archive(self) -> Path:
        return self.page.with_suffix(".zip")

    def claim(self, with_archive: bool) -> None:
        owned = {self.page: is_page, self.files: _is_files} | ({self.archive: is_archive} if with_archive else {})
        for path, is_own in owned.items():
            if os.path.lexists(path) and not is_own(path):
                raise WmbenchError(f"{path} is not of a wmbench report, and would be lost. Choose another --out.")
        self.files.mkdir(parents=True, exist_ok=True)
        write_text(self.files / REPORT_MARK, "The videos and data of a wmbench report. Keep them beside its page.\n")

    def prune(self, used: Collection[str]) -> None:
        for path in self.files.iterdir():
            if _OWN_FILE.fullmatch(path.name) and path.name not in used:
                path.unlink(missing_ok=True)

    def pack(self, used: Collection[str], to: Path) -> None:
        with zipfile.ZipFile(to, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.comment = SIGNATURE
            for path in (self.page, *(self.files / name for name in (REPORT_MARK, *sorted(used)))):
                method = zipfile.ZIP_STORED if path.suffix in (".mp4", ".jpg") else None
                archive.write(path, path.relative_to(self.page.parent), method)

    @contextmanager
    def writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = error.strerror or error
            raise WmbenchError(f"Cannot write {self.page}: {cause}. Choose another place with --out.") from error


def _is_files(path: Path) -> bool:
    return path.is_dir() and ((path / REPORT_MARK).is_file() or not any(path.iterdir()))
