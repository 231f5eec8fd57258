import numpy as np
import pytest

from wmbench.core.geometry import apply, invert
from wmbench.core.scene.scene import Hinge, Model
from wmbench.core.scene.shapes import Crate, Sphere, Vessel


def in_a_wall(part, points):
    boxes = [solid for solid in part.primitives() if solid.kind == "box"]
    return np.any([np.all(np.abs(apply(invert(b.object_from_primitive), points)) <= b.size, axis=1) for b in boxes], 0)


@pytest.mark.parametrize("seed", range(10))
def test_a_vessel_is_hollow_and_its_wall_has_no_gaps(seed):
    rng = np.random.default_rng(seed)
    foot, height = rng.uniform(0.02, 0.08), rng.uniform(0.06, 0.2)
    vessel = Vessel(height=height, radii=(foot, foot * rng.uniform(1, 1.5)), wall=0.003, floor=0.005)
    angle, z = rng.uniform(0, 2 * np.pi, 500), rng.uniform(0.1, 0.9, 500) * height
    radius = np.interp(z, vessel.heights, vessel.radii)

    def ring(radii):
        return np.stack([radii * np.cos(angle), radii * np.sin(angle), z], axis=1)

    assert in_a_wall(vessel, ring(radius - 0.0005)).all()
    assert not in_a_wall(vessel, ring(radius - 0.005)).any()
    assert vessel.holds(ring(radius - 0.005)).all()
    assert not vessel.holds(ring(radius + 0.002)).any()
    assert Model(parts=(vessel,), mass=1).bounds()[:, 2] == pytest.approx([0, height], abs=0.001)


def test_a_crate_lacks_exactly_the_named_face():
    crate = Crate(size=(0.2, 0.2, 0.2), wall=0.01, open="-x")
    faces = np.vstack([-np.eye(3), np.eye(3)]) * 0.095 + (0, 0, 0.1)
    assert in_a_wall(crate, faces).tolist() == [False, True, True, True, True, True]


def test_a_sphere_stands_on_its_place():
    ball = Model(parts=(Sphere(radius=0.02, at=(0.1, 0, 0.01)),), mass=1)
    assert ball.bounds() == pytest.approx(np.array([[0.08, -0.02, 0.01], [0.12, 0.02, 0.05]]))
    assert ball.primitives()[0].volume() == pytest.approx(4 / 3 * np.pi * 0.02**3)


@pytest.mark.parametrize("seed", range(10))
def test_a_hinge_keeps_its_axle_still_and_recovers_its_angle(seed):
    rng = np.random.default_rng(seed)
    axis, pivot, angle = rng.normal(size=3), rng.normal(size=3), rng.uniform(-3, 3)
    hinge = Hinge(range=(-3, 3), axis=tuple(axis), pivot=tuple(pivot))
    assert apply(hinge.turn(angle), pivot + axis) == pytest.approx(pivot + axis)
    assert hinge.angle(hinge.turn(angle)) == pytest.approx(angle)
    assert hinge.reach(pivot + axis) == pytest.approx(0, abs=1e-12)
