"""A first frame without the things that its twin draws, and the twin in their colours."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply
from wmbench.core.scene.scene import Scene, Table
from wmbench.render.flat import draw_stands, table_depth, table_places
from wmbench.render.mesh import area_normals, join, normalise
from wmbench.render.photo.grabcut import grab
from wmbench.render.photo.hands import Hands, segment_hands
from wmbench.render.photo.inpaint import inpaint
from wmbench.render.photo.table_fill import fill_table
from wmbench.render.raster import rasterise
from wmbench.render.software import SoftwareRenderer
from wmbench.render.studio.object_meshes import mesh_model
from wmbench.utils.schema import Colour

WORKING_SIDE = 800  # px, in which holes are filled
MARGIN = 0.014  # of the picture's longer side: a thing's blurred edge, and the darkest of its shadow
USUAL_MISFIT, MISFIT = 0.1, 0.3  # of an object's size in the picture, by which it may stand out from its twin
ARM_CELL = 0.01  # m of the detail in an arm's silhouette
DISTINCT = 25.0  # levels of RGB from the backdrop, beyond which a pixel shows something else
SAME_ROOM = 0.6  # the share of a first frame that must be like the rendered room; arms and objects hide the rest
COMPARED = (64, 36)  # px
LEAST_SEEN, FEWEST_PIXELS = 0.4, 6  # the share and the count of an object's pixels that must, to tell its colour
SHADING = (0.72, 1.0)  # of its paint: how bright the renderers draw an upright face, and a level one

Paint = tuple[str, Colour | None]  # an object, and the colour of those of its parts that have their own


def is_alike(photo: Array, room: Array) -> bool:
    """Tell whether a first frame shows the rendered `room`, and so is no photo of another."""
    first, second = (cv2.resize(one, COMPARED, interpolation=cv2.INTER_AREA).astype(float) for one in (photo, room))
    return bool(np.mean(np.linalg.norm(first - second, axis=-1) < DISTINCT) > SAME_ROOM)


def clear_photo(photo: Array, scene: Scene, camera: Camera, hands: Hands | None) -> tuple[Array, Scene]:
    """Paint the objects out of a first frame, with its `hands` or else its arms.

    Return that backdrop, and the scene with each object in the colours that it had there.
    """
    scale = min(WORKING_SIDE / max(photo.shape), 1.0)
    small = cv2.resize(photo, None, None, scale, scale, cv2.INTER_AREA)
    size = small.shape[1::-1]
    view = camera.resized(*size)
    paints, labels, depth, light = _label_objects(scene, view)
    if hands:
        actor = cv2.resize(segment_hands(photo, hands).astype(np.uint8), size) > 0
    else:
        actor = _arm_depth(scene, view) < np.minimum(depth, table_depth(scene.table, view))
    names = np.array([*(name for name, _ in paints), ""])[labels]
    things = [actor, *(_fit_outline(small, names == name, actor) for name in np.unique(names[labels >= 0]))]
    holes = (_distance_to(np.logical_or.reduce(things)) < MARGIN * max(size)).astype(np.uint8)
    filled = inpaint(*fill_table(small, holes > 0, scene.table, view))

    shows = np.linalg.norm(small - filled.astype(float), axis=-1) > DISTINCT
    colours = {}
    for label, paint in enumerate(paints):
        own = (labels == label) & ~actor
        if (own & shows).sum() >= max(FEWEST_PIXELS, LEAST_SEEN * own.sum()):
            colour = np.median(small[own & shows] / light[own & shows, None], axis=0) / 255
            colours[paint] = tuple((colour / max(colour.max(), 1)).tolist())
    share = cv2.resize(cv2.blur(holes.astype(np.float32), (3, 3)), photo.shape[1::-1])
    backdrop = cv2.blendLinear(cv2.resize(filled, photo.shape[1::-1]), photo, share, 1 - share)
    if hands:  # a pictured arm stands on something in the picture
        backdrop = draw_stands(backdrop, scene, camera, _find_table(backdrop, scene.table, camera))
    return backdrop, _repaint(scene, colours)


def _fit_outline(picture: Array, twin: Array, actor: Array) -> Array:
    """Add to the mask of a `twin` what lies beside it of the pictured object, whose size and place differ a little."""
    inside, outside = _distance_to(~twin), _distance_to(twin)
    reach = max(MISFIT * (size := np.sqrt(twin.sum())), MARGIN * max(twin.shape))
    found = grab(picture, (inside > inside.max() / 2) & ~actor, twin & ~actor, outside < 2 * reach)
    return (outside <= USUAL_MISFIT * size) | (found & (outside < reach))


def _find_table(backdrop: Array, table: Table, camera: Camera) -> Array:
    """Mask (H, W) the pictured table, whose edges a twin has only roughly."""
    twin = table_places(table, camera)[1]
    if twin.all():
        return twin
    inside = _distance_to(~twin)
    plain = cv2.medianBlur(backdrop, 2 * int(MARGIN * max(twin.shape) / 2) + 1)  # without its pattern
    return grab(plain, inside > inside.max() / 2, twin, np.ones_like(twin))


def _distance_to(mask: Array) -> Array:
    return cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, 3)


def _label_objects(scene: Scene, camera: Camera) -> tuple[list[Paint], Array, Array, Array]:
    """List the scene's paints, and map (H, W) which one shows at the start, or -1, with its depth and `SHADING`."""
    shapes: dict[Paint, Array] = {}
    for name, body in scene.bodies.items():
        for colour in dict.fromkeys(part.colour for part in body.model.parts):
            parts = tuple(part for part in body.model.parts if part.colour == colour)
            mesh = join(mesh_model(body.model.model_copy(update={"parts": parts})).values())
            shapes[name, colour] = apply(body.pose(), mesh.vertices)[mesh.faces]
    for name, cloth in scene.cloths.items():
        shapes[name, None] = cloth.points().reshape(-1, 3)[cloth.triangles()]
    corners = np.concatenate([np.empty((0, 3, 3)), *shapes.values()])
    seen, depth = rasterise((corners - camera.position) @ camera.rotation, camera)
    labels = np.repeat(np.arange(len(shapes)), [len(triangles) for triangles in shapes.values()])
    light = np.interp(np.abs(normalise(area_normals(corners))[:, 2]), (0, 1), SHADING)
    return list(shapes), np.append(labels, -1)[seen], depth, np.append(light, 1)[seen]


def _arm_depth(scene: Scene, camera: Camera) -> Array:
    bare = Scene(scene.table, {}, scene.robots)
    arms = SoftwareRenderer(bare, camera.width, camera.height, ARM_CELL, ("table", "floor"))
    joints, openings = np.array([robot.joints for robot in bare.robots]), np.array([one.opening for one in bare.robots])
    return arms.draw_in_depth(camera, joints, openings, {})[1]


def _repaint(scene: Scene, colours: dict[Paint, Colour]) -> Scene:
    bodies, cloths = dict(scene.bodies), dict(scene.cloths)
    for name, body in bodies.items():
        parts = (
            one.model_copy(update={"colour": colours.get((name, one.colour), one.colour)}) for one in body.model.parts
        )
        bodies[name] = replace(body, model=body.model.model_copy(update={"parts": tuple(parts)}))
    for name, cloth in cloths.items():
        colour = colours.get((name, None), cloth.model.colour)
        cloths[name] = replace(cloth, model=cloth.model.model_copy(update={"colour": colour}))
    return replace(scene, bodies=bodies, cloths=cloths)
