"""How far each condition is from being true, as a length: the gripper's way to the object, and then the object's."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from wmbench.core.geometry import Array, apply, invert
from wmbench.core.judge.condition import Condition
from wmbench.core.judge.contact import SIDES, Grasped, Pressed, Released, RestingOn, Touching
from wmbench.core.judge.cutting import Cut
from wmbench.core.judge.handover import HandedOver
from wmbench.core.judge.placement import Above, Inside, Joint, Lifted, Moved, Near, Over, Stayed, Upright
from wmbench.core.judge.rules import All, AnyOf, Ever, Not
from wmbench.core.judge.soft import EdgesMeet, Folded, Poured, edge_gaps
from wmbench.core.rollout import Rollout
from wmbench.core.scene.cutting import list_knives
from wmbench.core.scene.surfaces import Surfaces
from wmbench.explain.diagnosis.object_roles import CARRYING, objects_of

UNMET = 0.01  # m that every false condition adds, so that no miss is as good as a hit
NOT_HELD = 0.03  # m that an object which is to be carried adds until both fingers touch it
LEVER = 0.1  # m for each radian, and for the whole of a share or a force
HEIGHT_WEIGHT = 0.5  # of a difference in height beside one across, since objects are carried in an arc
_ARM = {"gripper", "robot"}


@dataclass(frozen=True, eq=False)
class Gaps:
    """The distances in one rollout. Each is (T,) m, unless its method says otherwise."""

    rollout: Rollout
    _reaches: dict[tuple[str, str | None], Array] = field(default_factory=dict)

    @cached_property
    def world_from_tool(self) -> Array:
        """The tools' poses (T, arms, 4, 4)."""
        return self.rollout.scene.tool_poses(self.rollout.joints)

    @property
    def first(self) -> int:
        """The sample at which the video begins. Before it, the arms are only brought to where a hand is first seen."""
        return int(np.argmax(self.rollout.video_time >= 0))

    def to(self, rule: Condition) -> Array:
        """Measure the gap to a condition, which is 0 just where it holds."""
        match rule:
            case All():
                gap = np.sum([self.to(part) for part in rule.all], axis=0)
            case AnyOf():
                gap = np.min([self.to(part) for part in rule.any], axis=0)
            case Ever():
                gap = np.minimum.accumulate(self.to(rule.ever))
            case Not():
                gap = self._to_undo(rule.rule)
            case _:
                gap = self._gripper_gap(rule) + np.maximum(self._object_gap(rule), 0)
        return np.where(rule.held(self.rollout), 0.0, UNMET + np.where(rule.now(self.rollout), 0.0, gap))

    def _to_undo(self, rule: Condition) -> Array:
        names, nothing = objects_of_leaf(rule, self.rollout), np.zeros(len(self.rollout.time))
        match rule:
            case AnyOf():
                gap = np.sum([self._to_undo(part) for part in rule.any], axis=0)
            case Upright():
                gap = self._to_hold(rule.upright) + LEVER * (rule.within - self._tilt(rule.upright))
            case _ if names and not _is_about_arm(rule):
                gap = self._to_hold(names[0])
            case _:
                gap = nothing
        return np.where(rule.now(self.rollout), gap, 0.0)

    def _gripper_gap(self, rule: Condition) -> Array | float:
        """Measure the way of the gripper to where it can make a condition true."""
        names = objects_of_leaf(rule, self.rollout)
        if not names or isinstance(rule, Released):
            return 0.0
        if isinstance(rule, Grasped):
            gaps = self._reach(rule.grasped).mean(axis=2)
            if isinstance(rule.arms, str):
                return gaps[:, SIDES.index(rule.arms)]
            return np.sort(gaps, axis=1)[:, : rule.arms].sum(axis=1)
        if isinstance(rule, Cut):
            return np.min([self._to_hold(knife) for knife in list_knives(self.rollout.scene)], axis=0)
        body = self.rollout.scene.bodies.get(names[0])
        if isinstance(rule, CARRYING) and (body is None or body.model.loose):
            return self._to_hold(names[0])
        return self._reach(names[0], rule.part if isinstance(rule, Pressed) else None).min(axis=(1, 2))

    def _object_gap(self, rule: Condition) -> Array | float:
        """Measure the way that the object has left to go. A condition that is not listed has none."""
        rollout = self.rollout
        match rule:
            case Lifted():
                heights = rollout.points.get(rule.lifted, rollout.centre(rule.lifted))[..., 2]
                return rule.by - (heights - heights[0]).reshape(len(heights), -1).max(axis=1)
            case Moved():
                travel, way = self._travel(rule.moved), np.divide(rule.along, np.linalg.norm(rule.along))
                return np.maximum(rule.by, np.linalg.norm(np.cross(travel, way), axis=1)) - travel @ way
            case Stayed():
                travel = self._travel(rule.stayed)[:, ["xyz".index(axis) for axis in rule.axes]]
                return np.linalg.norm(travel, axis=1) - rule.within
            case Upright():
                return LEVER * (self._tilt(rule.upright) - rule.within)
            case Joint():
                value, lever = rollout.slides[rule.joint], LEVER if rollout.scene.bodies[rule.joint].model.hinge else 1
                return lever * np.abs(value - value.clip(min(rule.within), max(rule.within)))
            case Pressed():
                return LEVER * (1 - rule.forces(rollout).clip(min=0) / rule.force)
            case Folded() | EdgesMeet():
                return edge_gaps(rollout.points[objects_of_leaf(rule, rollout)[0]]).mean(axis=1)
            case Poured():
                return self._across(*rule.poured) + LEVER * (1 - rule.shares(rollout) / rule.share)
            case Cut():
                depths = rule.depths(rollout).items()
                return np.min([self._across(knife, rule.cut) + LEVER * (1 - deep) for knife, deep in depths], axis=0)
            case HandedOver():
                return self._reach(rule.handed_over).mean(axis=2).max(axis=1)
            case Near() | Over():
                return self._across(*objects_of_leaf(rule, rollout))
            case Above():
                return self._across(*rule.above) + HEIGHT_WEIGHT * np.maximum(-self._over_top(*rule.above), 0)
            case Inside():
                return self._across(*rule.inside) + HEIGHT_WEIGHT * np.abs(self._over_top(*rule.inside))
            case RestingOn():
                half = np.ptp(rollout.scene.bodies[rule.resting_on[0]].model.bounds()[:, 2]) / 2
                return self._across(*rule.resting_on) + HEIGHT_WEIGHT * np.abs(self._over_top(*rule.resting_on) - half)
            case Touching() if {*rule.touching} <= {*rollout.scene.names}:
                return np.linalg.norm(rollout.centre(rule.touching[0]) - rollout.centre(rule.touching[1]), axis=1)
        return 0.0

    def _to_hold(self, name: str) -> Array:
        gap = NOT_HELD + self._reach(name).mean(axis=2).min(axis=1)
        return np.where(Grasped(grasped=name).now(self.rollout), 0.0, gap)

    def _reach(self, name: str, part: str | None = None) -> Array:
        """Measure (T, arms, 3) from each tool's centre and its two pads to an object, or to its parts of one name."""
        if (name, part) not in self._reaches:
            rollout, tools = self.rollout, self.world_from_tool[:, :, None]
            points = tools[..., :3, 3] + (rollout.opening[..., None] * [0, 0.5, -0.5])[..., None] * tools[..., :3, 1]
            if name in rollout.points:
                cloth = rollout.points[name].reshape(len(points), 1, 1, -1, 3)
                apart = np.linalg.norm(points[..., None, :] - cloth, axis=-1).min(axis=-1)
            else:
                parts = [one for one in rollout.scene.bodies[name].model.parts if part in (None, one.name)]
                solids = Surfaces(0.0, tuple(solid for one in parts for solid in one.primitives()))
                apart = solids.distance(apply(invert(rollout.world_from_body[name])[:, None, None], points))
            self._reaches[name, part] = apart.clip(min=0)
        return self._reaches[name, part]

    def _travel(self, name: str) -> Array:
        centre = self.rollout.centre(name)
        return centre - centre[0]

    def _tilt(self, name: str) -> Array:
        return np.arccos(self.rollout.world_from_body[name][:, 2, 2].clip(-1, 1))

    def _across(self, item: str, target: str) -> Array:
        return np.linalg.norm((self.rollout.centre(item) - self.rollout.centre(target))[:, :2], axis=1)

    def _over_top(self, item: str, target: str) -> Array:
        half = np.ptp(self.rollout.scene.bodies[target].model.bounds()[:, 2]) / 2
        return (self.rollout.centre(item) - self.rollout.centre(target))[:, 2] - half


def objects_of_leaf(rule: Condition, rollout: Rollout) -> list[str]:
    """List the objects that a condition names. One that is made of others names none itself."""
    return [] if isinstance(rule, All | AnyOf | Ever | Not) else objects_of(rule, rollout.scene)


def _is_about_arm(rule: Condition) -> bool:
    return isinstance(rule, Grasped | Pressed) or (isinstance(rule, Touching) and bool(_ARM & {*rule.touching}))
