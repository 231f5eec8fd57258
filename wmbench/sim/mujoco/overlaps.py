"""What is inside what when a scene starts."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations

import mujoco
import numpy as np

from wmbench.core.scene.scene import Scene
from wmbench.sim.mujoco.initial_state import initial_state
from wmbench.sim.mujoco.recorder import contact_names, contact_owners


def overlaps(scene: Scene) -> dict[tuple[str, str], float]:
    """Measure the depth in metres of each pair that overlaps, under their names in `Contacts`."""
    data = initial_state(scene)
    mujoco.mj_forward(data.model, data)
    names = np.array(contact_names(scene, data.model))
    pairs = names[contact_owners(data.model, data.contact.geom, data.contact.flex)]
    depths: dict[tuple[str, str], float] = {}
    for pair, depth in (*zip(pairs, -data.contact.dist, strict=True), *_mounted_overlaps(scene, data, names)):
        first, second = sorted(map(str, pair))
        if depth > depths.get((first, second), 0.0):
            depths[first, second] = float(depth)
    return depths


def _mounted_overlaps(scene: Scene, data: mujoco.MjData, names: np.ndarray) -> Iterator[tuple[np.ndarray, float]]:
    """Yield overlaps of fixed objects, those on a slide and the arms' bases, of which MuJoCo lists no contacts.

    Left out are what may be sunk in the table, what is on a hinge, whose axle lies in its mount, and the bodies of
    one file among each other.
    """
    model = data.model
    mounted = [name for name, body in scene.bodies.items() if body.model.fixed or body.model.slide]
    bodies = scene.bodies.items()
    whole = {name: body.world_from_body.tobytes() for name, body in bodies if body.model.parts[0].shape == "imported"}
    base = (model.body_weldid[model.geom_bodyid] == 0) & np.char.startswith(names[: model.ngeom], "arm")
    for first, second in combinations(np.flatnonzero(np.isin(names[: model.ngeom], mounted) | base), 2):
        reach = model.geom_rbound[first] + model.geom_rbound[second]
        if whole.get(names[first], names[first]) == whole.get(names[second], names[second]):
            continue
        if np.linalg.norm(data.geom_xpos[first] - data.geom_xpos[second]) < reach:
            yield names[[first, second]], -mujoco.mj_geomDistance(model, data, first, second, 0.0, None)
