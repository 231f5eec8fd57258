"""An arm as an articulation. Its masses, shapes and gains are read from the model that MuJoCo runs."""

from __future__ import annotations

import mujoco
import numpy as np
from pxr import Usd, UsdGeom, UsdPhysics
from scipy.spatial import ConvexHull

from wmbench.core.geometry import Array, cross, rotation_from_quat, rotation_with_z, transform
from wmbench.core.robot.franka import JOINTS, Robot
from wmbench.core.rollout import HAND, LEFT_FINGER, RIGHT_FINGER
from wmbench.core.scene.shapes import Primitive
from wmbench.sim.mujoco.arm_model import JOINT_NAMES, LINK_NAMES, arm_model, link_poses, part_id
from wmbench.sim.mujoco.model import TORSION_RADIUS
from wmbench.sim.usd import prim_paths, prims

BASE_MASS, BASE_INERTIA = 2.4, 0.01  # kg and kg m^2; the model gives none, and it never moves
# Links overlap their neighbours, and the hand is part of the last one. A joint's own two links never collide.
_NEIGHBOURS = {HAND: ("fr3_link6",), LEFT_FINGER: ("fr3_link7",), RIGHT_FINGER: ("fr3_link7",)}


def add_arm(stage: Usd.Stage, index: int, robot: Robot, *, steered: bool) -> None:
    """Add an arm. If it is compliant and `steered`, its seven drives are slack, for a controller to give torques."""
    model, root = arm_model(robot.compliant), prim_paths.arm(index)
    UsdGeom.Xform.Define(stage, root)
    UsdGeom.Scope.Define(stage, f"{root}/joints")
    poses = link_poses(robot, robot.joints, robot.opening)
    for name, pose in zip(LINK_NAMES, poses, strict=True):
        link = _add_link(stage, f"{root}/{name}", pose, model, part_id(model.body, name))
        prims.pass_through(link, [f"{root}/{other}" for other in _NEIGHBOURS.get(name, ())])
    prims.articulate(stage, prim_paths.arm_root(index), f"{root}/{LINK_NAMES[0]}", poses[0])
    _attach(UsdPhysics.FixedJoint.Define(stage, f"{root}/joints/flange"), root, model, part_id(model.body, HAND))

    starts = [*robot.joints, robot.opening / 2, robot.opening / 2]
    axes = [_add_joint(stage, root, model, name, start) for name, start in zip(JOINT_NAMES, starts, strict=True)]
    servos, slack = arm_model(False), robot.compliant and steered
    for number, axis in enumerate(axes[:JOINTS]):
        stiffness, damping = (0.0, 0.0) if slack else -servos.actuator_biasprm[number, 1:3]
        axis.drive(stiffness, damping, servos.jnt_actfrcrange[number, 1])
    # The hand has one motor, whose force the fingers share, and a belt that keeps them opposite each other.
    stiffness, damping = -model.actuator_biasprm[JOINTS, 1:3] / 2
    for axis in axes[JOINTS:]:
        axis.drive(stiffness, damping, model.actuator_forcerange[JOINTS, 1] / 2)
    leader, follower = (axis.joint.GetPrim() for axis in axes[JOINTS:])
    # Isaac Sim 5.1 passes over the newer NewtonMimicAPI. A slide is named rotX too, and q + gearing * leader = 0.
    prims.extend(follower, "PhysxMimicJointAPI:rotX", gearing=-1.0)
    follower.CreateRelationship("physxMimicJoint:rotX:referenceJoint", False).AddTarget(leader.GetPath())


def _add_link(stage: Usd.Stage, path: str, pose: Array, model: mujoco.MjModel, body: int) -> Usd.Prim:
    """Add a link, with its weight compensated as the real controller does."""
    weighs = model.body_mass[body] > 0
    link = prims.rigid_body(stage, path, pose, model.body_mass[body] if weighs else BASE_MASS, disableGravity=True)
    axes = transform(model.body_ipos[body], rotation_from_quat(model.body_iquat[body]))
    prims.set_inertia(link, model.body_inertia[body] if weighs else [BASE_INERTIA] * 3, axes if weighs else np.eye(4))
    for number, geom in enumerate(np.flatnonzero(model.geom_bodyid == body)):
        place, name = transform(model.geom_pos[geom], rotation_from_quat(model.geom_quat[geom])), f"collider{number}"
        if model.geom_type[geom] == mujoco.mjtGeom.mjGEOM_BOX:
            shape = prims.solid(stage, f"{path}/{name}", Primitive("box", tuple(model.geom_size[geom]), place))
        else:
            shape = prims.mesh(stage, f"{path}/{name}", *_hull(model, model.geom_dataid[geom]))
            prims.place(shape, place)
        prims.collide(shape, model.geom_friction[geom, 0], TORSION_RADIUS if model.geom_condim[geom] > 3 else 0.0)
    return link


def _hull(model: mujoco.MjModel, mesh: int) -> tuple[Array, Array]:
    points = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]].astype(float)
    points = points[ConvexHull(points).vertices]
    hull = ConvexHull(points)
    a, b, c = points[hull.simplices.T]
    outward = np.sum(cross(b - a, c - a) * hull.equations[:, :3], axis=1) > 0
    return points, np.where(outward[:, None], hull.simplices, hull.simplices[:, ::-1])


def _add_joint(stage: Usd.Stage, root: str, model: mujoco.MjModel, name: str, start: float) -> prims.Axis:
    joint = part_id(model.joint, name)
    turns, freedom = model.jnt_type[joint] == mujoco.mjtJoint.mjJNT_HINGE, model.jnt_dofadr[joint]
    axis = prims.Axis(stage, f"{root}/joints/{name}", turns, model.jnt_range[joint], start)
    _attach(axis.joint, root, model, model.jnt_bodyid[joint], None if turns else rotation_with_z(model.jnt_axis[joint]))
    axis.resist(model.dof_frictionloss[freedom], model.dof_damping[freedom], model.dof_armature[freedom])
    return axis


def _attach(joint: UsdPhysics.Joint, root: str, model: mujoco.MjModel, body: int, turn: Array | None = None) -> None:
    parent, child = (f"{root}/{model.body(one).name.partition('/')[2]}" for one in (model.body_parentid[body], body))
    prims.join(joint, parent, child, transform(model.body_pos[body], rotation_from_quat(model.body_quat[body])), turn)
