"""Compiling an object's MJCF file, with nothing read by MuJoCo itself."""

from __future__ import annotations

import hashlib
import math
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import mujoco

from wmbench.inputs.objects.mesh_files import read_texture
from wmbench.inputs.objects.sources import Sources, decode
from wmbench.inputs.robots.model_files import one_line
from wmbench.utils.errors import WmbenchError

SECTIONS = ("compiler", "default", "asset", "worldbody")  # the rest is about control, contact and the solver
UNUSED = ("site", "camera", "light", "inertial", "region")  # the last is no MJCF, but LIBERO's fridge has one
UNSUPPORTED = ("composite", "flexcomp", "attach", "model", "hfield", "skin", "plugin", "replicate")
MESH_SUFFIXES = (".obj", ".stl", ".msh")


def compile_mjcf(sources: Sources) -> tuple[mujoco.MjModel, Callable[[int], bytes | None]]:
    """Compile a model's bodies and geoms. Return it, and a function that reads a texture by its number."""
    path, root = sources.path, _parse(sources, sources.path)
    if root.tag != "mujoco":
        raise WmbenchError(f"{path} is no MJCF file: it starts with <{root.tag[:40]}>, not <mujoco>.")
    root[:] = [section for section in root if section.tag in SECTIONS]
    for element in list(root.iter()):
        element[:] = [child for child in element if child.tag not in UNUSED]
        if element.tag in UNSUPPORTED:
            raise WmbenchError(f"{path} has a <{element.tag}>, and an object can only have rigid bodies and geoms.")
    said = {key: value for compiler in root.findall("compiler") for key, value in compiler.attrib.items()}
    meshes, pictures = (path.parent / said.get(key, said.get("assetdir", "")) for key in ("meshdir", "texturedir"))
    for compiler in root.findall("compiler"):
        compiler.attrib = {key: value for key, value in compiler.items() if key in ("angle", "eulerseq", "fitaabb")}
    angle = said.get("angle", "radian" if _means_radians(root) else "degree")
    ElementTree.SubElement(root, "compiler", angle=angle, boundmass="1e-6", boundinertia="1e-12")
    _drop_repeated_assets(root)
    assets, textures = _take_meshes(sources, root, meshes), _take_textures(root)
    try:
        model = mujoco.MjModel.from_xml_string(ElementTree.tostring(root, "unicode"), assets)
    except ValueError as error:
        raise WmbenchError(f"{path} is no readable MJCF: {one_line(error)}.") from error

    @cache
    def read(number: int) -> bytes | None:
        name = textures[number]
        return read_texture(sources, sources.find(name, pictures)) if name else None

    return model, read


def _parse(sources: Sources, path: Path) -> ElementTree.Element:
    """Parse a file, with what it includes written out."""
    if path.resolve() in map(Path.resolve, sources.contents):
        raise WmbenchError(f"{sources.path} includes {path} twice.")
    try:
        root = ElementTree.fromstring(decode(sources.read(path)).lstrip())
    except ElementTree.ParseError as error:
        raise WmbenchError(f"{path} is not valid XML: {error}.") from error
    for element in list(root.iter()):
        children: list[ElementTree.Element] = []
        for child in element:
            found = child.tag == "include" and sources.find(child.get("file", ""), sources.path.parent, path.parent)
            children += _parse(sources, found) if found else [child]
        element[:] = children
    return root


def _means_radians(root: ElementTree.Element) -> bool:
    """Tell whether a file that names no unit is one of robosuite's, whose world is in radians. RoboCasa has both."""
    angles = [one.get(key, "") for one in root.iter() for key in ("range", "euler", "axisangle")]
    largest = max(map(abs, map(float, re.findall(r"\d*\.?\d+(?:e[-+]?\d+)?", " ".join(angles)))), default=0)
    return root.find("worldbody/body/body[@name='object']") is not None and largest <= 2 * math.pi + 0.01


def _drop_repeated_assets(root: ElementTree.Element) -> None:
    """Keep the first asset of each name, as robosuite does. MuJoCo refuses the second, which LIBERO's files have."""
    seen = set()
    for section in root.findall("asset"):
        for asset in list(section):
            if (key := (asset.tag, asset.get("name") or asset.get("file"))) in seen:
                section.remove(asset)
            seen.add(key)


def _take_meshes(sources: Sources, root: ElementTree.Element, folder: Path) -> dict[str, bytes]:
    """Read the meshes that are used, and name each file by its content: MuJoCo caches files by name."""
    assets, used = {}, {geom.get("mesh") for geom in root.iter("geom")}
    for section in root.findall("asset"):
        for mesh in section.findall("mesh"):
            name = mesh.get("file", "").replace("\\", "/")
            mesh.attrib |= {"name": mesh.get("name", Path(name).stem), "inertia": "shell"}  # a visual may be flat
            if mesh.get("name") not in used:
                section.remove(mesh)
            elif name:
                if (suffix := Path(name).suffix.lower()) not in MESH_SUFFIXES:
                    raise WmbenchError(f"{sources.path} has the mesh '{name}', which is no OBJ, STL or MSH file.")
                content = sources.read(sources.find(name, folder))
                mesh.set("file", key := hashlib.sha256(content).hexdigest()[:16] + suffix)
                assets[key] = content
    return assets


def _take_textures(root: ElementTree.Element) -> list[str | None]:
    """Put one white texel in each texture's place, and list their files. Those that are used are read later."""
    files = []
    for texture in root.iter("texture"):
        files.append(file := texture.get("file") or texture.get("filefront"))
        name = texture.get("name", Path(file or f"texture{len(files)}").stem)
        texture.attrib = {"name": name, "type": "2d", "builtin": "flat", "width": "1", "height": "1"}
    return files
