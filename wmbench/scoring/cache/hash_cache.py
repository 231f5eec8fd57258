"""What lets a repeat skip hashing its files and loading its extractor. Losing it costs nothing but time."""

from __future__ import annotations

import json
import os
import platform
from dataclasses import asdict, dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from wmbench.scoring.cache.fingerprint import Fingerprint
from wmbench.scoring.pipeline.pipeline import Description, Pipeline
from wmbench.utils.digests import digest, files_below, stamp
from wmbench.utils.files import write_text

FORMAT_VERSION = 1
MEMO = ".memo.json"
_MODELS_VARIABLE = "WMBENCH_HAND_MODELS"
_GPU = Path("/dev/nvidiactl")


@dataclass(frozen=True)
class HashCache:
    hashes: dict[str, str] = field(default_factory=dict)  # of files' content, by their stamps
    descriptions: dict[str, Description] = field(default_factory=dict)  # by `description_key`
    format_version: int = FORMAT_VERSION

    @staticmethod
    def read(folder: Path | None) -> HashCache:
        try:
            memo = _PARSER.validate_python(json.loads((folder / MEMO).read_bytes())) if folder else HashCache()
        except (OSError, ValueError):
            return HashCache()
        return memo if memo.format_version == FORMAT_VERSION else HashCache()

    def write(self, folder: Path, scratch: Path) -> None:
        write_text(scratch / MEMO, json.dumps(asdict(self)))
        (scratch / MEMO).replace(folder / MEMO)


_PARSER = TypeAdapter(HashCache)


def description_key(pipeline: Pipeline, code: Fingerprint, remote: bool) -> str | None:
    """Of all that an extractor's description rests on. None for a third party's, which may read anything."""
    if not code.own_extractor:
        return None
    named = os.environ.get(_MODELS_VARIABLE)
    models = [pipeline.weights, pipeline.hand_models, Path(named).expanduser() if named else None]
    stamps = [stamp(file) for path in models if path and pipeline.extractor_name for file in files_below(path)]
    variables = sorted(pair for pair in os.environ.items() if pair[0].startswith(("WMBENCH_", "CUDA_VISIBLE_")))
    return digest(pipeline, code.reading, stamps, variables, remote or (platform.node(), _GPU.exists()))
