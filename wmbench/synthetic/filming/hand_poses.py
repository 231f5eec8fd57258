"""An episode's own hands, as its first frame shows them: their size, colours and sides."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, transform
from wmbench.core.robot.kinematics import start_pose
from wmbench.inputs.suite.look import PLAIN
from wmbench.inputs.suite.suite import Episode
from wmbench.render.hand.skinning import UP, Side, hand_mesh, repaint_hand
from wmbench.render.mesh import Mesh
from wmbench.synthetic.experts.takes import Take
from wmbench.synthetic.filming.hand_variation import SIDES, SLEEVE, THINNING

STEP, FARTHEST = 0.1, 3.0  # m; how a hand is drawn back until it is out of view, and where that is given up


def pose_hands(
    episode: Episode, tools: Sequence[Array], openings: Sequence[float], pointing: Sequence[float]
) -> list[Mesh]:
    """Pose a hand at each tool."""
    usual = episode.look.hands == PLAIN.hands and episode.factor is None
    build = (episode.look.hands.size, 0.0 if usual else SLEEVE)  # or the sleeve might end inside the picture
    states = zip(tools, openings, pointing, _choose_sides(episode), strict=True)
    starts = map(start_pose, episode.scene.robots)
    meshes = (hand_mesh(*state, episode.camera, start, *build) for state, start in zip(states, starts, strict=True))
    return [dress_hand(mesh, episode) for mesh in meshes]


def pose_hands_of_take(take: Take, samples: Array) -> Iterator[list[Mesh]]:
    """Yield the hands at each sample. Those that the first frame lacks come in from their side during the approach."""
    episode, (tools, openings, pointing) = take.episode, take.tools(samples)
    if not episode.look.hands.shown:
        first = pose_hands(episode, tools[0], openings[0], pointing[0])
        for arm, side in enumerate(_choose_sides(episode)):
            way = SIDES[side].climb * UP + episode.camera.rotation[:, 0] * (1 if side == "right" else -1)
            arrived = take.time[min(take.actor.ends(arm, "approach"), default=-1)]
            left = np.interp(take.time[samples], (0, arrived), (1, 0)) ** 2
            tools[:, arm] = (
                transform(np.outer(left * exit_distance(first[arm], way, episode.camera), way)) @ tools[:, arm]
            )
    for index, state in enumerate(zip(tools, openings, pointing, strict=True)):
        yield pose_hands(episode, *state) if index or episode.look.hands.shown else []


def dress_hand(mesh: Mesh, episode: Episode) -> Mesh:
    """Give a hand the episode's skin and sleeve."""
    hands = episode.look.hands
    return mesh if hands == PLAIN.hands else repaint_hand(mesh, hands.skin, hands.sleeve)


def _choose_sides(episode: Episode) -> list[Side]:
    """Choose the side of the picture from which each hand comes. By default it is that on which its arm would stand."""
    camera, robots = episode.camera, episode.scene.robots
    if episode.look.hands.side and len(robots) == 1:
        return [episode.look.hands.side]
    rightward = [(robot.world_from_base[:3, 3] - camera.position) @ camera.rotation[:, 0] for robot in robots]
    middle = np.mean(rightward) if len(rightward) > 1 else 0.0
    return ["right" if place > middle else "left" for place in rightward]


def exit_distance(mesh: Mesh, way: Array, camera: Camera) -> float:
    """Return how many metres along `way` take the hand out of the picture."""
    distances = np.arange(STEP, FARTHEST, STEP)
    points = mesh.vertices[::THINNING] + distances[:, None, None] * way
    seen = (camera.contains(camera.project(points)) & ((points - camera.position) @ camera.rotation[:, 2] > 0)).any(1)
    return float(distances[seen].max(initial=0.0) + 2 * STEP)
