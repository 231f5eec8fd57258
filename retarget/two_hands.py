"""Depths that two hands tell each other: they carry one object together, or bring two objects to meet."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from retarget.config import FIT, STATES
from retarget.depth import best_sizes
from retarget.grasps import LEVEL
from retarget.hand import Hand, unit
from retarget.heights import Layout
from retarget.segments import Segment
from wmbench.core.geometry import Array, apply, invert, transform
from wmbench.core.scene.cloth import Cloth

FAR_END = 0.6  # share of the farthest that an object reaches from the hand, beyond which its far end begins


def follow_partner(hand: Hand, own: Segment, other_hand: Hand, other: Segment, layout: Layout) -> Segment:
    """Slide a hold along its lines of sight to suit the `other` hand's, which overlaps it. `layout` is before both."""
    frames = np.arange(max(own.contact.start, other.contact.start), min(own.contact.end, other.contact.end) + 1)
    item, theirs = own.contact.item, other.contact.item
    if not (len(frames) and own.kind == other.kind == "hold" and item and theirs) or item.jointed or theirs.jointed:
        return own
    at, places = frames - own.contact.start, own.world_from_tool[:, :3, 3]
    partner = other.world_from_tool[frames - other.contact.start, :3, 3]
    if item is theirs:
        wanted, weights = partner + places[at[0]] - partner[0], np.full(len(at), not isinstance(item.thing, Cloth))
    else:
        end, their_end = _far_end(own, layout)[at], _far_end(other, layout)[frames - other.contact.start]
        gap = np.linalg.norm(np.cross(their_end - hand.eye, unit(end - hand.eye)), axis=1)
        still = np.minimum(hand.pause, other_hand.pause)[frames] > STATES.pausing
        away = np.linalg.norm(places[at, None] - places[[0, -1]], axis=-1).min(axis=1) > STATES.brought
        wanted, weights = places[at] + their_end - end, still & away & (gap < FIT.meeting)
    if not weights.any():
        return own
    rays = (places - hand.eye) / own.sizes[:, None]

    def cost(ways: Array) -> Array:
        total = np.zeros(ways.shape[:2])
        off = (hand.eye + ways[at] - wanted[:, None]) * LEVEL
        total[at] = weights[:, None] * np.sum(off**2, axis=-1) / FIT.over_sigma**2
        return total

    last = own.sizes[-1] if own.contact.end < len(hand) - 1 else None
    sizes = best_sizes(rays, hand.travel[own.contact.frames], own.sizes[0], last, cost, free=True)
    poses = transform(hand.eye + sizes[:, None] * rays, own.world_from_tool[:, :3, :3])
    return replace(own, world_from_tool=poses, sizes=sizes)


def _far_end(held: Segment, layout: Layout) -> Array:
    """Follow the middle (N, 3) of the part of a held object that is furthest from the hand."""
    assert held.contact.item
    points, first = layout.maps[held.contact.item.number].samples(200, np.full(1, 0.5)), held.world_from_tool[0]
    reach = np.linalg.norm(points - first[:3, 3], axis=1)
    return apply(held.world_from_tool @ invert(first), points[reach > FAR_END * reach.max()].mean(axis=0))
