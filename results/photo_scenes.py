"""Measure how well `real2sim photo` places and sizes the objects of rendered scenes.

Usage: python -m results.photo_scenes SEED COUNT FOLDER [size|camera|check]...

Each scene has four of sim-robot's models, each under its own name and with one click, and a camera of its own. `size`
fits it with the first one's length, and `camera` with the true camera. `check` audits the true camera and a wrong one.
"""

import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from real2sim.photo.camera.estimate import PARAMETERS, CameraEstimate
from real2sim.photo.camera.hints import CameraHints
from real2sim.photo.fit import fit_twin
from real2sim.photo.hints import ObjectHint, PhotoHints
from real2sim.photo.picture import Photo, open_photo
from real2sim.photo.twin import Twin
from real2sim.scene.previews import write_picture
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply, rotation_about_z, rotation_from_vector, transform
from wmbench.core.robot.model import FRANKA
from wmbench.core.robot.robot import Robot
from wmbench.core.scene.scene import Body, Scene
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.locate import read_header, suite_file
from wmbench.render.mesh import normalise
from wmbench.render.primitives import mesh_parts
from wmbench.render.studio.renderer import Studio
from wmbench.synthetic.audit.first_frames import check_cameras
from wmbench.utils.errors import WmbenchError

# One object of each row. The first has the stated length, as what a user would hold a ruler to.
KINDS = (
    ("white_box", "blue_box", "blue_plate", "white_plate", "yellow_bowl"),
    ("red_cube", "green_cube", "yellow_cube", "purple_block", "teal_block"),
    ("red_cup", "blue_cup", "white_cup", "grey_bin", "small_can", "green_crate"),
    ("banana", "stapler", "patty", "cheese", "bottom_bun", "paper_scrap"),
)
SIZE, MIDDLE, SPREAD, GAP = (1280, 720), np.array([0.575, 0.0]), 0.22, 0.03  # px; m
PLACED, SIZED = 0.01, 0.1  # m, and the share of each side
WRONG = 0.2  # m by which a camera is moved, in any direction


def draw_scene(seed: int, number: int) -> tuple[Scene, Camera]:
    header, random = read_header(suite_file("sim-robot"))[0], np.random.default_rng([seed, number])
    models = {str(name): header.models[name] for name in map(random.choice, KINDS)}
    radii = np.array([np.hypot(*np.ptp(model.bounds(), axis=0)[:2]) / 2 for model in models.values()])
    while True:
        places = MIDDLE + random.uniform(-SPREAD, SPREAD, (len(models), 2))
        gaps = np.linalg.norm(places[:, None] - places, axis=-1) - radii[:, None] - radii + np.eye(len(models))
        pitch, turn, roll = np.radians([random.uniform(30, 60), random.uniform(-130, -50), random.normal(0, 2)])
        focal, target = random.uniform(650, 1200), np.append(MIDDLE, header.table.height)
        away = rotation_about_z(turn) @ [np.cos(pitch), 0, np.sin(pitch)] * focal * random.uniform(0.7, 1.0) / 1000
        camera = Camera.aimed(target + away, target, SIZE, focal)
        rolled = camera.world_from_camera @ transform(rotation=rotation_from_vector([0, 0, roll]))
        poses = [transform([*at, target[2]], rotation_about_z(random.uniform(-np.pi, np.pi))) for at in places]
        bodies = {name: Body(model, pose) for (name, model), pose in zip(models.items(), poses, strict=True)}
        camera = replace(camera, world_from_camera=rolled)
        pixels = [camera.project(list_vertices(body)) for body in bodies.values()]
        boxes = np.array([[one.min(axis=0), one.max(axis=0)] for one in pixels])
        centres = boxes.mean(axis=1)
        covered = ((boxes[:, None, 0] < centres) & (centres < boxes[:, None, 1])).all(axis=-1)
        if gaps.min() > GAP and camera.contains(boxes).all() and covered.sum() == len(models):
            return Scene(header.table, bodies, (Robot(FRANKA.home, 0.0),)), camera


def list_vertices(body: Body) -> Array:
    return apply(body.pose(), mesh_parts(body.model.parts).vertices)


def measure(body: Body) -> tuple[Array, Array]:
    """Return the middle (3,) of the box round a body, and its length, width and height."""
    bounds = mesh_parts(body.model.parts).bounds
    size = np.ptp(bounds, axis=0)
    return apply(body.pose(), bounds.mean(axis=0)), np.array([max(size[:2]), min(size[:2]), size[2]])


def mark(scene: Scene, camera: Camera) -> dict[str, ObjectHint]:
    """Click on each object's middle, or on a banana's back."""
    middles = {name: measure(body)[0] for name, body in scene.bodies.items()}
    middles |= {name: apply(scene.bodies[name].pose(), (0.006, 0, 0.018)) for name in {"banana"} & set(middles)}
    return {name: ObjectHint(click=camera.project(middle).round().tolist()) for name, middle in middles.items()}


def fit_with_true_camera(photo: Photo, scene: Scene, camera: Camera) -> Twin:
    exact = CameraEstimate(camera, scene.table.height, 1e-12 * np.eye(PARAMETERS), "board")
    return fit_twin(photo, PhotoHints(objects=mark(scene, camera)), estimate=exact)


def fit_with_one_size(photo: Photo, scene: Scene, camera: Camera) -> Twin:
    (first, hint), *others = mark(scene, camera).items()
    stated = hint.model_copy(update={"length": float(measure(scene.bodies[first])[1][0])})
    return fit_twin(photo, PhotoHints(camera=CameraHints(reference="objects"), objects={first: stated, **dict(others)}))


def compare(twin: Twin, scene: Scene) -> Iterator[tuple[str, float, float, float]]:
    """Yield each object's name, its error and sigma of position, and the error of its worst side."""
    (found, sizes), (true, true_sizes) = (
        np.swapaxes([*map(measure, one.bodies.values())], 0, 1) for one in (twin.scene, scene)
    )
    found[:, 2] += scene.table.height - twin.scene.table.height
    if twin.camera_source == "objects":  # its frame is turned and shifted along the table
        ours, theirs = (points[:, :2] @ [1, 1j] for points in (found, true))
        turn = np.vdot(ours - ours.mean(), theirs - theirs.mean())
        moved = (ours - ours.mean()) * turn / abs(turn) + theirs.mean()
        found[:, :2] = np.column_stack([moved.real, moved.imag])
    sigmas = [one.position_sigma for one in twin.objects.values()]
    errors = np.linalg.norm(found - true, axis=1), sigmas, np.abs(sizes / true_sizes - 1).max(axis=1)
    return zip(scene.bodies, *errors, strict=True)


def summarise(title: str, rows: list[tuple[str, float, float, float]], count: int) -> None:
    names, *figures = zip(*rows, strict=True)
    places, sigmas, sizes = np.array(figures)
    print(f"{title}: of {count} objects, {count - len(rows)} are refused, {sum(places <= PLACED)} placed,", end=" ")
    print(f"{sum(sizes <= SIZED)} sized, {sum((places <= PLACED) & (sizes <= SIZED))} both.")
    print(
        f"  Medians {1000 * np.median(places):.1f} mm and {np.median(sizes):.1%}; worst {1000 * places.max():.0f} mm."
    )
    print(f"  {sum(places <= 2 * sigmas)} are within two of their sigmas.")
    for name in sorted(set(names)):
        own = np.equal(names, name)
        print(f"  {name}: {own.sum()}, {sum(places[own] <= PLACED)} placed, {sum(sizes[own] <= SIZED)} sized")


def render(seed: int, number: int, folder: Path) -> tuple[Photo, Scene, Camera]:
    (scene, camera), path = draw_scene(seed, number), folder / f"{seed}-{number}.png"
    if not path.exists():
        poses: Mapping[str, Array] = {name: body.pose() for name, body in scene.bodies.items()}
        front = read_header(suite_file("sim-robot"))[0].cameras["front"].camera()
        write_picture(path, Studio(scene, camera, stands=False, facing=front).draw(poses, {}))
    return open_photo(path), scene, camera


def place_objects(fit: Callable[[Photo, Scene, Camera], Twin], seed: int, count: int, folder: Path) -> None:
    rows = []
    for number in range(count):
        photo, scene, camera = render(seed, number, folder)
        try:
            found = list(compare(fit(photo, scene, camera), scene))
        except WmbenchError as error:
            print(f"{number}: {error}", flush=True)
            continue
        said = (f"{name} {1000 * place:.1f} ± {1000 * sigma:.1f} mm, {size:.1%}" for name, place, sigma, size in found)
        print(f"{number}: {'; '.join(said)}", flush=True)
        rows += found
    summarise(fit.__name__, rows, count * len(KINDS))


def audit_cameras(seed: int, count: int, folder: Path) -> None:
    suite, failed = replace(load_suite("demo"), folder=folder), []
    for number in range(count):
        photo, scene, camera = render(seed, number, folder)
        away = transform(WRONG * normalise(np.random.default_rng([seed, number, 1]).normal(size=3)))
        true = replace(suite.episodes[0], scene=scene, camera=camera, first_frame=photo.path.name, actor="hand")
        wrong = replace(true, camera=camera.seen_from(away))
        failed.append([any(check_cameras(suite, [episode])) for episode in (true, wrong)])
    print("Of {} scenes, the check fails {} true cameras and {} wrong ones.".format(count, *np.sum(failed, axis=0)))


if __name__ == "__main__":
    parts = {
        "size": partial(place_objects, fit_with_one_size),
        "camera": partial(place_objects, fit_with_true_camera),
        "check": audit_cameras,
    }
    for part in sys.argv[4:] or parts:
        parts[part](int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
