"""Flat-shaded pictures of known bodies, and a stand-in for SAM that answers a click with what is drawn under it."""

import cv2
import numpy as np

from real2sim.photo import sam
from real2sim.photo.camera.estimate import PARAMETERS, CameraEstimate
from wmbench.core.camera import Camera
from wmbench.core.geometry import apply, rotation_about_z, transform
from wmbench.core.scene.scene import Body, Model
from wmbench.render.mesh import area_normals, normalise
from wmbench.render.primitives import mesh_parts
from wmbench.render.raster import rasterise

CAMERA = Camera.aimed((0, 0, 0.42), (0.45, 0, 0), (640, 400), 560)
KNOWN = CameraEstimate(CAMERA, 0.0, 1e-12 * np.eye(PARAMETERS), "board")
COLOURS = np.array([(220, 60, 50), (60, 190, 80), (70, 110, 235), (235, 200, 60), (200, 90, 220), (70, 200, 210)])
TABLE = (120, 112, 104)


def body(at, *parts, yaw=0.0):
    return Body(Model(parts=parts, mass=0.1), transform([*at, 0][:3], rotation_about_z(yaw)))


def pixel(thing, point=None, camera=CAMERA):
    """The pixel of a point in a body's frame, by default of its middle."""
    point = thing.model.bounds().mean(axis=0) if point is None else point
    return camera.project(apply(thing.pose(), point)).round().tolist()


def draw(monkeypatch, bodies, camera=CAMERA):
    """Return the RGB picture of a list of bodies, and let `sam.predict` know their masks."""
    triangles = [mesh_parts(one.model.parts).moved(one.pose()).triangles for one in bodies]
    corners, owners = np.concatenate(triangles), np.repeat(range(len(bodies)), list(map(len, triangles)))
    light = 0.65 + 0.35 * normalise(area_normals(corners)) @ normalise(np.array([-0.2, 0.5, 1]))
    fine = camera.resized(2 * camera.width, 2 * camera.height)
    seen, _ = rasterise((corners - camera.position) @ camera.rotation, fine)
    palette = np.vstack([COLOURS[owners] * light[:, None], TABLE]).astype(np.uint8)
    labels = np.append(owners, -1)[seen]

    def predict(photo, prompt):
        clicks = prompt.clicks or [np.reshape(prompt.box, (2, 2)).mean(axis=0)]
        at = (np.array(clicks) * labels.shape[::-1] / photo.size).astype(int)
        mask = np.isin(labels, labels[at[:, 1], at[:, 0]]).astype(np.float32)
        return 40 * cv2.resize(mask, (256, 256), interpolation=cv2.INTER_AREA)[None] - 20, np.array([0.95])

    monkeypatch.setattr(sam, "predict", predict)
    return cv2.resize(palette[seen], (camera.width, camera.height), interpolation=cv2.INTER_AREA)
