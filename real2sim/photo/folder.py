"""Writing a folder again and again, without ever replacing a file that its owner has edited or put there."""

from __future__ import annotations

import hashlib
from collections.abc import Collection, Mapping
from pathlib import Path

from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import sha256, write_bytes, write_json
from wmbench.utils.formats import read_versioned_json

FORMAT_VERSION = 1
RECORD = ".photo.json"  # the hashes of what was written


def write_folder(out: Path, files: Mapping[str, bytes], kept: Collection[str] = ()) -> list[Path]:
    """Write all `files` by name, or none of them. Those of an earlier call go, unless they are edited or `kept`."""
    try:
        return _write_folder(out, files, kept)
    except OSError as error:
        raise WmbenchError(f"Cannot write into {out}: {error.strerror}.") from error


def _write_folder(out: Path, files: Mapping[str, bytes], kept: Collection[str]) -> list[Path]:
    record, hashes = out / RECORD, {name: [hashlib.sha256(content).hexdigest()] for name, content in files.items()}
    damaged = "is damaged. Name another folder with --out."
    before = read_versioned_json(record, FORMAT_VERSION, damaged).get("files", {}) if record.exists() else {}
    known = {name: [*before.get(name, []), *hashes.get(name, [])] for name in (*before, *hashes)}
    present = [path for path in out.iterdir() if path.name in known] if out.exists() else []
    ours = [path for path in present if path.is_file() and sha256(path) in known[path.name]]
    for path in (out / name for name in files):
        if path.exists() and path not in ours:
            cause = "was edited" if path.name in before else "is there already"
            raise WmbenchError(
                f"{path} {cause}, so nothing is written. Move it away, or name another folder with --out."
            )
    write_json(record, {"format_version": FORMAT_VERSION, "files": known})  # in case the writing is interrupted
    for name, content in files.items():
        write_bytes(out / name, content)
    for path in ours:
        if path.name not in (*files, *kept):
            path.unlink()
    left = {name: known[name] for name in kept if name in known}
    write_json(record, {"format_version": FORMAT_VERSION, "files": left | hashes})
    return [out / name for name in files]
