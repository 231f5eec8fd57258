"""Which samples each episode owes. If their number is stated, a good one does not stand in for one left out."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from itertools import chain, count, islice
from pathlib import Path

from wmbench.inputs.suite.suite import Episode
from wmbench.scoring.sources import Slot
from wmbench.utils.errors import WmbenchError
from wmbench.utils.limits import MOST_SAMPLES


def check_samples(samples: int | None) -> None:
    if samples is not None and not 1 <= samples <= MOST_SAMPLES:
        raise WmbenchError(f"The number of samples must be at least 1 and at most {MOST_SAMPLES}, not {samples}.")


def owed_slots(found: Mapping[Episode, Mapping[int, Slot]], number: int | None) -> tuple[list[Slot], list[Path]]:
    """Return `number` slots for each episode, and the files beyond them. By default it owes its own, or else one.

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
        owed = [*taken, *islice(unused, max((number or 1) - len(taken), 0))]
        slots += [samples.get(sample) or Slot(episode, sample, None) for sample in sorted(owed)]
    return slots, surplus


def has_own_seeds(seeds: Mapping[tuple[str, int], Collection[int]]) -> bool:
    """Tell whether the samples' numbers, by task and episode, are each episode's own, as with 1000 + episode.

    So it seems if they rise with the episode's number, or if none occurs twice in a task. Tasks of one episode cannot
    show that, and are taken together.
    """
    tasks = [task for (task, _), numbers in seeds.items() if numbers]
    by_task = len(set(tasks)) < len(tasks)
    uses = [(task if by_task else None, seed) for (task, _), numbers in seeds.items() for seed in numbers]
    offsets = {seed - episode for (_, episode), numbers in seeds.items() for seed in numbers}
    return len(set(uses)) == len(uses) or len(offsets) < len({seed for _, seed in uses})


def lowest(seeds: Iterable[int], number: int) -> list[int]:
    """Return the first `number` of a run's seeds, filled up if it uses fewer."""
    used = sorted(set(seeds))
    if not used or used[-1] < number:
        return list(range(number))
    return list(islice(chain(used, count(used[-1] + 1)), number))
