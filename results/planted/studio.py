"""One renderer for all clips of a track: it holds every model, and shows those of the episode at hand."""

from collections.abc import Mapping
from dataclasses import replace

import mujoco
import numpy as np

from planted.stage import MODELS, SIZE, Stage
from retarget.keypoints import BONES, FINGERS, WRIST
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, rotation_with_z, transform
from wmbench.core.robot.franka import READY_JOINTS
from wmbench.core.scene.scene import Body, Model
from wmbench.render.renderer import Renderer
from wmbench.render.visual_model import skin_name

HANDS = 2
SKIN = (0.87, 0.66, 0.55)
HIDDEN_GROUP = 5
FINGER_RADIUS, PALM_RADIUS, FOREARM_RADIUS = 0.0075, 0.013, 0.024  # m
FOREARM = 2.5  # times the palm's length
RADII = [PALM_RADIUS if start == WRIST else FINGER_RADIUS for start, _ in BONES] + [FOREARM_RADIUS]


class Studio:
    def __init__(self, stage: Stage) -> None:
        everything = {name: {"model": name, "at": [0, 0]} for name in MODELS}
        scene = stage.episode("fold_towel", {"objects": everything}).scene
        if stage.hand:
            rod = {"shape": "capsules", "points": [[0, 0, -0.5], [0, 0, 0.5]]}
            limbs = [Model(parts=[rod | {"radii": [r]}], mass=1, colour=SKIN, fixed=True) for r in RADII * HANDS]
            bones = {f"bone{number}": Body(model, np.eye(4)) for number, model in enumerate(limbs)}
            scene = replace(scene, bodies={**scene.bodies, **bones}, robots=())
        self._renderer = Renderer(scene, *SIZE)
        self._arms = len(scene.robots)
        model = self._renderer.model
        bodies = (mujoco.mj_id2name(model, mujoco.mjtObj.mjOBJ_BODY, body) or "" for body in model.geom_bodyid)
        self._groups, self._of_arm = model.geom_group.copy(), np.array([name.startswith("arm0/") for name in bodies])

    def draw(
        self,
        camera: Camera,
        poses: Mapping[str, Array] | None = None,
        towel: Array | None = None,
        arm: tuple[Array, float] | None = None,
        hands: Array | None = None,
    ) -> tuple[Array, Array]:
        """The table, with `poses` by model, an `arm`'s joints and opening, and `hands` (N, 21, 3); and their mask."""
        model, shown = self._renderer.model, dict(poses or {})
        model.geom_group[:] = np.where(self._of_arm & (arm is None), HIDDEN_GROUP, self._groups)
        for number, (start, end) in enumerate(
            limb for hand in (() if hands is None else hands) for limb in _limbs(hand)
        ):
            shown[f"bone{number}"] = transform((start + end) / 2, rotation_with_z(end - start))
            model.geom_size[model.body(skin_name(f"bone{number}")).geomadr[0], 1] = np.linalg.norm(end - start) / 2
        joints, opening = arm or (np.array(READY_JOINTS), 0.0)
        points = None if towel is None else {"towel": towel}
        return self._renderer.draw(camera, [joints] * self._arms, [opening] * self._arms, shown, points)

    def close(self) -> None:
        self._renderer.__exit__()


def _limbs(hand: Array) -> list[tuple[Array, Array]]:
    back = hand[WRIST] - hand[[finger[0] for finger in FINGERS]].mean(axis=0)
    return [*((hand[start], hand[end]) for start, end in BONES), (hand[WRIST], hand[WRIST] + FOREARM * back)]
