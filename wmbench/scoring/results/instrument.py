"""What measured a run: its suite, extractor and engine. Only runs of one instrument can be set beside each other."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from wmbench.inputs.plugins import PATH_OPTIONS
from wmbench.scoring.results.baselines import baseline_of, without_baselines
from wmbench.scoring.results.run_folder import OF_THE_LOOP, POLICY, Run
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError

TRACKS = {"idm": "robot", "retarget": "human", None: "logs"}
# What an extractor says of itself that cannot move a verdict, or that follows from its weights.
_INCIDENTAL = ("device", "ceiling", "ceiling_counts", "error", "training", "architecture")
_SHOWN = 16  # characters of a hash


def check_alike(runs: Sequence[Run]) -> None:
    """Raise unless the runs are of one instrument. A baseline reads no video, so it fits any extractor."""
    runs = [without_baselines(runs)[0], *runs]
    first = _identity(runs[0])
    for run in runs[1:]:
        if run.is_of_policy != runs[0].is_of_policy and not baseline_of(run):
            cause = "only one is of a policy, which sees the twin and corrects itself. Rank them apart"
            raise WmbenchError(f"{runs[0].folder} and {run.folder} cannot be compared: {cause}.")
        other = _identity(run)
        for part in first | other:
            if first.get(part) != other.get(part) and not (baseline_of(run) and part.startswith(("extractor", "--"))):
                if part == "subset":
                    raise WmbenchError(_of_other_episodes(runs[0], run))
                values = " and ".join(_shown(part, identity.get(part)) for identity in (first, other))
                raise WmbenchError(
                    f"{runs[0].folder} and {run.folder} cannot be compared: they differ in their {part} ({values}). "
                    "Score both in the same way. After an edit or an upgrade, repeat the older run's command."
                    + " Engines are compared only on the same actions, as `wmbench reexecute` gives them."
                    * differ_only_in_engine(runs[0], run)
                )


def _of_other_episodes(one: Run, other: Run) -> str:
    names = " and ".join(run.info["settings"].get("subset") or "the whole suite" for run in (one, other))
    return (
        f"{one.folder} and {other.folder} cannot be compared: they are of different episodes ({names}). "
        "Score both with the same --subset, into a new --out. Videos that were read before are not read again."
    )


def differ_only_in_engine(one: Run, other: Run) -> bool:
    first, second = _identity(one), _identity(other)
    different = [part for part in first | second if first.get(part) != second.get(part)]
    return bool(different) and all(part.startswith("engine") for part in different)


def describe(run: Run) -> dict[str, Any]:
    settings = run.info["settings"]
    return {
        "suite": run.rows[0].suite,
        "subset": settings.get("subset"),
        "suite_sha256": run.info["suite_sha256"],
        "track": POLICY if run.is_of_policy else TRACKS.get(settings.get("extractor")),
        "extractor": settings.get("extractor"),
        "engine": settings.get("engine"),
    }


def parts(info: Mapping[str, Any]) -> dict[str, Any]:
    """Pick from a `run.json` all that tells one extractor and engine from another, whatever the suite."""
    settings = info["settings"]
    version = (info.get("versions") or {}).get(settings.get("engine"))
    return {
        **({"robot": info["robot"]} if "robot" in info else {}),  # the default's ceilings hold for no other
        "extractor": settings.get("extractor"),
        **_flat("extractor's", info.get("extractor") or {}),
        **_models(info),
        **{f"--option {name}": value for name, value in (settings.get("options") or {}).items()},
        "engine": settings.get("engine"),
        **_flat("engine's own", info.get("engine") or {}),
        "engine's version": version and ".".join(str(version).split(".")[:2]),  # contacts change between minor versions
    }


def hash_of(instrument: Mapping[str, Any]) -> str:
    """Return the name under which measurements of an extractor and engine are kept, from their `parts`."""
    return digest(sorted(instrument.items()))[:_SHOWN]


def _identity(run: Run) -> dict[str, Any]:
    suite = {"suite": run.rows[0].suite, "suite's hash": run.info["suite_sha256"]}
    suite |= {f"--{name.replace('_', '-')}": run.info["settings"].get(name) for name in OF_THE_LOOP}
    return suite | {"subset": run.info["settings"].get("subset"), **parts(run.info)}


def _models(info: Mapping[str, Any]) -> dict[str, Any]:
    """Return the hashes of the files given to a third party's extractor. Ours state theirs themselves."""
    given = info.get("models_sha256") or {}
    if info["settings"].get("extractor") in TRACKS and not given:
        return {}
    return {f"--{name.replace('_', '-')}": given.get(name) for name in PATH_OPTIONS}


def _flat(prefix: str, said: dict[str, Any]) -> dict[str, Any]:
    parts: dict[str, Any] = {}
    for key, value in said.items():
        if key not in _INCIDENTAL and not _is_path(value):
            parts |= _flat(f"{prefix} {key}", value) if isinstance(value, dict) else {f"{prefix} {key}": value}
    return parts


def _is_path(value: Any) -> bool:
    return isinstance(value, str) and (PurePosixPath(value).is_absolute() or PureWindowsPath(value).is_absolute())


def _shown(part: str, value: Any) -> str:
    if value is None:
        return "none, as it is of logs" if part == "extractor" else "none recorded"
    return str(value)[:_SHOWN] if re.fullmatch(r"[0-9a-f]{64}", str(value)) else str(value)
