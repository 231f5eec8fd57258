"""A scripted hand: keypoints as a tracker would give them, for motions whose truth is known."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.spatial.transform import Rotation

from retarget.motion import actions_from
from retarget.proportions import RULER, RULER_LENGTH
from wmbench.core.geometry import apply, invert, transform
from wmbench.core.judge.verdict import judge
from wmbench.core.scene.surfaces import Surfaces
from wmbench.explain.apparent.silhouettes import convex_pieces, silhouette
from wmbench.inputs.video.clip import Clip
from wmbench.sim.mujoco.engine import MujocoEngine

RATE = 15
COLOURS = [(40, 70, 200), (40, 170, 60), (220, 40, 30)]
# A left hand that reaches in from the picture's left, in cm: x away from the camera, y to the left, z up.
_INDEX = np.array([[0, 1.5, 8], [0, -1.5, 5], [0, -1.2, 2], [0, 0, 0]])
_THUMB = np.array([[0, 8, 6.5], [0, 5, 4.5], [0, 2.3, 2], [0, 0, 0]])
_SHAPE = np.concatenate([[[2, 11, 9.5]], _THUMB, *(_INDEX + np.array([1.7 * n, 0, 0.2 * n]) for n in range(4))])
_SHAPE *= RULER_LENGTH / np.linalg.norm(_SHAPE[RULER[:, 0]] - _SHAPE[RULER[:, 1]], axis=1).sum()
_SPREAD = np.array([0] * 5 + [0, 0.5, 0.8, 1] * 4)  # how far each keypoint follows the aperture


@dataclass(frozen=True)
class Pose:
    at: tuple  # between the tips of thumb and index
    aperture: float
    turn: tuple = (0, 0, 0)  # degrees about x, then y, then z
    frames: int = 14  # that the move here takes
    moves: str | None = None  # the object that the video shows going along on the way here

    def but(self, by=(0, 0, 0), **changes):
        return replace(replace(self, at=tuple(np.add(self.at, by)), frames=14, moves=None), **changes)


def _path(poses):
    rows = [np.array([*pose.at, pose.aperture, *pose.turn], float) for pose in poses]
    moves = [
        a + (1 - np.cos(np.linspace(0, np.pi, pose.frames + 1)[1:, None])) / 2 * (b - a)
        for (a, b), pose in zip(pairwise(rows), poses[1:], strict=True)
    ]
    return np.vstack([rows[0], *moves])


def hand_points(poses, size=1.0):
    """World keypoints (T, 21, 3) of a hand that eases from each pose to the next. A pair of sizes is a drift."""
    path = _path(poses)
    sizes = np.linspace(*np.broadcast_to(size, 2), len(path))[:, None, None]
    shapes = sizes * _SHAPE + path[:, 3, None, None] * (0.5 - _SPREAD)[:, None] * [0, 1, 0]
    turns = Rotation.from_euler("xyz", path[:, 4:], degrees=True).as_matrix()
    return np.einsum("tij,tkj->tki", turns, shapes) + path[:, None, :3]


def tracked(camera, *hands, seed=0, noise=0.001):
    """The hands' keypoints (T, N, 21, 3) in the camera's frame, jittered, and each at an arbitrary scale."""
    random, points = np.random.default_rng(seed), apply(invert(camera.world_from_camera), np.stack(hands, axis=1))
    points = points + random.normal(0, noise, points.shape)
    return points * random.uniform(0.5, 2, (*points.shape[:2], 1, 1))


def filmed(episode, *scripts):
    """A clip without hands, in which each object goes along with a hand whenever its script says so."""
    scene, count = episode.scene, len(hand_points(scripts[0]))
    poses = {name: np.tile(body.pose(), (count, 1, 1)) for name, body in scene.bodies.items()}
    for script in scripts[:1]:
        path = _path(script)
        hand = transform(path[:, :3], Rotation.from_euler("xyz", path[:, 4:], degrees=True).as_matrix())
        for frame, name in enumerate([pose.moves for pose in script[1:] for _ in range(pose.frames)], 1):
            if name:
                poses[name][frame:] = hand[frame] @ invert(hand[frame - 1]) @ poses[name][frame]
    camera = episode.camera.resized(480, 270)
    table = np.random.default_rng(0).integers(110, 130, (270, 480, 3), np.uint8)
    far_first = sorted(poses, key=lambda name: (name != "cabinet", name == "item"))

    def frames():
        for frame in range(count):
            picture = table.copy()
            for name, colour in zip(far_first, COLOURS, strict=False):
                solids = [apply(poses[name][frame], piece) for piece in convex_pieces(scene.bodies[name].model)]
                picture[silhouette(camera, solids)] = colour
            yield picture

    return Clip(np.arange(count) / RATE, camera, frames)


def actions_for(episode, keypoints, *scripts):
    """The objects move as `scripts` have them, or else stay."""
    clip = filmed(episode, *scripts or [[Pose((0, 0, 0), 0), Pose((0, 0, 0), 0, frames=len(keypoints) - 1)]])
    return actions_from(keypoints, clip, episode.scene.robots, Surfaces.of(episode.scene))


def rollout_for(episode, *scripts, size=1.0, seed=0):
    keypoints = tracked(episode.camera, *(hand_points(poses, size) for poses in scripts), seed=seed)
    return MujocoEngine().execute(episode.scene, actions_for(episode, keypoints, *scripts), episode.task.settle)


def verdict_for(episode, *scripts, size=1.0, seed=0):
    return judge(rollout_for(episode, *scripts, size=size, seed=seed), episode.task)


def picking(at, width, lift=0.12, turn=(0, 0, 0), moves="item"):
    """Come from above and the left, close on something `width` across, and lift it."""
    down = Pose(tuple(at), max(width + 0.04, 0.07), turn)
    held = down.but(aperture=width + 0.014, frames=8)
    return [down.but((0, 0.06, 0.12)), down.but((0, 0, 0.05)), down, held, held.but((0, 0, lift), moves=moves)]


def placing(held, at):
    """From the pose `held`: carry to over `at`, come down, open, and rise."""
    over = held.but(at=(*at[:2], held.at[2]), moves=held.moves)
    opened = over.but(at=tuple(at), aperture=held.aperture + 0.02, frames=8)
    return [over, over.but(at=tuple(at), moves=held.moves), opened, over.but(aperture=opened.aperture)]


def centre_of(episode, name):
    body = episode.scene.bodies[name]
    return apply(body.world_from_body, body.model.bounds().mean(axis=0))


def banana_grip(episode):
    """The middle of the banana's bend, which is not the middle of its bounding box."""
    body = episode.scene.bodies["item"]
    solids = [solid for part in body.model.parts for solid in part.primitives()]
    return apply(body.world_from_body, np.median([solid.object_from_primitive[:3, 3] for solid in solids], axis=0))


def into_drawer(episode, push_height=0.09, push_aperture=0.08, push=True):
    """Put the item into the open part of the drawer, then push its front with the fingertips."""
    x, y, _ = centre_of(episode, "cabinet")
    shut = y + np.ptp(episode.scene.bodies["cabinet"].model.bounds()[:, 0]) / 2
    front = shut - episode.scene.bodies["drawer"].joint
    poses = picking(banana_grip(episode), 0.034, lift=0.17)
    poses += placing(poses[-1], (x, (shut + front) / 2, 0.05))
    behind = poses[-1].but(at=(x, front + 0.03 + push_aperture / 2, 0.19), aperture=push_aperture)
    touching = behind.but(at=(x, front + 0.008 + push_aperture / 2, push_height))
    pushed = behind.but(at=(x, shut + 0.008 + push_aperture / 2, push_height), frames=25, moves="drawer")
    return poses + ([behind, touching, pushed, pushed.but((0, 0.05, 0.1))] if push else [])


def pouring(episode, tilt=95):
    """Wrap the cup from the left, and tilt it by `tilt` degrees with its lip over the target."""
    x, y, z = centre_of(episode, "target")
    around = Pose(tuple(np.add(centre_of(episode, "item"), (0, 0, 0.015))), 0.095, (0, 80, 90))
    held = around.but(aperture=0.078)
    over = held.but(at=(x, y + 0.05, 2 * z + 0.06))
    tilted = over.but(turn=(0, 80 - tilt, 90), frames=25)
    arrive = [around.but((0, 0.12, 0.08)), around.but((0, 0.07, 0.01)), around, held]
    return [
        *arrive,
        *(replace(pose, moves="item") for pose in (held.but((0, 0, 0.12)), over, tilted, tilted.but(), over)),
    ]
