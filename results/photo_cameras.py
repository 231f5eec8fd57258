"""Measure the cameras that single photos give, and the checks of a wrong camera.

python -m results.photo_cameras DATA arms|pages|checks|placings    # DATA as in WMBENCH_TEST_DATA
"""

import json
import os
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import yaml
from scipy.spatial.transform import Rotation

from real2sim.photo.camera.estimate import PARAMETERS, TABLE
from real2sim.photo.camera.find import estimate_camera
from real2sim.photo.camera.hints import SHEETS, CameraHints
from real2sim.photo.picture import Photo, open_photo
from real2sim.place.camera_check import check_camera
from real2sim.place.command import read_photo
from real2sim.place.hints import HintsFile
from real2sim.place.known_scene import read_stage
from real2sim.place.scene import place_objects
from tests.real2sim.photo.flat_photos import draw_camera, photograph, table_errors
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, invert, rotation_about_z, rotation_from_vector, transform
from wmbench.core.robot.model import FRANKA
from wmbench.core.scene.scene import Table
from wmbench.inputs.suite.load import load_suite
from wmbench.render.mesh import normalise
from wmbench.synthetic.audit.first_frames import check_cameras
from wmbench.utils.errors import WmbenchError

PAGES = 12  # photos of each kind
PLACED = ("pick_cube", "pick_banana", "push_button", "put_on_plate", "pour_water")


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


def checks(data: Path) -> None:
    os.environ["WMBENCH_ASSETS"], rng = str(data / "robowm"), np.random.default_rng(1)
    print("| Suite | `audit` with its camera | with one 20 cm off |")
    for name in (
        "demo",
        "sim-robot",
        "sim-human",
        "robowm-robot",
        "robowm-human",
        *sorted(data.glob("validation/*/*/")),
    ):
        suite, away = load_suite(name), transform(0.2 * normalise(rng.normal(size=3)))
        wrong = [replace(one, camera=one.camera.seen_from(away)) for one in suite.episodes if one.first_frame]
        wrong = wrong[:: max(len(wrong) // 2, 1)]
        words = ("fails" if any(check_cameras(suite, episodes)) else "passes" for episodes in (suite.episodes, wrong))
        print(f"| {suite.name} | {' | '.join(words)} |", flush=True)


def placings(data: Path) -> None:
    suite, stage = load_suite("robowm-human"), read_stage("robowm-human")
    hints, true = (
        yaml.safe_load(Path(__file__).with_name("placements.yaml").read_text())["tasks"],
        stage.cameras["front"],
    )
    print("| Task | `place` with its camera | 20 cm lower | 20 cm higher | twice as high |")
    for task in PLACED:
        photo, words = read_photo(data / "robowm" / suite.episode(task, 1).first_frame), []
        for rise in (0, -0.2, 0.2, true.position[2]):
            camera = true.model_copy(update={"position": np.add(true.position, (0, 0, rise)).tolist()})
            moved = stage.model_copy(
                update={"cameras": {"front": camera}, "table": Table(height=0, x=(-9, 9), y=(-9, 9))}
            )
            placed = place_objects(photo, HintsFile(format=1, objects=hints[task][1]), moved)
            try:
                check_camera(photo[..., ::-1].copy(), placed, moved)
                words.append("warns" if any(one.doubtful for one in placed.values()) else "passes")
            except WmbenchError:
                words.append("fails")
            words[-1] += f" ({max(one.residual for one in placed.values()):.1f} px)"
        print(f"| {task} | {' | '.join(words)} |", flush=True)


if __name__ == "__main__":
    {"arms": arms, "pages": pages, "checks": checks, "placings": placings}[sys.argv[2]](Path(sys.argv[1]))
