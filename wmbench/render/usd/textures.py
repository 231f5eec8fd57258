"""The materials of objects from files. USD cannot hold a picture, so textures are files in a folder beside a stage."""

from __future__ import annotations

import hashlib
from pathlib import Path

import numpy as np
from pxr import Gf, Sdf, Usd, UsdGeom, UsdShade, Vt

from wmbench.core.colour import GAMMA
from wmbench.core.scene.scene import Scene
from wmbench.inputs.objects.skins import Paint, Skin, decode_texture
from wmbench.render.object_looks import list_skins, sample_texture
from wmbench.sim.usd import prim_paths, prims
from wmbench.utils.files import write_bytes

FOLDER = "wmbench_textures"
_TYPES = Sdf.ValueTypeNames


def add_skin(stage: Usd.Stage, path: str, skin: Skin) -> UsdGeom.Mesh:
    shape, paint = prims.mesh(stage, path, skin.vertices, skin.faces), skin.paint
    shape.CreateNormalsAttr(prims.vectors(skin.normals))
    shape.CreateDoubleSidedAttr(not skin.is_closed)
    shown = np.array(paint.colour)
    if paint.texture:
        places = Vt.Vec2fArray.FromNumpy((skin.uv * (1, -1) + (0, 1)).astype(np.float32))  # USD's start at the bottom
        UsdGeom.PrimvarsAPI(shape).CreatePrimvar("st", _TYPES.TexCoord2fArray, UsdGeom.Tokens.vertex).Set(places)
        shown = shown * sample_texture(decode_texture(paint.texture), skin.uv).mean(axis=0)
    shape.CreateDisplayColorAttr([Gf.Vec3f(*(shown**GAMMA).tolist())])
    UsdShade.MaterialBindingAPI.Apply(shape.GetPrim()).Bind(_material(stage, paint))
    return shape


def write_textures(scene: Scene, folder: Path) -> None:
    """Write the textures that a scene's stage in `folder` refers to. Each is named by its content."""
    skins = (skin for body in scene.bodies.values() for _, skin in list_skins(body.model))
    for texture in {skin.paint.texture for skin in skins}:
        if texture and not (folder / _file_name(texture)).exists():
            write_bytes(folder / _file_name(texture), texture)


def _file_name(texture: bytes) -> str:
    return f"{FOLDER}/{hashlib.sha256(texture).hexdigest()[:16]}{'.png' if texture[1:4] == b'PNG' else '.jpg'}"


def _material(stage: Usd.Stage, paint: Paint) -> UsdShade.Material:
    file = paint.texture and _file_name(paint.texture)
    facts = repr((file, paint.colour, paint.opacity, paint.roughness, paint.metal))
    path = f"{prim_paths.WORLD}/materials/skin_{hashlib.sha256(facts.encode()).hexdigest()[:12]}"
    if stage.GetPrimAtPath(path):
        return UsdShade.Material.Get(stage, path)
    material, linear = UsdShade.Material.Define(stage, path), (np.array(paint.colour) ** GAMMA).tolist()
    surface = _shader(stage, f"{path}/surface", "UsdPreviewSurface")
    material.CreateSurfaceOutput().ConnectToSource(surface.CreateOutput("surface", _TYPES.Token))
    for name, value in {"roughness": paint.roughness, "metallic": paint.metal, "opacity": paint.opacity}.items():
        surface.CreateInput(name, _TYPES.Float).Set(value)
    diffuse = surface.CreateInput("diffuseColor", _TYPES.Color3f)
    diffuse.Set(Gf.Vec3f(*linear))
    if file:
        places = _shader(stage, f"{path}/places", "UsdPrimvarReader_float2")
        places.CreateInput("varname", _TYPES.String).Set("st")
        picture = _shader(stage, f"{path}/picture", "UsdUVTexture")
        picture.CreateInput("file", _TYPES.Asset).Set(f"./{file!s}")
        picture.CreateInput("st", _TYPES.Float2).ConnectToSource(places.CreateOutput("result", _TYPES.Float2))
        picture.CreateInput("scale", _TYPES.Float4).Set(Gf.Vec4f(*linear, 1))
        for name, token in {"sourceColorSpace": "sRGB", "wrapS": "repeat", "wrapT": "repeat"}.items():
            picture.CreateInput(name, _TYPES.Token).Set(token)
        diffuse.ConnectToSource(picture.CreateOutput("rgb", _TYPES.Float3))
    return material


def _shader(stage: Usd.Stage, path: str, kind: str) -> UsdShade.Shader:
    shader = UsdShade.Shader.Define(stage, path)
    shader.CreateIdAttr(kind)
    return shader
