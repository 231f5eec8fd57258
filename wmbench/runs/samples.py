"""Which samples each episode owes, so that leaving out a bad one never helps."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import chain, count, islice
from pathlib import Path

from wmbench.runs.sources import Slot
from wmbench.suite.suite import Episode


def owed_slots(found: Mapping[Episode, Mapping[int, Slot]], number: int | None) -> tuple[list[Slot], list[Path]]:
    """`number` slots for each episode, by default as many as the fullest has, and the files beyond them.

    Samples keep the numbers that their files have, such as 1 to 3 or 42 to 44. The lowest are taken.
    """
    counted = [sorted(samples) for episode, samples in found.items() if not episode.task.example]
    fullest = max(counted, key=len, default=[]) or [0]
    usual = fullest if number is None else _usual(fullest, sorted({*chain(*counted)}), number)
    slots: list[Slot] = []
    surplus: list[Path] = []
    for episode, samples in found.items():
        taken = sorted(samples)[:number]
        if number and not episode.task.example and samples.keys() <= {*fullest, *usual}:
            taken = [sample for sample in taken if sample in usual]  # a later one does not stand in for a gap
        surplus += [slot.path for sample, slot in samples.items() if slot.path and sample not in taken]
        if episode.task.example:
            slots += [samples[sample] for sample in taken if samples[sample].path]
            continue
        unused = (n for n in chain(usual, count(usual[-1] + 1)) if n not in samples)
        owed = [*taken, *islice(unused, len(usual) - len(taken))]
        slots += [samples.get(sample) or Slot(episode, sample, None) for sample in sorted(owed)]
    return slots, surplus


def _usual(fullest: list[int], used: list[int], number: int) -> list[int]:
    """The numbers of the samples of an episode that has them all."""
    if not used or used[-1] < number:
        return list(range(number))
    if len(fullest) >= number:
        return fullest[:number]
    return sorted(islice(chain(fullest, (n for n in chain(used, count(used[-1] + 1)) if n not in fullest)), number))
