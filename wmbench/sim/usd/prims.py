"""Small steps of authoring that the arms, the objects and their looks share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
from pxr import Gf, Sdf, Usd, UsdGeom, UsdPhysics, UsdShade, Vt

from wmbench.core.geometry import Array, quat_from_rotation
from wmbench.core.scene.shapes import Primitive
from wmbench.sim.usd import prim_paths

CONTACT_OFFSET = 0.002  # m around each collider within which contacts are made; more only costs time
# It also limits the force of a contact: at PhysX's own 3 m/s, fingers that press with 70 N close through a 2 g block.
SEPARATION_SPEED = 100.0  # m/s at most at which an overlap is undone
_TYPES = {bool: "Bool", int: "Int", float: "Float", str: "Token"}


def extend(prim: Usd.Prim, schema: str, **values: bool | int | float | str) -> None:
    """Apply one of NVIDIA's schemas, such as `PhysxSceneAPI`. They need not be installed for that."""
    prim.AddAppliedSchema(schema)
    prefix = (schema[0].lower() + schema[1:]).replace("API", "")
    for name, value in values.items():
        kind = getattr(Sdf.ValueTypeNames, _TYPES[type(value)])
        steady = Sdf.VariabilityUniform if isinstance(value, str) else Sdf.VariabilityVarying
        prim.CreateAttribute(f"{prefix}:{name}", kind, False, steady).Set(value)


def quat(rotation: Array) -> Gf.Quatf:
    return Gf.Quatf(*quat_from_rotation(rotation).tolist())


def place(shape: UsdGeom.Xformable, pose: Array, scale: Sequence[float] | None = None) -> None:
    shape.AddTranslateOp().Set(Gf.Vec3d(*pose[:3, 3].tolist()))
    shape.AddOrientOp().Set(quat(pose[:3, :3]))
    if scale is not None:
        shape.AddScaleOp().Set(Gf.Vec3f(*map(float, scale)))


def rigid_body(stage: Usd.Stage, path: str, pose: Array, mass: float, **settings: bool | float) -> Usd.Prim:
    """Add a rigid body with an even density over its colliders, no drag, and all its contacts reported."""
    frame = UsdGeom.Xform.Define(stage, path)
    place(frame, pose)
    prim = frame.GetPrim()
    UsdPhysics.RigidBodyAPI.Apply(prim)
    UsdPhysics.MassAPI.Apply(prim).CreateMassAttr(float(mass))
    usual = {"angularDamping": 0.0, "sleepThreshold": 0.0, "maxDepenetrationVelocity": SEPARATION_SPEED}
    extend(prim, "PhysxRigidBodyAPI", **usual | settings)
    extend(prim, "PhysxContactReportAPI", threshold=0.0)
    return prim


def set_inertia(prim: Usd.Prim, moments: Iterable[float], body_from_axes: Array) -> None:
    mass = UsdPhysics.MassAPI(prim)
    mass.CreateDiagonalInertiaAttr(Gf.Vec3f(*map(float, moments)))
    mass.CreateCenterOfMassAttr(Gf.Vec3f(*body_from_axes[:3, 3].tolist()))
    mass.CreatePrincipalAxesAttr(quat(body_from_axes[:3, :3]))


def solid(stage: Usd.Stage, path: str, primitive: Primitive) -> UsdGeom.Gprim:
    if primitive.kind == "box":
        shape = UsdGeom.Cube.Define(stage, path)  # whose sides are 2 long
        place(shape, primitive.object_from_primitive, primitive.size)
        return shape
    if primitive.hull:
        shape = mesh(stage, path, primitive.hull.vertices, primitive.hull.faces)
        place(shape, primitive.object_from_primitive)
        return shape
    if primitive.is_ball:
        shape = UsdGeom.Sphere.Define(stage, path)
    else:
        shape = (UsdGeom.Capsule if primitive.kind == "capsule" else UsdGeom.Cylinder).Define(stage, path)
        shape.CreateHeightAttr(2 * float(primitive.size[1]))
    shape.CreateRadiusAttr(float(primitive.size[0]))
    bound(shape)
    place(shape, primitive.object_from_primitive)
    return shape


def mesh(stage: Usd.Stage, path: str, vertices: Array, faces: Array) -> UsdGeom.Mesh:
    """Add a mesh of triangles (F, 3) that run anticlockwise from outside."""
    shape = UsdGeom.Mesh.Define(stage, path)
    shape.CreatePointsAttr(vectors(vertices))
    shape.CreateFaceVertexCountsAttr([3] * len(faces))
    shape.CreateFaceVertexIndicesAttr(faces.ravel().tolist())
    shape.CreateSubdivisionSchemeAttr(UsdGeom.Tokens.none)
    bound(shape)
    return shape


def vectors(values: Array) -> Vt.Vec3fArray:
    return Vt.Vec3fArray.FromNumpy(np.ascontiguousarray(values, np.float32).reshape(-1, 3))


def bound(shape: UsdGeom.Boundable) -> None:
    shape.CreateExtentAttr(UsdGeom.Boundable.ComputeExtentFromPlugins(shape, Usd.TimeCode.Default()))


def collide(shape: UsdGeom.Gprim, friction: float, torsion_radius: float = 0.0) -> None:
    """Make it a collider, which is not drawn."""
    prim = shape.GetPrim()
    shape.CreatePurposeAttr(UsdGeom.Tokens.guide)
    UsdPhysics.CollisionAPI.Apply(prim)
    torsion = {"minTorsionalPatchRadius": torsion_radius} if torsion_radius else {}
    extend(prim, "PhysxCollisionAPI", contactOffset=CONTACT_OFFSET, restOffset=0.0, **torsion)
    if prim.IsA(UsdGeom.Mesh):
        UsdPhysics.MeshCollisionAPI.Apply(prim).CreateApproximationAttr(UsdPhysics.Tokens.convexHull)
    UsdShade.MaterialBindingAPI.Apply(prim).Bind(_surface(prim.GetStage(), friction), materialPurpose="physics")


def pass_through(prim: Usd.Prim, others: Iterable[str]) -> None:
    for other in others:
        UsdPhysics.FilteredPairsAPI.Apply(prim).CreateFilteredPairsRel().AddTarget(other)


def join(
    joint: UsdPhysics.Joint, parent: str | None, child: str, parent_from_joint: Array, turn: Array | None = None
) -> None:
    """Attach a joint at the child's origin. `turn` (3, 3) takes its axes from the child's; no parent is the world."""
    turn = np.eye(3) if turn is None else turn
    if parent:
        joint.CreateBody0Rel().AddTarget(parent)
    joint.CreateBody1Rel().AddTarget(child)
    joint.CreateLocalPos0Attr(Gf.Vec3f(*parent_from_joint[:3, 3].tolist()))
    joint.CreateLocalRot0Attr(quat(parent_from_joint[:3, :3] @ turn))
    joint.CreateLocalRot1Attr(quat(turn))


def articulate(stage: Usd.Stage, path: str, base: str, pose: Array) -> None:
    """Bolt the link `base` to the world, and make all that is jointed to it one articulation."""
    joint = UsdPhysics.FixedJoint.Define(stage, path)
    join(joint, None, base, pose)
    UsdPhysics.ArticulationRootAPI.Apply(joint.GetPrim())
    extend(joint.GetPrim(), "PhysxArticulationAPI", sleepThreshold=0.0, enabledSelfCollisions=True)


class Axis:
    """A joint that moves along or around its z axis. It is given SI units, while USD has angles in degrees."""

    def __init__(self, stage: Usd.Stage, path: str, turns: bool, limits: Iterable[float], start: float) -> None:
        self.joint = (UsdPhysics.RevoluteJoint if turns else UsdPhysics.PrismaticJoint).Define(stage, path)
        self._kind, self._unit = ("angular", 180 / np.pi) if turns else ("linear", 1.0)
        low, high = (float(limit) * self._unit for limit in limits)
        self.joint.CreateAxisAttr(UsdPhysics.Tokens.z)
        self.joint.CreateLowerLimitAttr(low)
        self.joint.CreateUpperLimitAttr(high)
        self._start, prim = float(start) * self._unit, self.joint.GetPrim()
        prim.AddAppliedSchema(f"PhysicsJointStateAPI:{self._kind}")
        prim.CreateAttribute(f"state:{self._kind}:physics:position", Sdf.ValueTypeNames.Float, False).Set(self._start)

    def resist(self, friction: float, damping: float = 0.0, armature: float = 0.0) -> None:
        extend(
            self.joint.GetPrim(),
            f"PhysxJointAxisAPI:{self._kind}",
            staticFrictionEffort=float(friction),
            dynamicFrictionEffort=float(friction),
            viscousFrictionCoefficient=float(damping) / self._unit,
            armature=float(armature),
        )

    def follow(self, leader: Axis, gearing: float, offset: float) -> None:
        """Keep its value at `gearing` times the leader's, plus `offset`."""
        # Isaac Sim 5.1 passes over the newer NewtonMimicAPI. Any one axis is named rotX, and PhysX's terms sum to 0.
        prim, terms = self.joint.GetPrim(), (-gearing * self._unit / leader._unit, -offset * self._unit)
        extend(prim, "PhysxMimicJointAPI:rotX", gearing=float(terms[0]), offset=float(terms[1]))
        prim.CreateRelationship("physxMimicJoint:rotX:referenceJoint", False).AddTarget(leader.joint.GetPath())

    def drive(self, stiffness: float, damping: float, most: float, beyond: float = 0.0) -> None:
        """Drive it towards where it starts, or to a point that far `beyond`."""
        drive = UsdPhysics.DriveAPI.Apply(self.joint.GetPrim(), self._kind)
        drive.CreateTypeAttr(UsdPhysics.Tokens.force)
        drive.CreateStiffnessAttr(float(stiffness) / self._unit)
        drive.CreateDampingAttr(float(damping) / self._unit)
        drive.CreateMaxForceAttr(float(most))
        drive.CreateTargetPositionAttr(self._start + float(beyond) * self._unit)


def _surface(stage: Usd.Stage, friction: float) -> UsdShade.Material:
    """Find or add a physics material. As in MuJoCo, the larger of two surfaces' frictions holds between them."""
    path = f"{prim_paths.WORLD}/materials/friction_" + f"{friction:.6f}".rstrip("0").replace(".", "_")
    if not stage.GetPrimAtPath(path):
        prim = UsdShade.Material.Define(stage, path).GetPrim()
        surface = UsdPhysics.MaterialAPI.Apply(prim)
        surface.CreateStaticFrictionAttr(float(friction))
        surface.CreateDynamicFrictionAttr(float(friction))
        surface.CreateRestitutionAttr(0.0)
        extend(prim, "PhysxMaterialAPI", frictionCombineMode="max")
    return UsdShade.Material.Get(stage, path)
