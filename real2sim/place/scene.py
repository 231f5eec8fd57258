"""Placing every hinted object of one photo."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np
import yaml

from real2sim.place import fit
from real2sim.place.edge_likelihood import Evidence
from real2sim.place.fit import JOINT, YAW, OutOfViewError, Points, Shape, X, Y
from real2sim.place.hints import Hint, HintsFile
from real2sim.place.known_scene import Stage
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.core.scene.scene import Model, Slide
from wmbench.render.primitives import is_round
from wmbench.utils.errors import WmbenchError, unknown

WORKING_SIZE = 1280  # px along the longer side; the fit's thresholds are in the pixels of a photo this large
ASPECT_TOLERANCE = 0.01  # beyond rounding, another aspect means that the photo was cropped or turned
DOUBTFUL_RESIDUAL = 3.0  # px at the working size; opaque, rigid objects of the right size fit to 1 or 2


@dataclass(frozen=True, eq=False)
class Placed:
    """One object's fit. `shape` has the camera of the photo as it was given, and `residual` is in its pixels."""

    model: str
    shape: Shape
    pose: Array  # x, y, yaw and joint
    residual: float
    doubtful: bool

    def entry(self) -> str:
        """Format the object as a task file has it."""
        x, y, yaw, joint = (np.round(self.pose, 4) + 0.0).tolist()  # adding zero turns -0.0 into 0.0
        optional = "".join(f", {key}: {value}" for key, value in (("yaw", round(yaw, 3)), ("joint", joint)) if value)
        return f"{{model: {quote_name(self.model)}, at: [{x}, {y}]{optional}}}"


def quote_name(name: str) -> str:
    """Quote a name for YAML if, like `no` or `7`, it would be read as something else."""
    return yaml.safe_dump(name).splitlines()[0]


def _choose_camera(photo: Array, stage: Stage, name: str | None) -> Camera:
    """Choose the stage's camera, at the photo's size."""
    if name is None and len(stage.cameras) > 1:
        raise WmbenchError(f"The suite has several cameras. Name one as `camera`: {', '.join(stage.cameras)}.")
    name = name or next(iter(stage.cameras))
    if name not in stage.cameras:
        raise unknown("camera", name, stage.cameras)
    camera, (height, width) = stage.cameras[name].camera(), photo.shape[:2]
    if abs(width / height * camera.height / camera.width - 1) > ASPECT_TOLERANCE:
        raise WmbenchError(
            f"The photo is {width}x{height} and the camera '{name}' {camera.width}x{camera.height}. "
            "Give the whole picture, neither cropped nor turned."
        )
    return camera.resized(width, height)


def place_objects(photo: Array, hints: HintsFile, stage: Stage) -> dict[str, Placed]:
    """Fit each hinted object's pose to a photo, and return the fits by name.

    Args:
        photo: The picture (height, width, 3) in BGR.
        hints: Each object's model, and roughly where the photo shows it.
        stage: The cameras, the table and the models, as `read_stage` returns them.
    """
    camera = _choose_camera(photo, stage, hints.camera)
    scale = WORKING_SIZE / max(camera.width, camera.height)
    working = camera.resized(round(camera.width * scale), round(camera.height * scale))
    resampling = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    evidence = Evidence(cv2.resize(photo, (working.width, working.height), interpolation=resampling))
    placed: dict[str, Placed] = {}
    for name, hint in hints.objects.items():
        try:
            if not camera.contains(hint.pixels).all():
                raise WmbenchError(f"A pixel is outside the {camera.width}x{camera.height} photo. Pixels are [x, y].")
            shape = Shape(stage.mesh(hint.model), working, stage.table.height)
            marks = _scale_hint(hint, shape, scale)
            if hint.slides_in:
                shape, pose = _fit_on_slide(shape, evidence, marks, _find_slide(stage, hint), placed[hint.slides_in])
            else:
                pose = _fit_on_table(shape, evidence, marks, hint.yaw, stage)
            residual = fit.measure_residual(shape, evidence, pose)
        except OutOfViewError as error:
            raise WmbenchError(f"{name}: Too little of it would show there. Check its size and the camera.") from error
        except WmbenchError as error:
            raise WmbenchError(f"{name}: {error}") from error
        shape = replace(shape, camera=camera)
        placed[name] = Placed(hint.model, shape, pose, residual / scale, residual > DOUBTFUL_RESIDUAL)
    return placed


def _scale_hint(hint: Hint, shape: Shape, scale: float) -> Points:
    """Scale a hint to the working size. For a pixel or a box, the result has one pixel and no model points."""
    positions = np.reshape([point.position(shape.mesh.bounds) for point in hint.points], (-1, 3))
    return Points(positions, (hint.pixels + 0.5) * scale - 0.5, hint.within * scale if hint.within else fit.POINT_SIGMA)


def _fit_on_table(shape: Shape, evidence: Evidence, marks: Points, yaw: float | None, stage: Stage) -> Array:
    if len(np.unique(marks.model[:, :2], axis=0)) == 1 and not is_round(shape.mesh):
        raise WmbenchError("Its points do not fix its yaw. Give two that are not above each other, or a `pixel`.")
    ray = shape.camera.rays(marks.pixels.mean(axis=0))
    drop = shape.height + shape.mesh.bounds[:, 2].mean() - shape.camera.position[2]
    if drop * ray[2] <= 0:
        raise WmbenchError("The camera does not see the table's plane at that pixel. Check the camera's `quat`.")
    x, y, _ = shape.camera.position + ray * drop / ray[2]
    starts = [np.array([x, y, tried, 0.0]) for tried in fit.list_yaws(shape, yaw)]
    free = [X, Y] if is_round(shape.mesh) else [X, Y, YAW]
    if len(marks.model):
        pose = fit.refine(shape, evidence, fit.fit_points(shape, starts, free, marks), free, marks)
    else:
        pose = fit.search(shape, evidence, [fit.centre_on(shape, start, marks.pixels[0]) for start in starts], free)
    table = stage.table
    if not (table.x[0] <= pose[X] <= table.x[1] and table.y[0] <= pose[Y] <= table.y[1]):
        raise WmbenchError(
            f"It would stand off the table, at [{pose[X]:.3f}, {pose[Y]:.3f}]. Check `table` and camera."
        )
    pose[YAW] = math.remainder(pose[YAW], math.tau)
    return pose


def _find_slide(stage: Stage, hint: Hint) -> Slide:
    model = stage.models[hint.model]
    if not (isinstance(model, Model) and model.slide):
        raise WmbenchError(f"It has `slides_in`, but the model '{hint.model}' has no `slide`.")
    return model.slide


def _fit_on_slide(
    shape: Shape, evidence: Evidence, marks: Points, slide: Slide, housing: Placed
) -> tuple[Shape, Array]:
    cover = (housing.shape.mesh, housing.shape.world_from_model(housing.pose))
    shape = replace(shape, axis=np.divide(slide.axis, np.linalg.norm(slide.axis)), covers=[cover])
    pose = fit.refine(shape, evidence, fit.fit_points(shape, [housing.pose], [JOINT], marks), [JOINT], marks)
    pose[JOINT] = np.clip(pose[JOINT], *slide.range)
    return shape, pose
