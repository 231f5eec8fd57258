"""A hand's depth while it carries an object, which stays out of the others and ends on one."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from retarget.config import FIT, GRIPPER, STATES
from retarget.depth import best_sizes, prior_at
from retarget.grasps import LEVEL, UP
from retarget.hand import Hand, unit
from retarget.heights import HeightMap, Layout
from retarget.objects import Item
from retarget.states import Contact
from retarget.supports import fit_release
from wmbench.core.geometry import Array, apply, rotation_about_z, transform
from wmbench.core.robot.gripper import FINGER_TIP
from wmbench.core.scene.cloth import Cloth

HELD_POINTS = 160


@dataclass(frozen=True, eq=False)
class Carriage:
    sizes: Array  # (N,) of the hand
    after_from_before: Array | None = None  # (4, 4) the object's level motion, if it is let go
    lowering: float = 0.0  # m that it then still hangs over its support, although the video shows it set down


def carry(hand: Hand, contact: Contact, rays: Array, turned: Array, size: float, layout: Layout) -> Carriage:
    """Find the hand's sizes during a hold, and what becomes of the object.

    Args:
        hand: The hand.
        contact: Its hold, of N frames.
        rays: (N, 3) from the camera to the tool, for an adult's hand.
        turned: (N, 3, 3) how the tool has turned since the grasp.
        size: The hand's size at the grasp.
        layout: Where the objects then stand.
    """
    item, travel = contact.item, hand.travel[contact.frames]
    assert item is not None
    heights, others, place = layout.maps[item.number], layout.without(item.number), hand.eye + size * rays[0]
    held = _held_points(item, heights, place)
    last, moved, lowering, end, clearance = None, None, 0.0, place, np.zeros(len(rays))
    if contact.end < len(hand) - 1:
        prior, sight = prior_at(hand, [(contact.start, size)], contact.end), _rest_sight(hand, contact)
        falls = sight is None or _falls(hand, contact, sight)
        last, fall = fit_release(hand.eye, rays[-1], held @ turned[-1].T, sight, falls, others, prior)
        end, lowering = hand.eye + last * rays[-1], 0.0 if falls else float(np.clip(fall, 0, GRIPPER.lowering))
        rest = end + turned[-1] @ held[0] - fall * UP
        twist = rotation_about_z(np.arctan2(turned[-1, 1, 0] - turned[-1, 0, 1], turned[-1, 0, 0] + turned[-1, 1, 1]))
        moved = transform(rest - twist @ (place + held[0]), twist)
        # What comes to rest on another object has been lifted clear, though the hand's size may not show it.
        if others.height(rest) > others.table and not isinstance(item.thing, Cloth):
            from_ends = np.minimum(travel - travel[0], travel[-1] - travel) * size
            clearance = np.minimum(from_ends / 2, FIT.carrying_height)
    # A hand that goes from one place to another goes straight, but one that goes somewhere and comes back does not.
    direct = np.linalg.norm((end - place) * LEVEL) > FIT.direct * np.ptp(travel) * size
    hanging = np.einsum("nij,kj->nki", turned, held[1::3])
    mouths = others.mouths() if heights.hollow else np.empty((0, 3))

    def cost(ways: Array) -> Array:
        points = hand.eye + ways[:, :, None] + hanging[:, None]
        sunk = others.sunk(points).max(axis=-1)
        low = np.maximum(clearance[:, None] - points[..., 2].min(axis=-1) + others.table, 0)
        total = np.log1p((sunk / FIT.sight_sigma) ** 2) + (low / FIT.rest_sigma) ** 2 + _spill(points, turned, mouths)
        return total + _detour(hand.eye + ways, place, end) if direct else total

    return Carriage(best_sizes(rays, travel, size, last, cost), moved, lowering)


def _held_points(item: Item, heights: HeightMap, tool: Array) -> Array:
    """List points (K, 3) of an object from the `tool` (3,), its centre first. Of a cloth, only the pinch is rigid."""
    if isinstance(item.thing, Cloth):
        return np.array([[0, 0, 0], [0, 0, -FINGER_TIP / 3]])
    centre, points = apply(heights.now_from_start, item.centre), heights.samples(HELD_POINTS, np.array([0, 0, 0, 1]))
    return np.vstack([centre, centre + (points - centre) * [FIT.shrunk, FIT.shrunk, 1]]) - tool


def _spill(points: Array, turned: Array, mouths: Array) -> Array:
    """Cost a tipped vessel's `points` (N, K, P, 3) for its lip's distance from the `mouths` (M, 3) it is over."""
    if not len(mouths):
        return np.zeros(points.shape[:2])
    up = turned[:, :, 2]
    lip = np.einsum("npi,ni->np", points[:, 0], up + unit(up * LEVEL)).argmax(axis=1)
    off = np.linalg.norm(points[np.arange(len(up)), :, lip][..., None, :2] - mouths[:, :2], axis=-1)
    over = off.min(axis=1, keepdims=True) < mouths[:, 2] + STATES.moved
    nearest = np.where(over, off, np.inf).min(axis=-1)
    tipped = (up[:, 2:] < np.cos(GRIPPER.tilt[1])) & np.isfinite(nearest)
    return np.where(tipped, (np.minimum(nearest, 1) / FIT.rest_sigma) ** 2, 0)


def _detour(places: Array, first: Array, last: Array) -> Array:
    """Cost `places` (N, K, 3) for their level distance from the straight way, where any of a frame's K is near it."""
    way, offsets = (last - first) * LEVEL, (places - first) * LEVEL
    aside = np.linalg.norm(offsets - (offsets @ way / (way @ way)).clip(0, 1)[..., None] * way, axis=-1)
    return np.log1p((aside / FIT.detour_sigma) ** 2) * (aside.min(axis=1, keepdims=True) < FIT.detour_sigma)


def _rest_sight(hand: Hand, contact: Contact) -> Array | None:
    """Find the direction (3,) in which the object is seen once the hand has let go of it and moved off."""
    item = contact.item
    if item is None or item.sight is None or item.seen is None:
        return None
    after = hand.within(contact.end, 3 * STATES.window)
    later = item.sight[after][-2:][item.seen[after][-2:]]
    return unit(later.mean(axis=0)) if len(later) else None


def _falls(hand: Hand, contact: Contact, later: Array) -> bool:
    """Tell whether the object, which is seen in the direction `later` (3,), has gone down since it was let go."""
    item = contact.item
    assert item is not None and item.sight is not None
    return bool((item.sight[contact.end] - later)[2] * np.linalg.norm(item.centre - hand.eye) > STATES.moved / 2)
