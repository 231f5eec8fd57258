"""Choosing a lump's collision shape, and adjusting it until the photos agree with it best."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from real2sim.objects.convex_cover import PIECES, cover_blob, signed_distance
from real2sim.objects.photo_consistency import PhotoConsistency
from real2sim.objects.shape_candidates import Guess, guess_primitives
from real2sim.objects.space_carving import Blob
from wmbench.core.geometry import Array, apply, invert

COARSE, FINE = (1.5, 0.7), (0.7, 0.35, 0.17)  # the steps of the search, in cells
MOST_ROUNDS, MOST_TRIES = 8, 450  # with one size of step
CONTENDER = 1.15  # times the best error after the coarse steps
LENGTH_COST = 0.002  # of the error, for each length: more of them fit anything
MOST_LENGTH_COST = 0.08
MISSING_COST = 0.25  # for leaving out the whole lump; the photos alone cannot tell a plain lid from an opening
REAL = 0.8  # of the bare table's error; a lump that explains less is a flaw of the Gaussians
STICKS_OUT = 3  # cells


def guess_shapes(blob: Blob, photos: PhotoConsistency) -> list[Guess]:
    """Guess a blob's shapes, or none if even the best is hardly better than the bare table."""
    if photos.count < 3:
        return []
    guesses = [*guess_primitives(blob), cover_blob(blob), cover_blob(blob, boxes=False)]
    errors = [_measure_error(guess, photos) for guess in guesses]
    shown = min(errors) < (1 + REAL) / 2 * photos.error([], np.eye(4))
    return [guess for guess, error in zip(guesses, errors, strict=True) if shown and np.isfinite(error)]


def fit_shape(blob: Blob, photos: PhotoConsistency) -> Guess | None:
    """Fit the shape that explains a blob best, or return None if the photos show nothing there."""
    if not (guesses := guess_shapes(blob, photos)):
        return None
    some = blob.points[:: max(len(blob.points) // 2000, 1)]

    def cost(guess: Guess) -> float:
        parts, pose = guess.shape
        missed = np.mean(signed_distance(parts, apply(invert(pose), some)) > 1.5 * blob.cell)
        lengths = min(LENGTH_COST * len(guess.lengths), MOST_LENGTH_COST)
        return _measure_error(guess, photos) * (1 + lengths + MISSING_COST * float(missed))

    coarse, fine = np.multiply(COARSE, blob.cell), np.multiply(FINE, blob.cell)
    rough = [_refine(guess, photos, coarse) for guess in guesses]
    limit = CONTENDER * min(map(cost, rough))
    best = min((_refine(guess, photos, fine) for guess in rough if cost(guess) <= limit), key=cost)
    if best.kind != PIECES and len((rest := cover_blob(blob, best.shape, STICKS_OUT * blob.cell)).lengths):
        added = _refine(replace(rest, kind=best.kind), photos, fine)
        best = added if _measure_error(added, photos) * (1 + MOST_LENGTH_COST) < _measure_error(best, photos) else best
    return best if _measure_error(best, photos) < REAL * photos.error([], np.eye(4)) else None


def _measure_error(guess: Guess, photos: PhotoConsistency) -> float:
    try:
        shape = guess.shape
    except ValueError:
        return np.inf
    return photos.error(*shape)


def _refine(guess: Guess, photos: PhotoConsistency, steps: Array) -> Guess:
    """Refine a guess by pattern search: each length in turn, and then once more the whole way that this has led."""
    least, axes = _measure_error(guess, photos), np.eye(len(guess.lengths))

    def improves(change: Array) -> bool:
        nonlocal guess, least
        moved = replace(guess, lengths=guess.lengths + change)
        if better := (error := _measure_error(moved, photos)) < least:
            guess, least = moved, error
        return better

    for step in steps:
        for _ in range(int(np.clip(MOST_TRIES / (2 * len(axes)), 1, MOST_ROUNDS))):
            start = guess.lengths
            if not sum(improves(step * axis) or improves(-step * axis) for axis in axes):
                break
            improves(guess.lengths - start)
    return guess
