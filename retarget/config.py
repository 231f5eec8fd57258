"""Every setting of the retargeting rule, which a run records. They are the same for all tasks and scenes.

Lengths are in metres and angles in radians. Evidence is in log odds, and a cost is a sum of squared residuals, each
divided by its sigma. A pair of numbers is a ramp: nothing counts up to the first, and all from the second on.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from math import radians

from wmbench.core.robot.model import FRANKA

Ramp = tuple[float, float]
# Contacts are read for the default gripper, so that a video shows the same whatever robot then follows it.
FINGER_TIP, MAX_OPENING = FRANKA.gripper.finger_tip, FRANKA.gripper.max_opening


@dataclass(frozen=True)
class HandConfig:
    """Smoothing is measured in paces and in travel, so that a motion is read alike at any speed and frame rate."""

    frame_gap: float = 0.085  # s between the frames that are worked with
    most_frames: int = 1000  # a longer clip has wider gaps, since every pair of frames is weighed
    pace: float = 0.01  # a pace is the frames that the moving hand needs for this much
    pace_frames: Ramp = (0.7, 6.0)
    moving_percentile: float = 85  # of its speeds, which is its usual speed
    smoothing: float = 0.8  # paces
    turn_smoothing: float = 1.3  # paces
    distance_smoothing: float = 0.015  # of travel; distance is by far the noisiest
    pause: float = 0.25  # share of the usual speed at which a frame is half a pause
    sizes: Ramp = (0.36, 2.4)  # of an adult's hand: 0.5 to 2, and the tracker's error
    size_sigma: float = 0.5  # of the size's logarithm, before any contact
    known_sigma: float = 0.04  # the same, when a contact or a known start has just told it
    drift: float = 0.2  # by which that sigma grows over a metre of travel, as a random walk
    at_start: float = 0.03  # across the picture, within which a hand is where it is said to start
    gone: float = 0.2  # share of its last keypoints that show skin, below which a lost hand has left
    misplaced: float = 0.04  # by which a tracker may put a fingertip outside the finger that grips
    straight: float = 0.93  # share of its length that a pointing index reaches
    stretched: float = 0.92  # share of the index's distance from the wrist, beyond which the middle finger is flat too
    curled: float = 0.8  # share of that distance, below which it is curled
    thumb_away: float = 0.055  # from a pointing index's tip to the thumb's, at the least; nearer, they may pinch
    closing_within: tuple[float, float] = (0.08, 0.03)  # of travel before and after a grasp, for the fingers to close
    flesh: float = 0.008  # from an adult fingertip's keypoint to its skin


@dataclass(frozen=True)
class StateConfig:
    """The evidence that a contact begins, lasts and ends."""

    beginning: float = -3.0
    ending: float = -2.5
    again: float = -2.0  # for each contact after the first
    pause: float = 2.0
    closing: float = 2.0
    closing_by: Ramp = (0.003, 0.02)
    opening: float = 3.0
    opening_by: Ramp = (0.006, 0.02)
    parting: float = 0.5
    window: float = 0.05  # of travel, in which fingers close before a grasp and open after it
    carrying: float = 100.0  # a metre that the object moves with the hand; its staying behind counts as much against
    near: float = 0.04  # from the fingers to an object in the picture, within which it can move with them
    gap_sigma: float = 0.015  # of that distance, when a contact begins
    moved: float = 0.015  # an object that the video shifts by less has stayed
    pausing: float = 0.3  # of a full pause, from which a hand counts as having stopped
    brought: float = 0.03  # an object that is found so far from where it was left has been carried there
    joint_slack: float = 0.02  # by which a drawer's or door's travel may be misread
    wide: Ramp = (0.025, 0.06)  # of opening since the grasp, between which it stops being a hold
    arriving: float = 0.03  # of travel, before a hand can be said to come to rest
    resting: float = 0.6  # paces for which it must stay, if the video ends there


@dataclass(frozen=True)
class FitConfig:
    """How a contact is placed along its line of sight."""

    step: float = 0.003  # between the depths that are tried
    touching: float = 0.014  # from a digit's skin to the object in the picture, beyond which it takes no hold
    worst_cost: float = 16.0  # of a contact that is still made
    finger_depth_sigma: float = 0.018  # of one digit's depth beside the other's
    yaw_sigma: float = radians(30)  # of flat pads from the line between two round digits
    centre_sigma: float = 0.008  # of the object from the middle of the fingers
    square_sigma: float = 0.008  # of a face's slant over the width of a pad
    hidden_sigma: float = 0.022  # by which fingers seem too near together, when the object hides them
    bite: Ramp = (0.014, 0.03)  # from the object's top to the tool centre: enough, and as much as the fingers allow
    bite_sigma: float = 0.007
    corner: float = 0.04  # that a contact lies inside an object's end and under its top, added together, at the least
    corner_share: float = 1 / 3  # of the way to its middle, which is enough for a small or thin object
    corner_top: float = 1.4  # times that the depth under the top counts, since a camera looks along more than down
    face_sigma: float = 0.02  # of a pushing finger from the face that it pushes, which depends on timing
    thumb_push: float = 4.0  # the cost of the thumb as what pushes
    middle_grasp: float = 2.0  # the cost of the middle finger as the one that opposes it
    sight_sigma: float = 0.007  # of a point of the hand or object across the picture
    clash: float = 6.0  # the cost of another object in the fingers' way
    toppling: float = 5.0  # the cost of a resting place that would not bear the object
    unborne: float = 2.0  # the cost of the size at a release, from which there is nothing near to set the object on
    hiding: float = 5.0  # the cost of a place that the twin hides and the video shows, or the reverse
    bare_table: float = 1.0  # the cost of resting there, if the same line of sight leads to a place on an object
    over_sigma: float = 0.005  # of an object that is let go from the vertical through its resting place
    rest_sigma: float = 0.01  # of its height over that place
    carrying_height: float = 0.04  # over the table, of an object on its way onto another
    detour_sigma: float = 0.02  # from the straight way
    direct: float = 1 / 3  # share of its travel that a hand which does not come back gets from its start
    shrunk: float = 0.92  # share of its width that a held object counts as; one that only just fits is wiggled in
    straying: float = (
        0.2  # m that a carrying hand goes towards the camera or away in a metre of travel, as a random walk
    )
    meeting: float = 0.07  # across the picture, within which the ends of two held objects are taken to meet
    dip: float = 0.03  # by which a held object comes down in the picture and rises again, if it has touched something
    sinking: float = 5  # percent of it that may then be inside other objects, as a knife's edge is
    pinch_inset: float = 0.015  # from a cloth's edge, within which open fingers would miss it
    deviation: float = 0.22  # of the size's logarithm between two contacts, at most


@dataclass(frozen=True)
class GripperConfig:
    """From the hand to a parallel gripper."""

    squeeze: float = 0.028  # by which it is narrower than a holding adult's hand: half is flesh, half is tolerance
    closed_by: Ramp = (0.009, 0.014)  # fingers that move less get no tolerance, and no grip at all if one is hidden
    settling: float = 0.03  # of travel after a grasp, in which the fingers may still be closing
    wander: float = 0.012  # by which fingers that already hold may seem to part, as the wrist turns
    lowering: float = 0.02  # by which it sets an object down before it opens, at most; a person feels the support
    clearance: float = 0.02  # that it keeps from everything while the hand is free
    idle: Ramp = (0.05, 0.15)  # of travel from the nearest contact, between which it comes to stay over everything
    tilt: Ramp = (radians(25), radians(50))  # since the grasp; a hand's angles are read badly, so small ones are noise
    twist: Ramp = (radians(15), radians(40))
    lean_sigma: float = radians(40)  # from the vertical, which it leaves to keep its wide body clear
    most_roll: float = radians(20)  # by which the line between its fingers leaves the level; twice that if it is shut
    hook_opening: float = 0.05  # while one finger pulls at a handle or a drawer's front
    most_lean: float = radians(60)  # any flatter, and the wrist would lie on the table
    hidden: Ramp = (0.3, 0.9)  # cosine of the closing axis to the line of sight, at which the far digit is ignored


@dataclass(frozen=True)
class Config:
    hand: HandConfig = field(default_factory=HandConfig)
    states: StateConfig = field(default_factory=StateConfig)
    fit: FitConfig = field(default_factory=FitConfig)
    gripper: GripperConfig = field(default_factory=GripperConfig)


CONFIG = Config()
HAND, STATES, FIT, GRIPPER = CONFIG.hand, CONFIG.states, CONFIG.fit, CONFIG.gripper
