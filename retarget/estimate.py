"""The hands' contacts, placed in the scene one after another. Each tells a hand's size, and moves an object."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations, product

import numpy as np

from retarget.config import STATES
from retarget.depth import prior_at, start_size
from retarget.hand import Hand
from retarget.handovers import join_handovers
from retarget.heights import Layout, level_turn
from retarget.objects import Item
from retarget.pushes import RADIUS, fit_press
from retarget.segments import Segment, plan_press, plan_segment
from retarget.states import Contact, find_contacts, find_rests
from retarget.two_hands import follow_partner
from wmbench.core.geometry import Array, transform


@dataclass(eq=False)
class Estimate:
    """All that is known of one hand."""

    hand: Hand
    contacts: list[Contact]  # as the picture has them; not every one can be made in the scene
    anchors: list[tuple[int, float]]  # frames, and the hand's size there
    segments: list[Segment] = field(default_factory=list)

    def add(self, made: Segment) -> None:
        self.segments = sorted([*self.segments, made], key=lambda one: one.contact.start)
        self.anchors += [(made.contact.start, float(made.sizes[0])), (made.contact.end, float(made.sizes[-1]))]


@dataclass(frozen=True, eq=False)
class Timeline:
    """Where the objects stand, as the segments so far have left them."""

    first: Layout
    estimates: Sequence[Estimate]

    def at(self, frame: int) -> Layout:
        maps = dict(self.first.maps)
        segments = sorted((one for hand in self.estimates for one in hand.segments), key=lambda one: one.contact.end)
        moved_until: dict[int, int] = {}
        for one in segments:
            item = one.contact.item
            # Two hands that carry one object move it once.
            if item and one.contact.end < frame and one.after_from_before is not None:
                if one.contact.start > moved_until.get(item.number, -1):
                    maps[item.number] = maps[item.number].moved(one.after_from_before)
                moved_until[item.number] = one.contact.end
        return replace(self.first, maps=maps)


def estimate(hands: Sequence[Hand], items: Sequence[Item], starts: Sequence[Array | None], table: float) -> Timeline:
    """Estimate the hands' states, sizes and depths.

    Args:
        hands: One or two.
        items: The scene's objects, with their motion in the video.
        starts: For each hand, where (3,) its pinch is in the first frame, if that is known.
        table: The table's height.
    """
    estimates = []
    for hand, start in zip(hands, starts, strict=True):
        size = None if start is None else start_size(hand, start)
        sideways = [item for item in items if not _goes_down(item)]
        estimates.append(Estimate(hand, find_contacts(hand, sideways), [(0, size)] if size else []))
    for giver, taker in permutations(estimates, 2):
        giver.contacts, taker.contacts = join_handovers(giver.hand, giver.contacts, taker.hand, taker.contacts)
    timeline = Timeline(Layout(table, {item.number: item.heights for item in items}), estimates)
    queue = [(contact, one) for one in estimates for contact in one.contacts if contact.item]
    for contact, one in sorted(queue, key=lambda pair: pair[0].start):
        if one.segments and contact.start <= one.segments[-1].contact.end:  # the hold before it never ended
            continue
        # What the other hand holds meanwhile is not where it stood.
        others = (other for other, by in queue if by is not one)
        meanwhile = {other.item for other in others if other.start < contact.end and contact.start < other.end}
        prior, brought = prior_at(one.hand, one.anchors, contact.start), _held_out(contact, estimates)
        for item in (contact.item, *contact.rivals):
            layout = timeline.at(contact.start).without(*(other.number for other in meanwhile - {item} if other))
            if item and contact.taken_over:
                layout.maps[item.number] = layout.maps[item.number].moved(brought)
            if made := plan_segment(one.hand, replace(contact, item=item), layout, prior):
                if contact.taken_over and made.after_from_before is not None:
                    made = replace(made, after_from_before=made.after_from_before @ brought)
                one.add(made)
                break
    if len(estimates) == 2:
        _couple(estimates[0], estimates[1], timeline)
    for one in estimates:
        _add_presses(one, items, timeline)
    return timeline


def _couple(left: Estimate, right: Estimate, timeline: Timeline) -> None:
    """Of two holds at one time, let the one that goes further follow the other, since its depth is less sure."""
    for pair in product(*([(one, index) for index in range(len(one.segments))] for one in (left, right))):
        (leader, led), (follower, index) = sorted(pair, key=lambda one: _extent(one[0].segments[one[1]]))
        own, other = follower.segments[index], leader.segments[led]
        layout = timeline.at(min(own.contact.start, other.contact.start))
        follower.segments[index] = follow_partner(follower.hand, own, leader.hand, other, layout)


def _extent(made: Segment) -> float:
    """Measure how far a segment goes. Taking over counts as endless, since it starts from the other hand."""
    return np.inf if made.contact.taken_over else float(np.linalg.norm(np.ptp(made.world_from_tool[:, :3, 3], axis=0)))


def _held_out(contact: Contact, estimates: Sequence[Estimate]) -> Array:
    """Find the motion (4, 4) that has brought an object to where the other hand holds it, as `contact` begins."""
    for made in (made for one in estimates for made in one.segments):
        if made.contact.passed_on and made.contact.start < contact.start <= made.contact.end:
            first, now = made.world_from_tool[[0, contact.start - made.contact.start]]
            twist = level_turn(now[:3, :3] @ first[:3, :3].T)
            return transform(now[:3, 3] - twist @ first[:3, 3], twist)
    return np.eye(4)


def _add_presses(one: Estimate, items: Sequence[Item], timeline: Timeline) -> None:
    """Let a finger touch an object that it comes to rest on. A button is then as far down as the video shows it."""
    anchors = list(one.anchors)
    for frame in find_rests(one.hand):
        around = one.hand.within(frame, -STATES.window).start, one.hand.within(frame, STATES.window).stop
        others = (made.contact for made in one.segments if made.kind != "press")
        if any(contact.start < around[1] and around[0] <= contact.end for contact in others):
            continue
        layout = timeline.at(frame)
        for item in filter(_goes_down, items):
            if item.joint is not None:
                down = min(item.along_joint(item.joint), key=lambda move: move[2, 3])
                layout.maps[item.number] = item.heights.moved(down)
        found = fit_press(one.hand, frame, layout, prior_at(one.hand, anchors, frame))
        if not found or (items[found[0]].moves and not _goes_down(items[found[0]])):
            continue
        made = plan_press(one.hand, Contact(frame, frame, items[found[0]]), found[1], layout)
        # The gripper is thicker than a finger that rests beside a button, and must not press it in passing.
        buttons = (item for item in items if _goes_down(item) and item.number != found[0])
        place = made.world_from_tool[0, :3, 3]
        if all(np.linalg.norm(item.samples - place, axis=1).min() > 3 * RADIUS for item in buttons):
            one.add(made)


def _goes_down(item: Item) -> bool:
    """Tell whether an object is on an upright slide, as a button that latches is."""
    return item.jointed and bool(abs(np.diff(item.along_joint(np.arange(2.0))[:, 2, 3]).item()) > 0.9)
