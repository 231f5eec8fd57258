"""Whether a task's first frames show what its camera, objects and arms say they should."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from wmbench.core.geometry import Array
from wmbench.inputs.suite.assets import default_clone
from wmbench.inputs.suite.suite import Episode, Suite
from wmbench.inputs.video.decode import read_image
from wmbench.render.photo.agreement import Agreement, compare_outlines
from wmbench.render.photo.robot_meshes import mesh_robot
from wmbench.render.primitives import mesh_parts
from wmbench.synthetic.audit.flaw import Flaw
from wmbench.utils.errors import WmbenchError

MOST_FRAMES = 5  # that are looked at for each camera
ARMS = ("the arm", "the left arm", "the right arm")
REMEDY = (
    "Check the camera, and then the sizes, `at` and `joints`. `wmbench real2sim photo` finds the camera of a picture "
    "with an arm or a sheet of paper in it."
)


def check_cameras(suite: Suite, episodes: Sequence[Episode]) -> Iterator[tuple[Episode, Flaw]]:
    """Yield the episodes that show that their camera contradicts their first frames. Absent frames are passed over.

    One object proves little, since it may be clear, or of its table's colour. Most must disagree, or else the arm.
    """
    folder = default_clone() if suite.needs_clone else suite.folder
    groups: dict[bytes, list[Episode]] = {}
    for episode in episodes:
        if episode.first_frame and (folder / episode.first_frame).is_file():
            groups.setdefault(episode.camera.matrix.tobytes() + episode.camera.world_from_camera.tobytes(), []).append(
                episode
            )
    for group in groups.values():
        chosen = [group[index] for index in np.unique(np.linspace(0, len(group) - 1, MOST_FRAMES).round().astype(int))]
        found = {episode: _compare_file(episode, folder) for episode in chosen}
        votes = [(name in ARMS, one.confirmed) for things in found.values() for name, one in things.items()]
        kinds = [[confirmed for arm, confirmed in votes if arm == kind] for kind in (False, True)]
        if any(2 * sum(confirmed) < len(confirmed) for confirmed in kinds):
            for episode, things in found.items():
                if misfits := [f"{name} {one}" for name, one in things.items() if not one.confirmed]:
                    message = f"The first frame contradicts the camera: {'; '.join(misfits[:3])}."
                    yield episode, Flaw("camera", message, REMEDY, 0.0)


def _compare_file(episode: Episode, folder: Path) -> dict[str, Agreement]:
    try:
        return compare_episode(episode, read_image(folder / str(episode.first_frame)))
    except WmbenchError:  # it is no picture, which scoring says
        return {}


def compare_episode(episode: Episode, picture: Array) -> dict[str, Agreement]:
    """Compare the outline of each rigid object and robot that the RGB picture shows. The keys are as in a sentence."""
    scene = episode.scene
    objects = {f"'{name}'": mesh_parts(body.model.parts).moved(body.pose()) for name, body in scene.bodies.items()}
    names = ARMS[:1] if len(scene.robots) == 1 else ARMS[1:]
    shown = zip(names, scene.robots, strict=True) if episode.actor == "robot" else ()
    return compare_outlines(picture, episode.camera, objects, {name: mesh_robot(robot) for name, robot in shown})
