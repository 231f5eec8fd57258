"""An episode's room and light on a stage, as the studio draws them. No physics depends on it."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from pxr import Gf, Sdf, Usd, UsdGeom, UsdLux, UsdShade, Vt

from wmbench.core.colour import GAMMA
from wmbench.core.geometry import Array, rotation_with_z, transform
from wmbench.render.mesh import Mesh
from wmbench.render.studio.materials import Material, join_by_material
from wmbench.render.studio.room import LAMP_RADIUS, Setup, build_room
from wmbench.render.usd.visuals import DIGITS, SKY, SUN
from wmbench.sim.usd import prim_paths, prims

WINDOW_SHARE, WINDOW_RADIUS = 0.25, 0.6  # of the lamp's intensity; rad


def add_room(stage: Usd.Stage, view: Setup) -> None:
    """Add the room's meshes, one for each material, and put its lights in place of the usual ones."""
    for name in ("lights", "table_top"):
        stage.RemovePrim(f"{prim_paths.WORLD}/{name}")
    add_meshes(stage, join_by_material(build_room(view)))
    _add_lights(stage, view.lights())


def add_meshes(stage: Usd.Stage, meshes: Mapping[Material, Mesh]) -> dict[str, Material]:
    """Add the studio's meshes, with their colours and the places of their textures. Return the materials by name."""
    root, named = UsdGeom.Scope.Define(stage, f"{prim_paths.WORLD}/studio").GetPath(), {}
    for number, (material, mesh) in enumerate(meshes.items()):
        shape = prims.mesh(stage, f"{root}/look{number}", mesh.vertices.round(DIGITS), mesh.faces)
        shape.CreateNormalsAttr(prims.vectors(mesh.normals.round(DIGITS - 2)))
        colours = prims.vectors((mesh.colours.clip(0, 1) ** GAMMA).round(DIGITS - 1))
        shape.CreateDisplayColorPrimvar(UsdGeom.Tokens.vertex).Set(colours)
        if material.texture:
            places = Vt.Vec2fArray.FromNumpy((mesh.uv / material.tile).round(DIGITS).astype(np.float32))
            primvars = UsdGeom.PrimvarsAPI(shape)
            primvars.CreatePrimvar("st", Sdf.ValueTypeNames.TexCoord2fArray, UsdGeom.Tokens.vertex).Set(places)
        named[name := f"finish{number}"] = material
        UsdShade.MaterialBindingAPI.Apply(shape.GetPrim()).Bind(_add_material(stage, f"{root}/{name}", material))
    return named


def _add_material(stage: Usd.Stage, path: str, finish: Material) -> UsdShade.Material:
    """Add a material that takes its colour from the mesh."""
    material = UsdShade.Material.Define(stage, path)
    surface, paint = (UsdShade.Shader.Define(stage, f"{path}/{name}") for name in ("surface", "paint"))
    paint.CreateIdAttr("UsdPrimvarReader_float3")
    paint.CreateInput("varname", Sdf.ValueTypeNames.String).Set("displayColor")
    surface.CreateIdAttr("UsdPreviewSurface")
    colour = paint.CreateOutput("result", Sdf.ValueTypeNames.Float3)
    surface.CreateInput("diffuseColor", Sdf.ValueTypeNames.Color3f).ConnectToSource(colour)
    surface.CreateInput("roughness", Sdf.ValueTypeNames.Float).Set(finish.roughness)
    surface.CreateInput("metallic", Sdf.ValueTypeNames.Float).Set(finish.metal)
    material.CreateSurfaceOutput().ConnectToSource(surface.CreateOutput("surface", Sdf.ValueTypeNames.Token))
    return material


def _add_lights(stage: Usd.Stage, lights: dict[str, Array]) -> None:
    root = UsdGeom.Scope.Define(stage, f"{prim_paths.WORLD}/lights").GetPath()
    _set_power(UsdLux.DomeLight.Define(stage, root.AppendChild("sky")), SKY, lights["room_gain"])
    suns = {"lamp": (SUN, "lamp_gain", LAMP_RADIUS), "window": (SUN * WINDOW_SHARE, "room_gain", WINDOW_RADIUS)}
    for name, (intensity, gain, radius) in suns.items():
        sun = UsdLux.DistantLight.Define(stage, root.AppendChild(name))  # it shines along its -z
        _set_power(sun, intensity, lights[gain])
        sun.CreateAngleAttr(float(np.degrees(2 * radius)))
        sun.CreateNormalizeAttr(True)
        prims.place(sun, transform(rotation=rotation_with_z(lights[name])))


def _set_power(light: UsdLux.NonboundableLightBase, intensity: float, gain: Array) -> None:
    light.CreateIntensityAttr(intensity)
    light.CreateColorAttr(Gf.Vec3f(*gain.tolist()))
