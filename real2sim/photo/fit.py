"""From a photo and its hints to the twin."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from real2sim.photo import certainty, sam
from real2sim.photo.arrange import Marks
from real2sim.photo.bodies import build_bodies
from real2sim.photo.camera.estimate import TABLE, CameraEstimate
from real2sim.photo.camera.find import estimate_camera
from real2sim.photo.camera.stand import stand_arm
from real2sim.photo.hints import PhotoHints
from real2sim.photo.layout import OPEN_TABLE, fit_layout
from real2sim.photo.overlay import trace_solid
from real2sim.photo.picture import Photo
from real2sim.photo.propose import propose_objects
from real2sim.photo.segment import HANDLE, segment_marks
from real2sim.photo.settle import corners_of, lay_table, part_bodies
from real2sim.photo.solid import UNIT_BOX
from real2sim.photo.solve import Layout
from real2sim.photo.twin import Twin, TwinObject
from wmbench.core.geometry import Array, rotation_about_z, transform
from wmbench.core.robot.model import FRANKA, RobotModel
from wmbench.core.robot.robot import Robot
from wmbench.core.scene.scene import Body, Scene
from wmbench.inputs.robots.load import load_robot
from wmbench.inputs.suite.schema import ArmEntry
from wmbench.utils.errors import NotInstalledError, WmbenchError, require

STAGES = ("Finding the camera", "Finding the objects", "Fitting the shapes")
MOST_OVERLAP = 0.01  # m; bodies that start deeper in each other are thrown apart
_STATE = "State one size of an object in metres, such as `height: 0.05`"


class NoScaleError(WmbenchError):
    """Nothing tells how large things are. Its `hints` have the marked objects, or else the proposed ones."""

    def __init__(self, message: str, hints: PhotoHints) -> None:
        super().__init__(message)
        self.hints = hints


def fit_twin(
    photo: Photo,
    hints: PhotoHints,
    progress: Callable[[int, int, str], None] | None = None,
    estimate: CameraEstimate | None = None,
) -> Twin:
    """Find a photo's camera, and fit its marked objects. If none is marked, objects are proposed.

    Args:
        photo: As `open_photo` returns it. A second call with the same one is quicker.
        hints: What the user says of it. A robot's file is found from the working folder.
        progress: Is told the number of each stage, their count, and its name.
        estimate: The camera and the table, if they are known from elsewhere.

    Raises:
        WmbenchError: If the photo and the hints do not determine the scene.
    """
    tell, proposed = progress or (lambda *_: None), not hints.objects
    robot = load_robot(hints.robot, Path()) if hints.robot else None
    tell(0, len(STAGES), STAGES[0])
    key = "camera", hints.camera, robot, hints.weights
    if estimate is None and key not in photo.cache:
        photo.cache[key] = estimate_camera(photo, hints.camera, robot, Path(hints.weights) if hints.weights else None)
    estimate = estimate or photo.cache[key]
    tell(1, len(STAGES), STAGES[1])
    warnings = []
    if robot and not estimate.arm:
        warnings.append(f"No {robot.name} is seen, so the suite is for videos of a hand, whose motion it executes.")
    if proposed:
        try:
            require(sam.PACKAGES, "Proposing objects", sam.EXTRA)
            hints = hints.model_copy(update={"objects": propose_objects(photo, estimate)})
        except NotInstalledError as error:
            warnings.append(str(error))
    warnings += _check_scale(estimate, hints, proposed)
    if proposed:
        hints = _drop_impossible(photo, hints, estimate)
    masks = segment_marks(photo, hints)
    tell(2, len(STAGES), STAGES[2])
    layout = fit_layout(Marks(photo.working, masks, hints), estimate)
    certainty.check_possible(layout)
    if estimate.source == "objects":
        certainty.check_tilt(layout)
    warnings += certainty.check_stated(layout)
    return _assemble(photo, hints, estimate, layout, robot or FRANKA, warnings, proposed)


def _check_scale(estimate: CameraEstimate, hints: PhotoHints, proposed: bool) -> list[str]:
    if any(hint.sizes for hint in hints.objects.values()):
        return []
    if estimate.source == "objects":
        cause = "Nothing tells how large things are, since no robot, board or sheet of paper is seen."
        raise NoScaleError(f"{cause} {_STATE}.", hints)
    if estimate.sigmas[TABLE] <= OPEN_TABLE:
        return []
    way_out = f"{_STATE}, or `camera: {{table_height: 0}}` if the arm stands on the table."
    if not proposed:
        raise NoScaleError(f"The arm does not tell how high the table is. {way_out}", hints)
    return [f"The table is only assumed to be level with the arm's base, so do not score yet. {way_out}"]


def _drop_impossible(photo: Photo, hints: PhotoHints, estimate: CameraEstimate) -> PhotoHints:
    """Keep the proposals that can be fitted, so that a wrong one does not cost the camera."""
    kept = {}
    for name, hint in hints.objects.items():
        with suppress(WmbenchError):
            alone = hints.model_copy(update={"objects": {name: hint}})
            certainty.check_possible(fit_layout(Marks(photo.working, segment_marks(photo, alone), alone), estimate))
            kept[name] = hint
    return hints.model_copy(update={"objects": kept})


def _assemble(
    photo: Photo,
    hints: PhotoHints,
    estimate: CameraEstimate,
    layout: Layout,
    robot: RobotModel,
    warnings: list[str],
    proposed: bool,
) -> Twin:
    view, bodies = layout.view, build_bodies(layout, hints, photo.working)
    middle = np.multiply(photo.working.shape[1::-1], (0.5, 0.75))
    points = np.concatenate([*map(corners_of, bodies.values())] or [np.nan_to_num(view.on_table([middle]))])
    arm = _place_arm(view, bodies, hints, robot)
    stand = transform(arm.at, rotation_about_z(arm.yaw))
    start = view.arm or Robot(robot.home, robot.gripper.max_opening, stand, model=robot)
    table = lay_table(points, view.table_height, np.array(arm.at), np.median(photo.working[-9:], axis=(0, 1)))
    scene, stuck = part_bodies(Scene(table, bodies, (start,)), {name: layout.things[name].below for name in bodies})
    for pair, depth in stuck.items():
        first, second = (
            f"'{name}'" if name in bodies else "the arm" if "/" in name else f"the {name}" for name in pair
        )
        clash = f"In the twin {first} starts {1000 * depth:.0f} mm inside {second}. Check the marks, sizes and `on`."
        if depth > MOST_OVERLAP and not proposed:
            raise WmbenchError(clash)
        warnings.append(clash)
    anchor = None if estimate.arm else view.camera.project(points.mean(axis=0) * (1, 1, 0))
    sigmas = certainty.measure_sigmas(layout, anchor) if bodies else {}
    if not proposed:
        warnings += certainty.check_sigmas({name: sigmas[name] for name in bodies}, estimate.source)
    objects = {name: _describe(photo, layout, name, scene.bodies[name], sigmas[name]) for name in bodies}
    for name in (name for name, one in objects.items() if one.doubtful):
        warnings.append(f"No simple shape explains the outline of '{name}'. Add clicks or a box, or state its `shape`.")
    camera, sigma = view.camera.resized(*photo.size), float(estimate.sigma_on_table(photo.from_working(middle)))
    said: dict[str, Any] = {"proposed": proposed, "notes": estimate.notes, "warnings": tuple(dict.fromkeys(warnings))}
    return Twin(hints, camera, estimate.source, scene, objects, arm, sigma, estimate.outline, **said)


def _place_arm(view: CameraEstimate, bodies: Mapping[str, Body], hints: PhotoHints, robot: RobotModel) -> ArmEntry:
    """Stand the arm where it reaches the goal's objects. A drawer or door is worked from its front, all its way."""
    goal, none = hints.goal, np.zeros((0, 3))
    smallest = sorted(
        bodies, key=lambda name: (not bodies[name].model.loose, np.ptp(corners_of(bodies[name]), 0).prod())
    )
    used = [bodies[name] for name in ((goal.object, goal.target) if goal else smallest[:1]) if name and name in bodies]
    fronts = [-body.world_from_body[:2, 0] for body in bodies.values() if body.model.joint]
    reached, avoided = (np.concatenate([*map(corners_of, some), none]) for some in (used, bodies.values()))
    facing = fronts[0] if fronts else None
    if used and used[0].model.joint:
        with suppress(WmbenchError):  # a wide door may swing further than any stand reaches
            return stand_arm(view, _sweep_front(used[0]), robot, avoided, facing)
    return stand_arm(view, reached, robot, avoided, facing)


def _sweep_front(body: Body) -> Array:
    """List the corners (8, 3) of a drawer's or door's front when it is shut and when it is wide open."""
    assert body.model.joint
    outer = UNIT_BOX[:, 0] > 0
    return np.concatenate([corners_of(replace(body, joint=end))[outer] for end in body.model.joint.range])


def _describe(photo: Photo, layout: Layout, name: str, body: Body, sigmas: tuple[float, float]) -> TwinObject:
    thing, solids, camera = layout.things[name], layout.solids(), layout.view.camera
    residual, doubtful = certainty.measure_residual(thing, solids[name], camera)
    shown = [solids[key] for key in (name, name + HANDLE) if key in solids]
    lines = tuple(photo.from_working(line) for solid in shown for line in trace_solid(solid, camera))
    length, width, height = map(float, solids[name].stated_sizes.values())
    residual *= photo.size[0] / camera.width
    return TwinObject(body, thing.form.shape, (length, width, height), thing.below, *sigmas, residual, doubtful, lines)
