"""Objects' files and suites, made up for the tests."""

import numpy as np
import trimesh
import yaml
from PIL import Image

from wmbench.inputs.objects.load import load_model

RED, BLUE = (220, 30, 30), (30, 60, 220)
HANDLE = {"handle": [[0.022, -0.02, 0], [0.1, 0.02, 0.1]]}
CUBE = trimesh.creation.box((0.04, 0.06, 0.05))
SUITE = {
    "format": 1,
    "name": "mine",
    "table": {"height": 0.0, "x": [0.16, 0.99], "y": [-0.42, 0.45]},
    "arms": {"arm": {"joints": [0, -0.5041, 0, -2.3355, 0, 1.8315, -0.7854]}},
    "cameras": {
        "front": {
            **{"size": [320, 180], "focal": [500, 500], "centre": [159.5, 89.5]},
            **{"position": [0.5, -0.5, 0.25], "quat": [0.572247, -0.820081, 0, 0]},
        }
    },
}
# In the manner of LIBERO's files: a body within a body, visuals in group 1, and a texture in another folder.
CABINET = """<mujoco model="cabinet">
  <asset>
    <texture name="paint" file="../textures/paint.png" type="cube"/>
    <texture name="paint" file="../textures/paint.png" type="cube"/>
    <material name="paint" texture="paint"/>
  </asset>
  <default><default class="visual"><geom contype="0" conaffinity="0" group="1" material="paint"/></default></default>
  <worldbody><body><body name="object" pos="0 0.8 -0.3">
    <geom class="visual" type="box" pos="0 0 0.105" size="0.08 0.1 0.005"/>
    <geom name="reg_main" contype="0" conaffinity="0" group="1" rgba="0 1 0 0" type="box" size="0.5 0.5 0.5"/>
    <geom type="box" pos="0 0 0.005" size="0.08 0.1 0.005"/><geom type="box" pos="0 0 0.105" size="0.08 0.1 0.005"/>
    <geom type="box" pos="0 0.095 0.055" size="0.08 0.005 0.05"/>
    <geom type="box" pos="0 -0.095 0.055" size="0.08 0.005 0.05"/>
    <geom type="box" pos="0.075 0 0.055" size="0.005 0.1 0.05"/>
    <body name="drawer" pos="0 0 0.012">
      <joint name="top level" type="slide" axis="-1 0 0" range="0 0.12"/>
      <geom type="box" pos="0 0 0.002" size="0.068 0.085 0.002"/>
      <geom type="box" pos="0.066 0 0.03" size="0.002 0.085 0.03"/>
      <geom type="box" pos="-0.066 0 0.03" size="0.002 0.085 0.03"/>
      <geom type="box" pos="0 0.083 0.03" size="0.068 0.002 0.03"/>
      <geom type="box" pos="0 -0.083 0.03" size="0.068 0.002 0.03"/>
      <geom type="box" pos="-0.09 0 0.05" size="0.025 0.004 0.004"/>
      <geom name="drawer_handle" type="capsule" fromto="-0.12 -0.04 0.05 -0.12 0.04 0.05" size="0.006"/>
    </body>
    <body name="lid" pos="0.08 0 0.11">
      <joint name="lid" axis="0 1 0" range="0 1.5"/>
      <geom type="box" pos="-0.05 0 0.004" size="0.05 0.1 0.004"/>
      <body name="latch"><joint name="latch" range="0 1"/><geom size="0.004" pos="-0.09 0 0.012"/></body>
    </body>
  </body><site name="bottom_site" size="0.005"/><region name="region_2"/></body></worldbody>
  <actuator><motor joint="lid"/></actuator>
</mujoco>"""


def two_tone(top=RED):
    return Image.fromarray(np.repeat(np.uint8([top, BLUE]), 8, axis=0)[:, None].repeat(16, axis=1))


def textured(mesh, top=RED):
    """Paint the upper half of a mesh, whose z is up, and the lower half blue."""
    mesh, (low, high) = mesh.copy(), mesh.bounds[:, 2]
    uv = np.column_stack([np.full(len(mesh.vertices), 0.5), 0.05 + 0.9 * (mesh.vertices[:, 2] - low) / (high - low)])
    paint = trimesh.visual.material.PBRMaterial(baseColorTexture=two_tone(top), name="paint")
    mesh.visual = trimesh.visual.TextureVisuals(uv, paint)
    return mesh


def write_mesh(path, mesh):
    """Write a mesh whose z is up, as the format has it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    turn = trimesh.transformations.rotation_matrix(-np.pi / 2 * (path.suffix in (".glb", ".gltf")), (1, 0, 0))
    mesh.copy().apply_transform(turn).export(path)
    return path


def mug():
    """Make a mug of 80 by 90 mm with a wall of 4, whose handle is a ring."""
    profile = [(0, 0), (0.04, 0), (0.04, 0.09), (0.036, 0.09), (0.036, 0.006), (0, 0.006)]
    ring = trimesh.creation.torus(0.024, 0.006, 16, 8)
    ring.apply_transform(trimesh.transformations.rotation_matrix(np.pi / 2, (1, 0, 0))).apply_translation(
        (0.066, 0, 0.052)
    )
    return textured(trimesh.util.concatenate(trimesh.creation.revolve(profile, sections=24), ring))


def write_cabinet(folder):
    for name in ("objects", "textures"):
        (folder / "assets" / name).mkdir(parents=True)
    two_tone().save(folder / "assets/textures/paint.png")
    (path := folder / "assets/objects/cabinet.xml").write_text(CABINET)
    return path


def entry(file, mass=0.1, **keys):
    return {"mass": mass, "parts": [{"shape": "mesh", "file": str(file), **keys}]}


def load(path, mass=0.1, **keys):
    return load_model(entry(path.name, mass, **keys), path.parent)


def write_suite(folder, models, **tasks):
    """Write a suite. Each task is its `objects`, the conditions of its `goal`, and its `expert`."""
    folder.mkdir(exist_ok=True)
    (folder / "suite.yaml").write_text(yaml.safe_dump(SUITE | {"models": models, "tasks": list(tasks)}))
    for name, (objects, goal, expert) in tasks.items():
        head = {"format": 1, "name": name, "camera": "front", "arms": ["arm"], "steps": [{"first": goal[0]}]}
        task = {"goal": {"all": goal, "hold": 0.5}, "expert": expert, "episodes": [{"number": 0, "objects": objects}]}
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(head | task))
    return folder
