"""The table and what stands on it, as bodies and colliders."""

from __future__ import annotations

import numpy as np
from pxr import Gf, Usd, UsdGeom, UsdPhysics

from wmbench.core.geometry import Array, rotation_with_z, transform
from wmbench.core.scene.scene import Model, Scene, Table
from wmbench.core.scene.shapes import Primitive
from wmbench.sim.mujoco.model import (
    FLOOR_BELOW_TABLE,
    HINGE_INERTIA,
    SPRING_DAMPING,
    SPRING_STIFFNESS,
    spring_slack,
    table_top,
)
from wmbench.sim.mujoco.soft_bodies import LIQUID_DRAG_TIME
from wmbench.sim.usd import prim_paths, prims

FLOOR_FRICTION = 1.0  # MuJoCo's default, which its floor keeps
MOUNT_MASS, MOUNT_INERTIA = 1.0, 0.01  # kg and kg m^2; a link must have some, though this one never moves
# No material can cancel the friction of another. A drop has so little inertia instead that it rolls at no cost.
DROP_INERTIA = 1e-2  # of that of a solid ball
ROLLING_DRAG = 3.0  # 1/s on a ball's spin. PhysX has no rolling resistance; this equals MuJoCo's at 8 cm/s.
DROP_SPIN = 1e6  # degrees/s at most
DROP_SEPARATION_SPEED = 0.01  # m/s; drops start a tenth of a millimetre inside each other, and would splash


def add_table(stage: Usd.Stage, table: Table) -> None:
    prims.collide(prims.solid(stage, prim_paths.TABLE, table_top(table)), table.friction)
    floor = UsdGeom.Plane.Define(stage, prim_paths.FLOOR)
    floor.AddTranslateOp().Set(Gf.Vec3d(0, 0, table.height - FLOOR_BELOW_TABLE))
    prims.collide(floor, FLOOR_FRICTION)


def add_body(stage: Usd.Stage, scene: Scene, name: str) -> None:
    body, path = scene.bodies[name], prim_paths.body(scene, name)
    model = body.model
    if model.joint:
        _add_joint(stage, scene, name)
    if model.spring:
        _add_cap(stage, scene, name)
    prim = _add_solids(stage, path, body.pose(), model, model.solids(sprung=False))
    if model.fixed:
        UsdPhysics.RigidBodyAPI(prim).CreateKinematicEnabledAttr(True)


def add_liquid(stage: Usd.Stage, scene: Scene, name: str, points: Array) -> None:
    model = scene.liquids[name].model
    mass, radius = model.mass / len(points), model.radius
    UsdGeom.Xform.Define(stage, prim_paths.object_root(scene, name))
    for path, point in zip(prim_paths.drops(scene, name), points, strict=True):
        limits = {"maxAngularVelocity": DROP_SPIN, "maxDepenetrationVelocity": DROP_SEPARATION_SPEED}
        drop = prims.rigid_body(stage, path, transform(point), mass, linearDamping=1 / LIQUID_DRAG_TIME, **limits)
        prims.set_inertia(drop, [DROP_INERTIA * 0.4 * mass * radius**2] * 3, np.eye(4))
        prims.collide(ball(stage, f"{path}/collider", radius), 0.0)


def ball(stage: Usd.Stage, path: str, radius: float) -> UsdGeom.Sphere:
    shape = UsdGeom.Sphere.Define(stage, path)
    shape.CreateRadiusAttr(radius)
    prims.bound(shape)
    return shape


def _add_joint(stage: Usd.Stage, scene: Scene, name: str) -> None:
    """Add an object's joint as an articulation of its own, since only there does PhysX give it dry friction."""
    body, holder = scene.bodies[name], prim_paths.object_root(scene, name)
    slide, joint, mount = body.model.slide, body.model.joint, f"{holder}/mount"
    assert joint
    UsdGeom.Xform.Define(stage, holder)
    prims.set_inertia(prims.rigid_body(stage, mount, body.world_from_body, MOUNT_MASS), [MOUNT_INERTIA] * 3, np.eye(4))
    prims.articulate(stage, f"{holder}/bolt", mount, body.world_from_body)
    axis = prims.Axis(stage, f"{holder}/joint", not slide, joint.range, body.joint)
    turn = rotation_with_z(joint.axis) if slide else rotation_with_z(joint.axis, (0, 1, 0))
    pivot = transform(body.model.hinge.pivot) if body.model.hinge else np.eye(4)
    prims.join(axis.joint, mount, prim_paths.body(scene, name), pivot, turn)
    axis.joint.CreateLocalPos1Attr(Gf.Vec3f(*pivot[:3, 3].tolist()))
    axis.resist(joint.friction, armature=0.0 if slide else HINGE_INERTIA)


def _add_cap(stage: Usd.Stage, scene: Scene, name: str) -> None:
    """Add an object's sprung parts, as a body of their own that a drive holds against its upper limit."""
    body, holder, path = scene.bodies[name], prim_paths.object_root(scene, name), prim_paths.cap(scene, name)
    spring = body.model.spring
    assert spring
    UsdGeom.Xform.Define(stage, holder)
    body_from_cap = transform([0, 0, spring.travel[1]])
    _add_solids(stage, path, body.pose() @ body_from_cap, body.model, body.model.solids(sprung=True))
    axis = prims.Axis(stage, f"{holder}/spring", False, (-spring.stroke, 0.0), 0.0)
    prims.join(axis.joint, prim_paths.body(scene, name), path, body_from_cap)
    axis.drive(SPRING_STIFFNESS, SPRING_DAMPING, np.inf, beyond=spring_slack(body.model))


def _add_solids(stage: Usd.Stage, path: str, pose: Array, model: Model, solids: list[Primitive]) -> Usd.Prim:
    prim = prims.rigid_body(stage, path, pose, model.mass_of(solids), angularDamping=ROLLING_DRAG * model.rolls)
    for number, solid in enumerate(solids):
        shape = prims.solid(stage, f"{path}/collider{number}", solid)
        prims.collide(shape, model.friction)
        if solid.hull:  # which PhysX would otherwise thicken to a millimetre
            prims.extend(shape.GetPrim(), "PhysxConvexHullCollisionAPI", minThickness=0.0)
    return prim
