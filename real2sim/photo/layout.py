"""Fitting the camera and the marked things together, from a rough start to their creases."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from real2sim.photo.arrange import Marks, arrange
from real2sim.photo.camera.estimate import PARAMETERS, POSITION, ROTATION, TABLE, CameraEstimate
from real2sim.photo.creases import find_creases
from real2sim.photo.solve import Layout

PITCH_STEPS = np.radians([-12, 18])  # from the usual pitch, to start from if nothing but the objects tells it
FINEST = 0.35  # px, the least sigma of a point of an outline
CREASE_REACHES = (0.2, 0.05)  # of a thing's size, within which its creases are looked for: at first, and then again
LEVEL_SIGMAS, LEVEL = 2.5, 0.02  # a table within so many sigmas or metres of the arm's base is what the arm stands on
OPEN_TABLE = 0.05  # m, the sigma above which the table's height is not known


def fit_layout(marks: Marks, estimate: CameraEstimate) -> Layout:
    """Fit the marked things, and move the camera and the table as far as their covariance allows."""
    prior = estimate.resized(*marks.picture.shape[1::-1])
    layout = Layout(prior, prior.directions, np.zeros(prior.directions.shape[1]))
    if not marks.masks:
        return layout
    if estimate.source == "objects":
        starts = [_moved(layout, ROTATION.start + 1, step) for step in PITCH_STEPS]
        layout = min((_rescale(arrange(marks, one)).fitted(10) for one in starts), key=lambda one: one.cost)
    layout = _refine(marks, _rescale(arrange(marks, layout)).fitted())
    if estimate.sigmas[TABLE] > OPEN_TABLE and _stated_errors(layout).size:
        layout = _settle_table(layout)
    return layout


def _moved(layout: Layout, parameter: int, step: float) -> Layout:
    """Change one parameter of the camera or the table."""
    wanted = step * np.eye(PARAMETERS)[parameter]
    return replace(layout, shift=layout.shift + np.linalg.lstsq(layout.directions, wanted)[0])


def _stated_errors(layout: Layout) -> np.ndarray:
    solids = layout.solids()
    return np.concatenate([thing.size_errors(solids[name]) for name, thing in layout.things.items()])


def _rescale(layout: Layout) -> Layout:
    """Meet the stated sizes by the camera's height or the table's, if one is free. The picture stays as it is."""
    errors, view = _stated_errors(layout), layout.view
    if not errors.size:
        return layout
    rise = (view.camera.position[2] - view.table_height) * (np.exp(-np.median(errors)) - 1)
    if view.source == "objects":
        return _moved(layout, POSITION.start + 2, rise)
    return _moved(layout, TABLE, -rise) if view.sigmas[TABLE] > OPEN_TABLE else layout


def _refine(marks: Marks, layout: Layout) -> Layout:
    """Weigh each outline by how well it is explained, and add the creases."""
    for reach in CREASE_REACHES:
        camera, solids, things = layout.view.camera, layout.solids(), {}
        for name, thing in layout.things.items():
            solid, outline = solids[name], thing.outline
            typical = 1.5 * np.median(
                np.abs(thing.distances(solid, camera)[0])[outline.weights == outline.weights.max()]
            )
            sigma = max(FINEST, thing.form.roughness * outline.size, typical)
            lines = camera.project(solid.creases)
            creases = find_creases(marks.picture, marks.bare(name), lines, solid.facing, max(reach * outline.size, 2.0))
            things[name] = replace(thing, sigma=sigma, creases=creases)
        layout = replace(layout, things=things).fitted()
    return layout


def _settle_table(layout: Layout) -> Layout:
    """Take the table to be the plane of the arm's base if the sizes allow it, since most arms stand on their table."""
    (sigma,), height = layout.sigmas(lambda one: np.array([one.view.table_height])), layout.view.table_height
    if abs(height) > max(LEVEL_SIGMAS * sigma, LEVEL):
        return layout
    row = layout.directions[TABLE]
    others = np.linalg.svd(row[None])[2][1:].T  # the shifts that leave the table where it is
    prior = replace(layout.prior, table_height=0.0)
    return replace(layout, prior=prior, directions=layout.directions @ others, shift=layout.shift @ others).fitted()
