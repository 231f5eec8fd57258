"""A scene: a table, objects on it, and the arms."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from wmbench.core.geometry import Array, apply, cross, invert, rotation_from_vector, rotation_with_z, transform
from wmbench.core.robot.model import FRANKA, RobotModel
from wmbench.core.robot.robot import Robot
from wmbench.core.scene.cloth import Cloth
from wmbench.core.scene.imported import Hollow
from wmbench.core.scene.liquid import Liquid
from wmbench.core.scene.shapes import Box, Capsules, Crate, Imported, Part, Primitive, Sphere, Vessel
from wmbench.utils.schema import Colour, Finish, Name, NonNegative, Positive, Strict, Vector


class Slide(Strict):
    """A rail that an object runs on, such as a drawer's. `axis` is in the object's frame."""

    axis: Vector
    range: tuple[float, float]  # m
    friction: NonNegative = 1.0  # N

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not any(self.axis) or self.range[0] >= self.range[1]:
            raise ValueError("a slide needs an axis other than zero, and a range from low to high")
        return self


class Hinge(Strict):
    """An axle that an object turns on, such as a door's or a lever's. It is given in the object's frame."""

    range: tuple[float, float]  # rad, anticlockwise as seen from the tip of `axis`
    friction: NonNegative = 0.1  # N m
    axis: Vector = (0.0, 0.0, 1.0)
    pivot: Vector = (0.0, 0.0, 0.0)  # m; a point on the axle

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not -2 * np.pi <= self.range[0] < self.range[1] <= 2 * np.pi:
            raise ValueError("a hinge needs a range from low to high, in radians")
        if not any(self.axis):
            raise ValueError("a hinge needs an axis other than zero")
        return self

    @property
    def direction(self) -> Array:
        return np.divide(self.axis, np.linalg.norm(self.axis))

    def turn(self, angle: float) -> Array:
        """Return the object's pose (4, 4) at an angle, in the frame that it has at none."""
        rotation = rotation_from_vector(self.direction * angle)
        return transform(self.pivot - rotation @ self.pivot, rotation)

    def angle(self, turned: Array) -> Array:
        """Recover the angles (...), between -pi and pi, of poses (..., 4, 4) that `turn` gives."""
        x, y, _ = rotation_with_z(self.axis, (0, 1, 0)).T
        return np.arctan2(turned[..., :3, :3] @ x @ y, turned[..., :3, :3] @ x @ x)

    def reach(self, points: Array) -> Array:
        """Measure from object-frame points (..., 3) to the axle."""
        return np.linalg.norm(cross(self.direction, points - self.pivot), axis=-1)


class Spring(Strict):
    """A spring under an object's parts of one name, such as a button's cap. They move along its own z axis."""

    part: Name
    travel: tuple[float, float]  # m above where the parts are drawn: at their end stop, and at rest
    force: Positive  # N down on them at which they start to move

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.travel[0] <= 0 <= self.travel[1] or not self.stroke:
            raise ValueError("a spring's travel runs from its end stop, at 0 or below, to its rest, at 0 or above")
        return self

    @property
    def stroke(self) -> float:
        """The metres from its rest to its end stop."""
        return self.travel[1] - self.travel[0]


class Stream(Strict):
    """Water that runs while an object on a hinge, such as a faucet's lever, is open. It is drawn, and moves nothing."""

    at: Vector  # m; the spout, in the frame that the object has at joint 0
    fall: Positive  # m straight down
    shut: tuple[float, float]  # rad; the stretch of the hinge in which none runs
    radius: Positive = 0.005  # m
    colour: Colour = (0.62, 0.8, 0.95)


class Model(Strict):
    """A kind of rigid object. Its frame's origin is the point on which it stands."""

    parts: tuple[Part, ...] = Field(min_length=1)
    mass: Positive  # kg
    friction: Positive = 0.5
    colour: Colour = (0.8, 0.8, 0.8)
    finish: Finish = "plain"  # how it looks in the studio; no physics depends on it
    fixed: bool = False  # at most one of `fixed`, `slide` and `hinge`
    slide: Slide | None = None
    hinge: Hinge | None = None
    spring: Spring | None = None  # on a loose or fixed object
    stream: Stream | None = None  # of an object on a hinge
    blade: Name | None = None  # the name of a thin upright box among its parts, whose underside cuts
    cuttable: bool = False  # whether a blade can part it in its middle segment, into `NAME` and `NAME_half`

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.fixed + bool(self.slide) + bool(self.hinge) > 1:
            raise ValueError("an object is either fixed or on a slide or on a hinge")
        if self.spring and self.joint:
            raise ValueError("an object on a slide or hinge cannot have a spring")
        if self.spring and not 0 < sum(part.name == self.spring.part for part in self.parts) < len(self.parts):
            raise ValueError(f"its spring needs a part named '{self.spring.part}', and another part to stand on")
        if self.stream and not self.hinge:
            raise ValueError("a stream needs a hinge that shuts it")
        return self

    @model_validator(mode="after")
    def _check_cutting(self) -> Self:
        blades, rod = [part for part in self.parts if self.blade and part.name == self.blade], self.parts[0]
        if self.blade and (self.spring or [type(part) for part in blades] != [Box]):
            raise ValueError(f"its blade needs exactly one part named '{self.blade}', which is a box, and no spring")
        if not self.cuttable:
            return self
        if not (isinstance(rod, Capsules) and len(self.parts) == 1 and len(rod.radii) % 2 and self.loose):
            raise ValueError("what is cuttable is loose, and one part of `capsules` with an odd number of segments")
        if math.dist(*rod.halves()[0].points[-2:]) <= max(rod.radii):
            raise ValueError("the middle segment of what is cuttable must be longer than the rod is thick")
        return self

    @property
    def joint(self) -> Slide | Hinge | None:
        return self.slide or self.hinge

    @property
    def loose(self) -> bool:
        """Whether it can be carried off."""
        return not (self.fixed or self.joint)

    @property
    def rolls(self) -> bool:
        """Whether it is a loose ball, which only its rolling resistance brings to rest."""
        return self.loose and all(isinstance(part, Sphere) for part in self.parts)

    def bounds(self, part: str | None = None) -> Array:
        """Return the lowest and highest corner (2, 3) of the object, or of its parts of one name."""
        return _bounds(tuple(p for p in self.parts if part is None or p.name == part)).copy()

    def primitives(self) -> list[Primitive]:
        """List all its convex solids, in its own frame."""
        return [solid for part in self.parts for solid in part.primitives()]

    def solids(self, *, sprung: bool) -> list[Primitive]:
        """List the convex solids that ride on its spring, or all the others."""
        riding = [bool(self.spring and part.name == self.spring.part) for part in self.parts]
        chosen = (part for part, rides in zip(self.parts, riding, strict=True) if rides == sprung)
        return [solid for part in chosen for solid in part.primitives()]

    def mass_of(self, solids: Iterable[Primitive]) -> float:
        """Weigh some of its solids, in kilograms. Its density is even."""
        whole = sum(solid.volume() for solid in self.primitives())
        return self.mass * (sum(solid.volume() for solid in solids) / whole)

    def hollows(self) -> list[Vessel | Crate | Hollow]:
        found = [hollow for part in self.parts if isinstance(part, Imported) for hollow in part.placed_hollows()]
        return [*(part for part in self.parts if isinstance(part, Vessel | Crate)), *found]


@lru_cache(maxsize=512)
def _bounds(parts: tuple[Part, ...]) -> Array:
    """Bound the parts. It is cached, since a cup has dozens of solids, and every judgement of its place needs it."""
    corners = np.concatenate([solid.bounds() for part in parts for solid in part.primitives()])
    return np.array([corners.min(axis=0), corners.max(axis=0)])


class Table(Strict):
    """The table top's height and extent, in metres."""

    height: float
    x: tuple[float, float]
    y: tuple[float, float]
    friction: Positive = 0.5
    colour: Colour = (0.2, 0.22, 0.24)
    finish: Finish = "wood"

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.x[0] >= self.x[1] or self.y[0] >= self.y[1]:
            raise ValueError("the table's x and y each run from low to high")
        return self


@dataclass(frozen=True, eq=False)
class Body:
    """An object in a scene. One on a slide or hinge starts `joint` metres or radians from `world_from_body`."""

    model: Model
    world_from_body: Array  # (4, 4)
    joint: float = 0.0
    kind: str | None = None  # the name of its model, such as "cup"
    joined: str | None = None  # of the first half of something cuttable, the name of the second

    def pose(self, joint: float | None = None) -> Array:
        """Return its pose (4, 4) at the start, or at another value of its joint."""
        value, slide = self.joint if joint is None else joint, self.model.slide
        if self.model.hinge:
            return self.world_from_body @ self.model.hinge.turn(value)
        travel = np.divide(slide.axis, np.linalg.norm(slide.axis)) * value if slide else np.zeros(3)
        return self.world_from_body @ transform(travel)

    def water(self) -> Primitive:
        """Return its stream, as a cylinder in the world."""
        stream = self.model.stream
        assert stream
        middle = apply(self.world_from_body, stream.at) - (0, 0, stream.fall / 2)
        return Primitive("cylinder", (stream.radius, stream.fall / 2), transform(middle))

    def is_running(self, world_from_body: Array) -> Array:
        """Tell whether (...) it has a stream that runs when it stands at poses (..., 4, 4)."""
        stream, hinge = self.model.stream, self.model.hinge
        if not (stream and hinge):
            return np.zeros(world_from_body.shape[:-2], bool)
        middle = np.mean(hinge.range)  # a pose tells its angle only up to a whole turn
        angle = middle + hinge.angle(invert(self.pose(float(middle))) @ world_from_body)
        return (angle < min(stream.shut)) | (angle > max(stream.shut))


@dataclass(frozen=True, eq=False)
class Scene:
    table: Table
    bodies: Mapping[str, Body]  # the rigid objects
    robots: tuple[Robot, ...]
    cloths: Mapping[str, Cloth] = field(default_factory=dict)
    liquids: Mapping[str, Liquid] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len({robot.model for robot in self.robots}) > 1:
            raise ValueError("a scene's arms must all be of one model")

    @property
    def robot_model(self) -> RobotModel:
        """The kind of robot that its arms are."""
        return self.robots[0].model if self.robots else FRANKA

    def tool_poses(self, joints: Array) -> Array:
        """Compute `world_from_tool` (..., arms, 4, 4) for the arms' joints (..., arms, dof)."""
        return np.array([robot.world_from_base for robot in self.robots]) @ self.robot_model.tool_pose(joints)

    @property
    def names(self) -> tuple[str, ...]:
        """The names of all its objects: rigid, cloth and liquid."""
        return (*self.bodies, *self.cloths, *self.liquids)

    def points(self) -> dict[str, Array]:
        """Return where the points (..., 3) of each cloth and liquid are put at the start."""
        cloths = {name: cloth.points() for name, cloth in self.cloths.items()}
        return cloths | {name: liquid.points for name, liquid in self.liquids.items()}
