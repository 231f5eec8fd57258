"""From an object's file to the parts of its models."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from wmbench.core.geometry import transform
from wmbench.core.scene.imported import Solid
from wmbench.core.scene.primitive import Primitive
from wmbench.core.scene.scene import Hinge, Slide
from wmbench.core.scene.shapes import Imported
from wmbench.core.scene.voxels import find_hollows
from wmbench.inputs.objects.decompose import decompose, default_tolerance
from wmbench.inputs.objects.link import Link
from wmbench.inputs.objects.mesh_files import read_mesh
from wmbench.inputs.objects.schema import Converted, ConvertedLink, MeshFile
from wmbench.inputs.objects.skins import pack_look
from wmbench.inputs.objects.sources import Sources
from wmbench.inputs.objects.standing import bound, choose_scale, settle, upright
from wmbench.utils.errors import WmbenchError

UP = {".obj": "z", ".stl": "z", ".glb": "y", ".gltf": "y", ".xml": "z"}  # each format that is read, with its usual axis
MOST_SOLIDS = 400  # of one file; a mug has about a hundred
MJCF_DENT = 0.008  # m; MuJoCo takes a collision mesh as its hull, so only a deeper dent is worth keeping
LONGEST_NAME = 30  # letters of a joint's name that are kept


def convert(sources: Sources, entry: MeshFile, loose: bool, alone: bool) -> Converted:
    """Convert a file, whose model is `loose` unless it has joints. If it is `alone` in it, it is brought to rest."""
    path, suffix = sources.path, sources.path.suffix.lower()
    if suffix not in UP:
        raise WmbenchError(f"{path} is no OBJ, STL, GLB, glTF or MJCF (.xml) file. Export it as GLB.")
    if suffix == ".xml":
        from wmbench.inputs.objects.mjcf_links import read_mjcf  # the other formats need no MuJoCo

        links = read_mjcf(sources, entry.colour is None, entry.moving)
    elif entry.moving:
        raise WmbenchError(f"{path} has no joints to be `moving`. Give its model a `slide` or a `hinge`.")
    else:
        links = {None: read_mesh(sources, entry.colour is None)}
    try:
        standing = _stand(list(links.values()), entry, entry.up or UP[suffix], loose and set(links) == {None}, alone)
    except ValueError as error:
        raise WmbenchError(f"{path} {error}.") from error
    converted = [_finish(name, link, entry) for name, link in zip(links, standing, strict=True)]
    if empty := entry.regions.keys() - {part.name for link in converted for part in link.parts}:
        low, high = (bound(standing) + entry.at).round(3).tolist()
        raise WmbenchError(f"No piece of {path} has its middle in the region '{min(empty)}'. It spans {low} to {high}.")
    return Converted(source=sources.digest(), links=tuple(converted))


def make_parts(solids: Sequence[tuple[str | None, Primitive]], **shared: object) -> tuple[Imported, ...]:
    """Group named solids into parts. The first has the hollows of them all."""
    groups: dict[str | None, list[Solid]] = {}
    for name, solid in solids:
        groups.setdefault(name, []).append(Solid.of(solid))
    hollows = [find_hollows([solid for _, solid in solids]), *[[]] * (len(groups) - 1)]
    return tuple(
        Imported.model_validate({"name": name, "solids": own, "hollows": found, **shared})
        for (name, own), found in zip(groups.items(), hollows, strict=True)
    )


def _stand(links: list[Link], entry: MeshFile, up: str, loose: bool, alone: bool) -> list[Link]:
    links = [link.moved(upright(up)) for link in links]
    extent = np.ptp(bound(links), axis=0)
    scale = choose_scale(entry, extent, loose)
    tolerance = entry.tolerance or default_tolerance(scale * extent.max())
    dent = max(tolerance, MJCF_DENT) if entry.file.lower().endswith(".xml") and not entry.tolerance else tolerance
    links = [_decompose(link.moved(np.eye(4), scale), tolerance, dent) for link in links]
    if (count := sum(len(link.solids) for link in links)) > MOST_SOLIDS:
        raise ValueError(f"has {count} convex pieces, and the limit is {MOST_SOLIDS}. Raise its `tolerance`")
    if entry.origin == "file":
        return links
    if loose and alone:
        links = [links[0].moved(settle([solid for _, solid in links[0].solids], up, entry.up is not None))]
    low, high = bound(links)
    return [link.moved(transform(-np.append((low + high)[:2] / 2, low[2]))) for link in links]


def _decompose(link: Link, tolerance: float, dent: float) -> Link:
    try:
        hulls = [(name, hull) for name, mesh in link.meshes for hull in decompose(mesh, tolerance, dent)]
    except ValueError as error:
        raise ValueError(f"cannot be used: {error}") from error
    if not link.solids + hulls:
        raise ValueError("encloses no volume")
    return replace(link, solids=link.solids + hulls, meshes=[])


def _finish(name: str | None, link: Link, entry: MeshFile) -> ConvertedLink:
    look = pack_look(link.patches) if link.patches else None
    parts = make_parts(
        list(_name_solids(link, entry)), at=entry.at, colour=entry.colour, finish=entry.finish, look=look
    )
    joint = Link(joint=link.joint).moved(transform(entry.at)).joint
    legal = name and re.sub(r"[^A-Za-z0-9_-]+", "_", name).strip("_-")[:LONGEST_NAME]
    slide, hinge = joint if isinstance(joint, Slide) else None, joint if isinstance(joint, Hinge) else None
    return ConvertedLink(name=name and (legal or "joint"), parts=parts, slide=slide, hinge=hinge)


def _name_solids(link: Link, entry: MeshFile) -> Iterator[tuple[str | None, Primitive]]:
    for name, solid in link.solids:
        middle = solid.object_from_primitive[:3, 3] + entry.at
        regions = (key for key, (a, b) in entry.regions.items() if np.all((middle - a) * (middle - b) <= 0))
        yield next(regions, name or entry.name), solid
