"""Energy that comes from nowhere."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import label, maximum_filter1d

from wmbench.core.geometry import Array
from wmbench.core.judge.condition import members
from wmbench.core.judge.contact import touching
from wmbench.core.rollout import Rollout
from wmbench.synthetic.audit.flaw import Flaw
from wmbench.synthetic.audit.point_masses import point_masses

GRAVITY = 9.81  # m/s^2
MOST_GAIN = 0.005  # m that the gain would raise the object by; speeds from samples and sprung contacts make up to 1 mm
AROUND_TOUCH = 5  # samples; a contact flickers, and may begin between two


def gains(rollout: Rollout) -> Iterator[Flaw]:
    """While no arm touches any object, their potential and kinetic energy together can only fall."""
    masses, scene = point_masses(rollout), rollout.scene
    if not masses:
        return
    weights = GRAVITY * np.array([mass for _, mass in masses.values()])
    energy = weights * np.column_stack([_height(points, rollout.time) for points, _ in masses.values()])
    touched = touching(rollout, set(masses), members(scene, "robot"))
    stretches, count = label(~maximum_filter1d(touched, AROUND_TOUCH))
    for number in range(1, count + 1):
        samples = np.flatnonzero(stretches == number)
        change = energy[samples] - energy[samples[0]]
        peak = int(np.argmax(change.sum(axis=1)))
        most = int(np.argmax(change[peak]))
        if (rise := change[peak].sum() / weights[most]) > MOST_GAIN:
            name = list(masses)[most]
            message = f"With no arm touching it, '{name}' gains the energy to rise by {1000 * rise:.0f} mm."
            remedy = f"Keep '{name}' from being pressed into anything: give it room, or thicker and heavier parts."
            yield Flaw("energy", message, remedy, float(rollout.video_time[samples[peak]]))
            return


def _height(points: Array, time: Array) -> Array:
    """The energy (T,) of points (T, N, 3) over their weight: at the start, then between each two samples."""
    speeds = np.diff(points, axis=0) / np.diff(time)[:, None, None]
    moving = (points[1:, :, 2] + points[:-1, :, 2]) / 2 + (speeds**2).sum(axis=-1) / (2 * GRAVITY)
    return np.concatenate([points[:1, :, 2], moving]).mean(axis=1)
