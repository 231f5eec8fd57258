"""What runs in Blender's Python, where nothing else of wmbench but the server is imported. It was run with bpy 5.0."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np

STRAY_LIGHT = 4.0  # times white; brighter indirect samples are clamped, or they would show as specks
WEAR_TILE = 1.9  # m that the map of smudges covers


class Cycles:
    def __init__(self) -> None:
        bpy.ops.wm.read_factory_settings(use_empty=True)
        self._scene = scene = bpy.context.scene
        scene.render.engine, scene.render.image_settings.file_format = "CYCLES", "OPEN_EXR"
        scene.render.image_settings.exr_codec = "NONE"
        cycles = scene.cycles
        cycles.use_adaptive_sampling = cycles.use_light_tree = False
        cycles.caustics_reflective = cycles.caustics_refractive = False
        cycles.sample_clamp_indirect, cycles.denoiser = STRAY_LIGHT, "OPENIMAGEDENOISE"
        scene.world = bpy.data.worlds.new("sky")
        scene.world.cycles.sampling_method = "NONE"  # it is even, so rays that bounce find it well enough

    def describe(self) -> dict[str, Any]:
        return {"version": bpy.app.version_string}

    def film(
        self,
        file: str,
        size: Sequence[int],
        sky: Sequence[float],
        finishes: Mapping[str, Mapping[str, Any]],
        settings: Mapping[str, Any],
    ) -> Iterator[np.ndarray]:
        """Yield the linear RGB picture (H, W, 3) of the stage in `file`. `settings` are Cycles' own."""
        scene, data = self._scene, bpy.data
        data.batch_remove([*data.objects, *data.meshes, *data.materials, *data.lights, *data.cameras])
        for name, finish in finishes.items():
            _make_material(name, **finish)
        bpy.ops.wm.usd_import(filepath=file, mtl_name_collision_mode="REFERENCE_EXISTING")
        scene.camera = next(thing for thing in scene.objects if thing.type == "CAMERA")
        _fit_lens(scene, *size)
        scene.world.node_tree.nodes["Background"].inputs["Color"].default_value = (*sky, 1)
        for name, value in settings.items():
            setattr(scene.cycles, name, value)
        scene.render.filepath = str(Path(file).with_suffix(".exr"))
        bpy.ops.render.render(write_still=True)
        image, pixels = data.images.load(scene.render.filepath), np.empty(4 * size[0] * size[1], np.float32)
        image.pixels.foreach_get(pixels)
        data.images.remove(image)
        yield pixels.reshape(size[1], size[0], 4)[::-1, :, :3]


def _fit_lens(scene: Any, width: int, height: int) -> None:
    """Fill the picture with both of the camera's apertures, even if its pixels are not square."""
    lens, render = scene.camera.data, scene.render
    render.resolution_x, render.resolution_y, lens.sensor_fit = width, height, "HORIZONTAL"
    tall = (lens.sensor_height / height) / (lens.sensor_width / width)
    render.pixel_aspect_x, render.pixel_aspect_y = max(1 / tall, 1), max(tall, 1)
    longer = max(lens.sensor_width, lens.sensor_height) / lens.sensor_width  # the importer gives shifts in that side
    lens.shift_x, lens.shift_y = lens.shift_x * longer, lens.shift_y * longer


def _make_material(name: str, inputs: Mapping[str, Any], grain: str | None, wear: str | None) -> None:
    """Make a material of the mesh's colours, times the texture `grain`. `wear` varies its colour and roughness."""
    tree = bpy.data.materials.new(name).node_tree
    surface = tree.nodes["Principled BSDF"]
    surface.distribution = "GGX"
    for key, value in inputs.items():
        surface.inputs[key].default_value = value

    def multiply(one: Any, other: Any) -> Any:
        node = tree.nodes.new("ShaderNodeVectorMath")
        node.operation = "MULTIPLY"
        tree.links.new(one, node.inputs[0])
        if isinstance(other, float):
            node.inputs[1].default_value = (other,) * 3
        else:
            tree.links.new(other, node.inputs[1])
        return node.outputs[0]

    def look_up(file: str) -> Any:
        node = tree.nodes.new("ShaderNodeTexImage")
        node.image = _load_texture(file)
        return node

    paint = tree.nodes.new("ShaderNodeAttribute")
    paint.attribute_name, colour = "displayColor", paint.outputs["Color"]
    if grain:
        colour = multiply(colour, look_up(grain).outputs["Color"])
    if wear:
        smudges, place = look_up(wear), tree.nodes.new("ShaderNodeNewGeometry").outputs["Position"]
        tree.links.new(multiply(place, 1 / WEAR_TILE), smudges.inputs["Vector"])
        colour = multiply(colour, smudges.outputs["Color"])
        tree.links.new(multiply(smudges.outputs["Alpha"], float(inputs["Roughness"])), surface.inputs["Roughness"])
    tree.links.new(colour, surface.inputs["Base Color"])


def _load_texture(file: str) -> Any:
    """Load linear RGBA texels from an .npy file, once. Its name is made from its content."""
    if (name := Path(file).stem) not in bpy.data.images:
        texels = np.load(file)
        image = bpy.data.images.new(name, *texels.shape[1::-1], alpha=True, float_buffer=True, is_data=True)
        image.alpha_mode = "CHANNEL_PACKED"
        image.pixels.foreach_set(texels.ravel())
    return bpy.data.images[name]
