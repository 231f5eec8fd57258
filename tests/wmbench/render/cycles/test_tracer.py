import sys
from dataclasses import replace

import numpy as np
import pytest
from pxr import Usd, UsdGeom, UsdLux, UsdShade

import wmbench
from wmbench.inputs.video.decode import read_image
from wmbench.inputs.video.register import register
from wmbench.render.cycles.program import VARIABLE
from wmbench.render.cycles.stage import write_moment
from wmbench.render.studio.materials import FINISHES, join_by_material
from wmbench.render.studio.room import Setup, build_room

SMALL = {"[1280, 720]": "[320, 180]", "[760, 760]": "[190, 190]", "[639.5, 359.5]": "[159.5, 89.5]"}
TOGETHER = {"  one_at_a_time: true\n": ""}


@pytest.fixture
def logged(cli, write_log, tmp_path):
    write_log(tmp_path / "logs/pick/episode_000000.json", "pick")
    assert cli("execute", "logs", "--suite", "demo", "--out", "run", "--jobs", 1).status == 0


@pytest.mark.parametrize(
    ("python", "cause"),
    [("", "pip install bpy"), ("no such python", "is not a program"), (sys.executable, "No module named 'bpy'")],
)
def test_without_blender_the_way_to_it_is_named_and_nothing_is_written(cli, own_suite, monkeypatch, python, cause):
    monkeypatch.setenv(VARIABLE, python)
    (frame := own_suite / "frames/pick.png").unlink()
    outcome = cli("frames", "--suite", own_suite, "--trace", "fine")
    assert outcome.status == 2 and cause in " ".join(outcome.err.split())
    assert not frame.exists()


def test_frames_that_exist_are_kept_and_counted(cli, own_suite):
    outcome = cli("frames", "--suite", own_suite, "--trace", "draft")
    assert outcome.status == 0 and "Kept 3 " in outcome.out


def test_a_replay_without_pictures_cannot_be_traced(cli, logged):
    for options, cause in ((["--verify"], "give --out too"), (["--out", "a.usda"], "no pictures to trace")):
        outcome = cli("replay", "run", "pick", 0, "--trace", "draft", *options)
        assert outcome.status == 2 and cause in outcome.err


def test_the_stage_aims_its_lamp_at_the_table_and_names_each_meshs_material(demo_suite, tmp_path):
    episode = demo_suite.episodes[0]
    table = episode.scene.table
    view = Setup.of(table, episode.camera, episode.scene.robots, True)
    meshes = join_by_material(build_room(view))
    materials = write_moment(tmp_path / "moment.usdc", meshes, view, episode.camera)
    stage = Usd.Stage.Open(str(tmp_path / "moment.usdc"))
    pose = np.array(UsdLux.RectLight.Get(stage, "/World/lights/lamp").GetLocalTransformation())
    away = pose[3, :3] - (np.mean(table.x), np.mean(table.y), table.height)
    assert pose[2, :3] == pytest.approx(away / np.linalg.norm(away), abs=1e-4) == view.lights()["lamp"]
    shapes = {
        materials[UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()[0].GetPrim().GetName()]: prim
        for prim in stage.Traverse()
        if prim.IsA(UsdGeom.Mesh)
    }
    assert shapes.keys() == meshes.keys()
    places = UsdGeom.PrimvarsAPI(shapes[wood := FINISHES["wood"]]).GetPrimvar("st").Get()
    assert np.abs(np.array(places) * wood.tile - meshes[wood].uv).max() < 1e-4


@pytest.mark.blender
@pytest.mark.gl
@pytest.mark.parametrize(("scale", "size"), [((0.2, 0.15), (192, 108)), ((0.15, 0.2), (108, 160))])
def test_a_traced_cube_is_where_an_off_centre_camera_with_oblong_pixels_sees_it(demo_suite, scale, size):
    episode = demo_suite.episode("pick", 0)
    ((name, cube),) = list(episode.scene.bodies.items())[:1]
    pink = replace(cube, model=cube.model.model_copy(update={"colour": (1.0, 0.0, 1.0)}))
    middle = episode.camera.project(cube.pose()[:3, 3] + cube.model.bounds().mean(axis=0))
    camera = episode.camera.mapped(3 * np.array(scale), (70, 30) - 3 * middle * scale, size)
    shown = replace(episode, camera=camera, scene=replace(episode.scene, bodies={name: pink}))
    red, green, blue = wmbench.first_frame(shown, "hand", hands=False, trace="fine").astype(int).T
    assert np.argwhere(np.minimum(red, blue) > 1.5 * green + 10).mean(axis=0) == pytest.approx((70, 30), abs=0.7)


@pytest.mark.blender
@pytest.mark.gl
def test_a_video_from_the_studio_is_known_by_the_traced_first_frame(cli, edit_tabletop):
    folder = edit_tabletop(SMALL | TOGETHER)
    assert cli("frames", "--suite", folder, "--task", "put_on_plate", "--trace", "draft").status == 0
    episode = wmbench.load_suite(folder).episode("put_on_plate", 0)
    found = register(read_image(folder / episode.first_frame), wmbench.first_frame(episode, "robot"))
    assert found.scale == pytest.approx((1, 1), abs=0.005) and found.shift == pytest.approx((0, 0), abs=0.7)
