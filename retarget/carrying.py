"""A hand's depth while it carries an object, which stays out of the others, and when it leaves it at rest on one."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from retarget.config import FINGER_TIP, FIT, GRIPPER, HAND, STATES
from retarget.depth import SizePrior, best_sizes, prior_at, steps_of
from retarget.grasps import LEVEL, UP
from retarget.hand import INDEX_TIP, THUMB_TIP, Hand, unit
from retarget.heights import HeightMap, Layout, level_turn
from retarget.objects import Item
from retarget.peaks import find_peaks
from retarget.states import Contact
from wmbench.core.geometry import Array, apply, transform
from wmbench.core.scene.cloth import Cloth

HELD_POINTS = 160
ASIDE = np.linspace(-0.012, 0.012, 7)  # m across the line of sight, for what the twin and the video disagree by
BEARING = 0.004  # m; points of the underside that are this near to a surface bear the object
REACH = 3.5  # sigmas of the hand's size, as far as a resting place is looked for


@dataclass(frozen=True, eq=False)
class Release:
    """What a video shows as a hand lets go of an object."""

    sight: Array | None = None  # (3,) the direction in which the object's centre is seen afterwards, if it is
    falls: bool = True  # whether it is left open that the object falls
    in_view: bool = False  # whether a fingertip shows, so that nothing stands in front of it
    vanishes: bool = False  # whether the object was followed until then, and is not seen again


def fit_carry(
    hand: Hand, contact: Contact, rays: Array, turned: Array, size: float, layout: Layout
) -> tuple[Array, Array | None, float]:
    """Find the hand's sizes (N,) during a hold, and the `after_from_before` and `lowering` of its `Segment`.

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
    held, soft = _held_points(item, heights, place), isinstance(item.thing, Cloth)
    last, moved, lowering, end, clearance = None, None, 0.0, place, np.zeros(len(rays))
    if contact.end < len(hand) - 1 and not contact.passed_on:
        prior = prior_at(hand, [(contact.start, size)], contact.end)
        shown = _watch_release(hand, item, contact.end)
        last, fall = fit_release(hand.eye, rays[-1], held @ turned[-1].T, shown, others, prior)
        end, lowering = hand.eye + last * rays[-1], 0.0 if shown.falls else float(np.clip(fall, 0, GRIPPER.lowering))
        rest = end + turned[-1] @ held[0] - fall * UP
        twist = level_turn(turned[-1])
        moved = transform(rest - twist @ (place + held[0]), twist)
        # What comes to rest on another object has been lifted clear, though the hand's size may not show it.
        if others.height(rest) > others.table and not soft:
            from_ends = np.minimum(travel - travel[0], travel[-1] - travel) * size
            clearance = np.minimum(from_ends / 2, FIT.carrying_height)
    # A hand that goes from one place to another goes straight, but one that goes somewhere and comes back does not.
    direct = np.linalg.norm((end - place) * LEVEL) > FIT.direct * np.ptp(travel) * size
    hanging = np.einsum("nij,kj->nki", turned, held[1::3])
    lowest = find_peaks(-unit(rays)[:, 2] * np.linalg.norm(place - hand.eye), -np.inf, FIT.dip)
    dips = [at for at in lowest if hand.pause[contact.start + at] > STATES.pausing and not soft]
    mouths = others.mouths() if heights.hollow else np.empty((0, 3))

    def cost(ways: Array) -> Array:
        points = hand.eye + ways[:, :, None] + hanging[:, None]
        sunk = others.sunk(points).max(axis=-1)
        low = np.maximum(clearance[:, None] - points[..., 2].min(axis=-1) + others.table, 0)
        total = np.log1p((sunk / FIT.sight_sigma) ** 2) + (low / FIT.rest_sigma) ** 2
        total += _spill_cost(points, turned, mouths)
        total[dips] += _hover_cost(points[dips], others) * (
            HAND.pace / steps_of(travel)[dips, None]
        )  # each counts once
        return total + _detour_cost(hand.eye + ways, place, end) if direct else total

    return best_sizes(rays, travel, size, last, cost, free=True), moved, lowering


def _hover_cost(points: Array, others: Layout) -> Array:
    """Cost a held object's `points` (N, K, P, 3) for their gap to what is beneath them, where they touch down."""
    gaps = np.percentile(points[..., 2] - others.height(points), FIT.sinking, axis=-1)
    return np.minimum((gaps / FIT.sight_sigma) ** 2, FIT.worst_cost)


def _held_points(item: Item, heights: HeightMap, tool: Array) -> Array:
    """List points (K, 3) of an object from the `tool` (3,), its centre first. Of a cloth, it is the fold below."""
    if isinstance(item.thing, Cloth):
        return np.array([[0, 0, 0], [0, 0, -FINGER_TIP - 2 * item.thing.thickness]])
    centre, points = apply(heights.now_from_start, item.centre), heights.samples(HELD_POINTS, np.array([0, 0, 0, 1]))
    return np.vstack([centre, centre + (points - centre) * [FIT.shrunk, FIT.shrunk, 1]]) - tool


def _spill_cost(points: Array, turned: Array, mouths: Array) -> Array:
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


def _detour_cost(places: Array, first: Array, last: Array) -> Array:
    """Cost `places` (N, K, 3) for their level distance from the straight way, where any of a frame's K is near it."""
    way, offsets = (last - first) * LEVEL, (places - first) * LEVEL
    aside = np.linalg.norm(offsets - (offsets @ way / (way @ way)).clip(0, 1)[..., None] * way, axis=-1)
    return np.log1p((aside / FIT.detour_sigma) ** 2) * (aside.min(axis=1, keepdims=True) < FIT.detour_sigma)


def _watch_release(hand: Hand, item: Item, frame: int) -> Release:
    """Gather what the video shows of a release at `frame`."""
    after, tips = hand.within(frame, 3 * STATES.window), hand.eye + hand.rays[:, [THUMB_TIP, INDEX_TIP]]
    in_view = hand.skin is not None and bool(hand.skin.covered(tips)[frame] > 0)
    if item.sight is None or item.seen is None:
        return Release(in_view=in_view)
    if not item.seen[after][-2:].any():
        return Release(in_view=in_view, vanishes=not item.seen[after.stop - 1 :].any() and after.stop < len(hand))
    later = unit(item.sight[after][-2:][item.seen[after][-2:]].mean(axis=0))
    falls = (item.sight[frame] - later)[2] * np.linalg.norm(item.centre - hand.eye) > STATES.moved / 2
    return Release(later, bool(falls), in_view)


def fit_release(
    eye: Array, ray: Array, held: Array, shown: Release, others: Layout, prior: SizePrior
) -> tuple[float, float]:
    """Find the hand's size as it lets go, and how many metres the object then falls.

    Args:
        eye: (3,) where the camera is.
        ray: (3,) from there to the tool, for an adult's hand.
        held: (K, 3) points of the object, from the tool. The first is its centre.
        shown: What the video shows of it.
        others: What the object can come to rest on.
        prior: The hand's size, as earlier contacts tell it.
    """
    sight = shown.sight
    spread = min(REACH * prior.sigma, 2 * FIT.deviation)
    sizes = prior.size * np.exp(np.arange(-spread, spread, FIT.step / np.linalg.norm(ray) / prior.size))
    centres, shape = eye + sizes[:, None] * ray + held[0], held[1:] - held[0]
    side = unit(np.cross(UP, ray))
    # Resting places are sought under the object's own line of sight, which is surer than the fingers'.
    line = centres if sight is None else eye + sight * np.linalg.norm(centres - eye, axis=1, keepdims=True)
    places = line[:, None] + ASIDE[:, None] * side
    gaps = places[..., None, 2] + shape[:, 2] - others.height(places[..., None, :] + shape)
    rests = places - gaps.min(axis=-1)[..., None] * UP
    cost = FIT.toppling * _topples(shape, gaps - gaps.min(axis=-1, keepdims=True) < BEARING)
    cost = cost + FIT.bare_table * (others.height(rests) <= others.table)
    if shown.vanishes:
        cost = cost + FIT.hiding * ~others.hides(eye, rests[:, len(ASIDE) // 2, None])
    if sight is None:
        cost = cost + (ASIDE / FIT.sight_sigma) ** 2
    else:
        cost = cost + (np.linalg.norm(np.cross(rests - eye, sight), axis=-1) / FIT.sight_sigma) ** 2
    rests, cost = rests.reshape(-1, 3), cost.ravel()
    # For each size and each resting place: the object hangs over that place, and not below it.
    off = centres[:, None] - rests
    misfit = np.sum((off * LEVEL) ** 2, axis=-1) / FIT.over_sigma**2
    high = (off[..., 2] / FIT.rest_sigma) ** 2
    misfit += np.where(shown.falls & (off[..., 2] > 0), np.minimum(high / 9, FIT.toppling / 2), high)
    behind = shown.in_view & others.hides(eye, centres - held[0] + FIT.touching * UP)  # some of a finger shows
    total = cost + misfit + (prior.cost(sizes) + FIT.hiding * behind)[:, None]
    at, rest = np.unravel_index(total.argmin(), total.shape)
    return float(sizes[at]), float(centres[at, 2] - rests[rest, 2])


def _topples(shape: Array, bearing: Array) -> Array:
    """Tell whether (...) the points of `shape` (K, 3) that are `bearing` (..., K) all lie to one side of its centre."""
    angles = np.linspace(0, 2 * np.pi, 8, endpoint=False)
    outward = shape[:, :2] @ np.array([np.cos(angles), np.sin(angles)]) > -BEARING
    return ~(bearing.astype(np.float32) @ outward.astype(np.float32) > 0).all(axis=-1)
