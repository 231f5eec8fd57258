"""Rendered captures of built-in scenes, whose truth is known. rebuilt.py measures on them."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from real2sim.capture import board
from wmbench.core.camera import Camera
from wmbench.inputs.suite.suite import Episode
from wmbench.render.studio.renderer import Studio
from wmbench.utils.files import write_json

SIZE, FOCAL, PHOTOS = (1024, 768), 820.0, 28  # a phone's main camera
MOVING_SIZE, STILL_PHOTOS = (640, 480), 16
NOISE, EXPOSURE, JPEG = 1.5, 0.03, 92
BOARD_AT = (0.575, -0.305)  # m; along the table's front edge, where no built-in task has objects


def orbit(middle: np.ndarray, count: int, rng: np.random.Generator, size: tuple[int, int] = SIZE) -> list[Camera]:
    """Once round by hand, rising and falling twice between 30 and 60 degrees."""
    turns = np.arange(count) * 2 * np.pi / count - np.pi / 2
    rises = np.radians(45 + 15 * np.sin(2 * turns + 1))
    ways = np.column_stack([np.cos(turns) * np.cos(rises), np.sin(turns) * np.cos(rises), np.sin(rises)])
    places = middle + ways * rng.uniform(0.6, 0.72, (count, 1))
    return [Camera.aimed(at, middle + rng.normal(0, 0.015, 3), size, FOCAL * size[0] / SIZE[0]) for at in places]


def studio(episode: Episode, camera: Camera, with_board: bool) -> Studio:
    made = Studio(episode.scene, camera, stands=False, fine=True, facing=episode.camera)
    if with_board:
        page = cv2.resize(board.draw_page(), None, fx=0.2, fy=0.2, interpolation=cv2.INTER_AREA)
        corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
        on_table = (corners - 0.5) * board.PAGE * (1, -1) + BOARD_AT
        large = camera.resized(2 * camera.width, 2 * camera.height)
        seen = large.project(np.column_stack([on_table, [episode.scene.table.height] * 4]))
        mapping = cv2.getPerspectiveTransform(np.float32(corners * page.shape[::-1] - 0.5), np.float32(seen))
        layers = cv2.warpPerspective(np.dstack([25 + page * 0.8, page**0]), mapping, (large.width, large.height))
        ink, share = np.dsplit(shrunk(layers, camera), 2)
        made.backdrop = np.uint8(ink + (1 - share) * made.backdrop)
    return made


def save(picture: np.ndarray, path: Path, rng: np.random.Generator, exposure: float = EXPOSURE) -> None:
    noisy = picture * rng.normal(1, exposure) + rng.normal(0, NOISE, picture.shape)
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.uint8(np.clip(noisy.round(), 0, 255))).save(path, quality=JPEG)


def shrunk(picture: np.ndarray, camera: Camera) -> np.ndarray:
    return cv2.resize(picture, (camera.width, camera.height), interpolation=cv2.INTER_AREA)


def cameras_of(episode: Episode) -> list[Camera]:
    places = [(*BOARD_AT, episode.scene.table.height), *(body.pose()[:3, 3] for body in episode.scene.bodies.values())]
    return orbit(np.mean(places, axis=0), PHOTOS, np.random.default_rng(episode.number))


def write_photos(episode: Episode, folder: Path) -> None:
    """Of its start without the arm, and with no word of the cameras."""
    rng, poses = np.random.default_rng(0), {name: body.pose() for name, body in episode.scene.bodies.items()}
    for number, camera in enumerate(cameras_of(episode)):
        save(studio(episode, camera, True).draw(poses, {}), folder / f"{number:03d}.jpg", rng)


def write_motion(episode: Episode, poses_at: Callable[[float], dict], times: np.ndarray, folder: Path) -> np.ndarray:
    """Photos all round the still start, and then the frames of three fixed cameras. Returns where they look."""
    rng, frames = np.random.default_rng(episode.number), []
    middle = np.mean([pose[:3, 3] for pose in poses_at(times[0]).values()], axis=0)
    shots = [(camera, [None]) for camera in orbit(middle, STILL_PHOTOS, rng, MOVING_SIZE)]
    for camera, moments in shots + [(camera, times.tolist()) for camera in orbit(middle, 3, rng, MOVING_SIZE)]:
        made, pose = studio(episode, camera, False), camera.world_from_camera @ np.diag([1, -1, -1, 1])
        for time in moments:
            frames.append({"file_path": f"{len(frames):04d}.jpg", "transform_matrix": pose.tolist(), "time": time})
            save(made.draw(poses_at(time or times[0]), {}), folder / frames[-1]["file_path"], rng, exposure=0)
    write_json(folder / "transforms.json", {"fl_x": camera.fx, "frames": frames})
    return middle
