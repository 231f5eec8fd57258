"""The skill in which one arm passes an object to the other."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from wmbench.core.geometry import apply, rotation_about_z
from wmbench.inputs.suite import skills
from wmbench.synthetic.experts.arm_state import HOVER, UP, ArmState, PlanningError
from wmbench.synthetic.experts.grasps import Grip, find_grips

HEIGHT = 0.13  # m above the table, at least, at which the hands meet
APART = 0.13  # m between two tools that point down side by side
BACK_OFF = 0.08  # m


def hand_over(arms: Sequence[ArmState], skill: skills.HandOver) -> None:
    """Have the nearer arm take one end of the object, and hold out the other end midway between the two."""
    world, name = arms[0].world, skill.hand_over
    bases = [robot.world_from_base[:3, 3] for robot in world.scene.robots]
    first = int(np.argmin([math.dist(base, world.centre(name)) for base in bases]))
    giver, taker, way = arms[first], arms[1 - first], (bases[1 - first] - bases[first]) * (1, 1, 0)
    way /= np.linalg.norm(way)
    sides = np.ptp(world.model(name).bounds(), axis=0)[:2]
    ahead = world.poses[name][:3, np.argmax(sides)] * sides.max() / 2
    ahead *= 1 if ahead @ way >= 0 else -1
    lacking = f"no part of '{name}' fits between the fingers"
    near = find_grips(world, name, None, giver.home[:3, :3], world.centre(name) - ahead)
    giver.take(name, giver.choose(near, lacking))

    turn = rotation_about_z(math.atan2(np.cross(ahead, way)[2], ahead @ way))
    middle = np.append(np.mean(bases, axis=0)[:2], max(giver.safe_height(), world.scene.table.height + HEIGHT))
    offset = turn @ (giver.at - world.centre(name)) * (1, 1, 0)
    giver.go("lift", np.append(giver.at[:2], middle[2]))
    taker.wait_for(giver)
    giver.go("carry", middle + offset, rotation=turn @ giver.rotation)

    far = find_grips(world, name, None, taker.home[:3, :3], world.centre(name) + turn @ ahead)
    if not (far := [grip for grip in far if math.dist(grip.pose[:3, 3], giver.at) >= APART]):
        raise PlanningError(f"'{name}' is too short for two hands, which take it {100 * APART:g} cm apart")
    _receive(taker, giver, name, far[0])
    giver.wait_for(taker)
    giver.held = None
    giver.go("open", opening=giver.grip.opening)
    giver.go("leave", by=HOVER * UP - BACK_OFF * way)
    taker.wait_for(giver)
    taker.go("hold", by=BACK_OFF * way)


def _receive(taker: ArmState, giver: ArmState, name: str, grip: Grip) -> None:
    """Wait above the free end until it is held out, and take it."""
    over = apply(grip.pose, (0, 0, -HOVER))
    if taker.at[2] < over[2]:
        taker.go("rise", np.append(taker.at[:2], over[2]))
    taker.go("approach", over, rotation=grip.pose[:3, :3], opening=grip.opening)
    taker.wait_for(giver)
    taker.close_on(name, grip)
