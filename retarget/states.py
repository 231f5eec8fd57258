"""When a hand is free, and when it is in contact with which object, decided for the whole clip at once.

Every stretch of frames gets log odds of being one contact. The most likely set of stretches that do not overlap wins.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from retarget.config import STATES
from retarget.hand import INDEX_TIP, MIDDLE_TIP, THUMB_TIP, Hand, unit
from retarget.objects import Item, sight_gap
from retarget.peaks import find_peaks
from retarget.smoothing import smooth, smoothstep
from wmbench.core.geometry import Array, apply
from wmbench.core.scene.scene import Body
from wmbench.explain.apparent.silhouettes import lever_arm

TIPS = [THUMB_TIP, INDEX_TIP, MIDDLE_TIP]
JOINT_STEPS = 100  # over a joint's travel


@dataclass(frozen=True, eq=False)
class Contact:
    start: int  # the first frame
    end: int  # the last; if that is the clip's, the hand never lets go
    item: Item | None  # None if the fingers close on nothing that the scene has
    rivals: tuple[Item, ...] = ()  # the other objects that explain it, best first; two of one colour can be confused
    taken_over: bool = False  # whether the other hand holds the object out when it begins
    passed_on: bool = False  # whether the other hand has taken the object when it ends

    @property
    def frames(self) -> slice:
        return slice(self.start, self.end + 1)


def find_contacts(hand: Hand, items: Sequence[Item]) -> list[Contact]:
    """Find a hand's contacts, in order."""
    count, aperture = len(hand), hand.aperture
    before, after = (
        np.array([aperture[hand.within(frame, way * STATES.window)].max() for frame in range(count)]) for way in (-1, 1)
    )
    closed = np.array([aperture[hand.within(frame, STATES.moved)].min() for frame in range(count)])
    closing = smoothstep(before - closed, *STATES.closing_by) - smoothstep(aperture - closed, 0, STATES.wide[0]) / 2
    begins, opening = STATES.beginning + STATES.pause * hand.pause + STATES.closing * closing, after - aperture
    ends = STATES.ending + hand.pause * (STATES.pause + STATES.opening * smoothstep(opening, *STATES.opening_by))
    # Within a pause, it lets go when the fingers begin to part.
    soon = aperture[np.minimum(np.arange(count) + max(round(2 * hand.pace), 2), count - 1)] - aperture
    ends += STATES.parting * (smoothstep(soon, 0, STATES.opening_by[0]) - 1)
    ends[-1] = 0 if hand.seen[-1] else STATES.ending * 0.6
    later = np.triu(np.ones((count, count), bool), 1)
    widest = np.maximum.accumulate(np.where(later, aperture - aperture[:, None], 0), axis=1)
    travel = hand.travel - hand.travel[:, None]
    shared = np.where(later & hand.seen[:, None] & (travel > STATES.moved), begins[:, None] + ends, -np.inf)
    shared += STATES.pause / 2 * smoothstep(travel, 0, 2 * STATES.window)
    wide = 2 * STATES.opening * smoothstep(widest, *STATES.wide)
    # Between two contacts the fingers open and close again, or the hand goes somewhere else.
    parted = np.minimum(widest, widest + aperture[:, None] - aperture)
    apart = np.maximum(smoothstep(parted, *STATES.opening_by), smoothstep(travel, STATES.window / 2, 2 * STATES.window))
    between = np.where(later, STATES.again + (1 - apart) * 3 * STATES.again, -np.inf)

    candidates: list[Item | None] = [None, *(item for item in items if item.moves is not False and not item.fixed)]
    odds = np.array([shared + _item_odds(hand, item) - wide * (item is None or not item.moves) for item in candidates])
    # A hand that has gone from the picture holds nothing that is still in it.
    stays = [bool(item and (item.jointed or (item.seen is not None and item.seen[-1]))) for item in candidates]
    odds[stays, :, -1] -= 2 * STATES.opening * hand.gone
    found: list[Contact] = []
    for start, end in _best_intervals(odds.max(axis=0), between):
        best, *others = np.argsort(-odds[:, start, end], kind="stable")
        rivals = (candidates[at] for at in others if odds[at, start, end] > 0)
        contact = Contact(start, end, candidates[best], tuple(item for item in rivals if item and item.moves))
        if found and _came_along(hand, found[-1], contact, widest[found[-1].end, start] > STATES.opening_by[1]):
            contact = replace(contact, start=found.pop().start)
        elif all(contact.item is not other.item for other in found):
            contact = _from_its_place(hand, contact, found[-1].end + 1 if found else 0, begins)
        found.append(contact)
    return found


def find_rests(hand: Hand) -> Iterator[int]:
    """Yield the frames at which the hand has come to rest."""
    for frame in find_peaks(np.append(hand.pause, 0), height=0.5, prominence=0.3):
        since = frame - int(np.argmin(np.append(hand.pause[frame::-1], 0) > 0.5)) + 1
        if hand.travel[frame] > STATES.arriving and len(hand) - since > STATES.resting * hand.pace + 1:
            yield frame


def _from_its_place(hand: Hand, contact: Contact, since: int, begins: Array) -> Contact:
    """Begin a contact where its object stood, if the hand took hold there after frame `since`, at odds `begins` (T,).

    A thin object is often lost in the hand, and found again only once it is far from its place.
    """
    item, frames = contact.item, slice(since, contact.start + 1)
    if item is None or item.sight is None or _shift(hand, item, [0, contact.start]) < STATES.moved:
        return contact
    gaps = sight_gap(item.samples, hand.eye, hand.rays[frames][:, TIPS]).min(axis=1)
    odds = np.where(hand.seen[frames], begins[frames] - 0.5 * (gaps / STATES.gap_sigma) ** 2, -np.inf)
    return replace(contact, start=since + int(odds.argmax())) if odds.max() > STATES.again else contact


def _shift(hand: Hand, item: Item, frames: slice | list[int]) -> float:
    """Measure how far a loose object moves across the picture within `frames`."""
    assert item.sight is not None
    return float(np.ptp(item.sight[frames], axis=0).max() * np.linalg.norm(item.centre - hand.eye))


def _came_along(hand: Hand, first: Contact, second: Contact, parted: bool) -> bool:
    """Tell whether two contacts are with one object, which the video does not show lying still between them.

    An object that turns in the hand is easily lost from sight, and that looks as if it were let go. If the fingers
    seem to have `parted` meanwhile, it must have gone a good way.
    """
    item = first.item
    if item is None or item is not second.item or item.sight is None or item.seen is None:
        return False
    between = slice(first.end, second.start + 1)
    shift = _shift(hand, item, between)
    return shift > STATES.brought if parted else bool(shift > STATES.moved or not item.seen[between].all())


def _best_intervals(odds: Array, between: Array) -> list[tuple[int, int]]:
    """Choose the stretches, as first and last frames, whose `odds` (T, T) add up to most with those `between` them."""
    count = len(odds)
    arrived, left = np.zeros(count), np.full(count, -np.inf)  # the best totals before a start, and after an end
    ends_before, starts = np.full(count, -1), np.zeros(count, int)
    for frame in range(count):
        if (after_one := left + between[:, frame]).max() > 0:
            arrived[frame], ends_before[frame] = after_one.max(), after_one.argmax()
        starts[frame] = np.argmax(arrived + odds[:, frame])
        left[frame] = np.max(arrived + odds[:, frame])
    found, end = [], int(left.argmax()) if left.max() > 0 else -1
    while end >= 0:
        found.append((int(starts[end]), end))
        end = int(ends_before[starts[end]])
    return found[::-1]


def _item_odds(hand: Hand, item: Item | None) -> Array:
    """Weigh what an object says for a contact from each frame to each other (T, T), or in a shape that broadcasts."""
    if item is None:
        return np.array(-STATES.pause * 3 / 4)
    sights = unit(hand.rays[:, TIPS])
    if item.sight is not None:
        sights = sights - (item.sight - item.sight[0])[:, None]
    gaps = sight_gap(item.samples, hand.eye, sights).min(axis=1)
    apart = -0.5 * (gaps[:, None] / STATES.gap_sigma) ** 2
    if item.sight is not None:
        return apart + STATES.carrying * _carried(hand, item, gaps < STATES.near)
    if item.joint is not None:
        return apart + STATES.carrying * _driven(hand, item, gaps < STATES.near)
    return apart


def _carried(hand: Hand, item: Item, near: Array) -> Array:
    """Sum the metres (T, T) that a loose object moves with the hand, less those that the hand goes without it."""
    assert item.sight is not None and item.seen is not None
    distance = np.linalg.norm(item.centre - hand.eye)
    own, moved = (np.diff(smooth(path, hand.pace), axis=0) * distance for path in (unit(hand.pinch), item.sight))
    went, came, slipped = (np.linalg.norm(step, axis=1) for step in (own, moved, own - moved))
    # An object that moves may turn in the fingers, and a hand that stands still trembles.
    moving = np.where(np.diff(hand.aperture) > 0, np.maximum(came - slipped, 0), came)
    gain = np.where(came > went / 3, moving, (came - slipped) * (1 - hand.pause[1:] / 2))
    gain = np.where(near[1:] | near[:-1], gain, -np.maximum(went, came) * hand.seen[1:])
    total = np.cumsum([0, *np.where(item.seen[1:], gain, np.maximum(gain, 0) * item.seen[:-1])])
    return total - total[:, None]


def _driven(hand: Hand, item: Item, near: Array) -> Array:
    """Sum the metres (T, T) that a fingertip goes the way of a drawer or door, less those that it strays from it.

    The hand hides too much of such an object for the video to tell when it starts. But a contact that begins once it
    is seen to have moved has missed some of its travel.
    """
    assert item.joint is not None and isinstance(item.thing, Body) and item.thing.model.joint
    driven = np.full((len(hand), len(hand)), -np.inf)
    distance, tips = np.linalg.norm(item.centre - hand.eye), unit(hand.rays[:, INDEX_TIP])
    start, furthest = item.joint[0], item.joint[np.argmax(np.abs(item.joint - item.joint[0]))]
    slack = np.sign(furthest - start) * STATES.joint_slack / lever_arm(item.thing)
    values = np.linspace(start, np.clip(furthest + slack, *item.thing.model.joint.range), JOINT_STEPS)
    moves = item.along_joint(values)
    missed = np.clip(np.abs(item.joint - start) * lever_arm(item.thing) - STATES.joint_slack, 0, STATES.window)
    for frame in np.flatnonzero(near):
        aside = np.linalg.norm(np.cross(item.samples - hand.eye, tips[frame]), axis=1)
        beside = item.samples[aside < aside.min() + STATES.gap_sigma]
        point = beside[np.argmin(beside @ tips[frame])]
        way = unit(apply(moves, point) - hand.eye)
        off = np.linalg.norm((tips[frame:] - tips[frame])[:, None] - (way - way[0]), axis=-1) * distance
        gone = np.linalg.norm(way - way[0], axis=1)[off.argmin(axis=1)] * distance
        strayed = np.maximum(np.maximum.accumulate(off.min(axis=1) - gone / 10) - STATES.gap_sigma, 0)
        driven[frame, frame:] = gone - 2 * strayed - missed[frame]
    return driven
