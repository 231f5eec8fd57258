"""The segment of the gripper's path that one contact makes: a hold, a push or a press."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from retarget.carrying import fit_carry
from retarget.config import FINGER_TIP, FIT, GRIPPER, HAND, MAX_OPENING, STATES
from retarget.depth import SizePrior, best_sizes, prior_at
from retarget.grasps import LEVEL, UP, Grasp, closing_line, fit_grasp, fit_pinch, occlusion, pinch_rays, square_to_wall
from retarget.hand import INDEX_TIP, MIDDLE_TIP, Hand, unit
from retarget.heights import HeightMap, Layout
from retarget.objects import Item
from retarget.orientation import choose_rotation, measure_turns
from retarget.pushes import RADIUS, Push, fit_push
from retarget.smoothing import smoothstep
from retarget.states import JOINT_STEPS, Contact
from wmbench.core.geometry import Array, apply, transform
from wmbench.core.scene.cloth import Cloth
from wmbench.core.scene.scene import Body

STILL = np.eye(3)[None]


@dataclass(frozen=True, eq=False)
class Segment:
    kind: Literal["hold", "push", "press"]
    contact: Contact
    world_from_tool: Array  # (N, 4, 4) in the contact's frames
    opening: Array  # (N,) m
    sizes: Array  # (N,) of the hand
    arriving: float = 0.0  # m of opening before it, and
    leaving: float = 0.0  # after it
    run_up: Array | float = 0.0  # (3,) m from its first place to where the gripper comes down
    after_from_before: Array | None = None  # (4, 4) what it does to the object, as far as that is a level motion
    lowering: float = 0.0  # m from its last place down to where the gripper opens, with the object on its support


def plan_segment(hand: Hand, contact: Contact, layout: Layout, prior: SizePrior) -> Segment | None:
    """Make a contact a hold if two digits have the object between them, or a push if a fingertip is behind it."""
    item = contact.item
    assert item is not None
    heights, others = layout.maps[item.number], layout.without(item.number)
    if isinstance(item.thing, Cloth):
        grasp = fit_pinch(hand, contact.start, heights, layout.table, prior)
        return _plan_hold(hand, contact, item, grasp, layout) if grasp else None
    start, grasp = _best_grasp(hand, contact.start, heights, others, prior)
    push = fit_push(hand, contact.start, heights, others, prior, _push_way(hand, contact, item)) if item.moves else None
    pushes_joint = push and grasp and item.jointed and push.cost + FIT.clash / 2 < grasp.cost
    if grasp and not (pushes_joint or (push and hand.points(contact.frames))):
        held = _plan_hold(hand, replace(contact, start=start), item, grasp, layout)
        if _is_still_held(hand, held, item):
            return _plan_hold(hand, replace(held.contact, end=len(hand) - 1), item, grasp, layout)
        return held
    return _plan_push(hand, contact, item, push, layout) if push else None


def _is_still_held(hand: Hand, held: Segment, item: Item) -> bool:
    """Tell whether a release is a misreading: the object stays at the hand to the end, with nothing near to bear it."""
    start, end = held.contact.start, held.contact.end
    if item.sight is None or item.seen is None or not (item.seen[-1] and hand.seen[-1]) or held.contact.passed_on:
        return False
    slipped = np.ptp((item.sight - unit(hand.pinch))[end:], axis=0).max() * np.linalg.norm(item.centre - hand.eye)
    resized = prior_at(hand, [(start, held.sizes[0])], end).cost(held.sizes[-1])
    return bool(end < len(hand) - 1 and slipped < STATES.brought and resized > FIT.unborne)


def _best_grasp(
    hand: Hand, frame: int, heights: HeightMap, others: Layout, prior: SizePrior
) -> tuple[int, Grasp | None]:
    """Fit a grasp at `frame`, or a moment earlier if that fits much better: closing fingers hide and nudge things."""
    found = [(frame, fit_grasp(hand, frame, heights, others, prior))]
    if found[0][1] is None or found[0][1].cost > FIT.clash:
        first = hand.within(frame, -STATES.moved).start
        earlier = {first + int(hand.aperture[first : frame + 1].argmax()), (first + frame) // 2} - {frame}
        found += [(at, fit_grasp(hand, at, heights, others, prior)) for at in sorted(earlier)]
    return min(found, key=lambda one: one[1].cost + FIT.clash / 2 * (one[0] != frame) if one[1] else np.inf)


def plan_press(hand: Hand, contact: Contact, push: Push, layout: Layout) -> Segment:
    """Put the shut gripper where a fingertip rests on an object's top."""
    place = hand.eye + push.size * hand.rays[contact.start, INDEX_TIP]
    heading = unit(closing_line(hand, contact.start, INDEX_TIP) * LEVEL)
    rotation = choose_rotation([heading, np.cross(UP, heading)], place[None], 0.0, layout, STILL, 0.0)
    count = contact.end + 1 - contact.start
    return Segment("press", contact, transform([place] * count, rotation), np.zeros(count), np.full(count, push.size))


def _plan_hold(hand: Hand, contact: Contact, item: Item, grasp: Grasp, layout: Layout) -> Segment:
    frames = contact.frames
    others, travel, tips = layout.without(item.number), hand.travel[frames], grasp.digits[frames]
    hidden = abs(occlusion(tips[0]))
    turned = STILL.repeat(len(tips), 0) if item.jointed else measure_turns(hand, frames, grasp.heading, hidden)
    rays = pinch_rays(tips, turned)
    place = hand.eye + grasp.size * rays[0]
    if item.jointed:
        sizes, moves = _along_joint(hand.eye, rays, travel, grasp.size, item)
        turned, moved, lowering = moves[:, :3, :3], moves[-1], 0.0
    else:
        sizes, moved, lowering = fit_carry(hand, contact, rays, turned, grasp.size, layout)
    soft = isinstance(item.thing, Cloth)
    heading = grasp.heading if soft else square_to_wall(layout.maps[item.number], place, grasp)
    obstacles, most_roll = (others, 0.0) if soft else (layout, GRIPPER.most_roll)
    rotation = choose_rotation([heading], place[None], grasp.opening, obstacles, turned, most_roll)
    # The index or a middle finger beside it may close further than the one that was fitted.
    fingers = np.concatenate([tips[:, 1:], hand.rays[frames][:, [INDEX_TIP, MIDDLE_TIP]]], axis=1)
    apart = np.abs(np.einsum("nfi,ni->nf", fingers - tips[:, :1], turned @ grasp.heading))
    beside = np.linalg.norm(fingers - tips[:, 1:], axis=-1) < HAND.misplaced
    apertures = np.where(beside, apart, np.inf).min(axis=1) * sizes
    poses = transform(hand.eye + sizes[:, None] * rays, turned @ rotation)
    if soft:  # a gripper takes hold of a cloth only by pressing it onto the table
        pressing = place[2] - layout.table - FINGER_TIP / 3
        poses[:, 2, 3] -= pressing * np.interp(travel - travel[0], (0, STATES.window), (1, 0))
    leaving = min(grasp.width + GRIPPER.clearance, grasp.opening) if grasp.width else grasp.opening
    # A tracker draws a hidden digit near the others, so the gap that it reports is no evidence of a grip.
    unclosed = 1 - smoothstep(hand.closing(contact.start), *GRIPPER.closed_by)
    opening = squeeze(apertures + unclosed * (GRIPPER.squeeze / 2 + hidden * MAX_OPENING), travel, grasp.size)
    return Segment("hold", contact, poses, opening, sizes, grasp.opening, leaving, 0.0, moved, lowering)


def squeeze(apertures: Array, travel: Array, size: float) -> Array:
    """Turn a holding hand's `apertures` (N,) into the gripper's openings. No object has a say in them."""
    margin = GRIPPER.squeeze * np.sqrt(size)  # the flesh grows with a hand, and the tolerance does not
    grip = np.minimum.accumulate(apertures)
    grip = np.minimum(grip, grip[np.searchsorted(travel, travel[0] + GRIPPER.settling, side="right") - 1])
    wander = GRIPPER.wander + np.maximum(apertures - grip, 0) * (travel - travel[0] <= GRIPPER.settling)
    return np.clip(np.maximum(grip, apertures - wander) - margin, 0, MAX_OPENING)


def _plan_push(hand: Hand, contact: Contact, item: Item, push: Push, layout: Layout) -> Segment:
    travel, rays = hand.travel[contact.frames], hand.rays[contact.frames][:, push.tips].mean(axis=1)
    if item.jointed:
        sizes, moves = _along_joint(hand.eye, rays, travel, push.size, item)
    else:
        level = push.size * rays[0, 2]
        sizes = best_sizes(rays, travel, push.size, None, lambda ways: ((ways[..., 2] - level) / FIT.sight_sigma) ** 2)
        moves = transform((sizes[:, None] * rays - push.size * rays[0]) * LEVEL)
    places, run_up = hand.eye + sizes[:, None] * rays, -push.run_up * push.direction
    if push.hooks:
        # Shut fingers are too thick for a gap, so one goes in and the other stays outside, as the thumb does.
        opening, headings = GRIPPER.hook_opening, [push.direction]
        places = places + moves[:, :3, :3] @ push.direction * (opening / 2 + FINGER_TIP / 2)
    else:
        opening, headings = 0.0, [np.cross(UP, push.direction), push.direction]
        # A large finger's skin is further ahead of its keypoint than the gripper's side is of the tool.
        places = places + moves[:, :3, :3] @ push.direction * max(HAND.flesh * push.size - RADIUS, 0)
    most_roll = GRIPPER.most_roll * (1 if push.hooks else 2)
    rotation = choose_rotation(headings, places[:1] + run_up, opening, layout, STILL, most_roll)
    poses = transform(places, moves[:, :3, :3] @ rotation)
    return Segment("push", contact, poses, np.full(len(rays), opening), sizes, opening, opening, run_up, moves[-1])


def _push_way(hand: Hand, contact: Contact, item: Item) -> Callable[[Array], Array]:
    """Make the function that gives the level directions (N, 3) in which places (N, 3) of the object set out."""
    if item.joint is not None:
        furthest = item.joint[np.argmax(np.abs(item.joint - item.joint[0]))]
        move = item.along_joint(item.joint[:1] + 1e-3 * np.sign(furthest - item.joint[0]))[0]
        return lambda places: unit((apply(move, places) - places) * LEVEL)
    ahead = hand.rays[min(hand.within(contact.start, STATES.window).stop - 1, contact.end), INDEX_TIP]
    first = hand.rays[contact.start, INDEX_TIP]
    # A finger that pushes something along the table keeps its height.
    direction = unit((ahead * (first[2] / ahead[2] if first[2] * ahead[2] > 0 else 1) - first) * LEVEL)
    return lambda places: np.broadcast_to(direction, places.shape)


def _along_joint(eye: Array, rays: Array, travel: Array, size: float, item: Item) -> tuple[Array, Array]:
    """Find the sizes (N,) that keep the tool on the line or arc of a joint, and the object's motions (N, 4, 4)."""
    assert isinstance(item.thing, Body) and item.thing.model.joint
    moves = item.along_joint(np.linspace(*item.thing.model.joint.range, JOINT_STEPS))
    path = apply(moves, eye + size * rays[0]) - eye

    def squared(ways: Array) -> Array:
        return np.sum(ways**2, axis=-1)[..., None] - 2 * ways @ path.T + np.sum(path**2, axis=-1)

    sizes = best_sizes(rays, travel, size, None, lambda ways: squared(ways).min(axis=-1) / FIT.sight_sigma**2)
    return sizes, moves[squared(sizes[:, None] * rays).argmin(axis=-1)]
