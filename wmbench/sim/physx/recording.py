"""What PhysX is asked to record of a scene, and the `Rollout` that its record makes."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from wmbench.core.geometry import Array, invert, rotation_from_quat, transform
from wmbench.core.retiming import Schedule
from wmbench.core.rollout import SAMPLE_TIME, Contacts, Rollout, arm_part
from wmbench.core.scene.scene import Body, Scene
from wmbench.sim.mujoco.arm_model import arm_model
from wmbench.sim.mujoco.model import TIMESTEP
from wmbench.sim.physx.server.world import Layout
from wmbench.sim.usd import prim_paths

MOST_CONTACTS, MORE_PER_BODY = 4096, 128  # points in one step, with those that are only near


class Recording:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._bodies = {prim_paths.body(scene, name): name for name in scene.bodies}
        self._drops = {path: name for name in scene.liquids for path in prim_paths.drops(scene, name)}
        colliders = arm_model(scene.robot_model, False).body_geomnum[1:]
        parts = {body.name: body.part for body, count in zip(scene.robot_model.bodies, colliders, strict=True) if count}
        arms = range(len(scene.robots))
        links = {f"{prim_paths.arm(arm)}/{link}": arm_part(arm, part) for arm in arms for link, part in parts.items()}
        caps = {prim_paths.cap(scene, name): name for name, body in scene.bodies.items() if body.model.spring}
        solids = self._bodies | caps | links
        # Each maps a prim to its name in `Contacts`. The two begin alike, so that a pair that is seen twice is known.
        self._sensors = solids | self._drops
        self._partners = solids | {prim_paths.TABLE: "table", prim_paths.FLOOR: "floor"}
        self._solids = len(solids)
        self._posed = [*self._bodies, *self._drops] or list(links)[:1]  # PhysX makes no empty view

    def layout(self, file: Path) -> Layout:
        arms = [prim_paths.arm_root(index) for index in range(len(self._scene.robots))]
        most = MOST_CONTACTS + MORE_PER_BODY * len(self._posed)
        return Layout(str(file), TIMESTEP, arms, self._posed, list(self._sensors), list(self._partners), most)

    def rollout(self, record: Mapping[str, Array], plan: Schedule) -> Rollout:
        scene, (joints, poses) = self._scene, (record[name].astype(float) for name in ("joints", "poses"))
        time, robot = np.arange(len(joints)) * SAMPLE_TIME, scene.robot_model
        moves = {
            name: transform(poses[:, index, :3], rotation_from_quat(poses[:, index, [6, 3, 4, 5]]))
            for index, name in enumerate(scene.bodies)
        }
        owners = np.array([self._sensors[path] for path in self._posed])
        return Rollout(
            scene=scene,
            time=time,
            video_time=np.interp(time, plan.time, plan.video_time),
            actions_end=float(plan.time[-1]),
            slowdown=plan.slowdown,
            joints=joints[..., : robot.dof],
            opening=robot.gripper.opening(joints[..., robot.dof :]),
            world_from_body=moves,
            slides={name: _travel(body, moves[name]) for name, body in scene.bodies.items() if body.model.joint},
            contacts=self._contacts(record["normal"], record["friction"]),
            points={name: poses[:, owners == name, :3] for name in scene.liquids},
        )

    def _contacts(self, normal: Array, friction: Array) -> Contacts:
        rows = _with_friction(normal, friction)
        sample, sensor, partner = rows[:, :3].astype(int).T
        once = (sensor < partner) | (sensor >= self._solids)
        sample, sensor, partner, rows = sample[once], sensor[once], partner[once], rows[once]
        names, owner = np.unique([*self._sensors.values(), *self._partners.values()], return_inverse=True)
        on, by = owner[sensor], owner[len(self._sensors) + partner]
        # All of a liquid's contacts with one other thing become one.
        apart = np.where(sensor >= self._solids, -1, np.arange(len(rows)))
        keys, group = np.unique(np.column_stack([sample, on, by, apart]), axis=0, return_inverse=True)
        sums = _sums(group.ravel(), rows[:, 3:], len(keys))
        position = sums[:, :3] / np.bincount(group.ravel(), minlength=len(keys))[:, None]
        return Contacts.from_both_sides(keys[:, 0], names[keys[:, 1]], names[keys[:, 2]], position, sums[:, 3:])


def _with_friction(normal: Array, friction: Array) -> Array:
    """Share each pair's friction, which PhysX has at points of its own, among its contacts by how hard they press."""
    pairs, group = np.unique(np.concatenate([normal[:, :3], friction[:, :3]]), axis=0, return_inverse=True)
    own, rubbing = np.split(group.ravel(), [len(normal)])
    pressing = np.linalg.norm(normal[:, 6:], axis=1)
    share = pressing / np.bincount(own, pressing, len(pairs))[own]
    force = normal[:, 6:] + share[:, None] * _sums(rubbing, friction[:, 6:], len(pairs))[own]
    return np.column_stack([normal[:, :6], force])


def _sums(group: Array, values: Array, groups: int) -> Array:
    return np.column_stack([np.bincount(group, column, groups) for column in values.T]).astype(float)


def _travel(body: Body, poses: Array) -> Array:
    """Recover the values (T,) of an object's slide or hinge from its poses."""
    moved = invert(body.pose()) @ poses
    if body.model.slide:
        return body.joint + moved[:, :3, 3] @ body.model.slide.axis / np.linalg.norm(body.model.slide.axis)
    assert body.model.hinge
    return body.joint + np.unwrap(body.model.hinge.angle(moved))
