import numpy as np
import pytest

from wmbench.core.geometry import rotation_from_vector, transform
from wmbench.core.scene.liquid import Liquid, LiquidModel, fill
from wmbench.core.scene.scene import Body
from wmbench.core.scene.shapes import Vessel
from wmbench.core.scene.surfaces import Surfaces, solids_of
from wmbench.inputs.suite.load import load_suite
from wmbench.render.mesh import area_normals, join
from wmbench.render.studio.object_meshes import mesh_model
from wmbench.render.studio.soft_meshes import mesh_liquid

CUP = Vessel(height=0.1, radii=(0.032, 0.032), wall=0.002, floor=0.005)
WATER = LiquidModel(liquid={}, mass=0.1)


@pytest.mark.parametrize("suite", ["sim-robot", "varied-robot"])
def test_skins_face_outwards_and_stay_within_two_millimetres_of_what_collides(suite):
    bodies = (body for episode in load_suite(suite).episodes for body in episode.scene.bodies.values())
    for kind, model in {body.kind: body.model for body in bodies}.items():
        mesh = join(mesh_model(model).values())
        outside = Surfaces(0, tuple(solids_of(Body(model, np.eye(4))))).distance(mesh.vertices)
        assert outside.max() < 0.002, kind
        assert np.abs(np.percentile(mesh.vertices, [0, 100], axis=0) - model.bounds()).max() < 0.002, kind
        areas = area_normals(mesh.vertices[mesh.faces])
        agreeing = (areas * mesh.normals[mesh.faces].mean(axis=1)).sum()
        assert agreeing > 0.95 * np.linalg.norm(areas, axis=1).sum(), kind


@pytest.mark.parametrize("tilt", [0.0, 0.6])
def test_a_liquid_is_level_and_as_deep_as_its_volume(tilt):
    pose = transform(rotation=rotation_from_vector((tilt, 0, 0)))
    points = fill(WATER, CUP, pose)
    surface = mesh_liquid(Liquid(WATER, "cup", points), points, [(CUP, pose)], -1.0)
    depth = CUP.floor + 1e-4 / (np.pi * 0.03**2)
    assert surface.vertices[:, 2] == pytest.approx(depth * np.cos(tilt), abs=0.002)
    assert area_normals(surface.vertices[surface.faces])[:, 2].sum() > 0


def test_a_liquid_outside_any_vessel_is_drops():
    points = np.array([(0.0, 0.0, 0.2), (0.3, 0.0, WATER.radius)])
    falling, spilt = np.split(mesh_liquid(Liquid(WATER, "cup", points), points, [], 0.0).vertices, 2)
    assert falling.mean(axis=0) == pytest.approx(points[0], abs=0.002)
    assert spilt[:, 2].max() < WATER.radius / 2
