"""A rollout as time samples, on the simulation's clock. Each default value stays that of the start."""

from __future__ import annotations

import numpy as np
from pxr import Gf, Usd, UsdGeom

from wmbench.core.geometry import Array, apply, quat_from_rotation
from wmbench.core.rollout import SAMPLE_TIME, Rollout
from wmbench.sim.usd import prim_paths, prims


def add_animation(stage: Usd.Stage, rollout: Rollout) -> None:
    scene, codes = rollout.scene, (rollout.time / SAMPLE_TIME).round(2).tolist()
    stage.SetTimeCodesPerSecond(1 / SAMPLE_TIME)
    stage.SetFramesPerSecond(1 / SAMPLE_TIME)
    stage.SetStartTimeCode(codes[0])
    stage.SetEndTimeCode(codes[-1])
    for index, robot in enumerate(scene.robots):
        poses = robot.world_from_base @ robot.model.body_poses(rollout.joints[:, index], rollout.opening[:, index])
        for number, link in enumerate(body.name for body in robot.model.bodies):
            _move(stage, f"{prim_paths.arm(index)}/{link}", codes, poses[:, number, :3, 3], poses[:, number, :3, :3])
    for name, poses in rollout.world_from_body.items():
        _move(stage, prim_paths.body(scene, name), codes, poses[:, :3, 3], poses[:, :3, :3])
        if spring := scene.bodies[name].model.spring:  # a rollout does not record its travel, so it is left at rest
            _move(stage, prim_paths.cap(scene, name), codes, apply(poses, (0, 0, spring.travel[1])), poses[:, :3, :3])
        if scene.bodies[name].model.stream:
            shown = UsdGeom.Imageable.Get(stage, prim_paths.stream(scene, name)).GetVisibilityAttr()
            for code, runs in zip(codes, scene.bodies[name].is_running(poses), strict=True):
                shown.Set("inherited" if runs else "invisible", code)
    for name in scene.liquids:
        for number, path in enumerate(prim_paths.drops(scene, name)):
            _move(stage, path, codes, rollout.points[name][:, number])
    for name in scene.cloths:
        sheet = UsdGeom.Mesh.Get(stage, prim_paths.object_root(scene, name))
        for code, points in zip(codes, rollout.points[name], strict=True):
            sheet.GetPointsAttr().Set(prims.vectors(points), code)
            sheet.GetExtentAttr().Set(UsdGeom.PointBased.ComputeExtent(prims.vectors(points)), code)


def _move(stage: Usd.Stage, path: str, codes: list[float], positions: Array, rotations: Array | None = None) -> None:
    shift, turn = UsdGeom.Xformable.Get(stage, path).GetOrderedXformOps()
    for code, position in zip(codes, positions.round(6).tolist(), strict=True):
        shift.Set(Gf.Vec3d(*position), code)
    if rotations is not None:
        quats = quat_from_rotation(rotations)
        # Some programs blend two samples without choosing the shorter way round.
        quats[1:] *= np.cumprod(np.where(np.sum(quats[1:] * quats[:-1], axis=1) < 0, -1, 1))[:, None]
        for code, quat in zip(codes, quats.tolist(), strict=True):
            turn.Set(Gf.Quatf(*quat), code)
