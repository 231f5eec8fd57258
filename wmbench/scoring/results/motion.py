"""`motion.npz`: the executed motion, exact enough to draw and without its contacts.

It has `time`, `video_time`, `joints`, `opening`, and each object's `world_from_body/`, `slides/` or `points/`, every
0.04 s of simulation.
"""

from __future__ import annotations

import numpy as np

from wmbench.core.npz import below, packed, prefixed, unpacked
from wmbench.core.rollout import Contacts, Rollout
from wmbench.core.scene.scene import Scene

FORMAT_VERSION = 1
STEP = 0.04  # s of simulation between the samples that are kept


def motion_to_bytes(rollout: Rollout) -> bytes:
    _, kept = np.unique(np.floor(rollout.time / STEP + 1e-6), return_index=True)
    arrays = {name: getattr(rollout, name) for name in ("time", "video_time", "joints", "opening")}
    arrays |= prefixed("world_from_body", rollout.world_from_body) | prefixed("slides", rollout.slides)
    arrays = {name: values[kept].astype(np.float32) for name, values in arrays.items()}
    arrays |= prefixed("points", {name: points[kept].astype(np.float16) for name, points in rollout.points.items()})
    return packed(FORMAT_VERSION, arrays | {"actions_end": rollout.actions_end, "slowdown": rollout.slowdown})


def motion_from_bytes(content: bytes, scene: Scene) -> Rollout:
    """Read a stored motion. It has no contacts, so it cannot be judged."""
    arrays = {name: values.astype(float) for name, values in unpacked(content, FORMAT_VERSION).items()}
    stored = [*below("world_from_body", arrays), *below("points", arrays)]
    if sorted(stored) != sorted(scene.names) or arrays["opening"].shape[1:] != (len(scene.robots),):
        raise ValueError("it is the motion of another scene")
    names, vectors = np.zeros(0, str), np.zeros((0, 3))
    return Rollout(
        scene=scene,
        actions_end=float(arrays["actions_end"]),
        slowdown=float(arrays["slowdown"]),
        contacts=Contacts(np.zeros(0, int), names, names, vectors, vectors),
        **{name: arrays[name] for name in ("time", "video_time", "joints", "opening")},
        world_from_body=below("world_from_body", arrays),
        slides=below("slides", arrays),
        points=below("points", arrays),
    )
