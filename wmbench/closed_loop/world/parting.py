"""When an imagined video and the twin first disagree, although both were given the same actions."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from wmbench.core.actions import Actions
from wmbench.core.geometry import Array
from wmbench.core.rollout import Rollout
from wmbench.explain.diagnosis.formatting import length, the
from wmbench.explain.diagnosis.intervals import spans
from wmbench.explain.evidence import Evidence
from wmbench.synthetic.probes.measure import LAGS, resample

APART = 0.04  # m; objects are followed on a grid of about 1 cm, and an arm is read to a few millimetres
LASTING = 0.4  # s; a shorter difference may be the tracker's slip


@dataclass(frozen=True)
class Parting:
    time: float  # s
    sentence: str


def find_parting(evidence: Evidence, seen: Actions | None, twin: Rollout) -> Parting | None:
    """Find the first lasting difference of an object across the picture, or of the tool if its motion was `seen`.

    The video may lead or trail a little. Only the time up to the twin's last action is compared.
    """
    found = []
    for what, time, gaps in _gaps(evidence, seen, twin):
        for first, last in spans(gaps > APART, time, LASTING)[:1]:
            most = length(float(gaps[first : last + 1].max()))
            sentence = f"It parts from the twin at {time[first]:.1f} s, after which {what} is up to {most} off."
            found.append(Parting(round(float(time[first]), 3), sentence))
    return min(found, key=lambda parting: parting.time, default=None)


def _gaps(evidence: Evidence, seen: Actions | None, twin: Rollout) -> Iterator[tuple[str, Array, Array]]:
    """Yield each thing's name, the times (N,) at which the video shows it, and its metres (N,) from the twin's."""
    scene, camera, tracks, end = twin.scene, evidence.camera, evidence.tracks, twin.video_time[-1]
    moving = twin.time <= twin.actions_end

    def around(times: Array, path: Array) -> Array:
        return resample(times[:, None] + LAGS, twin.video_time[moving], path[moving])  # (N, lags, 3)

    if seen:
        kept = seen.time <= end
        true = around(seen.time[kept], scene.tool_poses(twin.joints)[:, 0, :3, 3])
        misses = scene.tool_poses(seen.joints[kept])[:, :, :3, 3] - true
        yield "the gripper", seen.time[kept], np.linalg.norm(misses, axis=-1).min(axis=1)
    for name, pixels in tracks.pixels.items():
        if (kept := np.isfinite(pixels[:, 0]) & (tracks.time <= end)).any():
            true = around(tracks.time[kept], twin.centre(name))
            depths = (true - camera.position) @ camera.rotation[:, 2]
            misses = (pixels[kept, None] - camera.project(true)) / [camera.fx, camera.fy] * depths[..., None]
            yield the(scene, name), tracks.time[kept], np.linalg.norm(misses, axis=-1).min(axis=1)
