"""A coach that sees the true state, and says what to do next in words that hold no numbers."""

from __future__ import annotations

import re

import numpy as np

from wmbench.closed_loop.live_episode import LiveEpisode
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.core.judge.condition import members
from wmbench.core.judge.contact import SIDES, Grasped, touching
from wmbench.core.judge.placement import Joint, Moved
from wmbench.core.judge.verdict import step_samples
from wmbench.explain.diagnosis.events import Events
from wmbench.explain.diagnosis.formatting import the
from wmbench.explain.diagnosis.object_roles import Roles, leaves, misplaced, objects_of

ALIGNED, CLOSE, FAR = 0.012, 0.04, 0.15  # m along one direction: not worth a word, "a little", and "far"


def give_hint(live: LiveEpisode) -> str:
    """Say what the agent should do next. Left, right, near and far are the main camera's."""
    if not live.steps:  # nothing has been simulated yet
        live = LiveEpisode(live.episode, live.rate)
        live.step(*live.targets)
    return _advise(live)


def _advise(live: LiveEpisode) -> str:
    task, scene, camera, rollout = live.episode.task, live.episode.scene, live.episode.camera, live.rollout()
    if task.goal.now(rollout)[-1]:
        return "Leave everything as it is."
    events, roles = Events(rollout, live.actions), Roles.of(task, scene)
    ahead = list(task.steps.values())[len(step_samples(rollout, task)) :]
    unmet = task.goal.unmet(rollout, rollout.time == rollout.time[-1])
    if (item := roles.concerned(ahead[:1] or unmet, scene)) is None:
        return "The task is not done yet."
    name, held = _name(the(scene, item)), Grasped(grasped=item).now(rollout)[-1]
    if held and item in roles.carried:
        if item not in roles.targets:
            return f"You have hold of {name}. " + ("Lift it higher." if item in scene.bodies else "Now lay it over.")
        target = roles.targets[item]
        way = _directions((rollout.centre(target) - rollout.centre(item))[-1] * (1, 1, 0), camera)
        if way:
            return f"You have hold of {name}. Keep it raised, and bring it {way}, over {_name(the(scene, target))}."
        there = f"You have {name} over {_name(the(scene, target))}."
        return f"{there} " + ("Put it in its place." if misplaced(item, unmet, scene) else "Let go, and withdraw.")
    offsets = -events.offsets(item)[-1]
    arm = int(np.linalg.norm(offsets, axis=1).argmin())
    fingers = "the fingers" if len(scene.robots) == 1 else f"the {SIDES[arm]} arm's fingers"
    if item not in roles.carried and touching(rollout, {item}, members(scene, "gripper"))[-1]:
        return f"You are touching {name}. {_how_to_push(live, item)}"
    if item in roles.carried and item in scene.bodies and _fits_between_fingers(live, item):
        offsets = rollout.centre(item)[-1] - events.tools[-1]
    shut = item in roles.carried and live.targets[1][arm] < scene.robot_model.gripper.squeezing_below
    empty = "The fingers are closed on nothing, so open them. " * bool(shut)
    if way := _directions(offsets[arm], camera):
        return f"{empty}To reach {name}, move {fingers} {way}."
    return empty.strip() or f"You are at {name}. " + (f"Close {fingers}." if item in roles.carried else "Go on.")


def _fits_between_fingers(live: LiveEpisode, item: str) -> bool:
    """Tell whether an object is taken by its middle, and not by a rim or a handle."""
    model = live.episode.scene.bodies[item].model
    return (
        not model.hollows()
        and np.ptp(model.bounds(), axis=0)[:2].min() < live.episode.scene.robot_model.gripper.max_opening
    )


def _how_to_push(live: LiveEpisode, item: str) -> str:
    scene, rollout, task = live.episode.scene, live.rollout(), live.episode.task
    for rule in leaves([*task.steps.values(), task.goal]):
        if isinstance(rule, Moved | Joint) and objects_of(rule, scene) == [item] and not rule.now(rollout)[-1]:
            if isinstance(rule, Moved):
                way = np.multiply(rule.along, 2 * CLOSE / np.linalg.norm(rule.along))
            else:
                goal = scene.bodies[item].pose(float(np.mean(rule.within)))
                middle = np.append(scene.bodies[item].model.bounds().mean(axis=0), 1)
                way = (goal @ middle)[:3] - rollout.centre(item)[-1]
                way *= 2 * CLOSE / max(float(np.linalg.norm(way)), 1e-9)
            return f"It has to go further {_directions(way, live.episode.camera)}."
    return "Finish the push, then withdraw."


def _directions(way: Array, camera: Camera) -> str:
    """Word a displacement (3,), as in "far to the left and a little down". It is empty for a negligible one."""
    right = camera.rotation[:, 0] * (1, 1, 0)
    right /= np.linalg.norm(right)
    axes = {
        ("to the left", "to the right"): right,
        ("towards the camera", "away from the camera"): np.cross((0, 0, 1), right),
        ("down", "up"): np.array([0, 0, 1]),
    }
    lengths = {words: float(way @ axis) for words, axis in axes.items()}
    return " and ".join(
        ("a little " if abs(length) < CLOSE else "far " if abs(length) > FAR else "") + words[length > 0]
        for words, length in lengths.items()
        if abs(length) > ALIGNED
    )


def _name(words: str) -> str:
    return " ".join(re.sub(r"\d+", "", words).split())
