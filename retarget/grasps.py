"""How far along their lines of sight a thumb and a finger must be, to have an object between them."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from retarget.config import FINGER_TIP, FIT, GRIPPER, HAND, MAX_OPENING, STATES
from retarget.depth import SizePrior, sizes_near
from retarget.hand import INDEX_TIP, MIDDLE_TIP, THUMB_TIP, Hand, unit
from retarget.heights import HeightMap, Layout
from retarget.keypoints import THUMB
from retarget.objects import sight_gap
from retarget.smoothing import smoothstep
from wmbench.core.geometry import Array, rotation_about_z

LEVEL, UP = np.array([1.0, 1.0, 0.0]), np.array([0.0, 0.0, 1.0])
FINGERS = {INDEX_TIP: 0.0, MIDDLE_TIP: FIT.middle_grasp}  # the cost of each as the one that opposes the thumb
KNUCKLE_SHARE = 0.15  # of the line between the knuckles that is added to that between the tips, which may meet
ALONG = np.linspace(-0.06, 0.06, 81)  # m from the tool centre, on the closing axis
ACROSS = np.array([-0.007, 0.0, 0.007])  # m, over the width of a pad
HALF_OPENINGS = (0.048, 0.04, 0.032, 0.024, 0.016)  # m on the way in; the first is to find what is nearly too wide
YAWS = np.radians([-45, -30, -15, 15, 30, 45])  # of the pads from the line between the digits
AROUND = np.array([rotation_about_z(eighth * np.pi / 4)[0] for eighth in range(8)])  # level directions
FINGER_THICKNESS = 0.01  # m, at its tip


@dataclass(frozen=True, eq=False)
class Grasp:
    digits: Array  # (T, 2, 3) rays to the tips of the thumb and of the finger that opposes it
    size: float
    heading: Array  # (3,) the level direction from thumb to finger
    opening: float  # m, on the way in
    width: float  # m of the object between the fingers
    cost: float


def fit_grasp(hand: Hand, frame: int, heights: HeightMap, others: Layout, prior: SizePrior) -> Grasp | None:
    """Find the grasp of a rigid object that fits best, or None if the picture shows that the digits do not hold it."""
    found = [grasp for finger in FINGERS for grasp in _fit_digits(hand, frame, finger, heights, others, prior)]
    return min((grasp for grasp in found if grasp.cost < FIT.worst_cost), key=lambda grasp: grasp.cost, default=None)


def _fit_digits(
    hand: Hand, frame: int, finger: int, heights: HeightMap, others: Layout, prior: SizePrior
) -> list[Grasp]:
    """List the grasps by the thumb and one finger that are worth comparing."""
    points, digits = heights.samples(1500, np.linspace(0, 1, 7)), hand.digits(frame, finger)
    tips = digits[frame]
    ray = pinch_rays(tips[None], np.eye(3)[None])[0]
    sizes = sizes_near(ray, hand.eye, points)
    closing = _still_closing(hand, frame, finger) * np.median([*sizes, 1]) / 2
    settled = sight_gap(points, hand.eye, tips).max() - closing
    if not len(sizes) or settled > FIT.touching + HAND.flesh * np.median(sizes):
        return []
    places, line = hand.eye + sizes[:, None] * ray, closing_line(hand, frame, finger)

    def fit(deeper: float, yaw: float) -> Grasp:
        shift = deeper * FIT.finger_depth_sigma / np.median(sizes) * unit(ray)
        heading = rotation_about_z(yaw) @ unit((line + shift) * LEVEL)
        flesh = abs((tips[1] - tips[0] + shift) @ heading) - 2 * HAND.flesh
        costs, widths = _costs(hand.eye, points, places, heading, sizes * flesh, heights, others)
        costs = costs + prior.cost(sizes) + deeper**2 + (yaw / FIT.yaw_sigma) ** 2 + FINGERS[finger]
        way, at = divmod(int(costs.argmin()), len(sizes))
        opening = min(2 * HALF_OPENINGS[way], MAX_OPENING)
        return Grasp(digits, sizes[at], heading, opening, widths[way, at], costs[way, at])

    # The tracker guesses how much deeper one digit is than the other, and that turns the line between them.
    along_line = {deeper: fit(deeper, 0.0) for deeper in np.linspace(-2, 2, 9)}
    best = min(along_line, key=lambda deeper: along_line[deeper].cost)
    # Round, soft digits hold at a slant, where flat pads would twist the object or squeeze it out. Turning the pads
    # may improve a grasp, but must not make one of a miss.
    yaws = YAWS if along_line[best].cost < FIT.worst_cost else ()
    return [along_line[best], *(fit(best, yaw) for yaw in yaws)]


def fit_pinch(hand: Hand, frame: int, cloth: HeightMap, table: float, prior: SizePrior) -> Grasp | None:
    """Find where the fingertips rest on a cloth, or None if their line of sight misses it."""
    ray = hand.pinch[frame]
    heights = FINGER_TIP + FIT.sight_sigma * np.linspace(-1, 2, 13)  # of the fingertips, over the table
    sizes = (table + heights - hand.eye[2]) / min(ray[2], -1e-6)
    around = (hand.eye + sizes[:, None] * ray)[:, None] + FIT.pinch_inset * AROUND
    off = np.mean(cloth.span(around)[1] < table, axis=1)
    at = np.argmin(((heights - FINGER_TIP) / FIT.sight_sigma) ** 2 + FIT.worst_cost * off + prior.cost(sizes))
    size, cost = float(sizes[at]), float(prior.cost(sizes[at]))
    on_it = sight_gap(cloth.samples(1500, np.ones(1)), hand.eye, ray) < FIT.touching + FINGER_TIP
    if not (on_it and HAND.sizes[0] <= size <= HAND.sizes[1] and cost < FIT.worst_cost):
        return None
    heading = unit(closing_line(hand, frame, INDEX_TIP) * LEVEL)
    return Grasp(hand.rays[:, [THUMB_TIP, INDEX_TIP]], size, heading, MAX_OPENING, 0.0, cost)


def grazes(eye: Array, points: Array, places: Array, headings: Array, under: Array, over: Array) -> Array:
    """Tell which (N,) `places` (N, 3) only graze an object's top or far corner, along level `headings` (N, 3).

    From the `eye`, a hand that works too high lines up with that corner, and hardly any hand aims for it.
    `points` (K, 3) stand for the object, and `under` and `over` (N, ...) are its heights on the line of each heading.
    """
    axes = np.broadcast_to(headings, places.shape)
    sideways = np.cross(UP, axes)
    away = sideways * np.sign(np.sum(sideways * (places - eye), axis=1, keepdims=True))
    along, across = (way @ points.T - np.sum(way * places, axis=1, keepdims=True) for way in (axes, away))
    ends = np.array([np.where(np.abs(along) < FIT.corner, way * across, -1).max(axis=1) for way in (1, -1)])
    bottom, top = under.reshape(len(places), -1).min(axis=1), over.reshape(len(places), -1).max(axis=1)
    side, bite, middle = ends[0], top - places[:, 2], (top - bottom) / 2
    enough = np.minimum(FIT.corner_share * (ends.mean(axis=0) + FIT.corner_top * middle), FIT.corner)
    return (side + FIT.corner_top * bite < enough) | (bite < np.minimum(middle - FINGER_TIP, FIT.bite[0] / 2))


def square_to_wall(heights: HeightMap, place: Array, grasp: Grasp) -> Array:
    """Tilt a grasp's heading (3,) square to a thin wall that leans, which flat pads would else stand upright."""
    offsets = heights.samples(20000, np.linspace(0, 1, 7)) - place
    along, across, up = np.array([grasp.heading, np.cross(UP, grasp.heading), UP]) @ offsets.T
    near = (np.abs(along) < grasp.opening / 2) & (np.abs(across) < ACROSS[-1]) & (np.abs(up) < FIT.bite[1])
    if grasp.width > FINGER_THICKNESS or near.sum() < 10 or np.ptp(up[near]) < FIT.bite[0]:
        return grasp.heading
    slope = np.polyfit(up[near], along[near], 1)[0]
    return unit(grasp.heading - np.clip(slope, -GRIPPER.most_roll, GRIPPER.most_roll) * UP)


def pinch_rays(tips: Array, turned: Array) -> Array:
    """Follow the middle (N, 3) between two digits' `tips` (N, 2, 3), of a hand that has `turned` (N, 3, 3).

    A digit behind the object is hidden, and a tracker draws it anywhere. So the nearer one counts for more: the
    middle is level with it, and moves with it.
    """
    middle = tips[0].mean(axis=0)
    weights = 0.5 + np.array([0.5, -0.5]) * occlusion(tips[0])
    middle[2] = weights @ tips[0, :, 2]
    return np.einsum("d,ndi->ni", weights, tips + np.einsum("nij,dj->ndi", turned, middle - tips[0]))


def occlusion(tips: Array) -> float:
    """Tell how far the second of two `tips` (2, 3) is behind the first, from 0 to 1, or the first behind it, to -1."""
    line = (tips[1] - tips[0]) * LEVEL
    cosine = line @ unit(tips.mean(axis=0) * LEVEL) / max(np.linalg.norm(line), 4 * HAND.flesh)
    return float(np.sign(cosine) * smoothstep(abs(cosine), *GRIPPER.hidden))


def closing_line(hand: Hand, frame: int, finger: int) -> Array:
    """Estimate the vector (3,) from the thumb to a finger. Tips that meet slide past, so wider ones count more."""
    rays = hand.rays[hand.within(frame, -STATES.window / 2)]
    lines = rays[:, finger] - rays[:, THUMB_TIP] + KNUCKLE_SHARE * (rays[:, finger - 2] - rays[:, THUMB[1]])
    return np.average(lines, axis=0, weights=np.sum(lines**2, axis=1) + 1e-12)


def _still_closing(hand: Hand, frame: int, finger: int) -> float:
    rays = hand.rays[hand.within(frame, GRIPPER.settling)]
    apart = np.linalg.norm(rays[:, finger] - rays[:, THUMB_TIP], axis=1)
    return float(apart[0] - apart.min())


def _costs(
    eye: Array, samples: Array, places: Array, heading: Array, spans: Array, heights: HeightMap, others: Layout
) -> tuple[Array, Array]:
    """Cost each way in (W, N) for the tool at `places` (N, 3), and give the widths (W, N) that it would close on.

    `samples` (K, 3) stand for the object, and `spans` (N,) are the distances between the digits' skins.
    """
    points = places[:, None, None] + ACROSS[:, None, None] * np.cross(UP, heading) + ALONG[:, None] * heading
    (under, over), height = heights.span(points), places[:, 2]
    solid = (over > points[..., 2] - FINGER_TIP / 2) & (under < points[..., 2] + FINGER_TIP)
    crowded = others.height(points) > np.maximum(points[..., 2] - FINGER_TIP / 2, others.table)
    floor, grazing = others.height(places), grazes(eye, samples, places, heading, under, over)
    costs, widths = [], []
    for half in HALF_OPENINGS:
        held = solid & (np.abs(ALONG) <= half)
        pads = held.any(axis=-1)
        first, last = np.where(held, ALONG, 1).min(axis=-1), np.where(held, ALONG, -1).max(axis=-1)
        low, high = first.min(axis=-1), last.max(axis=-1)
        slant = np.where(pads, first - low[:, None] + high[:, None] - last, 0).max(axis=-1)
        top = np.where(held, over, -1).max(axis=(1, 2))
        bite, enough = top - height, np.minimum(FIT.bite[0], top - np.minimum(floor, top) - FINGER_TIP)
        fingers = np.abs(np.abs(ALONG) - min(half, MAX_OPENING / 2) - FINGER_THICKNESS / 2) <= FINGER_THICKNESS / 2
        cost = (
            ((low + high) / 2 / FIT.centre_sigma) ** 2
            + (slant / FIT.square_sigma) ** 2
            + (~pads).sum(axis=-1)
            + (np.maximum(high - low - spans, 0) / FIT.hidden_sigma) ** 2
            + (np.maximum(spans - (high - low) - FIT.hidden_sigma, 0) / FIT.hidden_sigma) ** 2 * 2
            + (np.maximum(enough - bite, 0) / FIT.bite_sigma) ** 2
            + (np.maximum(bite - FIT.bite[1], 0) / FIT.bite_sigma / 2) ** 2
            + (np.maximum(others.table + FINGER_TIP - height, 0) / FIT.bite_sigma) ** 2
            + FIT.clash * ((solid | crowded) & fingers).any(axis=(1, 2))
            + max(1 - 2 * half / MAX_OPENING, 0)
        )
        through = (solid & (np.abs(ALONG) > half) & (np.abs(ALONG) <= half + FINGER_THICKNESS / 2)).any(axis=(1, 2))
        costs.append(np.where((pads.sum(axis=-1) > 1) & ~through & ~grazing, cost, np.inf))
        widths.append(high - low)
    return np.array(costs), np.array(widths)
