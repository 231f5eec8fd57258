"""Choosing one file for each sample of each episode."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path

from wmbench.inputs.suite.suite import Episode
from wmbench.scoring.discovery.samples import owed_slots
from wmbench.scoring.sources import Offer, Slot


@dataclass(frozen=True)
class Discovery:
    base: Path  # the folder that the files are named relative to
    slots: list[Slot]
    extra: dict[Path, str]  # files of the right type that belong to no episode, and why
    ambiguous: dict[Path, str]  # files that may belong to several, or whose sample another file claims
    left_out: list[Path]  # files of other tasks, episodes, samples or models than those asked for
    other_models: list[str]  # whose files were passed over
    refusal: str | None  # why no run can start

    @property
    def unmatched(self) -> list[Path]:
        return sorted([*self.extra, *self.ambiguous])

    def name(self, path: Path) -> str:
        try:
            return path.relative_to(self.base).as_posix()
        except ValueError:
            return path.as_posix()


def choose(
    offer: Offer, source: Path, base: Path, episodes: Sequence[Episode], model: str | None, samples: int | None = None
) -> Discovery:
    """Choose the files of `episodes`. Those that tell no model are of whichever is named."""
    claims: dict[Episode, list[Slot]] = {episode: [] for episode in episodes}
    left_out = []
    for slot in offer.slots:
        if slot.episode in claims and (model is None or slot.model in (model, None)):
            claims[slot.episode].append(slot)
        elif slot.path:
            left_out.append(slot.path)
    wanted = [slot for slot in offer.slots if slot.episode in claims]
    models, refusals = ", ".join(_models(wanted)), []
    if wanted and not any(claims.values()):
        refusals.append(f"{source} holds no videos to score of the model '{model}'. Choose from: {models}.")
    found: dict[Episode, dict[int, Slot]] = {episode: {} for episode in episodes}
    ambiguous = dict(offer.ambiguous)
    for episode, slots in claims.items():
        outranked = _outranked(slots, model)
        for slot, winner in outranked.items():
            ambiguous |= _because([slot], f"gives way to {winner.path}, which has a standard name for its episode.")
        slots = [slot for slot in slots if slot not in outranked]
        if model is None and len({slot.model for slot in slots}) > 1:
            plain = "" if all(slot.model for slot in wanted) else ", or any other name for the files that tell none"
            refusals.append(f"{source} holds several models' videos of an episode. Give --model: {models}{plain}.")
            ambiguous |= _because(slots, f"is one of several models' videos of {episode.stem}.")
            continue
        for sample, group in groupby(sorted(slots, key=attrgetter("sample")), attrgetter("sample")):
            rivals = list(group)
            if len(rivals) == 1:
                found[episode][sample] = rivals[0]
            else:
                refusals.append(_two_for_one(*rivals[:2]))
                ambiguous |= _because(rivals, f"is one of {len(rivals)} files for {rivals[0]}.")
    others = sorted({*_models(wanted)} - {*_models(chain(*claims.values()))})
    slots, surplus = owed_slots(found, samples)
    return Discovery(base, slots, offer.extra, ambiguous, left_out + surplus, others, next(iter(refusals), None))


def _outranked(slots: Sequence[Slot], model: str | None) -> dict[Slot, Slot]:
    """Map each file that gives way to one with a standard name, as a preview does, to that file."""
    standard = {slot.sample: slot for slot in slots if slot.standard}
    makers = {slot.model: slot for slot in standard.values()} if model is None else {}
    outranked = {}
    for slot in (slot for slot in slots if not slot.standard):
        of_another_model = next((other for maker, other in makers.items() if maker != slot.model), None)
        if winner := standard.get(slot.sample) or of_another_model:
            outranked[slot] = winner
    return outranked


def _because(slots: Iterable[Slot], reason: str) -> dict[Path, str]:
    return {slot.path: reason for slot in slots if slot.path}


def _two_for_one(one: Slot, other: Slot) -> str:
    paths = [Path(slot.path or slot.listed or "") for slot in (one, other)]
    both = f"{paths[0]} and {paths[1]}"
    if len({path.parent.name for path in paths if path.parent.parent.name.startswith("chunk-")}) > 1:
        return f"{both} are two cameras of one episode. Score one camera's folder with --task, or give a manifest."
    way_out = "Move one away" + ("" if one.model or other.model else ", or number them _seed1, _seed2")
    return f"{both} are the same sample of one episode. {way_out}."


def _models(slots: Iterable[Slot]) -> list[str]:
    return sorted({slot.model for slot in slots if slot.model})
