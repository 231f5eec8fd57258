"""What lets a repeat skip hashing its files and loading its extractor. Losing it costs nothing but time."""

from __future__ import annotations

import os
import platform
from dataclasses import asdict, dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from wmbench.scoring.cache.fingerprint import Fingerprint
from wmbench.scoring.pipeline.pipeline import Description, Pipeline
from wmbench.utils.cache import lookup, store
from wmbench.utils.digests import digest, files_below, stamp

FILE = ".memo.json"
_GPU = Path("/dev/nvidiactl")


@dataclass(frozen=True)
class HashCache:
    hashes: dict[str, str] = field(default_factory=dict)  # of files' content, by their stamps
    descriptions: dict[str, Description] = field(default_factory=dict)  # by `description_key`

    @classmethod
    def read(cls, folder: Path | None) -> HashCache:
        try:
            return TypeAdapter(cls).validate_python(folder and lookup(folder / FILE, FILE))
        except ValueError:
            return cls()

    def write(self, folder: Path) -> None:
        store(folder / FILE, FILE, asdict(self))


def description_key(pipeline: Pipeline, code: Fingerprint, remote: bool) -> str | None:
    """Hash all that an extractor's description rests on. Give None for a third party's, which may read anything."""
    if not code.own_extractor:
        return None
    variables = sorted(pair for pair in os.environ.items() if pair[0].startswith(("WMBENCH_", "CUDA_VISIBLE_")))
    named = [Path(value).expanduser() for name, value in variables if value and name.endswith("_MODELS")]
    models = [*pipeline.model_paths.values(), *named] if pipeline.extractor_name else []
    stamps = [stamp(file) for path in models for file in files_below(path)]
    return digest(pipeline, code.reading, stamps, variables, remote or (platform.node(), _GPU.exists()))
