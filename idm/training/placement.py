"""Choosing a robot's keypoints, and the sizes of the networks' views, from its meshes."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import asdict

import numpy as np

from idm.definition import OPENING_BINS, Definition, Spans
from wmbench.core.geometry import Array, apply, invert
from wmbench.core.robot.model import RobotModel
from wmbench.inputs.robots.spec import robot_spec
from wmbench.render.geom_meshes import mesh_bodies

POINTS_ON_A_LINK = 3
DETAIL = 0.004  # m between the vertices that are looked at
SAME_LINK = 0.015  # m by which a point may lie outside a link that is taken for its own
INWARD = 0.12  # share of the way to the link's middle: the outline of a real link is not quite that of its mesh
# These are shares of the reach.
WORKSPACE, ARM_SPAN, LEAST_HAND_SPAN, SAME_POINT = (0.45, 0.0, 0.28), 2.0, 0.25, 0.02
# These are shares of the widest opening: outward from a pad, and along the tool.
TIP, ROOT = (0.1, 0.025), (0.175, -0.3)
FINGER_SPAN, FINGER_CENTRE = 1.8, -0.25
HAND_CENTRE = -0.22  # share of the hand view, along the tool


def measure_reach(robot: RobotModel) -> float:
    """Measure how far from the base's axis the tool gets, in metres."""
    joints = np.random.default_rng(0).uniform(robot.lower, robot.upper, (4000, robot.dof))
    return round(float(np.linalg.norm(robot.tool_pose(joints)[:, :2, 3], axis=1).max()), 2)


def define_keypoints(robot: RobotModel, like: Definition | None = None) -> Definition:
    """Put keypoints on each joint, on the parts of each link that stand out most, on the palm and on the fingers.

    If those of `like` are on the same arm, with whatever gripper, the links keep them, which networks know already.
    """
    zero, reach, widest = np.zeros(robot.dof), measure_reach(robot), robot.gripper.max_opening
    origins, tool, surfaces = robot.link_poses(zero)[:, :3, 3], robot.tool_pose(zero), _surfaces(robot)
    links, points, spine = list[int](), list[Array](), list[int]()
    # The last link turns with the hand, and often looks as much like its half turn, so it has no point off its axis.
    for link in range(robot.hand):
        if link and np.linalg.norm(origins[link + 1] - origins[link]) > SAME_POINT * reach:
            spine.append(len(points))
            links, points = [*links, link], [*points, origins[link]]
        if link < robot.dof and len(vertices := surfaces["links", link]):
            extremes = _farthest_points(vertices, origins[link : link + 2])
            links, points = links + [link] * len(extremes), [*points, *extremes]
    spine += [len(points), len(points) + 1]
    if like and _lie_on(like, robot, surfaces):
        links, points, spine = list(like.links[:-2]), list(np.array(like.at_zero[:-2])), list(like.spine)

    on_palm = [surfaces["hand", link] for link in (robot.dof, robot.hand)]
    palm = apply(invert(tool), np.concatenate([*on_palm, origins[-1:]]))
    low, high = np.percentile(palm, [1, 99], axis=0)
    (x, y, _), front, rear = np.maximum(np.minimum(-low, high), widest / 8), min(high[2], 0), low[2]
    pads = np.array([robot.gripper.pads(opening) for opening in np.linspace(0, widest, OPENING_BINS)])
    along = widest * np.array([[(0, side * out, ahead) for out, ahead in (TIP, ROOT)] for side in (1, -1)])
    probes = (pads[:, :, None] + along).reshape(OPENING_BINS, 4, 3)
    hand = round(max(1.25 * max(2 * y, -rear, 1.5 * widest), LEAST_HAND_SPAN * reach), 3)
    workspace = np.multiply(WORKSPACE, reach).round(3).tolist()
    swing = float(np.linalg.norm(probes - (0, 0, FINGER_CENTRE * widest), axis=-1).max())  # a single jaw goes far
    fingers = round(max(FINGER_SPAN * widest, 2.3 * swing), 3)
    spans = Spans(workspace, ARM_SPAN * reach, hand, HAND_CENTRE * hand, fingers, FINGER_CENTRE * widest)
    places = {
        "at_zero": [*points, origins[-1], tool[:3, 3]],
        "palm": [(x, y, front), (-x, y, front), (x, -y, front), (-x, -y, front), (0, y, rear), (0, -y, rear)],
        "tips": probes[:, ::2],
        "probes": probes,
    }
    content = {name: np.round(values, 5).tolist() for name, values in places.items()}
    content |= {"robot": robot.name, "max_opening": widest, "links": [*links, robot.hand, robot.hand], "spine": spine}
    return Definition.from_json(content | {"spans": asdict(spans)})


def _lie_on(definition: Definition, robot: RobotModel, surfaces: dict[tuple[str, int], Array]) -> bool:
    """Tell whether each of the links' points is within the bounds of that link of `robot` and the next."""
    if definition.links[-1] != robot.hand:
        return False
    origins = robot.link_poses(np.zeros(robot.dof))[:, :3, 3]
    for link, point in zip(definition.links[:-2], definition.at_zero, strict=False):
        extent = np.concatenate([origins[link : link + 2], surfaces["links", link], surfaces["links", link + 1]])
        if np.abs(np.clip(point, extent.min(axis=0), extent.max(axis=0)) - point).max() > SAME_LINK:
            return False
    return True


def _surfaces(robot: RobotModel) -> dict[tuple[str, int], Array]:
    """Collect the visible vertices (N, 3) by part and link, in the base frame with every joint at zero."""
    poses = robot.body_poses(np.zeros(robot.dof), robot.gripper.max_opening)
    surfaces = defaultdict[tuple[str, int], Array](lambda: np.zeros((0, 3)))
    for number, meshes in mesh_bodies(robot_spec(robot, visual=True).compile(), DETAIL).items():
        body, vertices = robot.bodies[number - 1], [apply(poses[number - 1], mesh.vertices) for mesh in meshes]
        surfaces[body.part, body.link] = np.concatenate([surfaces[body.part, body.link], *vertices])
    return surfaces


def _farthest_points(vertices: Array, taken: Array) -> list[Array]:
    """Pick the vertices that are farthest from the points `taken` and from each other, and move them inward."""
    distance, picked = np.linalg.norm(vertices[:, None] - taken, axis=-1).min(axis=1), []
    for _ in range(POINTS_ON_A_LINK):
        picked.append(vertices[distance.argmax()])
        distance = np.minimum(distance, np.linalg.norm(vertices - picked[-1], axis=1))
    middle = (vertices.min(axis=0) + vertices.max(axis=0)) / 2
    return [point + INWARD * (middle - point) for point in picked]
