from dataclasses import replace

import numpy as np
import pytest

from wmbench.core.camera import Camera
from wmbench.core.geometry import transform
from wmbench.core.scene.cloth import Cloth, ClothModel
from wmbench.inputs.suite.load import load_suite
from wmbench.render import gl
from wmbench.render.raster import rasterise
from wmbench.render.renderer import Renderer, open_renderer
from wmbench.render.software import SoftwareRenderer
from wmbench.render.visual_model import NEAR


def test_each_pixel_sees_the_triangle_that_its_ray_meets_first():
    """The triangles cross each other, the picture's edges and the near plane."""
    corners = np.random.default_rng(0).uniform((-1, -1, -0.3), (1, 1, 2), (12, 3, 3))
    camera = Camera(48, 32, 30.0, 24.0, 20.3, 17.1, np.eye(4))
    rays = camera.rays(np.stack(np.meshgrid(np.arange(48), np.arange(32)), axis=-1))[:, :, None]
    a, b, c = np.moveaxis(corners, 1, 0)
    system = np.stack(np.broadcast_arrays(rays, a - b, a - c), axis=-1)
    depth, u, v = np.moveaxis(np.linalg.solve(system, a[..., None])[..., 0], -1, 0)
    depth = np.where((u >= 0) & (v >= 0) & (u + v <= 1) & (depth >= NEAR), depth, np.inf)
    expected = np.where(np.isfinite(depth.min(axis=-1)), depth.argmin(axis=-1), -1)
    assert len(np.unique(expected)) > 6
    assert np.array_equal(rasterise(corners, camera)[0], expected)


@pytest.mark.gl
def test_it_agrees_with_gl_on_two_arms_objects_cloth_and_liquid():
    suite = load_suite("robowm-human")
    episode = suite.select(["cook"])[0]
    water = suite.select(["pour_water"])[0].scene.liquids["water"]
    water = replace(water, points=water.points - water.points.mean(axis=0) + (0.4, -0.25, 0.2))
    cloth = Cloth(
        ClothModel(cloth={"size": [0.1, 0.1]}, mass=0.01, colour=(0.9, 0.1, 0.1)), transform([0.4, -0.55, 0.2])
    )
    scene, camera = replace(episode.scene, cloths={"rag": cloth}, liquids={"water": water}), episode.camera
    camera = camera.mapped((0.2, 0.25), (100, 120), (480, 320))
    arms = np.array([robot.joints for robot in scene.robots]), np.array([0.08, 0.02])
    poses, points = {name: body.world_from_body for name, body in scene.bodies.items()}, scene.points()
    shown = [(poses, points), ({}, points), (poses, {"rag": points["rag"]}), (poses, {"water": points["water"]})]
    results = []
    for kind in (Renderer, SoftwareRenderer):
        with kind(scene, camera.width, camera.height) as renderer:
            (whole, mask), *others = (renderer.draw(camera, *arms, *parts) for parts in shown)
        results.append((whole.astype(int), [mask, *((whole != other).any(axis=-1) for other, _ in others)]))
    (first, first_masks), (second, second_masks) = results
    assert np.abs(first - second)[first_masks[0]].mean() < 8
    for one, other in zip(first_masks, second_masks, strict=True):  # of everything, the objects, the liquid, the cloth
        assert one.sum() > 100
        assert (one & other).sum() / (one | other).sum() > 0.85


def test_a_backend_that_does_not_start_is_tried_once_and_replaced(demo_suite, monkeypatch):
    tries = []

    def broken(backend, *_):
        tries.append(backend)
        raise LookupError("no driver")

    monkeypatch.setenv("MUJOCO_GL", "egl")
    monkeypatch.setattr(gl, "_start_context", broken)
    monkeypatch.setattr(gl, "_FAILURES", {})
    with pytest.raises(gl.WmbenchError, match="no driver"):
        gl.open_context(8, 8)
    assert open_renderer(demo_suite.episodes[0].scene, 8, 8).name == "software"
    assert tries == ["egl"]
