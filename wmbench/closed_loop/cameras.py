"""The pictures of a stepped episode: from the scene's camera, and from one on each wrist."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import cv2
import numpy as np

from wmbench.closed_loop.live_episode import State
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, rotation_with_z, transform
from wmbench.core.robot.model import RobotModel
from wmbench.core.scene.scene import Scene
from wmbench.inputs.suite.assets import find_assets
from wmbench.inputs.suite.suite import Episode, Suite
from wmbench.inputs.video.decode import read_image
from wmbench.render import splats
from wmbench.render.photo.backdrop import clear_photo, is_alike
from wmbench.render.splats.composite import Location
from wmbench.render.studio.opengl import device
from wmbench.render.studio.renderer import Studio
from wmbench.synthetic.filming.film import ROBOT, make_studio
from wmbench.synthetic.filming.settings import DEMOS_FILM, FilmSettings
from wmbench.utils.errors import unknown

MAIN, WRIST = CAMERAS = ("main", "wrist")
WIDTH = DEMOS_FILM.width
WRIST_PLACE, WRIST_AIM = (0.085, 0.0, -0.075), (0.0, 0.0, 0.065)  # m in the tool's frame; the fingers are at the bottom
WRIST_FOCAL = 0.5  # picture widths, which is 90 degrees across


class Cameras:
    """The cameras of one episode. `size` is the width and height of all pictures, or a width for `picture_size`.

    With a `photo` from `find_photo`, the scene's camera shows the twin in it, in place of the pictured arm and objects.
    `fine` pictures have smoother edges, and take much longer.
    """

    def __init__(
        self, episode: Episode, size: int | tuple[int, int] = WIDTH, photo: Path | None = None, fine: bool = False
    ) -> None:
        self._photo, self._fine = photo, fine
        self.episode, self.size = episode, size if isinstance(size, tuple) else picture_size(episode, size)

    def camera(self, name: str, joints: Array) -> Camera:
        """Return the camera of one of `picture_names`, while the arms are at `joints` (arms, dof)."""
        scene, (width, height) = self.episode.scene, self.size
        if name == MAIN:
            return self.episode.camera.resized(width, height)
        wrists = picture_names([WRIST], len(scene.robots))
        if name not in wrists:
            raise unknown("camera", name, [MAIN, *wrists])
        pose, focal = scene.tool_poses(joints)[wrists.index(name)] @ _mount(scene.robot_model), WRIST_FOCAL * width
        return Camera(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2, pose)

    def draw(self, name: str, state: State) -> Array:
        """Draw the RGB picture (H, W, 3) of one of `picture_names`."""
        studio = self._studio if name == MAIN else self._studio.seen_from(self.camera(name, state.joints))
        return studio.draw(state.world_from_body, state.points, arms=list(zip(*state[:2], strict=True)))

    def pictures(self, cameras: Iterable[str], state: State) -> dict[str, Array]:
        """Draw the pictures of some of `CAMERAS`, under their `picture_names`."""
        return {name: self.draw(name, state) for name in picture_names(cameras, len(state.joints))}

    @cached_property
    def _studio(self) -> Studio | Location:
        episode, plain = self.episode, make_studio(self.episode, ROBOT, self.size, self._fine)
        assert isinstance(plain, Studio | Location)  # no tracing was asked for
        if self._photo is None or not isinstance(plain, Studio):
            return plain
        if is_alike(read_image(self._photo), plain.backdrop):
            return plain
        backdrop, repainted = _clear(episode, self._photo)
        return Studio(repainted, episode.camera, self.size, photo=backdrop, fine=self._fine)


def find_photo(suite: Suite, episode: Episode, assets: Path | str | None = None) -> Path | None:
    """Return an episode's first frame if it may be a photo of a robot's table. Raise if the suite's are not fetched."""
    if suite.splats or suite.actor != ROBOT or episode.task.name in suite.varied or episode.first_frame is None:
        return None
    found = find_assets(suite, assets)
    return found.first_frame(episode) if suite.needs_clone or (found.folder / episode.first_frame).is_file() else None


def check_can_draw(suite: Suite) -> None:
    """Raise `WmbenchError` if this machine lacks what draws a suite's scenes."""
    if suite.splats:
        splats.check_can_draw()
    else:
        device()


def picture_names(cameras: Iterable[str], arms: int) -> list[str]:
    """Name the pictures of some of `CAMERAS`. Two arms have a `left_wrist` and a `right_wrist`."""
    wrists: Sequence[str] = [WRIST] if arms == 1 else [f"left_{WRIST}", f"right_{WRIST}"]
    names = {MAIN: [MAIN], WRIST: wrists}
    chosen = dict.fromkeys([cameras] if isinstance(cameras, str) else cameras)
    for camera in chosen.keys() - names.keys():
        raise unknown("camera", str(camera), CAMERAS)
    return [name for camera in chosen for name in names[camera]]


def picture_size(episode: Episode, width: int) -> tuple[int, int]:
    """Return the width and height in the proportions of the scene's camera, as the demos have them."""
    return FilmSettings(width, DEMOS_FILM.fps).size(episode.camera)


@lru_cache(maxsize=32)
def _clear(episode: Episode, photo: Path) -> tuple[Array, Scene]:
    """Paint the arms and objects out of an episode's photo, once for all its resets."""
    size = episode.camera.width, episode.camera.height
    picture = cv2.resize(read_image(photo), size, interpolation=cv2.INTER_AREA)
    return clear_photo(picture, episode.scene, episode.camera, None)


def _mount(model: RobotModel) -> Array:
    """Compute `tool_from_camera`. The camera is on the hand's side that faces the base at home, and looks ahead."""
    flip = np.array([-1.0 if model.tool_pose(model.home)[0, 0] > -1e-3 else 1.0, 1.0, 1.0])
    place, aim = flip * WRIST_PLACE, flip * WRIST_AIM
    return transform(place, rotation_with_z(aim - place, (-flip[0], 0.0, 0.0)))
