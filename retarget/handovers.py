"""When one hand passes an object to the other. Both then stand still, so neither's own contact is timed well."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

import numpy as np

from retarget.config import STATES
from retarget.hand import Hand, unit
from retarget.states import Contact
from wmbench.core.geometry import Array


def join_handovers(
    giver: Hand, given: list[Contact], taker: Hand, taken: list[Contact]
) -> tuple[list[Contact], list[Contact]]:
    """Make two hands' contacts overlap, wherever the taker comes to an object that the giver holds out.

    Only their times change. Fingers that part too soon still drop it.
    """
    given, taken = list(given), list(taken)
    for (one, first), (other, second) in product(enumerate(given), enumerate(taken)):
        if (
            given[one].passed_on
            or (second.item and first.item not in (second.item, *second.rivals))
            or second.end <= first.end
        ):
            continue
        since = max(first.start, taken[other - 1].end + 1 if other else 0)
        until = min(second.end, given[one + 1].start - 1 if one + 1 < len(given) else len(giver))
        if len(meeting := _find_meeting(giver, first, taker, second, np.arange(since, until))) > 1:
            apertures = taker.aperture[meeting[:-1]]
            closed = int(meeting[np.argmax(apertures < apertures.min() + STATES.opening_by[0])])
            given[one] = replace(first, end=max(int(meeting[-1]), first.end), passed_on=True)
            taken[other] = Contact(closed, second.end, first.item, taken_over=True)
    return given, taken


def _find_meeting(giver: Hand, first: Contact, taker: Hand, second: Contact, frames: Array) -> Array:
    """Select the `frames` in which both hands pause at an object that the giver has brought, and has not let go."""
    if first.item is None or first.item.jointed or second.start <= first.start or not len(frames):
        return frames[:0]
    carried = unit(giver.pinch) - unit(giver.pinch[first.start])
    distance = np.linalg.norm(first.item.centre - giver.eye)
    away = np.linalg.norm(carried, axis=1) * distance > STATES.brought
    # The giver may have turned the object any way round.
    length = np.linalg.norm(np.ptp(first.item.samples, axis=0))
    near = np.linalg.norm(unit(taker.pinch) - unit(giver.pinch), axis=1) * distance < length
    holds = giver.aperture < giver.aperture[first.end] + STATES.wide[0]
    still = np.minimum(giver.pause, taker.pause) > STATES.pausing
    found = frames[(near & away & holds & still)[frames] & away[second.start]]
    return max(np.split(found, np.flatnonzero(np.diff(found) > 1) + 1), key=len)  # the taker may first wait nearby
