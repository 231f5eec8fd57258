"""Whether a task's conditions look true. A video shows no forces, so contact is read from nearness and motion.

Truth has three values, as numbers: `all` is then the least of them, `any` the greatest and `not` the negative.
"""

from __future__ import annotations

from functools import singledispatch
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from wmbench.core.geometry import Array, apply, invert, transform
from wmbench.core.judge import contact, cutting, handling, handover, placement, rules, soft
from wmbench.core.judge.condition import Condition
from wmbench.core.scene.cutting import list_knives
from wmbench.explain.apparent.backprojection import NEAR, NOBODY, apparent_gap
from wmbench.explain.apparent.depicted_rollout import STEP, DepictedRollout
from wmbench.explain.apparent.silhouettes import lever_arm
from wmbench.explain.apparent.tracks import COVER, HOLDER

FALSE, UNKNOWN, TRUE = -1, 0, 1
CONTACT = 0.025  # m; two things that are estimated to be this near appear to touch
FINGERTIP = 0.012  # m from the tool centre to the farthest corner of a fingertip
PRESS_DOUBT = 0.015  # m by which a fingertip may stop short, and still appear to press
SLIDE_DOUBT = 0.015  # m of error in the place of a drawer, or of the end of a lever, that has moved
PINCHING = 0.03  # m of opening, under which fingers at a cloth, a drawer or a lever hold it
POURING = np.radians(40)  # the tilt at which a cup appears to pour
FOLD_SLACK = 0.1  # share of a cloth's length, for the error of its outline


def truth_held(condition: Condition, video: DepictedRollout) -> Array:
    """Judge whether (T,) a condition has looked true for its whole hold time."""
    truth, span = truth_now(condition, video), int(condition.hold / STEP + 1e-6)
    padded = np.concatenate([np.full(span, FALSE), truth])
    return np.lib.stride_tricks.sliding_window_view(padded, span + 1).min(axis=1)


@singledispatch
def truth_now(condition: Condition, video: DepictedRollout) -> Array:
    """Judge whether (T,) a condition looks true at each instant."""
    return np.full(len(video.frames), UNKNOWN)


def _truth(video: DepictedRollout, true: ArrayLike, *names: str) -> Array:
    return np.where(video.known(*names), np.where(true, TRUE, FALSE), UNKNOWN)


@truth_now.register
def _all(condition: rules.All, video: DepictedRollout) -> Array:
    return np.min([truth_held(rule, video) for rule in condition.all], axis=0)


@truth_now.register
def _any(condition: rules.AnyOf, video: DepictedRollout) -> Array:
    return np.max([truth_held(rule, video) for rule in condition.any], axis=0)


@truth_now.register
def _not(condition: rules.Not, video: DepictedRollout) -> Array:
    return -truth_held(condition.rule, video)


@truth_now.register
def _ever(condition: rules.Ever, video: DepictedRollout) -> Array:
    return np.maximum.accumulate(truth_held(condition.ever, video))


@truth_now.register(placement.Moved)
@truth_now.register(placement.Stayed)
@truth_now.register(placement.Upright)
@truth_now.register(placement.Near)
@truth_now.register(placement.Over)
@truth_now.register(placement.Above)
@truth_now.register(placement.Inside)
def _placed(condition: Condition, video: DepictedRollout) -> Array:
    subject = next(value for field, value in condition if field != "hold")
    return _truth(video, condition.now(video.rollout), *([subject] if isinstance(subject, str) else subject))


@truth_now.register
def _joint(condition: placement.Joint, video: DepictedRollout) -> Array:
    value, doubt = video.rollout.slides[condition.joint], SLIDE_DOUBT / lever_arm(video.scene.bodies[condition.joint])
    beyond = np.abs(value - value.clip(min(condition.within), max(condition.within)))
    return _truth(video, beyond <= doubt * (np.abs(value - value[0]) > doubt), condition.joint)


@truth_now.register
def _lifted(condition: placement.Lifted, video: DepictedRollout) -> Array:
    name = condition.lifted
    if name in video.scene.cloths:
        return _truth(video, _pulled_up(video, name) > condition.by, name)
    return _truth(video, condition.now(video.rollout), name)


def _gaps(video: DepictedRollout, name: str, level: bool = False) -> Array:
    """Measure how far (T, arms) each hand looks from an object. With `level`, height over a cloth is left out."""
    centre, tools = video.rollout.centre(name)[:, None], video.hands.tools
    if name in video.scene.bodies:
        return apparent_gap(video.camera, video.scene.bodies[name], centre, tools)
    points = video.rollout.points[name].reshape(len(tools), 1, -1, 3)
    return np.linalg.norm((points - tools[:, :, None]) * (1, 1, not level), axis=-1).min(axis=-1)


def _holding(video: DepictedRollout, name: str) -> Array:
    """Tell whether (T, arms) each hand appears to hold an object: whether it moves with the hand, closed or not."""
    near, holder = _gaps(video, name) < NEAR, video.measure(name, HOLDER)
    if holder is None and name in video.scene.bodies:  # it does not come along, so only the fingers' place tells
        return (_gaps(video, name) < CONTACT) & (video.hands.opening < PINCHING)
    if holder is None:
        # Fingers that have pinched it hold it until they part. A cloth's outline does not tell its height.
        times, pinching = np.arange(len(near))[:, None], video.hands.opening < PINCHING
        took, parted = (np.maximum.accumulate(np.where(event, times, -1)) for event in (near & pinching, ~pinching))
        return (took > parted) & (_gaps(video, name, level=True) < NEAR)
    return (holder != NOBODY)[:, None] & (near | (holder[:, None] == np.arange(near.shape[1])))


def _pulled_up(video: DepictedRollout, cloth: str) -> Array:
    """Measure the height (T,) of the highest hand that holds a cloth."""
    return np.max(_holding(video, cloth) * (video.hands.tools[..., 2] - video.scene.table.height), axis=1)


@truth_now.register
def _grasped(condition: contact.Grasped, video: DepictedRollout) -> Array:
    holding, arms = _holding(video, condition.grasped), condition.arms
    true = holding[:, contact.SIDES.index(arms)] if isinstance(arms, str) else holding.sum(axis=1) >= arms
    return _truth(video, true, condition.grasped)


@truth_now.register
def _released(condition: contact.Released, video: DepictedRollout) -> Array:
    return _truth(video, ~_holding(video, condition.released).any(axis=1), condition.released)


def _rise(video: DepictedRollout, name: str) -> Array:
    """Measure the height (T,) of an object's underside above the table."""
    half = np.ptp(video.scene.bodies[name].model.bounds()[:, 2]) / 2 if name in video.scene.bodies else 0.0
    return video.rollout.centre(name)[:, 2] - half - video.scene.table.height


@truth_now.register
def _resting_on(condition: contact.RestingOn, video: DepictedRollout) -> Array:
    item, support = condition.resting_on
    top = _rise(video, support) + np.ptp(video.scene.bodies[support].model.bounds()[:, 2])
    down = (_rise(video, item) < top + CONTACT) & (_rise(video, item) > _rise(video, support) - CONTACT)
    return _truth(video, down & placement.is_over(video.rollout, item, support), item, support)


@truth_now.register
def _touching(condition: contact.Touching, video: DepictedRollout) -> Array:
    names = video.scene.names
    item, other = sorted(condition.touching, key=lambda name: name not in names)
    if item in names and other == "table":
        return _truth(video, _rise(video, item) < CONTACT, item)
    if item in names and other in ("gripper", "robot"):
        return _truth(video, np.any((_gaps(video, item) < CONTACT) | _holding(video, item), axis=1), item)
    if item in video.scene.bodies and other in video.scene.bodies:
        # Bounding boxes tell only that two objects are apart, unless one stands on or in the other.
        stands = [truth_now(contact.RestingOn(resting_on=pair), video) for pair in ((item, other), (other, item))]
        reach = sum(np.linalg.norm(np.ptp(video.scene.bodies[n].model.bounds(), axis=0)) / 2 for n in (item, other))
        apart = np.linalg.norm(video.rollout.centre(item) - video.rollout.centre(other), axis=1) > reach
        return np.max([*stands, _truth(video, ~apart, item, other).clip(max=UNKNOWN)], axis=0)
    return np.full(len(video.frames), UNKNOWN)


@truth_now.register
def _pressed(condition: contact.Pressed, video: DepictedRollout) -> Array:
    name = condition.pressed
    low, high = video.scene.bodies[name].model.bounds(condition.part)
    local = apply(invert(video.rollout.world_from_body[name])[:, None], video.hands.tools)
    over = np.all(((local > low - FINGERTIP) & (local < high + FINGERTIP))[..., :2], axis=-1)
    heights = local[..., 2]
    # A hand that has turned back went as far as it meant to. One that the video leaves on its way may not have.
    turned = np.maximum.accumulate(heights[::-1])[::-1] > heights + CONTACT
    down = (heights < high[2] + FINGERTIP + turned * PRESS_DOUBT) & (heights > low[2] - CONTACT)
    return _truth(video, np.any(over & down, axis=1), name)


@truth_now.register
def _handled(condition: handling.Handled, video: DepictedRollout) -> Array:
    """Look only for flailing. An object that moves untouched still looks done; its execution tells the rest."""
    swings = condition.swings(video.rollout, transform(video.hands.tools, video.hands.rotations))
    return np.where(np.any(list(swings.values()), axis=0), FALSE, TRUE)


@truth_now.register
def _handed_over(condition: handover.HandedOver, video: DepictedRollout) -> Array:
    name = condition.handed_over
    return _truth(video, handover.is_passed(_holding(video, name), _rise(video, name) > CONTACT), name)


@truth_now.register
def _cut(condition: cutting.Cut, video: DepictedRollout) -> Array:
    """Tell only that nothing is cut while no knife has come to it. A cut is finer than the tracks of its halves."""
    pairs = product(list_knives(video.scene), (condition.cut, str(video.scene.bodies[condition.cut].joined)))
    met = np.max([truth_now(contact.Touching(touching=pair), video) for pair in pairs], axis=0)
    return np.maximum.accumulate(met).clip(max=UNKNOWN)


@truth_now.register
def _poured(condition: soft.Poured, video: DepictedRollout) -> Array:
    """Judge pouring by the vessel, since water is rarely visible: tilted, with its mouth over the other."""
    liquid, target = condition.poured
    source = video.scene.liquids[liquid].container
    poses, (low, high) = video.rollout.world_from_body[source], video.scene.bodies[source].model.bounds()
    mouth = apply(invert(video.rollout.world_from_body[target]), apply(poses, (0, 0, high[2])))
    first, last = video.scene.bodies[target].model.bounds()
    radius = (high - low)[:2].max() / 2
    over = np.all((mouth[:, :2] > first[:2] - radius) & (mouth[:, :2] < last[:2] + radius), axis=1)
    pours = over & (mouth[:, 2] > last[2] - CONTACT) & (poses[:, 2, 2] < np.cos(POURING))
    return np.maximum.accumulate(_truth(video, pours, source, target))


@truth_now.register
def _folded(condition: soft.Folded | soft.EdgesMeet, video: DepictedRollout) -> Array:
    name = condition.folded if isinstance(condition, soft.Folded) else condition.edges_meet
    cover = video.measure(name, COVER)
    if cover is None:
        return np.full(len(video.frames), UNKNOWN)
    length, width, area = cover.T
    short = length < (1 + condition.within / video.scene.cloths[name].size[0]) / 2 + FOLD_SLACK
    flat = (width > soft.SPREAD) & (area > soft.COVERED - FOLD_SLACK) & (_pulled_up(video, name) < soft.LOW_HEIGHT)
    return _truth(video, short & flat if isinstance(condition, soft.Folded) else short, name)
