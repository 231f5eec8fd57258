"""A `Scene` as a MuJoCo model. These are the only physics settings: no task or episode has its own."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

import mujoco
import numpy as np

from wmbench.core.geometry import Array, quat_from_rotation, transform
from wmbench.core.robot.model import RobotModel
from wmbench.core.robot.robot import Robot
from wmbench.core.rollout import arm_part
from wmbench.core.scene.scene import Body, Model, Scene, Table
from wmbench.core.scene.shapes import Primitive
from wmbench.inputs.robots.model_files import COLLISION_GROUP
from wmbench.inputs.robots.model_files import VISUAL_GROUP as VISUAL_GROUP
from wmbench.inputs.robots.spec import robot_spec
from wmbench.sim.mujoco.cutting import add_cutting
from wmbench.sim.mujoco.motors import add_motors
from wmbench.sim.mujoco.soft_bodies import POINT_MARK, add_cloth, add_liquid

TIMESTEP = 0.002  # s
CLOTH_STRIDE = 2  # times as long is a step with cloth, which costs fifty times as much as one without
# With MuJoCo's softer defaults, fingers sink through the 2 mm wall of a paper cup.
CONTACT_SOLREF = (0.005, 1.0)
CONTACT_SOLIMP = (0.95, 0.99, 0.001, 0.5, 2.0)
FRICTION_HARDNESS = 10.0  # MuJoCo's impratio; keeps held objects from creeping out of the fingers
NOSLIP_PASSES = 2  # without them a pan held by its handle droops by 1 to 3 degrees a second
CLOTH_TOLERANCE = 1e-6  # of the solver, as in MuJoCo's own cloth models
HINGE_INERTIA = 1e-3  # kg m^2, of the spindle; a bare lever is too light for its friction to be solved well
ROLLING_RESISTANCE = 0.01  # of a ball's weight, as of a rubber one on wood; with none, a nudge sends it off the table
SPRING_STIFFNESS = 200.0  # N/m under a cap; it is preloaded, so that the force changes little over the travel
SPRING_DAMPING = 5.0  # N s/m; near critical for a cap of some tens of grams
GRAVITY = 9.81  # m/s^2, which is MuJoCo's default
TABLE_THICKNESS = 0.1  # m
FLOOR_BELOW_TABLE = 0.75  # m

GEOM_TYPES = {kind: getattr(mujoco.mjtGeom, f"mjGEOM_{kind.upper()}") for kind in ("box", "cylinder", "capsule")}


def build_spec(scene: Scene, *, visual: bool = False) -> mujoco.MjSpec:
    """Build a scene's specification. The arms' detailed meshes load slowly, and are left out unless `visual`."""
    spec = mujoco.MjSpec()
    _set_options(spec, scene)
    _add_table(spec, scene)
    for name, body in scene.bodies.items():
        _add_body(spec, name, body)
    add_cutting(spec, scene, CONTACT_SOLREF, CONTACT_SOLIMP)
    # A slide's rail, not contact, holds it in its cabinet and above the table.
    mounted = ["table", *(name for name, body in scene.bodies.items() if not body.model.loose)]
    mounted += [cap_name(name) for name, body in scene.bodies.items() if body.model.fixed and body.model.spring]
    for first, second in combinations(mounted, 2):
        spec.add_exclude(bodyname1=first, bodyname2=second)
    for index, robot in enumerate(scene.robots):
        frame = spec.worldbody.add_frame(**placement(robot.world_from_base))
        spec.attach(_arm_spec(scene, robot, visual), prefix=arm_part(index, ""), frame=frame)
        # The column of a base that stands lower than the table top may pass through it.
        spec.add_exclude(bodyname1="table", bodyname2=arm_part(index, robot.model.column))
    for name, cloth in scene.cloths.items():
        add_cloth(spec, name, cloth)
    for name, liquid in scene.liquids.items():
        add_liquid(spec, name, liquid)
    for surface in (*spec.geoms, *spec.flexes):
        surface.solref, surface.solimp = CONTACT_SOLREF, CONTACT_SOLIMP
    return spec


def arm_coordinates(model: mujoco.MjModel, index: int, robot: RobotModel) -> slice:
    """Locate the joints of an arm and its fingers in `qpos`."""
    names = robot.joint_names
    first = model.joint(arm_part(index, names[0])).qposadr[0]
    return slice(first, first + len(names))


def placement(pose: Array) -> dict[str, Array]:
    """Convert a transform to MuJoCo's `pos` and `quat` arguments."""
    return {"pos": pose[:3, 3], "quat": quat_from_rotation(pose[:3, :3])}


def geom_shape(solid: Primitive, spec: mujoco.MjSpec | None = None) -> dict[str, Any]:
    """Convert a solid's shape to the arguments of MuJoCo's geom. A hull's mesh is added to `spec`."""
    if solid.hull:
        assert spec
        corners, faces = solid.hull.vertices.ravel(), solid.hull.faces.ravel()
        mesh = spec.add_mesh(name=f"hull{len(spec.meshes)}", uservert=corners, userface=faces)
        return {"type": mujoco.mjtGeom.mjGEOM_MESH, "meshname": mesh.name}
    kind = mujoco.mjtGeom.mjGEOM_SPHERE if solid.is_ball else GEOM_TYPES[solid.kind]
    return {"type": kind, "size": [*solid.size, 0.0][:3]}


def pose_arms(data: mujoco.MjData, robots: Sequence[Robot], joints: Iterable[Array], openings: Iterable[float]) -> None:
    """Put each arm at its joints (dof,) and opening."""
    for index, (angles, opening) in enumerate(zip(joints, openings, strict=True)):
        model = robots[index].model
        data.qpos[arm_coordinates(data.model, index, model)] = model.coordinates(angles, opening)


def cap_name(name: str) -> str:
    """Name the MuJoCo body of an object's sprung parts. Its contacts count as the object's."""
    return f"{name}{POINT_MARK}cap"


def spring_slack(model: Model) -> float:
    """Find how many metres above its rest an object's spring would be slack, with its cap's weight carried."""
    assert model.spring
    return (model.spring.force + GRAVITY * model.mass_of(model.solids(sprung=True))) / SPRING_STIFFNESS


def _set_options(spec: mujoco.MjSpec, scene: Scene) -> None:
    spec.option.timestep = TIMESTEP
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    spec.option.impratio = FRICTION_HARDNESS
    # A diverged simulation must be reported, not silently restarted.
    spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_AUTORESET
    if scene.cloths:
        spec.option.integrator = mujoco.mjtIntegrator.mjINT_DISCRETE  # the one that takes a flex's stiffness implicitly
        spec.option.solver = mujoco.mjtSolver.mjSOL_CG
        spec.option.tolerance = CLOTH_TOLERANCE
    elif any(robot.compliant for robot in scene.robots):
        spec.option.enableflags |= mujoco.mjtEnableBit.mjENBL_PRIMALNOSLIP
        spec.option.noslip_iterations = NOSLIP_PASSES


def _add_table(spec: mujoco.MjSpec, scene: Scene) -> None:
    table, top = scene.table, table_top(scene.table)
    slab = spec.worldbody.add_body(name="table").add_geom(name="table", type=GEOM_TYPES[top.kind], size=top.size)
    slab.pos, slab.friction[0], slab.rgba = top.object_from_primitive[:3, 3], table.friction, [*table.colour, 1]
    floor, below = spec.worldbody.add_body(name="floor"), [0, 0, table.height - FLOOR_BELOW_TABLE]
    floor.add_geom(name="floor", type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1], pos=below, group=COLLISION_GROUP)


def _add_body(spec: mujoco.MjSpec, name: str, body: Body) -> None:
    model = body.model
    element = spec.worldbody.add_body(name=name, **placement(body.world_from_body))
    if model.joint:
        joint = element.add_joint(name=name, frictionloss=model.joint.friction, solref_limit=CONTACT_SOLREF)
        if model.slide:
            joint.type, joint.axis, joint.range = mujoco.mjtJoint.mjJNT_SLIDE, model.slide.axis, model.slide.range
        elif model.hinge:  # MuJoCo's default joint is a hinge, in degrees
            joint.axis, joint.pos = model.hinge.axis, model.hinge.pivot
            joint.range, joint.armature = np.degrees(model.joint.range), HINGE_INERTIA
    elif not model.fixed:
        element.add_freejoint(name=name)
    _add_solids(spec, element, model, model.solids(sprung=False))
    if spring := model.spring:
        cap = element.add_body(name=cap_name(name), pos=[0, 0, spring.travel[1]])
        cap.add_joint(
            type=mujoco.mjtJoint.mjJNT_SLIDE,
            range=[-spring.stroke, 0],
            stiffness=SPRING_STIFFNESS,
            springref=spring_slack(model),
            damping=SPRING_DAMPING,
            solref_limit=CONTACT_SOLREF,
            solimp_limit=CONTACT_SOLIMP,
        )
        _add_solids(spec, cap, model, model.solids(sprung=True))


def _add_solids(spec: mujoco.MjSpec, element: mujoco.MjsBody, model: Model, solids: list[Primitive]) -> None:
    density = model.mass / sum(solid.volume() for part in model.parts for solid in part.primitives())
    quats = quat_from_rotation([solid.object_from_primitive[:3, :3] for solid in solids])
    for solid, quat in zip(solids, quats, strict=True):
        geom = element.add_geom(
            **geom_shape(solid, spec),
            density=density,
            friction=[model.friction, 0.005, 0.0001],
            group=COLLISION_GROUP,
            pos=solid.object_from_primitive[:3, 3],
            quat=quat,
        )
        if model.rolls:
            geom.condim, geom.friction[1:] = 6, ROLLING_RESISTANCE * solid.size[0]


def _arm_spec(scene: Scene, robot: Robot, visual: bool) -> mujoco.MjSpec:
    spec = robot_spec(robot.model, visual=visual)
    _set_options(spec, scene)  # MuJoCo warns if an attached model's differ
    add_motors(spec, robot.model, robot.compliant)
    return spec


def table_top(table: Table) -> Primitive:
    middle = [sum(table.x) / 2, sum(table.y) / 2, table.height - TABLE_THICKNESS / 2]
    return Primitive("box", (np.ptp(table.x) / 2, np.ptp(table.y) / 2, TABLE_THICKNESS / 2), transform(middle))
