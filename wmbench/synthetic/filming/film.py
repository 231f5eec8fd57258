"""First frames, and videos of scripted takes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from wmbench.core.geometry import Array
from wmbench.core.robot.kinematics import start_pose
from wmbench.inputs.suite.suite import Episode
from wmbench.render.cycles.program import Quality
from wmbench.render.cycles.tracer import Tracer
from wmbench.render.splats.composite import Location
from wmbench.render.splats.scene_splats import read_looks
from wmbench.render.studio.renderer import Studio
from wmbench.synthetic.experts.takes import Take
from wmbench.synthetic.filming.hand_poses import pose_hands, pose_hands_of_take
from wmbench.utils.errors import WmbenchError, unknown

ROBOT, HAND = ACTORS = ("robot", "hand")
LINGER = 0.6  # s of simulation that are filmed after the last action


def first_frame(episode: Episode, actor: str, *, hands: bool = True, trace: Quality | None = None) -> Array:
    """Draw the RGB picture (H, W, 3) of an episode's start, at its camera's size.

    Args:
        episode: The scene and the camera.
        actor: `robot` or `hand`.
        hands: False leaves the hands out, as if they had yet to enter.
        trace: `draft` or `fine` path-traces it with Blender, so that it looks like a photograph.
    """
    scene = episode.scene
    studio = make_studio(episode, actor, None, fine=True, trace=trace)
    poses = {name: body.pose() for name, body in scene.bodies.items()}
    if _is_robot(actor):
        return studio.draw(poses, scene.points(), arms=[(robot.joints, robot.opening) for robot in scene.robots])
    tools, openings = list(map(start_pose, scene.robots)), [robot.opening for robot in scene.robots]
    meshes = pose_hands(episode, tools, openings, [0.0] * len(tools)) if hands and episode.look.hands.shown else []
    return studio.draw(poses, scene.points(), hands=meshes)


def film(
    take: Take,
    actor: str,
    size: Sequence[int] | None = None,
    fps: float = 12,
    speed: float = 1.0,
    *,
    linger: float = LINGER,
    fine: bool = False,
    trace: Quality | None = None,
) -> tuple[Iterator[Array], Array]:
    """Return a take's RGB frames, drawn as they are asked for, and the sample (T,) of its rollout that each shows.

    Args:
        take: From `make_take`.
        actor: `robot` or `hand`.
        size: Width and height in pixels. The default is the camera's.
        fps: Frames a second.
        speed: Seconds of simulation in a second of video.
        linger: Seconds of simulation after the last action. `math.inf` runs to the rollout's end.
        fine: Whether to draw smoother edges and arms, which takes much longer.
        trace: `draft` or `fine` path-traces it with Blender, which takes seconds or minutes a frame.
    """
    end = min(take.actor.rollout.actions_end + linger, take.time[-1])
    times = np.arange(int(end * fps / speed + 1e-6) + 1) * speed / fps
    samples = np.interp(times, take.time, np.arange(len(take.time))).round().astype(int)
    studio = make_studio(take.episode, actor, size, fine, trace)
    return _draw_frames(studio, take, actor, samples), samples


def make_studio(
    episode: Episode, actor: str, size: Sequence[int] | None, fine: bool, trace: Quality | None = None
) -> Studio | Location | Tracer:
    if trace and episode.splats:
        raise WmbenchError("A captured scene is drawn from its Gaussians, which cannot be path-traced.")
    if trace:
        return Tracer(episode.scene, episode.camera, size, stands=_is_robot(actor), look=episode.look, quality=trace)
    if episode.splats is None:
        return Studio(episode.scene, episode.camera, size, stands=_is_robot(actor), fine=fine, look=episode.look)
    camera = episode.camera.resized(*size) if size else episode.camera
    return Location(episode.scene, camera, read_looks(episode.splats, episode.scene), arms=_is_robot(actor), fine=fine)


def _draw_frames(studio: Studio | Location | Tracer, take: Take, actor: str, samples: Array) -> Iterator[Array]:
    hands = iter(()) if _is_robot(actor) else pose_hands_of_take(take, samples)
    for sample in samples:
        joints, openings, poses, points = take.state(sample)
        if _is_robot(actor):
            yield studio.draw(poses, points, arms=list(zip(joints, openings, strict=True)))
        else:
            yield studio.draw(poses, points, hands=next(hands))


def _is_robot(actor: str) -> bool:
    if actor not in ACTORS:
        raise unknown("actor", actor, ACTORS)
    return actor == ROBOT
