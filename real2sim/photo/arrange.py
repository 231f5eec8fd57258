"""Choosing each marked thing's shape, and what it stands on, under one camera."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

import cv2
import numpy as np

from real2sim.photo.creases import find_creases
from real2sim.photo.fittings import Front, Handle, find_face
from real2sim.photo.forms import Standing
from real2sim.photo.hints import PhotoHints
from real2sim.photo.names import forms_of, last_word
from real2sim.photo.outline import NEXT_TO, Outline, grow, hull_of, trace_outline
from real2sim.photo.segment import HANDLE, Candidate
from real2sim.photo.solid import Form, Solid, make_table
from real2sim.photo.solve import TABLE, Layout, Thing, fit_alone
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply, invert
from wmbench.utils.errors import WmbenchError

SIGMA, SIGMA_SHARE = 0.35, 0.006  # px, and of its size, by which an outline is taken to err while shapes are compared
ROUGH = 0.025  # of its size: that sigma while they are first brought near it
ROUGH_GAIN, FINE_GAIN = 0.03, 0.005  # shares of the cost that a round of either fit must save
HOPELESS = 25.0  # squared sigmas behind the best, at which a shape is given up after the rough fit
CREASE_GAIN = 6.0  # squared sigmas that a shape saves for each of its creases that the photo shows
RAGGED, RAGGED_WEIGHT = 0.7, 0.2  # the stability of a mask that SAM only guesses, as of a shut drawer's front
RESTING = 0.6  # of the pixels just below a thing, which show what it stands on
SAME = 0.8  # the overlap of two masks that are of one thing
STACKING_COST = 6.0  # squared sigmas by which a thing may fit worse on another than behind it


class Marks:
    """The masks of a photo with what its hints say of them. It keeps their outlines."""

    def __init__(self, picture: Array, found: Mapping[str, Candidate], hints: PhotoHints) -> None:
        masks = {name: one.mask for name, one in found.items()}
        self._trust = {name: 1.0 if one.stability > RAGGED else RAGGED_WEIGHT for name, one in found.items()}
        self.picture, self.masks, self.hints = picture, masks, hints
        self._hulls = {name: hull_of(mask) for name, mask in masks.items()}
        self._lowest = {name: int(hull[:, 1].max()) for name, hull in self._hulls.items()}
        self._outlines: dict[tuple[str, str], Outline] = {}
        grown = {name: grow(mask, NEXT_TO) for name, mask in masks.items()}
        self._touching = {a: [b for b in masks if a != b and (grown[a] & masks[b]).any()] for a in masks}
        self._check_distinct()
        self.supports = {name: self._list_supports(name) for name in masks}
        try:
            self.order = [name for name in TopologicalSorter(self.supports).static_order() if name != TABLE]
        except CycleError as error:
            names = " and ".join(f"'{name}'" for name in dict.fromkeys(error.args[1]))
            raise WmbenchError(f"{names} seem to stand on each other. Check their `on`.") from error

    def _check_distinct(self) -> None:
        for a, b in ((a, b) for a, others in self._touching.items() for b in others):
            if (self.masks[a] & self.masks[b]).sum() > SAME * (self.masks[a] | self.masks[b]).sum():
                raise WmbenchError(f"'{a}' and '{b}' are seen as one thing. Draw a box round each, or remove one.")

    def _list_supports(self, name: str) -> list[str]:
        """List what it may stand on or belong to: the stated thing, or the table and what is seen just below it."""
        if name.endswith(HANDLE):
            return [name.removesuffix(HANDLE)]
        if stated := self.hints.objects[name].on or self.hints.objects[name].of:
            return [stated]
        mask = self.masks[name]
        columns = np.flatnonzero(mask.any(axis=0))
        rows = len(mask) - 1 - mask[::-1, columns].argmax(axis=0) + NEXT_TO
        under = np.column_stack([columns, rows]).astype(float).tolist()
        lower = [
            one for one in self._touching[name] if one in self.hints.objects and self._lowest[one] > self._lowest[name]
        ]
        shares = {
            one: np.mean([cv2.pointPolygonTest(self._hulls[one], at, False) >= 0 for at in under]) for one in lower
        }
        return [TABLE, *(one for one in lower if shares[one] > RESTING and self.hints.objects[one].of != name)]

    def outline(self, name: str, below: str) -> Outline:
        """Trace it. What stands on it or nearer to the camera may hide it, but not what carries it."""
        if (name, below) not in self._outlines:
            carriers = [below]
            while carriers[-1] != TABLE:
                carriers.append(self.supports[carriers[-1]][-1])
            hiders = [
                self.masks[one]
                for one in self._touching[name]
                if name in self.supports[one] or (one not in carriers and self._lowest[one] > self._lowest[name])
            ]
            outline = trace_outline(self.picture, self.masks[name], hiders)
            weights = np.ones(len(outline.points)) if name.endswith(HANDLE) else outline.weights  # it has a gap
            self._outlines[name, below] = replace(outline, weights=weights, trust=self._trust[name])
        return self._outlines[name, below]

    def bare(self, name: str) -> Array:
        """Return its hull as a mask, without the things on it or in front of it."""
        bare = cv2.fillConvexPoly(np.zeros(self.masks[name].shape, np.uint8), self._hulls[name], 1).view(bool)
        for one in self._touching[name]:
            if one not in self.supports[name] and self.masks[one].sum() < self.masks[name].sum() / 2:
                bare &= ~self.masks[one]
        return bare

    def forms(self, name: str, camera: Camera, below: Solid) -> Sequence[Form]:
        if name.endswith(HANDLE):
            return [
                Handle(upright, centred=self._front_shape(name.removesuffix(HANDLE)) == "drawer")
                for upright in (False, True)
            ]
        return (
            list(self._list_fronts(name, camera, below)) if self.hints.objects[name].of else forms_of(name, self.hints)
        )

    def _front_shape(self, name: str) -> str:
        return self.hints.objects[name].shape or ("door" if last_word(name) == "door" else "drawer")

    def _list_fronts(self, name: str, camera: Camera, box: Solid) -> Iterator[Front]:
        hint, shape = self.hints.objects[name], self._front_shape(name)
        for face in range(4):
            pose, _ = find_face(box, face)
            if apply(invert(pose), camera.position)[0] <= 0:
                continue
            for side in (-1, 1) if shape == "door" else (0,):
                if self._trust[name] == 1:  # what stands out of its box has a clear mask
                    yield Front(shape, face, shut=False, side=side)
                if not side or not hint.handle:
                    yield Front(shape, face, shut=True, side=side)
                    continue
                along = np.diff(camera.project(apply(pose, [(0, 0, 0), (0, 0.01, 0)])), axis=0)[0]
                if side * along @ (self._hulls[name + HANDLE].mean(axis=0) - self._hulls[name].mean(axis=0)) < 0:
                    yield Front(shape, face, shut=True, side=side)  # its hinge is at the other side than its handle


def arrange(marks: Marks, layout: Layout) -> Layout:
    """Give each thing the simplest shape and the support that explain its outline, under the layout's camera."""
    camera, things = layout.view.camera, dict[str, Thing]()
    solids = {TABLE: make_table(layout.view.table_height)}
    for name in marks.order:
        fits = []
        for below in marks.supports[name]:
            thing, cost = _choose_form(marks, name, camera, below, solids[below], layout.things.get(name))
            solid = thing.form.place(thing.values, camera, solids[below])
            if len(marks.supports[name]) == 1 or below == TABLE:
                fits.append((cost, thing, solid))
            elif _carries(things[below].form, solids[below], solid):
                sunk = _carries(things[below].form, solids[below], fits[0][2])  # on the table, it would be inside
                fits.append((-np.inf if sunk else cost - STACKING_COST, thing, solid))
        _, things[name], solids[name] = min(fits, key=lambda fit: fit[0])
    return replace(layout, things=things)


def _choose_form(
    marks: Marks, name: str, camera: Camera, below: str, support: Solid, before: Thing | None
) -> tuple[Thing, float]:
    outline, hint = marks.outline(name, below), marks.hints.objects.get(name)
    sigma, stated = SIGMA + SIGMA_SHARE * outline.size, hint.sizes if hint else {}
    starts = [
        (form, values)
        for form in marks.forms(name, camera, support)
        for values in form.starts(outline, camera, support)
    ]
    if not starts:
        raise WmbenchError(
            f"No side of '{below}' is seen, so neither is '{name}'. Take the photo from further in front."
        )
    starts += [(before.form, before.values)] if before and isinstance(before.form, Standing) else []
    rough = [Thing(form, values, below, outline, ROUGH * outline.size, stated) for form, values in starts]
    near = sorted((fit_alone(thing, camera, support, ROUGH_GAIN) for thing in rough), key=lambda fit: -fit[1])
    best = {thing.form: thing for thing, cost in near if cost < near[-1][1] + HOPELESS}
    fits = [fit_alone(replace(thing, sigma=sigma), camera, support, FINE_GAIN) for thing in best.values()]
    if len(fits) > 1:  # a rod and a bar have nearly the same outline
        fits = [
            (thing, cost - CREASE_GAIN * _count_creases(marks, name, thing, camera, support)) for thing, cost in fits
        ]
    return min(fits, key=lambda fit: fit[1])


def _count_creases(marks: Marks, name: str, thing: Thing, camera: Camera, support: Solid) -> int:
    solid, reach = thing.form.place(thing.values, camera, support), max(0.12 * thing.outline.size, 4.0)
    found = find_creases(marks.picture, marks.bare(name), camera.project(solid.creases), solid.facing, reach)
    return found.sharp if found else 0


def _carries(form: Form, lower: Solid, upper: Solid) -> bool:
    """Tell whether the middle of one solid is over another."""
    x, y, _ = apply(invert(lower.world_from_solid), upper.world_from_solid[:3, 3])
    if isinstance(form, Front):
        return form.shape == "drawer" and not form.shut and -lower.size[0] < x < 0 and abs(y) < lower.size[1] / 2
    return form.shape not in ("sphere", "capsules") and bool((np.abs([x, y]) < 0.45 * lower.size[:2]).all())
