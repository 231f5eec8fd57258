"""What stands in the room. Nothing here looks like a thing that a task could be about. Sizes are in metres."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wmbench.core.geometry import Array, rotation_about_z, rotation_from_vector, transform
from wmbench.render.mesh import Mesh, grid_mesh, grid_normals, join, normalise
from wmbench.render.studio import rounded
from wmbench.render.studio.materials import CLOTH, FINISHES, PLASTER, Material

Things = Iterator[tuple[Material, Mesh]]
Span = tuple[float, float]

WHITE, STEEL, WALNUT = (0.88, 0.87, 0.84), (0.17, 0.18, 0.2), (0.42, 0.3, 0.21)
SPINES = (
    (0.5, 0.24, 0.2),
    (0.2, 0.28, 0.38),
    (0.78, 0.74, 0.64),
    (0.26, 0.35, 0.3),
    (0.2, 0.2, 0.22),
    (0.66, 0.52, 0.3),
)
PAINT, WOOD = FINISHES["plain"], FINISHES["wood"]
TOPS = tuple(FINISHES[name] for name in ("stone", "laminate", "fabric"))  # of which no table has its legs
_CUBE = rounded.box((1, 1, 1), (0, 0, 0), cell=np.inf)


def block(x: Span, y: Span, z: Span, colour: Array | tuple[float, ...], cell: float, radius: float = 0.0) -> Mesh:
    spans = np.array([x, y, z])
    return rounded.box(np.ptp(spans, axis=1), spans.mean(axis=1), radius, cell).painted(colour)


def _plain_block(x: Span, y: Span, z: Span, colour: Array) -> Mesh:
    """Make a `block` of one cell with sharp edges, in a tenth of the time."""
    spans = np.array([x, y, z])
    return replace(_CUBE, vertices=_CUBE.vertices * np.ptp(spans, axis=1) + spans.mean(axis=1)).painted(colour)


def build_table(x: Span, y: Span, z: Span, material: Material, colour: tuple[float, ...], cell: float) -> Things:
    """Build a table. `z` runs from the floor to its top."""
    underside = z[1] - 0.035
    yield material, block(x, y, (underside, z[1]), colour, cell, 0.004)
    darker = np.multiply(colour, 0.9)
    if material == FINISHES["fabric"]:
        yield material, _drape(x, y, z[1] - 0.004).painted(colour)
    if material in TOPS:
        material, darker = WOOD, np.array(WALNUT)
    (left, right), (near, far) = (np.add(span, min(0.04, np.ptp(span) / 4) * np.array([1, -1])) for span in (x, y))
    apron = (left + 0.005, right - 0.005), (near + 0.005, far - 0.005), (underside - 0.07, underside)
    yield material, block(*apron, darker, cell)
    for across in ((left, left + 0.05), (right - 0.05, right)):
        for along in ((near, near + 0.05), (far - 0.05, far)):
            yield material, block(across, along, (z[0], underside), darker, cell, 0.004)


def _drape(x: Span, y: Span, top: float) -> Mesh:
    """Hang a tablecloth's edge from the height `top`, in folds that deepen towards its hem."""
    corners = np.array([(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1]), (x[0], y[0])])
    knots = np.concatenate([[0], np.cumsum(np.abs(np.diff(corners, axis=0)).sum(axis=1))])
    along, down = np.meshgrid(np.union1d(knots, np.linspace(0, knots[-1], 301)[1:-1] + 1e-4), np.linspace(0.2, 0, 6))
    edge = np.dstack([np.interp(along, knots, axis) for axis in corners.T])
    outward = normalise(edge - edge.clip(corners[0] + 0.02, corners[2] - 0.02))
    flare = 0.0005 + down * (0.11 + 0.08 * np.sin(31 * along + 2.5 * np.sin(9 * along)))
    sheet = np.dstack([edge + flare[..., None] * outward, top - down])
    return grid_mesh(sheet, grid_normals(sheet), np.dstack([along, down]))


def build_stand(height: float, cell: float) -> Things:
    """Build a column under an arm's base, in the base's frame."""
    plate = min(0.016, height)
    yield FINISHES["metal"], block((-0.17, 0.11), (-0.12, 0.12), (-plate, 0), (0.72, 0.73, 0.75), cell, 0.003)
    if height > 2 * plate:
        yield FINISHES["plastic"], block((-0.11, 0.05), (-0.08, 0.08), (-height, -plate), STEEL, cell, 0.012)
        yield FINISHES["plastic"], block((-0.23, 0.17), (-0.2, 0.2), (-height, plate - height), STEEL, cell, 0.005)


def build_bookcase(cell: float) -> Things:
    """Build a bookcase. Like all that follows, it has its back to a wall at y = 0 and its middle at x = 0."""
    random, half, front = np.random.RandomState(3), 0.4, -0.28
    yield WOOD, block((-half, half), (-0.02, 0), (0, 1.36), WALNUT, cell)
    for x in (-half - 0.022, half):
        yield WOOD, block((x, x + 0.022), (front, 0), (0, 1.4), WALNUT, cell, 0.002)
    for z in (0.07, 0.39, 0.71, 1.03):
        yield WOOD, block((-half, half), (front + 0.004, 0), (z - 0.022, z), WALNUT, cell, 0.002)
        x, end = -half + random.uniform(0, 0.1), half - random.uniform(0.05, 0.25)
        while x < end:
            width, height, depth = random.uniform((0.018, 0.18, 0.2), (0.045, 0.26, 0.245))
            colour = np.multiply(SPINES[random.randint(len(SPINES))], random.uniform(0.85, 1.15))
            yield PAINT, _plain_block((x, x + width - 0.002), (-depth, -0.04), (z + 0.002, z + height), colour)
            title = z + height * random.uniform(0.55, 0.75)
            across, up = (x + 0.005, x + width - 0.007), (title, title + random.uniform(0.01, 0.04))
            yield PAINT, _plain_block(across, (-depth - 0.001, -depth), up, 0.45 + 0.4 * colour)
            x += width
    yield WOOD, block((-half, half), (front, 0), (1.36, 1.4), WALNUT, cell, 0.002)


def build_plant(cell: float) -> Things:
    random, middle = np.random.RandomState(5), transform((0, -0.33, 0))
    pot = [(0, 0), (0.11, 0), (0.15, 0.3), (0.135, 0.3), (0.13, 0.26)]
    yield PLASTER, rounded.lathe(pot, 0.004, 24).painted((0.8, 0.78, 0.74)).moved(middle)
    yield FINISHES["meat"], rounded.lathe([(0.135, 0.265), (0, 0.275)], 0.004, 12, True).painted(STEEL).moved(middle)
    along, across = np.meshgrid(np.linspace(0, 1, 13), np.linspace(-1, 1, 5), indexing="ij")
    for leaf in range(34):
        length, lean = random.uniform(0.5, 0.95) - leaf * 0.008, 0.04 + leaf * 0.012
        angles = lean + random.uniform(0.3, 1.3) * along**2.5
        out, up = (np.cumsum(part(angles), axis=0) * length / 13 for part in (np.sin, np.cos))
        width = 0.034 * np.sin(np.pi * (0.03 + 0.96 * along**1.5)) ** 0.8
        blade = np.stack([out - 0.4 * width * across**2, width * across, up + 0.2], axis=-1)
        green = np.multiply((0.22, 0.38, 0.2), random.uniform(0.75, 1.25)) * (1 + 0.25 * (across == 0))[..., None]
        pose = middle @ transform(rotation=rotation_about_z(leaf * 2.4))
        for side in (blade, blade[:, ::-1]):
            mesh = grid_mesh(side, grid_normals(side), side[..., :2])
            yield FINISHES["plastic"], mesh.painted(green.reshape(-1, 3)).moved(pose)


def build_print(width: float, low: float, seed: int, cell: float) -> Things:
    """Build a picture of hills, whose frame begins at the height `low`."""
    random, half, high = np.random.RandomState(seed), width / 2, low + 1.25 * width
    yield WOOD, block((-half, half), (-0.02, 0), (low, high), (0.55, 0.42, 0.29), cell, 0.002)
    yield PAINT, block((0.012 - half, half - 0.012), (-0.021, 0), (low + 0.012, high - 0.012), WHITE, cell)
    x = np.linspace(0.045 - half, half - 0.045, 24)
    for layer, colour in enumerate(((0.78, 0.76, 0.7), (0.56, 0.62, 0.62), (0.36, 0.45, 0.48), (0.22, 0.29, 0.33))):
        ridge = high - 0.045 - (high - low) * (0.2 * layer + 0.04 * bool(layer) * np.sin(x * 18 + random.uniform(0, 6)))
        sheet = np.stack(np.broadcast_arrays(x, -0.022 - layer * 0.0005, [np.full(24, low + 0.045), ridge]), axis=-1)
        yield PAINT, grid_mesh(sheet, grid_normals(sheet), sheet[..., ::2]).painted(colour)


def build_door(cell: float) -> Things:
    yield PAINT, block((-0.48, 0.48), (-0.035, 0), (0, 2.08), WHITE, cell, 0.004)
    yield WOOD, block((-0.41, 0.41), (-0.042, 0), (0.005, 2.01), (0.6, 0.47, 0.33), cell, 0.003)
    yield FINISHES["metal"], block((0.24, 0.37), (-0.08, -0.042), (1.02, 1.04), (0.72, 0.73, 0.75), cell, 0.006)


def build_socket(cell: float) -> Things:
    yield FINISHES["plastic"], block((-0.075, 0.075), (-0.028, 0), (0.3, 0.38), WHITE, cell, 0.004)
    facing_room = rotation_from_vector((np.pi / 2, 0, 0))
    for x in (-0.036, 0.036):
        well = rounded.lathe([(0.02, 0), (0, 0)], 0.001, 16).painted(np.multiply(WHITE, 0.75))
        yield PAINT, well.moved(transform((x, -0.029, 0.34), facing_room))


def build_radiator(cell: float) -> Things:
    fin = block((-0.02, 0.02), (-0.12, -0.03), (0.16, 0.76), WHITE, 2 * cell, 0.014)
    yield FINISHES["plastic"], join(fin.moved(transform((x, 0, 0))) for x in np.linspace(-0.35, 0.35, 15))
    for z in (0.19, 0.7):
        yield FINISHES["plastic"], block((-0.44, 0.41), (-0.09, -0.06), (z, z + 0.03), WHITE, cell, 0.012)
    for x, top in ((-0.435, 0.7), (0.39, 0.2)):
        yield FINISHES["metal"], block((x, x + 0.016), (-0.083, -0.067), (0, top), (0.72, 0.55, 0.42), cell, 0.007)


def build_curtain(cell: float) -> Things:
    x, z = np.meshgrid(np.linspace(-0.5, 0.5, 120), np.linspace(0.03, 2.25, 12))
    folds = np.sin(48 * x + 2.2 * np.sin(13 * x) + 0.7 * np.sin(1.9 * z + 8 * x))
    sheet = np.dstack([x, -0.09 + folds * (0.04 - 0.007 * z), z])
    yield CLOTH, grid_mesh(sheet, grid_normals(sheet), np.dstack([1.6 * x, z])).painted((0.72, 0.68, 0.6))


def build_chair(cell: float) -> Things:
    beech = (0.66, 0.5, 0.33)
    for x in (-0.2, 0.165):
        for y, top in ((-0.48, 0.44), (-0.11, 0.88)):
            yield WOOD, block((x, x + 0.035), (y, y + 0.035), (0, top), beech, cell, 0.006)
        yield WOOD, block((x + 0.008, x + 0.027), (-0.46, -0.09), (0.18, 0.21), beech, cell, 0.004)
    for z in (0.58, 0.76):
        yield WOOD, block((-0.18, 0.18), (-0.102, -0.084), (z, z + 0.09), beech, cell, 0.005)
    yield WOOD, block((-0.195, 0.195), (-0.475, -0.08), (0.385, 0.44), beech, cell, 0.003)
    yield CLOTH, block((-0.21, 0.21), (-0.5, -0.115), (0.44, 0.48), (0.33, 0.35, 0.37), cell, 0.016)
