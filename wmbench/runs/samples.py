"""Which samples each episode owes, so that a good one does not stand in for a bad one that was left out."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from itertools import chain, count, islice
from pathlib import Path

from wmbench.runs.sources import Slot
from wmbench.suite.suite import Episode


def owed_slots(found: Mapping[Episode, Mapping[int, Slot]], number: int | None) -> tuple[list[Slot], list[Path]]:
    """`number` slots for each episode, by default as many as the fullest has, and the files beyond them.

    Samples keep the numbers that their files have, such as 1 to 3 or 42 to 44. With `number`, every episode owes the
    lowest that the run uses, unless each has seeds of its own.
    """
    seeds = {(one.task.name, one.number): sorted(samples) for one, samples in found.items() if not one.task.example}
    fullest = max(seeds.values(), key=len, default=[]) or [0]
    shared = not has_own_seeds(seeds)
    usual = fullest[:number]
    if number and (shared or len(usual) < number):
        usual = lowest(chain(*seeds.values()), number)
    slots: list[Slot] = []
    surplus: list[Path] = []
    for episode, samples in found.items():
        taken = sorted(samples)[:number]
        if number and not episode.task.example and shared:
            taken = [sample for sample in taken if sample in usual]  # a later one does not stand in for a gap
        surplus += [slot.path for sample, slot in samples.items() if slot.path and sample not in taken]
        if episode.task.example:
            slots += [samples[sample] for sample in taken if samples[sample].path]
            continue
        unused = (n for n in chain(usual, count(usual[-1] + 1)) if n not in samples)
        owed = [*taken, *islice(unused, len(usual) - len(taken))]
        slots += [samples.get(sample) or Slot(episode, sample, None) for sample in sorted(owed)]
    return slots, surplus


def has_own_seeds(seeds: Mapping[tuple[str, int], Collection[int]]) -> bool:
    """Whether the samples' numbers, by task and episode, are each episode's own, as with 1000 + episode.

    So it seems if they rise with the episode's number, or if none occurs twice in a task. Tasks of one episode cannot
    show that, and are taken together.
    """
    tasks = [task for (task, _), numbers in seeds.items() if numbers]
    by_task = len(set(tasks)) < len(tasks)
    uses = [(task if by_task else None, seed) for (task, _), numbers in seeds.items() for seed in numbers]
    offsets = {seed - episode for (_, episode), numbers in seeds.items() for seed in numbers}
    return len(set(uses)) == len(uses) or len(offsets) < len({seed for _, seed in uses})


def lowest(seeds: Iterable[int], number: int) -> list[int]:
    """The first `number` of a run's seeds, filled up if it uses fewer."""
    used = sorted(set(seeds))
    if not used or used[-1] < number:
        return list(range(number))
    return list(islice(chain(used, count(used[-1] + 1)), number))
