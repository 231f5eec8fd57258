"""The ways in which an episode fails."""

from __future__ import annotations

from dataclasses import dataclass

# The first four are the paper's.
CONTACT, GEOMETRY, SOFT, HANDS = "wrong contact", "geometric distortion", "deformable objects", "two-hand coordination"
TASK, UNREAD, OTHER = "task not done", "could not be followed", "unknown"


@dataclass(frozen=True)
class Mode:
    label: str
    family: str
    meaning: str


MODES = {
    "missed_grasp": Mode("missed grasp", CONTACT, "The fingers come to the object, and do not get hold of it."),
    "missed_push": Mode("missed push", CONTACT, "The fingers miss what they should push or pull, or do too little."),
    "slip": Mode("slip", CONTACT, "The object comes along, then slides out of fingers that stay closed."),
    "moved_untouched": Mode("moved untouched", CONTACT, "The object moves in the video with nothing holding it."),
    "distorted": Mode("distorted", GEOMETRY, "No rigid arm or hand fits what the video shows."),
    "deformable": Mode("deformable", SOFT, "A cloth is moved, and does not take the shape that the goal asks for."),
    "two_hands": Mode("two hands", HANDS, "One hand does its part, and the other is late, idle or misses."),
    "no_motion": Mode("no motion", TASK, "The arm or hand stays where it is."),
    "wrong_object": Mode("wrong object", TASK, "Another object than the task's is taken or moved."),
    "wrong_place": Mode("wrong place", TASK, "The right object ends somewhere else than it should."),
    "never_released": Mode("never released", TASK, "The object is brought to its place, and not let go."),
    "knocked_over": Mode("knocked over", TASK, "An object that stood upright topples."),
    "goal_not_held": Mode("goal not held", TASK, "The goal is reached, and then undone."),
    "flailing": Mode(
        "flailing", TASK, "The result comes about by luck: the arm flails, or the gripper has no part in it."
    ),
    "unfinished": Mode("unfinished", TASK, "Nothing has gone wrong when the motion ends in the middle of the task."),
    "declared_done_early": Mode("declared done too early", TASK, "An agent says that it is done, and it is not."),
    "budget_before_contact": Mode(
        "budget spent before contact", TASK, "The budget runs out before the fingers have touched the task's object."
    ),
    "out_of_reach": Mode("out of reach", UNREAD, "The hand goes where the arm cannot follow."),
    "tracking_lost": Mode("tracking lost", UNREAD, "The arm or hand is not seen when it matters."),
    "no_hand": Mode("no hand", UNREAD, "No hand is found in any frame."),
    "scene_cut": Mode("scene cut", UNREAD, "The video leaves the scene before the task is done."),
    "too_few_frames": Mode("too few frames", UNREAD, "The video shows its motion in too few frames to follow."),
    "unknown": Mode("unknown", OTHER, "The measurements fit no other mode."),
}


@dataclass(frozen=True)
class Finding:
    mode: str
    time: float  # s on the video's clock
    clause: str  # the sentence, without its full stop
