"""Choosing a lump's collision shape, and adjusting it until the photos agree with it best."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from real2sim.objects.convex_cover import PIECES, covering, distance
from real2sim.objects.photo_consistency import Witnesses
from real2sim.objects.shape_candidates import Guess, plain_guesses
from real2sim.objects.space_carving import Blob
from wmbench.core.geometry import Array, apply, invert

COARSE, FINE = (1.5, 0.7), (0.7, 0.35, 0.17)  # the steps of the search, in cells
MOST_ROUNDS, MOST_TRIES = 8, 450  # with one size of step
CONTENDER = 1.15  # times the best discord after the coarse steps
LENGTH_COST = 0.002  # of the discord, for each length: more of them fit anything
MOST_LENGTH_COST = 0.08
MISSING_COST = 0.25  # for leaving out the whole lump; the photos alone cannot tell a plain lid from an opening
REAL = 0.8  # of the bare table's discord; a lump that explains less is a flaw of the Gaussians
STICKS_OUT = 3  # cells


def first_guesses(blob: Blob, witnesses: Witnesses) -> list[Guess]:
    """None if even the best is hardly better than the bare table."""
    if witnesses.count < 3:
        return []
    guesses = [*plain_guesses(blob), covering(blob), covering(blob, boxes=False)]
    discords = [_discord(guess, witnesses) for guess in guesses]
    shown = min(discords) < (1 + REAL) / 2 * witnesses.discord([], np.eye(4))
    return [guess for guess, discord in zip(guesses, discords, strict=True) if shown and np.isfinite(discord)]


def best_shape(blob: Blob, witnesses: Witnesses) -> Guess | None:
    """None if the photos show nothing there."""
    if not (guesses := first_guesses(blob, witnesses)):
        return None
    some = blob.points[:: max(len(blob.points) // 2000, 1)]

    def cost(guess: Guess) -> float:
        parts, pose = guess.shape
        missed = np.mean(distance(parts, apply(invert(pose), some)) > 1.5 * blob.cell)
        lengths = min(LENGTH_COST * len(guess.lengths), MOST_LENGTH_COST)
        return _discord(guess, witnesses) * (1 + lengths + MISSING_COST * float(missed))

    coarse, fine = np.multiply(COARSE, blob.cell), np.multiply(FINE, blob.cell)
    rough = [_refined(guess, witnesses, coarse) for guess in guesses]
    limit = CONTENDER * min(map(cost, rough))
    best = min((_refined(guess, witnesses, fine) for guess in rough if cost(guess) <= limit), key=cost)
    if best.kind != PIECES and len((rest := covering(blob, best.shape, STICKS_OUT * blob.cell)).lengths):
        added = _refined(replace(rest, kind=best.kind), witnesses, fine)
        best = added if _discord(added, witnesses) * (1 + MOST_LENGTH_COST) < _discord(best, witnesses) else best
    return best if _discord(best, witnesses) < REAL * witnesses.discord([], np.eye(4)) else None


def _discord(guess: Guess, witnesses: Witnesses) -> float:
    try:
        shape = guess.shape
    except ValueError:
        return np.inf
    return witnesses.discord(*shape)


def _refined(guess: Guess, witnesses: Witnesses, steps: Array) -> Guess:
    """A pattern search: each length in turn, and then once more the whole way that this has led."""
    least, axes = _discord(guess, witnesses), np.eye(len(guess.lengths))

    def improves(change: Array) -> bool:
        nonlocal guess, least
        moved = replace(guess, lengths=guess.lengths + change)
        if better := (discord := _discord(moved, witnesses)) < least:
            guess, least = moved, discord
        return better

    for step in steps:
        for _ in range(int(np.clip(MOST_TRIES / (2 * len(axes)), 1, MOST_ROUNDS))):
            start = guess.lengths
            if not sum(improves(step * axis) or improves(-step * axis) for axis in axes):
                break
            improves(guess.lengths - start)
    return guess
