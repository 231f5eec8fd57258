"""Turning MuJoCo's states and contacts into a `Rollout`."""

from __future__ import annotations

import mujoco
import numpy as np

from wmbench.core.geometry import Array, transform
from wmbench.core.retiming import Schedule
from wmbench.core.rollout import Contacts, Rollout, arm_part
from wmbench.core.scene.scene import Scene
from wmbench.sim.mujoco.model import arm_coordinates
from wmbench.sim.mujoco.soft_bodies import POINT_MARK, point_bodies

BATCH = 50  # samples whose contacts are sorted together; one at a time, that would be a sixth of an execution


def contact_names(scene: Scene, model: mujoco.MjModel) -> list[str]:
    """List the name in `Contacts` of each geom, and then of each flex."""
    arms, bodies = range(len(scene.robots)), scene.robot_model.bodies
    parts = {arm_part(arm, body.name): arm_part(arm, body.part) for arm in arms for body in bodies}
    names = (model.body(body).name for body in model.geom_bodyid)
    return [parts.get(name) or name.partition(POINT_MARK)[0] for name in names] + list(scene.cloths)


def contact_owners(model: mujoco.MjModel, geom: Array, flex: Array) -> Array:
    """Convert the `geom` and `flex` fields of N contacts to indices (N, 2) into `contact_names`."""
    return np.where(geom >= 0, geom, model.ngeom + flex)


class Recorder:
    def __init__(self, scene: Scene, data: mujoco.MjData) -> None:
        model = data.model
        self._scene, self._data = scene, data
        self._bodies = [model.body(name).id for name in scene.bodies]
        self._arms = [arm_coordinates(model, index, scene.robot_model) for index in range(len(scene.robots))]
        self._points = {name: point_bodies(model, name, start) for name, start in scene.points().items()}
        self._states: list[tuple[Array, Array, Array]] = []
        self._contacts: list[Array] = []  # rows of sample, two indices into the names, position and force
        self._pending: list[tuple[Array, ...]] = []  # the contacts of the latest samples, as MuJoCo had them
        self._names, self._owner = np.unique(contact_names(scene, model), return_inverse=True)
        self._soft = np.isin(self._names, [*scene.cloths, *scene.liquids])

    def record(self) -> None:
        data, contact = self._data, self._data.contact
        arrays = (contact.geom, contact.flex, contact.efc_address, contact.dim, contact.frame, contact.pos)
        self._pending.append(tuple(values.copy() for values in (*arrays, data.efc_force)))
        self._states.append((data.qpos.copy(), data.xpos.copy(), data.xmat[self._bodies]))
        if len(self._pending) == BATCH:
            self._sort_contacts()

    def state(self) -> tuple[Array, Array, dict[str, Array], dict[str, Array]]:
        """Return the present state, as `Rollout.state` does."""
        scene, data, robot = self._scene, self._data, self._scene.robot_model
        arms = np.array([data.qpos[coordinates] for coordinates in self._arms])
        poses = transform(data.xpos[self._bodies], data.xmat[self._bodies].reshape(-1, 3, 3))
        points = {name: data.xpos[bodies] for name, bodies in self._points.items()}
        opening = robot.gripper.opening(arms[:, robot.dof :])
        return arms[:, : robot.dof], opening, dict(zip(scene.bodies, poses, strict=True)), points

    def _sort_contacts(self) -> None:
        columns = list(zip(*self._pending, strict=True))
        geom, flex, address, dim, frame, position, forces = map(np.concatenate, columns)
        number = np.repeat(np.arange(len(self._pending)), [len(values) for values in columns[0]])
        first_row = np.cumsum([0, *map(len, columns[-1])])[number]
        pairs = self._owner[contact_owners(self._data.model, geom, flex)]
        active = np.flatnonzero((address >= 0) & ((pairs[:, 0] != pairs[:, 1]) | ~self._soft[pairs[:, 0]]))
        # With elliptic cones a contact's rows are its force in its own frame; a frictionless one has only the first.
        rows = (first_row + address)[active, None] + np.arange(3)
        local = np.where(np.arange(3) < dim[active, None], forces.take(rows, mode="clip"), 0.0)
        force = (local[:, None] @ frame[active].reshape(-1, 3, 3))[:, 0]  # on the second of the pair
        sample = len(self._states) - len(self._pending) + number[active]
        table = np.column_stack([sample, pairs[active], position[active], force])[local[:, 0] > 0]
        for part in np.split(table, np.flatnonzero(np.diff(table[:, 0])) + 1) if self._soft.any() else [table]:
            soft = self._soft[part[:, 1:3].astype(int)].any(axis=1)
            self._contacts += [part[~soft], _merge_pairs(part[soft])] if soft.any() else [part]
        self._pending.clear()

    def rollout(self, plan: Schedule, steps: int) -> Rollout:
        """Assemble the samples, which were recorded `steps` steps apart, into a rollout."""
        if self._pending:
            self._sort_contacts()
        scene, model, names, rows = self._scene, self._data.model, self._names, np.concatenate(self._contacts)
        sample, first, second = rows[:, :3].astype(int).T
        coordinates, positions, rotations = (np.array(values) for values in zip(*self._states, strict=True))
        poses = transform(positions[:, self._bodies], rotations.reshape(*rotations.shape[:2], 3, 3))
        robot, arms = scene.robot_model, np.stack([coordinates[:, own] for own in self._arms], axis=1)
        sliding = [name for name, body in scene.bodies.items() if body.model.joint]
        time = np.arange(len(poses)) * model.opt.timestep * steps
        return Rollout(
            scene=scene,
            time=time,
            video_time=np.interp(time, plan.time, plan.video_time),
            actions_end=float(plan.time[-1]),
            slowdown=plan.slowdown,
            joints=arms[..., : robot.dof],
            opening=robot.gripper.opening(arms[..., robot.dof :]),
            world_from_body={name: poses[:, index] for index, name in enumerate(scene.bodies)},
            slides={name: coordinates[:, model.joint(name).qposadr[0]] for name in sliding},
            contacts=Contacts.from_both_sides(sample, names[second], names[first], rows[:, 3:6], rows[:, 6:]),
            points={name: positions[:, bodies] for name, bodies in self._points.items()},
        )


def _merge_pairs(rows: Array) -> Array:
    """Merge rows into one for each pair of names: the sum of its forces, at the middle of its contacts."""
    _, group = np.unique(rows[:, 1] + 1j * rows[:, 2], return_inverse=True)
    member = group == np.arange(group.max() + 1)[:, None]
    sums = member @ rows
    sums[:, :6] /= member.sum(axis=1, keepdims=True)
    return sums
