"""What an audit found, as `audit.json` holds it.

The file has `format_version`, `clean`, the suite's name and hash, `versions`, `findings`, `errors`, and for each task
how many motions each hunt `tried`, how many `passed`, and how many of those were `false`.
"""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

FORMAT_VERSION = 1


@dataclass
class Finding:
    """One cause in one task. The message and the files are of its first episode."""

    task: str
    check: str
    episodes: list[int]
    message: str
    remedy: str
    time: float | None  # s on the actions' clock
    folder: str  # relative to the audit's, like the next two
    actions: str
    replay: str | None = None


@dataclass
class Tally:
    """A hunt's motions in one task."""

    tried: int = 0
    passed: int = 0
    false: int = 0  # among those that passed


@dataclass
class TaskAudit:
    episodes: int
    expert: bool  # without one, it gets only the checks and hunts that need none
    hunts: dict[str, Tally] = field(default_factory=dict)


@dataclass
class Audit:
    folder: Path
    suite: str
    suite_sha256: str
    versions: dict[str, str]
    tasks: dict[str, TaskAudit]
    findings: list[Finding] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)  # for each episode that wmbench failed to audit
    reused: int = 0  # episodes that came wholly from the cache

    @property
    def clean(self) -> bool:
        return not (self.findings or self.errors)

    def to_json(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, "clean": self.clean, **asdict(self), "folder": str(self.folder)}
