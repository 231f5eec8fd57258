from dataclasses import replace

import numpy as np
import pytest
import torch

from real2sim.motion.tracking import has_moved, track_poses
from real2sim.motion.trajectories import Moving, RigidPath
from real2sim.objects.bodies import build_model, flatten_underside
from real2sim.objects.convex_cover import signed_distance
from real2sim.objects.find import Thing, segment_scene
from real2sim.objects.photo_consistency import PhotoConsistency
from real2sim.objects.space_carving import Blob
from real2sim.objects.surface import blend_parts, fit_surface
from real2sim.scene.suite import write_model
from real2sim.train import image_metrics, loop
from wmbench.core.actions import Actions
from wmbench.core.geometry import invert, rotation_about_z, transform
from wmbench.core.scene.scene import Body, Model
from wmbench.core.scene.shapes import Box, Capsules, Vessel
from wmbench.inputs.objects.load import load_model
from wmbench.render.splats.raster import draw
from wmbench.sim.mujoco.engine import MujocoEngine

from .tabletop import filmed, orbit, pattern, true_splats

BRICK = Model(parts=(Box(size=(0.07, 0.04, 0.035)),), mass=0.1, colour=(0.9, 0.1, 0.1))
CUP = Model(
    parts=(Vessel(height=0.06, radii=(0.03, 0.045), wall=0.003, floor=0.004),), mass=0.1, colour=(0.1, 0.2, 0.9)
)


class Interrupted(Exception):
    pass


def test_training_learns_its_views_and_resumes_to_the_same_gaussians(tmp_path, monkeypatch):
    def stop(done, _):
        if done == 21:
            raise Interrupted

    def error(splats):
        return np.abs(draw(splats, views[0].camera).over(127) - views[0].picture.astype(float))[8:-8, 8:-8].mean()

    shots = filmed(orbit(7, (192, 144), 0.3), {"brick": Body(BRICK, np.eye(4))}, pattern())
    views = [view.moved(np.eye(4), 1 / 0.3).fitted(48) for view, _ in shots]
    effort = loop.Effort(48, 90, 2500, 1, 0)
    whole = loop.train(views, effort, "cpu")
    seeded = loop.train(views, replace(effort, steps=0), "cpu")
    assert (error(whole) < 0.7 * error(seeded), len(seeded) < 1000, 2000 < len(whole) <= 2500) == (True, True, True)
    monkeypatch.setattr(loop, "SAVE_EVERY", 0)
    with pytest.raises(Interrupted):
        loop.train(views, effort, "cpu", tmp_path / "kept", stop)
    assert np.array_equal(loop.train(views, effort, "cpu", tmp_path / "kept").means, whole.means)


def test_the_quick_blur_has_the_values_and_gradients_of_a_convolution(monkeypatch):
    def measured():
        value = image_metrics.ssim(one, other)
        return torch.cat([value[None], torch.autograd.grad(value, one)[0].flatten()])

    one, other = torch.rand(2, 20, 24, 3, generator=torch.Generator().manual_seed(0)).requires_grad_()
    quick = measured()
    monkeypatch.setattr(image_metrics, "_blur", image_metrics.convolve)
    assert torch.allclose(quick, measured(), atol=1e-5)
    assert image_metrics.ssim(one, one).item() == pytest.approx(1)


def test_a_cup_stays_hollow_and_a_brick_solid_and_the_table_under_them_is_whole(monkeypatch):
    monkeypatch.setattr("real2sim.objects.space_carving.REACH", 0.3)
    monkeypatch.setattr("real2sim.objects.photo_consistency.PIXELS", 4000)
    monkeypatch.setattr("real2sim.objects.shape_fitting.MOST_TRIES", 60)
    monkeypatch.setattr("real2sim.objects.convex_cover.MOST_PIECES", 2)
    bodies = {
        "cup": Body(CUP, transform((0.05, 0.04, 0))),
        "brick": Body(BRICK, transform((-0.06, -0.05, 0), rotation_about_z(0.4))),
    }
    shots = list(filmed(orbit(10, (256, 192)), bodies, pattern()))
    views = [view for view, _ in shots]
    (cup, brick), room = segment_scene(true_splats(shots), views, 0.6, lambda _: True, lambda *_: None)
    assert (cup.kind, brick.kind) == ("vessel", "box")
    for thing, body in zip((cup, brick), bodies.values(), strict=True):
        assert thing.model.bounds() == pytest.approx(body.model.bounds(), abs=0.004)
        assert thing.table_from_object[:3, 3] == pytest.approx(body.pose()[:3, 3], abs=0.002)
        assert np.argmax(thing.model.colour) == np.argmax(body.model.colour)
    assert brick.table_from_object == pytest.approx(bodies["brick"].pose(), abs=0.05)
    bare = draw(room, views[0].camera)
    assert (bare.light[50:140, 70:190].max() < 0.3, np.ptp(bare.colour, axis=-1).max() < 0.6) == (True, True)


def test_a_surface_grows_to_what_the_photos_show(monkeypatch):
    monkeypatch.setattr("real2sim.objects.photo_consistency.PIXELS", 4000)
    monkeypatch.setattr("real2sim.objects.surface.MOST_BUMPS", 25)
    points = (-0.03, 0, 0.016), (0, 0.01, 0.016), (0.03, 0, 0.016)
    true, thin = ([Capsules(points=points, radii=(radius, radius))] for radius in (0.016, 0.012))
    body = Body(Model(parts=true, mass=0.1, colour=(0.9, 0.8, 0.1)), np.eye(4))
    shots = list(filmed(orbit(10, (256, 192), 0.4), {"rod": body}, pattern()))
    blob = Blob(np.ones((26, 12, 8), bool), np.array([-0.05, -0.018, 0.002]), 0.004)
    photos = PhotoConsistency(blob, [view for view, _ in shots], true_splats(shots[:1])[:0], [])
    before, after = (
        np.abs(signed_distance(true, mesh.vertices[mesh.vertices[:, 2] > 0.012])).mean()
        for mesh in (blend_parts(thin, blob.cell), fit_surface((thin, np.eye(4)), photos, blob.cell))
    )
    assert after < 0.002 < 0.004 < before


def test_a_shape_that_would_topple_is_flattened_until_it_lies_still(demo_suite, tmp_path, monkeypatch):
    monkeypatch.setattr("real2sim.scene.suite.TOLERANCE", 0.05)
    rods = [
        Capsules(points=((-0.05, 0, 0.015), (0.05, 0, 0.015)), radii=(0.015,)),
        Capsules(points=((0, 0, 0.02), (0, 0.08, 0.05)), radii=(0.012,)),
    ]
    scene, drifts = demo_suite.episode("pick", 0).scene, []
    surface = flatten_underside(blend_parts(rods, 0.006))
    thing = Thing("thing", build_model(rods, np.ones(3), surface), np.eye(4), None, surface)
    for model in (Model(parts=rods, mass=0.1), load_model(write_model(tmp_path, "thing_1", thing), tmp_path)):
        alone = replace(scene, bodies={"item": replace(scene.bodies["item"], model=model)})
        drifts.append(
            np.ptp(MujocoEngine().execute(alone, Actions.still(scene.robots), 0.5).centre("item"), axis=0).max()
        )
    assert drifts[0] > 0.005 > 0.0005 > drifts[1]


def test_a_carried_object_is_followed_and_its_path_is_stored(cli, tmp_path):
    def pose(time):
        return transform((0.1 * time**2, 0.04 * time, 0.05 * time), rotation_about_z(0.5 * time))

    cameras, top, middle = orbit(6, (160, 120), 0.35), pattern(), transform((0, 0, 0.0175))
    splats, times = true_splats(list(filmed(cameras, {"brick": Body(BRICK, pose(0))}, top))), np.linspace(0, 1, 4)
    room, own = true_splats(list(filmed(cameras, {}, top))), splats[splats.means[:, 2] > 0.001].moved(invert(middle))
    timed = {t: [view for view, _ in filmed(cameras[::2], {"brick": Body(BRICK, pose(t))}, top, t)] for t in times}
    poses = track_poses(room, [own], middle[None], timed, lambda *_: None)[:, 0]
    assert (has_moved(own, poses), has_moved(own, poses[:1])) == (True, False)
    Moving(times, room, {"brick": (own, RigidPath(times, poses))}).write(tmp_path)
    found, true = Moving.read(tmp_path).objects["brick"][1].at(0.85), pose(0.85) @ middle
    assert found[:3, 3] == pytest.approx(true[:3, 3], abs=0.004)
    assert found[:2, :2] == pytest.approx(true[:2, :2], abs=0.06)
    assert found[2, 2] > np.cos(0.3)  # a plain brick shows its tilt poorly
