"""Pictures with known poses. They are ray-cast from the engine's primitives, and so share no code with the fit."""

import cv2
import mujoco
import numpy as np
import pytest
import yaml

from real2sim.place.known_scene import read_stage
from wmbench.core.geometry import quat_from_rotation, rotation_about_z, rotation_with_z, transform
from wmbench.sim.mujoco.model import GEOM_TYPES, placement

SUITE = {
    "format": 1,
    "table": {"height": 0.2, "x": [0, 1], "y": [-0.5, 0.5]},
    "cameras": {
        "side": {
            "size": [640, 360],
            "focal": [450, 450],
            "centre": [320, 180],
            "position": [0.1, 0, 0.6],
            "quat": quat_from_rotation(rotation_with_z([1, 0, -1])).tolist(),
        }
    },
    "models": {
        "cup": {
            "mass": 0.01,
            "colour": [0.7, 0.5, 0.3],
            "parts": [{"shape": "vessel", "height": 0.09, "radii": [0.028, 0.04], "wall": 0.002, "floor": 0.004}],
        },
        "brick": {"mass": 0.1, "colour": [0.2, 0.4, 0.8], "parts": [{"shape": "box", "size": [0.08, 0.04, 0.03]}]},
        "hook": {
            "mass": 0.1,
            "colour": [0.9, 0.8, 0.2],
            "parts": [
                {
                    "shape": "capsules",
                    "at": [0, 0, 0.012],
                    "points": [[-0.05, 0, 0], [0.04, 0, 0], [0.06, 0.04, 0]],
                    "radii": [0.012, 0.01],
                }
            ],
        },
        "cabinet": {
            "mass": 1,
            "fixed": True,
            "colour": [0.5, 0.3, 0.3],
            "parts": [{"shape": "crate", "size": [0.16, 0.14, 0.08], "wall": 0.008, "open": "-x"}],
        },
        "drawer": {
            "mass": 0.1,
            "colour": [0.3, 0.6, 0.4],
            "slide": {"axis": [1, 0, 0], "range": [-0.12, 0]},
            "parts": [{"shape": "crate", "at": [-0.005, 0, 0.009], "size": [0.15, 0.12, 0.06], "wall": 0.004}],
        },
        "water": {"mass": 0.05, "liquid": {}},
    },
}
LIGHT = np.array([-0.3, 0.5, 0.81])


@pytest.fixture(scope="session")
def suite_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("stage") / "suite.yaml"
    path.write_text(yaml.safe_dump(SUITE))
    return path


@pytest.fixture(scope="session")
def stage(suite_file):
    return read_stage(suite_file)


@pytest.fixture(scope="session")
def camera(stage):
    return stage.cameras["side"].camera()


@pytest.fixture(scope="session")
def photograph(stage, camera):
    """A noisy picture of models, by name, at (x, y, yaw, joint) on a cloth with a black grid."""

    def take(poses):
        spec, colours = mujoco.MjSpec(), []
        for name, (x, y, yaw, joint) in poses.items():
            pose = transform([x, y, stage.table.height], rotation_about_z(yaw)) @ transform([joint, 0, 0])
            for solid in (solid for part in stage.models[name].parts for solid in part.primitives()):
                where = placement(pose @ solid.object_from_primitive)
                spec.worldbody.add_geom(type=GEOM_TYPES[solid.kind], size=[*solid.size, 0][:3], **where)
                colours.append(stage.models[name].colour[::-1])
        data = mujoco.MjData(spec.compile())
        mujoco.mj_forward(data.model, data)

        rays = camera.rays(np.stack(np.meshgrid(range(camera.width), range(camera.height)), axis=-1).reshape(-1, 2))
        cloth = camera.position + rays * (stage.table.height - camera.position[2]) / rays[:, 2:]
        picture = np.where(np.any(cloth[:, :2] % 0.05 < 0.003, axis=1, keepdims=True), 0.1, [0.8, 0.8, 0.8])
        hit, distances, normals = np.zeros(len(rays), np.int32), np.zeros(len(rays)), np.zeros(rays.size)
        eye = camera.position.copy()
        mujoco.mj_multiRay(data.model, data, eye, rays.ravel(), None, True, -1, hit, distances, normals, len(rays), 9)
        shade = 0.65 + 0.35 * normals.reshape(-1, 3) @ LIGHT
        picture[hit >= 0] = (np.array(colours)[hit] * shade[:, None])[hit >= 0]
        picture = cv2.GaussianBlur(picture.reshape(camera.height, camera.width, 3), (0, 0), 0.6)
        return np.clip(255 * picture + np.random.default_rng(0).normal(0, 2, picture.shape), 0, 255).astype(np.uint8)

    return take
