"""A success whose result is taken back. Some results, such as a poured liquid, no arm could undo."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import fields, replace

import numpy as np

from wmbench.core.geometry import Array
from wmbench.core.rollout import Contacts, Rollout


def reset(done: Rollout, idle: Rollout, names: Collection[str]) -> Rollout:
    """`done`, and then its end once more, with the objects `names` as they are in `idle`."""
    count = min(len(idle.time), int(np.sum(done.time >= done.actions_end)))
    first, length = len(done.time) - count, len(done.time)

    def longer(values: Array, others: Array | None = None) -> Array:
        return np.concatenate([values, values[first:] if others is None else others[:count]])

    def joined(ours: Mapping[str, Array], theirs: Mapping[str, Array]) -> dict[str, Array]:
        return {name: longer(values, theirs[name] if name in names else None) for name, values in ours.items()}

    def concern(contacts: Contacts) -> Array:
        return np.isin(contacts.on, list(names)) | np.isin(contacts.by, list(names))

    parts = [
        done.contacts,
        later(done.contacts, (done.contacts.sample >= first) & ~concern(done.contacts), count),
        later(idle.contacts, (idle.contacts.sample < count) & concern(idle.contacts), length),
    ]
    return replace(
        done,
        time=np.arange(length + count) * done.time[1],
        video_time=longer(done.video_time),
        joints=longer(done.joints),
        opening=longer(done.opening),
        world_from_body=joined(done.world_from_body, idle.world_from_body),
        slides=joined(done.slides, idle.slides),
        points=joined(done.points, idle.points),
        contacts=Contacts(*(np.concatenate([vars(part)[key.name] for part in parts]) for key in fields(Contacts))),
    )


def later(contacts: Contacts, chosen: Array, samples: int) -> Contacts:
    """Keep the `chosen` (N,) contacts, and delay them."""
    kept = Contacts(**{name: values[chosen] for name, values in vars(contacts).items()})
    return replace(kept, sample=kept.sample + samples)
