import numpy as np
import pytest

from wmbench.inputs import plugins
from wmbench.inputs.suite.load import load_suite
from wmbench.synthetic.experts.execution import solve
from wmbench.utils.errors import WmbenchError

from .files import CABINET, entry, load, write_cabinet, write_suite


def cabinet_suite(folder, **placed):
    objects = {"desk": {"model": "cabinet", "at": [0.62, 0], **placed}}
    goal = [{"joint": "desk_top_level", "within": [0.07, 0.12]}]
    task = objects, goal, [{"drag": "desk_top_level", "part": "handle", "to": 0.09}]
    return load_suite(write_suite(folder / "suite", {"cabinet": entry(write_cabinet(folder), 4)}, pull=task))


def test_each_joint_is_an_object_and_the_drawer_is_a_hollow(tmp_path):
    bodies = cabinet_suite(tmp_path, joints={"lid": 0.4}).episodes[0].scene.bodies
    desk, drawer, lid = (bodies[name].model for name in ("desk", "desk_top_level", "desk_lid"))
    assert (desk.fixed, drawer.slide.range, lid.hinge.range, bodies["desk_lid"].joint) == (
        True,
        (0, 0.12),
        (0, 1.5),
        0.4,
    )
    assert (len(bodies), desk.mass + drawer.mass + lid.mass) == (3, pytest.approx(4))
    assert lid.hinge.pivot == pytest.approx((desk.bounds()[1, 0], 0, 0.11), abs=1e-5)
    assert [[hollow.open_above for hollow in model.hollows()] for model in (desk, drawer, lid)] == [[False], [True], []]


@pytest.mark.parametrize("engine", ["mujoco", pytest.param("physx", marks=pytest.mark.physx)])
def test_the_drawer_is_pulled_by_its_handle_while_the_lid_stays_ajar(tmp_path, engine):
    done = solve(cabinet_suite(tmp_path, joints={"lid": 0.4}).episodes[0], plugins.load("engine", engine)())
    assert done.verdict.success
    assert done.rollout.slides["desk_lid"][-1] == pytest.approx(0.4, abs=0.02)


def test_angles_are_radians_in_robosuites_manner_unless_they_cannot_be(tmp_path):
    (path := write_cabinet(tmp_path)).write_text(CABINET.replace('"0 1.5"', '"0 90"'))
    assert dict(load(path, 4).links)["lid"].hinge.range == pytest.approx((0, np.pi / 2))


def test_joints_can_be_locked_and_scaled(tmp_path):
    path = write_cabinet(tmp_path)
    assert load(path, 4, moving=[]).loose
    ((name, drawer),) = load(path, 4, moving=["top level"], scale=2).links
    assert (name, drawer.slide.range) == ("top_level", (0, 0.24))
    with pytest.raises(ValueError, match="'latch' rides on 'lid'"):
        load(path, moving=["lid", "latch"])


@pytest.mark.parametrize(
    ("placed", "cause"),
    [({"joint": 0.1}, "Name the one"), ({"joints": {"door": 0}}, "no joint 'door'"), ({"joints": {"lid": 2}}, "range")],
)
def test_a_start_that_cannot_be_is_refused(tmp_path, placed, cause):
    with pytest.raises(WmbenchError, match=cause):
        cabinet_suite(tmp_path, **placed)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("<asset>", '<include file="../../private.xml"/><asset>', "outside"),
        ("<asset>", '<compiler texturedir="../.."/><asset>', "outside"),
        ("<asset>", '<include file="cabinet.xml"/><asset>', "twice"),
        ("<asset>", '<asset><model file="../../private.xml"/>', "<model>"),
        ("</mujoco>", "", "not valid XML"),
        ('size="0.004"', 'size="big"', "no readable MJCF"),
    ],
)
def test_what_leads_outside_or_is_broken_is_refused(tmp_path, old, new, cause):
    (tmp_path / "private.xml").write_text("<mujoco/>")
    (path := write_cabinet(tmp_path)).write_text(CABINET.replace(old, new))
    with pytest.raises(ValueError, match=cause):
        load(path, 4)
