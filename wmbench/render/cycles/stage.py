"""One moment as a USD stage to trace: meshes, a camera, and a lamp and a window that stand in the room."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from pxr import Gf, Usd, UsdGeom, UsdLux

from wmbench.core.camera import Camera
from wmbench.core.geometry import rotation_with_z, transform
from wmbench.render.mesh import Mesh
from wmbench.render.studio.materials import Material
from wmbench.render.studio.room import Setup
from wmbench.render.usd.room import add_meshes
from wmbench.render.usd.visuals import add_camera
from wmbench.sim.usd import prim_paths, prims

# Each light's metres from the table's middle, its width and height, its gain in a `look`, and its colour and strength.
LIGHTS = {
    "lamp": (2.2, (0.6, 0.45), "lamp_gain", np.array([1.0, 0.96, 0.9]) * 44),
    "window": (2.3, (1.3, 1.1), "room_gain", np.array([0.9, 0.96, 1.05]) * 1.7),
}


def write_moment(path: Path, meshes: Mapping[Material, Mesh], view: Setup, camera: Camera) -> dict[str, Material]:
    """Write the stage, and return its materials by name."""
    stage = Usd.Stage.CreateInMemory()
    UsdGeom.SetStageUpAxis(stage, UsdGeom.Tokens.z)
    UsdGeom.SetStageMetersPerUnit(stage, 1.0)
    stage.SetDefaultPrim(UsdGeom.Xform.Define(stage, prim_paths.WORLD).GetPrim())
    add_camera(stage, camera)
    lights, middle = view.lights(), np.array([np.mean(view.table.x), np.mean(view.table.y), view.table.height])
    for name, (distance, (width, height), gain, colour) in LIGHTS.items():
        panel, light = UsdLux.RectLight.Define(stage, f"{prim_paths.WORLD}/lights/{name}"), colour * lights[gain]
        panel.CreateWidthAttr(width)
        panel.CreateHeightAttr(height)
        panel.CreateIntensityAttr(float(light.max()))
        panel.CreateColorAttr(Gf.Vec3f(*(light / max(light.max(), 1e-9)).tolist()))
        prims.place(panel, transform(middle + distance * lights[name], rotation_with_z(lights[name])))
    materials = add_meshes(stage, meshes)
    stage.GetRootLayer().Export(str(path))
    return materials
