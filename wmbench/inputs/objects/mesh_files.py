"""Reading OBJ, STL and glTF files, through trimesh."""

from __future__ import annotations

import io
import json
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import numpy as np
import trimesh
from PIL import Image

from wmbench.core.colour import GAMMA
from wmbench.core.geometry import Array, apply
from wmbench.inputs.objects.link import MOST_TRIANGLES, Link
from wmbench.inputs.objects.skins import Paint, Patch, encode_texture, paint_faces
from wmbench.inputs.objects.sources import Sources, decode
from wmbench.utils.errors import WmbenchError
from wmbench.utils.limits import LARGEST_SIDE

COMPRESSIONS = ("KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression")
PICTURES = ("PNG", "JPEG", "WEBP", "BMP", "TGA", "TIFF")
_STATEMENT = r"^[ \t]*{}[ \t]+(.*?)(?:[ \t]+#[ \t].*)?[ \t]*$"  # 3ds Max has names such as "Material #25"
_MAP_OPTIONS = re.compile(r"^(?:-\w+(?:\s+(?:[-+.\d]+|on|off)(?=\s))+\s+)*")


def read_mesh(sources: Sources, painted: bool) -> Link:
    """Read a mesh, with its materials if it is to be `painted` by them."""
    path, content = sources.path, sources.read(sources.path)
    kind, paints, files = path.suffix.lower()[1:], dict[str, Paint](), dict[str, bytes]()
    if not content.strip():
        raise WmbenchError(f"{path} is empty.")
    try:
        if kind == "obj":
            content, files, paints = _prepare_obj(sources, decode(content), painted)
        elif kind != "stl":
            files = _gather_gltf(sources, content, painted)
        with warnings.catch_warnings(action="ignore"):
            options = {"process": False, "skip_materials": not painted}
            scene = trimesh.load_scene(io.BytesIO(content), kind, files, **options)
            patches = list(_list_patches(path, scene, paints, painted))
    except WmbenchError:
        raise
    except Exception as error:  # trimesh raises whatever a damaged file happens to cause
        cause = " ".join(str(error).split())[:120]
        raise WmbenchError(f"{path} is no readable {kind.upper()} file ({cause}). Export it again.") from error
    if not patches:
        raise WmbenchError(
            f"{path} has no triangles: it is cut short, holds only points, or is no {kind.upper()} file."
        )
    triangles = np.concatenate([patch.triangles for patch in patches])
    if not np.isfinite(triangles).all():
        raise WmbenchError(f"{path} has vertices that are not finite numbers. Export it again.")
    return Link(patches, meshes=[(None, triangles)])


def read_texture(sources: Sources, path: Path) -> bytes:
    return _encode(path, sources.read(path))


def _encode(path: Path, picture: bytes | Image.Image) -> bytes:
    try:
        with warnings.catch_warnings(action="ignore"):
            opened = Image.open(io.BytesIO(picture), formats=PICTURES) if isinstance(picture, bytes) else picture
            if max(opened.size) <= LARGEST_SIDE:
                return encode_texture(opened)
    except Image.DecompressionBombError:
        pass
    except (OSError, ValueError, SyntaxError) as error:
        raise WmbenchError(f"The texture of {path} is damaged, or none of {', '.join(PICTURES)}.") from error
    raise WmbenchError(f"The texture of {path} has more than the limit of {LARGEST_SIDE} pixels a side. Scale it down.")


def _prepare_obj(sources: Sources, text: str, painted: bool) -> tuple[bytes, dict[str, bytes], dict[str, Paint]]:
    """Read an OBJ's materials here, since trimesh passes over what it cannot find, and leave it only their numbers."""
    if re.search(r"^[ \t]*v[ \t]+-?\d+,\d", text, re.MULTILINE):
        raise WmbenchError(f"{sources.path} has decimal commas. Export it with decimal points.")
    libraries, paints = re.findall(_STATEMENT.format("mtllib"), text, re.MULTILINE), dict[str, Paint]()
    used = list(dict.fromkeys(re.findall(_STATEMENT.format("usemtl"), text, re.MULTILINE)))
    for library in (sources.find(name, sources.path.parent) for name in libraries if painted and used):
        _, *blocks = re.split(_STATEMENT.format("newmtl"), decode(sources.read(library)), flags=re.MULTILINE)
        for name, block in zip(blocks[::2], blocks[1::2], strict=True):
            paints |= {f"m{used.index(name)}": _read_material(sources, library, block)} if name in used else {}
    text = re.sub(_STATEMENT.format("usemtl"), lambda one: f"usemtl m{used.index(one[1])}", text, flags=re.MULTILINE)
    text = re.sub(_STATEMENT.format("mtllib") + r"|[ \t]*#.*|^[ \t]+|[ \t]+$", "", text, flags=re.MULTILINE)
    plain = "mtllib paints\n" + re.sub(r"[ \t]+", " ", text)
    return plain.encode(), {"paints": "".join(f"newmtl {name}\nKd 1 1 1\n" for name in paints).encode()}, paints


def _read_material(sources: Sources, library: Path, block: str) -> Paint:
    said = {key.lower(): rest for key, rest in re.findall(_STATEMENT.format(r"(\w+)"), block, re.MULTILINE)}
    shine = np.clip(float(said.get("ns", 160)) / 1000, 0, 1)
    paint = Paint(opacity=float(np.clip(float(said.get("d", 1)), 0, 1)) or 1.0, roughness=1 - float(np.sqrt(shine)))
    if said.get("map_kd"):
        path = sources.find(_MAP_OPTIONS.sub("", said["map_kd"]), library.parent, sources.path.parent)
        return replace(paint, colour=(1.0, 1.0, 1.0), texture=read_texture(sources, path))
    if "kd" in said:
        red, green, blue = np.resize(np.array(said["kd"].split(), float), 3).clip(0, 1).tolist()
        return replace(paint, colour=(red, green, blue))
    return paint


def _gather_gltf(sources: Sources, content: bytes, painted: bool) -> dict[str, bytes]:
    """Read the files that a glTF refers to."""
    is_binary = content[:4] == b"glTF"
    if is_binary and int.from_bytes(content[8:12], "little") > len(content):
        raise WmbenchError(f"{sources.path} is cut short. Copy or export it again.")
    header = json.loads(content[20 : 20 + int.from_bytes(content[12:16], "little")] if is_binary else decode(content))
    if packed := set(header.get("extensionsRequired", ())) & set(COMPRESSIONS):
        raise WmbenchError(f"{sources.path} is compressed with {min(packed)}. Export it without compression.")
    uris = [one.get("uri", "data:") for one in header.get("buffers", []) + header.get("images", []) * painted]
    named = (uri for uri in uris if not uri.startswith("data:"))
    files = {uri: sources.read(sources.find(unquote(uri), sources.path.parent)) for uri in named}
    return files | {unquote(uri): content for uri, content in files.items()}


def _list_patches(path: Path, scene: Any, paints: dict[str, Paint], painted: bool) -> Iterator[Patch]:
    total = 0
    for node in sorted(scene.graph.nodes_geometry, key=lambda node: scene.graph[node][1]):
        matrix, name = scene.graph[node]
        if not isinstance(mesh := scene.geometry[name], trimesh.Trimesh) or not len(mesh.faces):
            continue
        if (total := total + len(mesh.faces)) > MOST_TRIANGLES:
            raise WmbenchError(f"{path} has more than the limit of {MOST_TRIANGLES:,} triangles. Decimate it.")
        faces = np.asarray(mesh.faces)[:, :: -1 if np.linalg.det(matrix) < 0 else 1]
        triangles, visual = apply(matrix, np.asarray(mesh.vertices))[faces], mesh.visual
        material = getattr(visual, "material", None) if painted else None
        if isinstance(material, trimesh.visual.material.PBRMaterial):
            paint = _convert_material(path, material)
        else:
            paint = paints.get(getattr(material, "name", ""), Paint())
        colours = _face_colours(visual, faces) if painted else None
        if paint.texture and getattr(visual, "uv", None) is not None:
            yield Patch(triangles, paint, np.asarray(visual.uv)[faces][..., :2] * (1, -1) + (0, 1))
        elif colours is not None:
            linear = path.suffix.lower() != ".obj"
            yield paint_faces(triangles, 255 * (colours / 255) ** (1 / GAMMA) if linear else colours, paint)
        else:
            yield Patch(triangles, paint)


def _face_colours(visual: Any, faces: Array) -> Array | None:
    colours = visual.vertex_colors if visual.kind == "vertex" else getattr(visual, "vertex_attributes", {}).get("color")
    return None if colours is None else trimesh.visual.color.to_rgba(colours)[faces, :3].mean(axis=1)


def _convert_material(path: Path, material: Any) -> Paint:
    factor = np.ones(4) if material.baseColorFactor is None else material.baseColorFactor / 255
    roughness, metal = material.roughnessFactor, material.metallicFactor
    if (both := material.metallicRoughnessTexture) is not None:
        _, green, blue = np.asarray(both.convert("RGB").resize((1, 1), Image.Resampling.BOX))[0, 0] / 255
        roughness, metal = green * (1 if roughness is None else roughness), blue * (1 if metal is None else metal)
    red, green, blue = (factor[:3] ** (1 / GAMMA)).tolist()
    texture = material.baseColorTexture and _encode(path, material.baseColorTexture)
    opacity = float(factor[3]) if material.alphaMode == "BLEND" else 1.0
    return Paint((red, green, blue), texture, opacity, 1.0 if roughness is None else roughness, metal or 0.0)
