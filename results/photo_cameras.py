"""Print the tables of photo_cameras.md.

python -m results.photo_cameras DATA arms|pages|checks    # DATA as in WMBENCH_TEST_DATA
"""

import json
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from real2sim.photo.camera.estimate import PARAMETERS, TABLE
from real2sim.photo.camera.find import estimate_camera
from real2sim.photo.camera.hints import SHEETS, CameraHints
from real2sim.photo.picture import Photo, open_photo
from tests.real2sim.photo.flat_photos import draw_camera, photograph, table_errors
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, invert, rotation_about_z, rotation_from_vector, transform
from wmbench.core.robot.model import FRANKA
from wmbench.inputs.suite.load import load_suite
from wmbench.utils.errors import WmbenchError

PAGES = 12  # photos of each kind


def list_arms(data: Path) -> Iterator[tuple[str, Path, Camera, Array, Array]]:
    """Yield each frame's set, file, true camera and joints, and the places of its objects on the table."""
    robowm = load_suite("robowm-robot")
    chosen = [("RoboWM", data / "robowm", robowm.select([task])[-1]) for task in robowm.tasks]
    for folder in sorted((data / "validation/robot").glob("lingbot-*")):
        chosen += [("LingBotVA", folder, episode) for episode in load_suite(folder).episodes]
    for name, folder, episode in chosen:
        places = np.array([body.world_from_body[:3, 3] for body in episode.scene.bodies.values()])
        places[:, 2] = episode.scene.table.height
        yield name, folder / episode.first_frame, episode.camera, episode.scene.robots[0].joints, places
    info = json.loads((data / "other_robots/ucsd_panda/info.json").read_text())
    (fx, _, cx), (_, fy, cy), _ = info["calibration_info"]["intrinsic"]
    pose = info["calibration_info"]["extrinsic"][0]
    camera = Camera(320, 240, fx, fy, cx, cy, invert(transform(pose[3:], rotation_from_vector(pose[:3]))))
    for step in list(info["steps"].values())[10::12]:
        file = data / "other_robots/ucsd_panda/frames" / step["img_file"]
        yield "UCSD", file, camera, np.array(step["joint_angles"]), np.array([[0.2, -0.2, 0.0]])


def arms(data: Path) -> None:
    print("| Set | Frame | cm | degrees | focal % | turn, degrees | its sigma | mm at objects | their sigma | s |")
    for name, file, true, joints, places in list_arms(data):
        start = time.process_time()
        try:
            found = estimate_camera(open_photo(file), CameraHints(reference="robot"))
        except WmbenchError as error:
            print(f"| {name} | {file.stem} | refused: {error} |", flush=True)
            continue
        camera, hands = found.camera, FRANKA.link_poses([joints, found.arm.joints])[:, -1, :2, 3] @ (1, 1j)
        turn, pixels = np.angle(hands[1] / hands[0]), true.project(places)
        level = replace(
            found, table_height=places[0, 2], covariance=found.covariance * (np.arange(PARAMETERS) != TABLE)
        )
        figures = (
            100 * np.linalg.norm(camera.position - true.position),
            np.degrees(Rotation.from_matrix(camera.rotation.T @ true.rotation).magnitude()),
            100 * (camera.fx / true.fx - 1),
            *np.degrees([turn, found.turn_sigma]),
            1000 * np.linalg.norm(level.on_table(pixels) @ rotation_about_z(turn) - places, axis=1).mean(),
            1000 * level.sigma_on_table(pixels).mean(),
            time.process_time() - start,
        )
        print(
            f"| {name} | {file.parent.name}/{file.stem} | {' | '.join(f'{one:.1f}' for one in figures)} |", flush=True
        )


def pages(_: Path) -> None:
    print("| Page | Lens | Found | mm on the table | largest | camera's height, mm | errors in sigmas, RMS |")
    points = np.array([(0.2, 0.2, 0), (0.2, -0.2, 0), (-0.1, 0.2, 0), (-0.1, -0.2, 0)])
    for paper, known in ((paper, known) for paper in (*SHEETS, "board") for known in (False, True)):
        rows = []
        for seed in range(100, 100 + PAGES):
            camera = draw_camera(rng := np.random.default_rng([seed, len(paper)]))
            picture, corners = photograph(rng, camera, SHEETS.get(paper), distortion=rng.normal(0, 0.01))
            angle = 2 * np.degrees(np.arctan(camera.width / 2 / camera.fx / rng.normal(1, 0.03)))  # as good as EXIF
            try:
                found = estimate_camera(
                    Photo(Path("page"), picture), CameraHints(field_of_view=angle if known else None)
                )
            except WmbenchError:
                continue
            if found.source != "objects":
                errors, height = (
                    table_errors(found, camera, corners, points),
                    found.camera.position[2] - camera.position[2],
                )
                in_sigmas = np.mean((errors / found.sigma_on_table(camera.project(points))) ** 2)
                rows.append((1000 * errors.mean(), 1000 * abs(height), in_sigmas, (height / found.sigmas[2]) ** 2))
        table, height, *squares = np.transpose(rows)
        honesty = " and ".join(f"{np.mean(one) ** 0.5:.1f}" for one in squares)
        figures = f"{np.median(table):.1f} | {table.max():.1f} | {np.median(height):.0f} | {honesty}"
        print(f"| {paper} | {'known' if known else 'unknown'} | {len(rows)}/{PAGES} | {figures} |", flush=True)


if __name__ == "__main__":
    {"arms": arms, "pages": pages}[sys.argv[2]](Path(sys.argv[1]))
