import numpy as np
import pytest

from wmbench.render.software import SoftwareRenderer
from wmbench.render.studio.soft_meshes import mesh_soft_bodies
from wmbench.render.usd.export import write_stage
from wmbench.synthetic.experts.execution import solve


@pytest.fixture(scope="module")
def episode(varied_episode):
    return varied_episode("turn_off_faucet")


@pytest.fixture(scope="module")
def rollout(episode):
    return solve(episode).rollout


def test_the_water_runs_just_until_the_lever_is_where_the_goal_asks(episode, rollout):
    runs = episode.scene.bodies["lever"].is_running(rollout.world_from_body["lever"])
    assert runs[0] and not runs[-1] and np.array_equal(runs, ~episode.task.steps["shut"].now(rollout))


def test_pictures_show_it_only_while_it_runs(episode, rollout):
    scene, camera = episode.scene, episode.camera.resized(640, 360)
    renderer, water = SoftwareRenderer(scene, 640, 360, without=("arm",)), scene.bodies["lever"].water()
    column, row = camera.project(water.object_from_primitive[:3, 3]).round().astype(int)
    first, last = (renderer.draw_in_depth(camera, *rollout.state(sample))[1][row, column] for sample in (0, -1))
    assert first < last - 0.02
    (_, mesh), *others = mesh_soft_bodies(scene, *rollout.state(0)[2:])
    assert np.allclose(mesh.bounds, water.bounds(), atol=0.002) and not others
    assert not list(mesh_soft_bodies(scene, *rollout.state(-1)[2:]))


def test_a_stage_hides_it_once_it_is_shut(episode, rollout, tmp_path):
    usd = pytest.importorskip("pxr.Usd")
    write_stage(tmp_path / "faucet.usdc", episode.scene, episode.camera, rollout)
    stage = usd.Stage.Open(str(tmp_path / "faucet.usdc"))
    shown = stage.GetAttributeAtPath("/World/objects/lever/stream.visibility")
    assert (shown.Get(), shown.Get(0), shown.Get(stage.GetEndTimeCode())) == ("inherited", "inherited", "invisible")
