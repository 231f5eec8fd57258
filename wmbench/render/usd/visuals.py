"""What a stage shows: surfaces with their materials, lights and the camera. No physics depends on it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

import numpy as np
from pxr import Gf, Sdf, Usd, UsdGeom, UsdLux, UsdShade

from wmbench.core.camera import Camera
from wmbench.core.colour import GAMMA
from wmbench.core.geometry import rotation_with_z, transform
from wmbench.core.robot.model import RobotModel
from wmbench.core.scene.scene import Scene
from wmbench.core.scene.shapes import Imported, Vessel
from wmbench.inputs.robots.spec import robot_spec
from wmbench.render.geom_meshes import mesh_bodies
from wmbench.render.mesh import Mesh, vertex_normals
from wmbench.render.object_looks import list_skins
from wmbench.render.primitives import vessel_mesh
from wmbench.render.usd.textures import add_skin
from wmbench.render.visual_model import FAR, LIGHT_DIRECTIONS, NEAR
from wmbench.sim.mujoco.model import table_top
from wmbench.sim.usd import prim_paths, prims
from wmbench.sim.usd.objects import ball

CELL = 0.003  # m of the arms' detail
DIGITS = 5  # of metres and of normals; more would only lengthen a text file
ROUGHNESS = {"plastic": 0.35, "ceramic": 0.2, "metal": 0.3, "fruit": 0.45}  # of other finishes, `MATT`
MATT = 0.8
SKY, SUN = 600.0, 1200.0  # intensities, on the scale of Isaac Sim's own lights
FOCAL_LENGTH = 0.24  # in tenths of the stage's unit, so 24 mm; only its ratios to the apertures matter
_CAMERA_FROM_USD = np.diag([1.0, -1.0, -1.0, 1.0])  # USD's looks along -z, with y up


def add_visuals(stage: Usd.Stage, scene: Scene, camera: Camera) -> None:
    table = scene.table
    _paint(prims.solid(stage, f"{prim_paths.WORLD}/table_top", table_top(table)), table.colour, table.finish)
    for index in range(len(scene.robots)):
        for number, (link, mesh) in enumerate(_mesh_arm(scene.robot_model)):
            _paint(
                _add_smooth_mesh(stage, f"{prim_paths.arm(index)}/{link}/look{number}", mesh),
                mesh.colours[0],
                "plastic",
            )
    for name, body in scene.bodies.items():
        _add_body(stage, scene, name)
        if stream := body.model.stream:
            water = prims.solid(stage, prim_paths.stream(scene, name), body.water())
            water.CreateVisibilityAttr("inherited" if body.is_running(body.pose()) else "invisible")
            _paint(water, stream.colour, "ceramic")
    for name, liquid in scene.liquids.items():
        for path in prim_paths.drops(scene, name):
            _paint(ball(stage, f"{path}/look", liquid.model.radius), liquid.model.colour, "ceramic")
    for name, cloth in scene.cloths.items():
        sheet = prims.mesh(stage, prim_paths.object_root(scene, name), cloth.points(), cloth.triangles())
        sheet.CreateDoubleSidedAttr(True)
        _paint(sheet, cloth.model.colour, "plain")
    _add_lights(stage)
    add_camera(stage, camera)


@cache
def _mesh_arm(robot: RobotModel) -> list[tuple[str, Mesh]]:
    """Mesh the arm, and return each mesh with the name of its link."""
    model = robot_spec(robot, visual=True).compile()
    return [(model.body(body).name, mesh) for body, meshes in mesh_bodies(model, CELL).items() for mesh in meshes]


def _add_body(stage: Usd.Stage, scene: Scene, name: str) -> None:
    model = scene.bodies[name].model
    for number, (source, skin) in enumerate(list_skins(model)):
        if (finish := source.finish or model.finish) != "plain":
            paint = replace(skin.paint, roughness=ROUGHNESS.get(finish, MATT), metal=float(finish == "metal"))
            skin = replace(skin, paint=paint)
        add_skin(stage, f"{prim_paths.body(scene, name)}/skin{number}", skin)
    for index, part in enumerate(part for part in model.parts if not isinstance(part, Imported)):
        path = f"{prim_paths.body(scene, name)}/look{index}"
        if isinstance(part, Vessel):
            shapes = [_add_smooth_mesh(stage, path, vessel_mesh(part).moved(transform(part.at)))]
        else:
            shapes = [prims.solid(stage, f"{path}_{number}", one) for number, one in enumerate(part.primitives())]
        for shape in shapes:
            _paint(shape, part.colour or model.colour, part.finish or model.finish)


def _add_smooth_mesh(stage: Usd.Stage, path: str, mesh: Mesh) -> UsdGeom.Mesh:
    shape = prims.mesh(stage, path, mesh.vertices.round(DIGITS), mesh.faces)
    shape.CreateNormalsAttr(prims.vectors(vertex_normals(mesh).round(DIGITS - 2)))
    return shape


def _paint(shape: UsdGeom.Gprim, colour: Iterable[float], finish: str) -> None:
    shown, stage = np.array([*colour]), shape.GetPrim().GetStage()
    linear = Gf.Vec3f(*(shown**GAMMA).tolist())
    path = f"{prim_paths.WORLD}/materials/{finish}_{bytes(np.rint(shown * 255).astype(np.uint8)).hex()}"
    if not stage.GetPrimAtPath(path):
        material, shader = UsdShade.Material.Define(stage, path), UsdShade.Shader.Define(stage, f"{path}/surface")
        shader.CreateIdAttr("UsdPreviewSurface")
        shader.CreateInput("diffuseColor", Sdf.ValueTypeNames.Color3f).Set(linear)
        shader.CreateInput("roughness", Sdf.ValueTypeNames.Float).Set(ROUGHNESS.get(finish, MATT))
        shader.CreateInput("metallic", Sdf.ValueTypeNames.Float).Set(float(finish == "metal"))
        material.CreateSurfaceOutput().ConnectToSource(shader.CreateOutput("surface", Sdf.ValueTypeNames.Token))
    shape.CreateDisplayColorAttr([linear])
    UsdShade.MaterialBindingAPI.Apply(shape.GetPrim()).Bind(UsdShade.Material.Get(stage, path))


def _add_lights(stage: Usd.Stage) -> None:
    lights = UsdGeom.Scope.Define(stage, f"{prim_paths.WORLD}/lights").GetPath()
    UsdLux.DomeLight.Define(stage, lights.AppendChild("sky")).CreateIntensityAttr(SKY)
    for number, direction in enumerate(LIGHT_DIRECTIONS):
        sun = UsdLux.DistantLight.Define(stage, lights.AppendChild(f"sun{number}"))  # it shines along its -z
        sun.CreateIntensityAttr(SUN)
        prims.place(sun, transform(rotation=rotation_with_z(np.negative(direction))))


def add_camera(stage: Usd.Stage, camera: Camera) -> None:
    shape = UsdGeom.Camera.Define(stage, prim_paths.CAMERA)
    prims.place(shape, camera.world_from_camera @ _CAMERA_FROM_USD)
    across, down = FOCAL_LENGTH / camera.fx, FOCAL_LENGTH / camera.fy  # one pixel
    shape.CreateFocalLengthAttr(FOCAL_LENGTH)
    shape.CreateHorizontalApertureAttr(across * camera.width)
    shape.CreateVerticalApertureAttr(down * camera.height)
    shape.CreateHorizontalApertureOffsetAttr(across * ((camera.width - 1) / 2 - camera.cx))
    shape.CreateVerticalApertureOffsetAttr(down * (camera.cy - (camera.height - 1) / 2))
    shape.CreateClippingRangeAttr(Gf.Vec2f(NEAR, FAR))
    resolution = shape.GetPrim().CreateAttribute("wmbench:resolution", Sdf.ValueTypeNames.Int2)
    resolution.Set(Gf.Vec2i(camera.width, camera.height))
