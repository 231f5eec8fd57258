"""The visible surfaces of objects from files."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wmbench.core.geometry import Array, transform
from wmbench.core.scene.scene import Model
from wmbench.core.scene.shapes import Imported
from wmbench.inputs.objects.skins import Paint, Patch, Skin, decode_texture, make_skin, unpack_look
from wmbench.render.mesh import Mesh, join
from wmbench.render.primitives import mesh_solid


def list_skins(model: Model) -> Iterator[tuple[Imported, Skin]]:
    """Yield the skins of a model's imported parts in its frame, each with a colour, and with the part that has it."""
    drawn = set()
    for part in (part for part in model.parts if isinstance(part, Imported)):
        if not (part.look and part.look.content):
            solids = join(map(mesh_solid, part.primitives())).moved(transform(np.negative(part.at)))
            skins = [make_skin(Patch(solids.triangles, Paint()))]
        elif (part.look.sha256, part.at) not in drawn:
            drawn.add((part.look.sha256, part.at))
            skins = unpack_look(part.look.content)
        else:
            continue
        for skin in skins:
            paint = replace(skin.paint, colour=skin.paint.colour or part.colour or model.colour)
            yield part, replace(skin, vertices=skin.vertices + np.array(part.at), paint=paint)


def mesh_skin(skin: Skin) -> Mesh:
    """Mesh a skin for a renderer that draws only the fronts of faces. An open one gets a second side."""
    mesh = Mesh(skin.vertices, skin.faces, skin.normals, np.array(skin.paint.colour), skin.uv)
    if not skin.is_closed:
        mesh = join([mesh, replace(mesh, faces=mesh.faces[:, ::-1], normals=-mesh.normals)])
    return replace(mesh, texture=decode_texture(skin.paint.texture) if skin.paint.texture else None)


def sample_texture(texture: Array, uv: Array) -> Array:
    """Look up the colours (..., 3), from 0 to 1, at places (..., 2) of a texture that repeats."""
    height, width = texture.shape[:2]
    columns, rows = np.moveaxis(np.floor(uv * (width, height)).astype(int) % (width, height), -1, 0)
    return texture[rows, columns] / 255
