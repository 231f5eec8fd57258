"""What the page calls each way to fail."""

from __future__ import annotations

from wmbench.explain.diagnosis.failure_modes import MODES, OTHER
from wmbench.scoring.results.row import Row

NOT_SCORED = "not scored"
_OF_FILES = {
    "missing": ("No file", "The run has no file for the episode."),
    "refused": ("Refused", "The model's safety filter made no video."),
    "unreadable": ("Unreadable file", "The file was rejected: it cannot be read."),
    "wrong_scene": ("Wrong scene", "The file was rejected: it does not start on the episode's first frame."),
    "several_panels": ("Several panels", "The file was rejected: any of its panels or takes may be the prediction."),
    "over_limit": ("Over a limit", "The file was rejected: it is too long or too large."),
    "bad_action": ("Bad action", "The policy gave an action that is not finite, or has the wrong shape."),
    "policy_hung": ("Policy hung", "The policy gave no answer in time."),
    "policy_crashed": ("Policy crashed", "The policy raised an error, or its process or connection ended."),
    "world_failed": ("World model failed", "It gave no usable video. That says nothing of the policy."),
    "cannot_follow": ("Cannot follow", "wmbench cannot follow this robot or view. That makes the score a range."),
    "shortage": ("Machine ran short", "Of memory, threads, file handles or disk space. Not the model's fault."),
    "error": ("Error in wmbench", "Not the model's fault. It makes the score a range."),
}


def mode_of(row: Row) -> str | None:
    return row.failure.mode if row.failure else "missing" if row.status == "missing" else None


def describe_mode(name: str) -> dict[str, str]:
    """Return a failure mode's label, meaning and family. One that is not known keeps its name."""
    if mode := MODES.get(name):
        return {"label": mode.label.capitalize(), "meaning": mode.meaning, "family": mode.family}
    label, meaning = _OF_FILES.get(name, (name, ""))
    return {"label": label, "meaning": meaning, "family": NOT_SCORED if name in _OF_FILES else OTHER}
