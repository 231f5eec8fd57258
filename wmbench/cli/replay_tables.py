"""What `wmbench replay` prints of its checks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from wmbench.analysis.replay.check import Check
from wmbench.analysis.replay.episode import label
from wmbench.analysis.replay.what_if import WhatIf
from wmbench.cli.output import print_tables, say
from wmbench.cli.run_table import verdict_word
from wmbench.core.judge.verdict import Verdict
from wmbench.utils.table import Table


def tally(checks: Sequence[Check]) -> str:
    counts = Counter(check.outcome.replace("_", " ") for check in checks)
    return ", ".join(f"{count} {name}" for name, count in counts.most_common())


def print_checks(checks: Sequence[Check]) -> None:
    """Print a line for each row that has a file, and the reasons of those that fail."""
    for check in checks:
        if check.outcome != "missing":
            outcome, verdict = check.outcome.replace("_", " "), check.stored
            if verdict and check.outcome == "reproduced":
                outcome += f" ({verdict_word(verdict.success)}, progress {verdict.progress:.0%})"
            elif verdict and verdict.failure and check.outcome == "not_executed":
                outcome += f". {verdict.failure.message}"
            say(f"{label(check.task, check.episode, check.sample)}: {outcome.upper() if check.failed else outcome}")
        say(*(f"  {problem}" for problem in check.problems))
    failed = any(check.failed for check in checks)
    if changes := dict.fromkeys(change for check in checks for change in check.changes):
        say(f"Since it was scored: {'; '.join(changes)}.")
    elif any(check.outcome == "different" and check.executed for check in checks):
        say("The packages have the versions that it was scored with.")
    say(f"{'Not verified' if failed else 'Verified'}: {tally(checks)}.")


def print_what_if(title: str, result: WhatIf) -> None:
    verdicts = result.stored, result.edited
    rows = [
        ["verdict", *(verdict_word(one.success) for one in verdicts)],
        ["progress", *(f"{one.progress:.0%}" for one in verdicts)],
        *([step, *(_time(one, step) for one in verdicts)] for step in result.stored.steps | result.edited.steps),
    ]
    if any(one.failure for one in verdicts):
        rows.append(["failure", *(one.failure.mode if one.failure else "-" for one in verdicts)])
    print_tables(Table(title, ["", "Stored", "Edited"], rows))
    for name, verdict in zip(("Stored", "Edited"), verdicts, strict=True):
        if verdict.failure:
            say(f"{name}: {verdict.failure.message}")


def _time(verdict: Verdict, step: str) -> str:
    time = verdict.steps.get(step)
    return "not reached" if time is None else f"{time:.2f} s"
