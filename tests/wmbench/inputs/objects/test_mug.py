import json
import shutil

import numpy as np
import pytest

import wmbench
from wmbench.core.geometry import apply, invert
from wmbench.core.judge.verdict import judge
from wmbench.core.scene.surfaces import Surfaces
from wmbench.inputs import plugins
from wmbench.inputs.suite.load import load_suite
from wmbench.render.renderer import Renderer
from wmbench.render.software import SoftwareRenderer
from wmbench.render.studio.renderer import Studio
from wmbench.scoring.results.episode_folder import StoredEpisode
from wmbench.synthetic.experts.execution import solve

from .files import HANDLE, entry, mug, write_mesh, write_suite

ENGINES = ["mujoco", pytest.param("physx", marks=pytest.mark.physx)]
AXIS = (-0.028, 0)  # m, of the cup: the origin is the middle of the mug with its handle
INSIDE = {"inside": ["ball", "mug"]}


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mugs") / "suite"
    write_mesh(folder / "mug.glb", mug())
    ball = {"mass": 0.02, "colour": [0.2, 0.8, 0.2], "parts": [{"shape": "sphere", "radius": 0.015}]}
    placed = {"mug": {"model": "mug", "at": [0.5, 0]}}
    carry = (
        placed | {"ball": {"model": "ball", "at": [0.472, 0], "raised": 0.008}},
        [{"lifted": "mug", "by": 0.05}, {"grasped": "mug"}, {"upright": "mug", "within": 0.3}, INSIDE],
        [{"grasp": "mug", "part": "handle"}, {"lift": "mug"}],
    )
    fill = (
        placed | {"ball": {"model": "ball", "at": [0.45, -0.12]}},
        [INSIDE, {"resting_on": ["ball", "mug"]}, {"released": "ball"}],
        [{"grasp": "ball"}, {"put": "ball", "to": "mug"}],
    )
    models = {"mug": entry("mug.glb", 0.25, regions=HANDLE), "ball": ball}
    return load_suite(write_suite(folder, models, carry=carry, fill=fill))


@pytest.fixture(scope="module")
def carried(suite):
    return solve(suite.episode("carry", 0))


def test_the_cup_and_the_handle_stay_open_and_only_the_cup_is_a_hollow(suite):
    model = suite.episode("carry", 0).scene.bodies["mug"].model
    (hollow,), solids = model.hollows(), Surfaces(0.0, tuple(model.primitives()))
    turns, heights = np.random.default_rng(0).uniform((0, 0.012), (2 * np.pi, 0.085), (300, 2)).T

    def ring(radius):
        return np.column_stack([radius * np.cos(turns) + AXIS[0], radius * np.sin(turns), heights])

    loop, above = np.array([0.038, 0, 0.052]), ring(0.03) + np.array([0, 0, 0.085])
    assert solids.distance(ring(0.031)).min() > 0 > solids.distance(ring(0.038)).max() - 0.0003
    assert solids.distance(loop) > 0.012
    assert (hollow.holds(ring(0.031)).all(), hollow.is_under(above).all(), hollow.open_above) == (True, True, True)
    assert not hollow.holds(np.vstack([ring(0.043), above, loop])).any()


@pytest.mark.parametrize("engine", ENGINES)
def test_the_mug_is_lifted_by_its_handle_with_the_ball_in_it(suite, carried, engine):
    episode = suite.episode("carry", 0)
    rollout = plugins.load("engine", engine)().execute(episode.scene, carried.actions, episode.task.settle)
    assert judge(rollout, episode.task).success
    pinch = episode.scene.tool_poses(rollout.joints[-1])[0, :3, 3]
    assert apply(invert(rollout.world_from_body["mug"][-1]), pinch)[0] > AXIS[0] + 0.05  # beyond the cup's wall
    assert np.abs(rollout.centre("mug")[rollout.time < 0.5] - rollout.centre("mug")[0]).max() < 0.0005


@pytest.mark.parametrize("engine", ENGINES)
def test_a_ball_is_put_into_the_mug(suite, engine):
    done = solve(suite.episode("fill", 0), plugins.load("engine", engine)())
    assert done.verdict.success
    assert done.rollout.centre("ball")[-1, 2] == pytest.approx(0.021, abs=0.003)


@pytest.mark.parametrize("kind", ["software", *(pytest.param(one, marks=pytest.mark.gl) for one in ("gl", "studio"))])
def test_the_texture_is_drawn_the_right_way_up(suite, kind):
    scene, camera = (episode := suite.episode("carry", 0)).scene, episode.camera
    poses, (robot,) = {"mug": scene.bodies["mug"].pose()}, scene.robots
    if kind == "studio":
        picture = Studio(scene, camera, photo=np.zeros((180, 320, 3), np.uint8)).draw(poses, {})
    else:
        with {"gl": Renderer, "software": SoftwareRenderer}[kind](scene, 320, 180) as renderer:
            picture = renderer.draw(camera, robot.joints[None], np.array([robot.opening]), poses)[0]
    upper, lower = camera.project(np.array([(0.472, -0.04, z) for z in (0.07, 0.02)])).round().astype(int)
    for (x, y), channel in ((upper, 0), (lower, 2)):
        assert picture[y, x, channel] > 1.5 * picture[y, x, 2 - channel]


def test_the_hand_track_gets_its_geometry_and_no_name_or_look(suite):
    nameless = Surfaces.of(suite.episode("carry", 0).scene).objects
    parts = [part for thing in nameless for part in thing.model.parts if part.shape == "imported"]
    assert [(part.name, part.look) for part in parts] == [(None, None)] * 2


def test_a_run_needs_neither_the_suite_nor_its_meshes(suite, carried, cli, tmp_path):
    from pxr import Usd

    actions, run = carried.actions, tmp_path / "moved"
    rows = np.column_stack([actions.joints[:, 0], actions.gripper / 2, actions.gripper / 2])[::2]
    (log := tmp_path / "logs/carry/episode_000000.jsonl").parent.mkdir(parents=True)
    log.write_text("".join(json.dumps(row) + "\n" for row in rows.tolist()))
    made = cli("execute", log.parents[1], "--suite", suite.folder, "--task", "carry", "--out", "run", "--jobs", 1)
    assert made.status == 0, made.err
    (tmp_path / "run").rename(run)
    gone = suite.folder.rename(suite.folder.with_name("gone"))
    try:
        again = wmbench.reexecute(run, engine="mujoco", out=tmp_path / "again", jobs=1)
        shutil.rmtree(run)
        folder = tmp_path / "again/episodes/carry/episode_000000_seed0"
        for command in (["replay", folder, "--out", "stage/a.usda"], ["replay", folder, "--out", "a.rrd"]):
            assert cli(*command).status == 0
        assert cli("report", "again", "--out", "report").status == 0
    finally:
        gone.rename(suite.folder)
    assert [row.success for row in again.rows] == [True]
    assert StoredEpisode(folder).setup.scene.bodies["mug"].model == suite.episodes[0].scene.bodies["mug"].model
    stage = Usd.Stage.Open(str(tmp_path / "stage/a.usda"))
    (texture,) = (prim.GetAttribute("inputs:file").Get() for prim in stage.Traverse() if prim.GetName() == "picture")
    assert (texture.path.startswith("./"), texture.resolvedPath.startswith(str(tmp_path / "stage"))) == (True, True)
    lone = StoredEpisode(shutil.copytree(folder, tmp_path / "a/b/c/d")).setup.scene  # it is drawn by its solids
    assert SoftwareRenderer(lone, 32, 18)
