"""The statistics that LeRobot keeps of each feature, for one episode or for all."""

from __future__ import annotations

import numpy as np

from wmbench.core.geometry import Array

QUANTILES = {"q01": 0.01, "q10": 0.1, "q50": 0.5, "q90": 0.9, "q99": 0.99}
LEVELS = 256


def describe_numbers(values: Array) -> dict[str, list]:
    """Compute the statistics of each column of `values`, (T,) or (T, N)."""
    columns = values.reshape(len(values), -1).astype(np.float64)
    found = {"min": columns.min(0), "max": columns.max(0), "mean": columns.mean(0), "std": columns.std(0)}
    found |= {name: np.quantile(columns, share, axis=0) for name, share in QUANTILES.items()}
    return {name: value.tolist() for name, value in found.items()} | {"count": [len(values)]}


def histogram(frame: Array) -> Array:
    """Count the pixels (3, 256) of an RGB frame at each level. Those of many frames add up without any loss."""
    return np.stack([np.bincount(frame[..., channel].ravel(), minlength=LEVELS) for channel in range(3)])


def describe_pictures(counts: Array, frames: int) -> dict[str, list]:
    """Compute each channel's statistics, shaped (3, 1, 1) and in 0 to 1, from the sum of the frames' histograms."""
    levels, shares = np.linspace(0, 1, LEVELS), counts / counts.sum(axis=1, keepdims=True)
    mean = shares @ levels
    found = {
        "min": np.where(counts > 0, levels, 1).min(axis=1),
        "max": np.where(counts > 0, levels, 0).max(axis=1),
        "mean": mean,
        "std": np.sqrt((shares * (levels - mean[:, None]) ** 2).sum(axis=1)),
    }
    found |= {name: levels[np.argmax(shares.cumsum(axis=1) >= share, axis=1)] for name, share in QUANTILES.items()}
    return {name: value.reshape(3, 1, 1).tolist() for name, value in found.items()} | {"count": [frames]}
