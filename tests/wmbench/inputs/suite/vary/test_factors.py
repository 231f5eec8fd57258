"""What `vary` changes, on the example of docs/variation.md."""

import json
from dataclasses import replace

import numpy as np
import pytest

import wmbench
from wmbench.cli import generate
from wmbench.core.geometry import apply
from wmbench.core.robot.kinematics import start_pose
from wmbench.inputs.suite.factors import FACTORS
from wmbench.inputs.suite.generate import choose_factors, write_suite
from wmbench.inputs.suite.subsets import _take_layouts
from wmbench.inputs.suite.vary.viewpoint import frame_points
from wmbench.inputs.suite.vary.visibility import measure_hidden
from wmbench.utils.digests import digest

TOGETHER = {"one_at_a_time: true": "one_at_a_time: false"}


@pytest.fixture(scope="module")
def apart(edit_tabletop):
    return wmbench.load_suite(edit_tabletop().with_name("tabletop-human"))


@pytest.fixture(scope="module")
def together(edit_tabletop):
    return wmbench.load_suite(edit_tabletop(TOGETHER | {"layouts: 1": "layouts: 8"}))


def parts(episode):
    """Hash what each factor may change, and what none may."""
    scene, look = episode.scene, episode.look
    own = {name: body for name, body in scene.bodies.items() if not name.startswith("distractor")}
    found = {"room": (look.room, scene.table), "light": look.light, "distractors": len(scene.bodies)}
    found |= {"start": scene.robots[0].joints, "camera": episode.camera, "hands": look.hands, "wording": episode.prompt}
    return {name: digest(value) for name, value in (found | {"layout": own}).items()}


def test_one_factor_at_a_time_changes_that_factor_alone(apart):
    plain, *others = apart.select(["put_on_plate"])
    assert [episode.factor for episode in (plain, *others)] == ["none", *FACTORS]
    assert ", ".join(FACTORS) == generate.FACTORS
    for episode in others:
        assert [name for name, value in parts(episode).items() if value != parts(plain)[name]] == [episode.factor]


def test_both_embodiments_have_the_same_scenes_and_a_robot_has_no_hands_to_change(apart):
    robot = wmbench.load_suite(apart.folder.with_name("tabletop"))
    hands = [episode for episode in apart.episodes if episode.factor != "hands"]
    assert [digest(e.scene, e.camera, e.look) for e in robot.episodes] == [
        digest(e.scene, e.camera, e.look) for e in hands
    ]


def test_the_draws_never_change(together):
    """Users keep first frames of them."""
    entry = together.episode("put_on_plate", 1).entry
    drawn = (entry.objects["item"].at, entry.objects["distractor1"].model, entry.look.room.wall, entry.look.light.lamp)
    assert (*drawn, np.round(entry.view.position, 2).tolist()) == (
        (0.4974, -0.1992),
        "black_bar",
        (0.58, 0.67, 0.76),
        (0.3288, -0.1409, 0.9338),
        [-0.18, -0.8, 0.95],
    )


def test_a_varied_camera_shows_the_whole_arm_and_every_object(together):
    for episode in together.episodes:
        (robot,), camera = episode.scene.robots, episode.camera
        poses = robot.model.body_poses(robot.joints, robot.opening)
        hulls = [apply(pose, body.hull) for pose, body in zip(poses, robot.model.bodies, strict=True) if body.hull]
        assert camera.contains(camera.project(np.vstack(hulls))).all()
        assert max(measure_hidden(episode.scene, camera).values()) <= 0.25
        assert start_pose(robot)[2, 2] < -0.99 and start_pose(robot)[2, 3] > 0.3
    assert len({digest(episode.camera) for episode in together.episodes}) == 16


def test_an_object_behind_another_is_hidden(together):
    episode = together.episode("pick", 0)
    item, other = (episode.scene.bodies[name] for name in ("item", "other"))
    pose = item.world_from_body.copy()
    pose[:3, 3] += 0.1 * (episode.camera.position - pose[:3, 3])
    scene = replace(episode.scene, bodies={"item": item, "other": replace(other, world_from_body=pose)})
    assert measure_hidden(scene, episode.camera) == {"item": 1.0, "other": 0.0}


@pytest.mark.parametrize("seed", range(5))
def test_framing_is_tight(seed):
    rng = np.random.default_rng(seed)
    points = rng.normal(0, rng.uniform(0.1, 1, 3), (30, 3))
    camera = frame_points(points, rng.normal(size=3), (640, 360), rng.uniform(300, 900), 0.9)
    assert np.abs((camera.project(points) + 0.5) / (640, 360) - 0.5).max() == pytest.approx(0.45, abs=1e-3)


def test_objects_stand_anywhere_at_any_yaw_among_distractors_of_their_kind(together):
    items = [episode.entry.objects["item"] for episode in together.episodes]
    assert np.ptp([item.yaw for item in items]) > 5 and np.ptp([item.at[1] for item in items]) > 0.6
    assert all(0.3 < np.hypot(*item.at) < 0.75 for item in items)
    for episode in together.select(["pick"]):
        kinds = [body.kind for body in episode.scene.bodies.values()]
        assert len(set(kinds)) == len(kinds) in (4, 5) and kinds[2].endswith("_cube")


def test_two_prompts_share_a_scene_and_ask_for_different_things(together):
    first, second = together.select(["pick"])[:2]
    assert digest([*first.scene.bodies.values()], first.camera, first.look) == digest(
        [*second.scene.bodies.values()], second.camera, second.look
    )
    assert (first.nouns["item"], first.nouns["other"]) == (second.nouns["other"], second.nouns["item"])
    assert first.prompt.replace(first.nouns["item"], second.nouns["item"]) == second.prompt != first.prompt
    assert str(first.task.other) == str(first.task.goal).replace("item", "other")
    assert [episode.number for episode in _take_layouts(together.select(["pick"]), 5)] == [4, 5, 12, 13]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("- Lift the {item}.", "- Lift the cube.", "`swap` needs {item} or {other} in every prompt"),
        ("- Lift the {item}.", "- Lift the cube beside the {other}.", "does not say whether it means"),
        ("- Lift the {item}.", "- Lift the {item} over the white plate.", "a white plate, and there is none"),
        ("[red_cube, green_cube, blue_cube, yellow_cube]", "[red_cube]", "fits both 'item'"),
        ("swap: [item, other]", "swap: [item, plate]", "`swap` takes two of the task's objects"),
        ("camera: true", "camera: {azimuth: [-30, 30]}", "in radians"),
        ("- Move the {item} onto", "- Move it onto", "name the target in every prompt"),
        ("room: true", "room:", "a factor is `true`, `false`, or a mapping"),
        ("alike: 1", "models: [mug]", "'mug' is none of the suite's loose models"),
        ("count: [2, 3]", "count: 12", "of 12 distractors fit"),
        ("*cubes, anywhere: true", "*cubes, anywhere: true, x: 0.5", "has no `x`, `y` or `with`"),
    ],
)
def test_a_wrong_file_is_refused(edit_tabletop, old, new, said):
    with pytest.raises(wmbench.WmbenchError) as error:
        wmbench.load_suite(edit_tabletop({old: new}))
    assert said in str(error.value)


def test_a_drawn_episode_can_be_listed_as_plain_data(together):
    for episode in together.episodes[:2]:
        written = episode.entry.model_dump(mode="json", by_alias=True, exclude_unset=True)
        assert type(episode.entry).model_validate(written) == episode.entry


def test_any_suite_can_be_varied_and_a_task_overrides_it(edit_tabletop, demo_suite, tmp_path):
    switches = choose_factors(["Light, camera"], demo_suite) | {"one_at_a_time": True}
    varied = wmbench.load_suite(write_suite(demo_suite, tmp_path / "a", 1, 1, ["pick"], layouts=True, vary=switches))
    assert [(one.number, one.factor) for one in varied.episodes] == [(0, "none"), (1, "light"), (2, "camera")]
    with pytest.raises(wmbench.WmbenchError, match="`wording` needs `prompts`"):
        write_suite(demo_suite, tmp_path / "b", 1, 1, vary={"wording": True})
    assert not any((tmp_path / "b").iterdir())
    own = wmbench.load_suite(edit_tabletop({"  swap: [item, other]": "  room: false"}))
    assert [episode.task.name for episode in own.episodes if episode.factor == "room"] == ["put_on_plate"]


@pytest.mark.gl
def test_the_studio_draws_each_look_and_inputs_gives_either_form(cli, edit_tabletop, tmp_path):
    small = {"[1280, 720]": "[320, 180]", "[760, 760]": "[190, 190]", "[639.5, 359.5]": "[159.5, 89.5]"}
    off = {f"  {name}: true\n": "" for name in ("start", "camera", "wording", "one_at_a_time")}
    changes = small | off | {"hands: true": "hands: {absent: 1}", "light: true": "light: {lamp: 0.2, room: 0.2}"}
    folder = edit_tabletop(changes).with_name("tabletop-human")
    (episode,) = wmbench.load_suite(folder).select(["put_on_plate"])
    bare = wmbench.first_frame(episode, "hand")
    assert bare.mean() < 70 and not episode.scene.robots[0].hand_at_tool

    def draw(**hands):
        look = episode.look.model_copy(update={"hands": episode.look.hands.model_copy(update=hands | {"shown": True})})
        return np.abs(wmbench.first_frame(replace(episode, look=look), "hand").astype(int) - bare).max(axis=2) > 8

    left, right = (np.nonzero(draw(side=side))[1].mean() for side in ("left", "right"))
    assert left < 150 < right

    assert cli("frames", "--suite", folder, "--task", "put_on_plate").status == 0
    assert cli("inputs", "--suite", folder, "--task", "put_on_plate", "--prompts", "short", "--out", "in").status == 0
    row = json.loads((tmp_path / "in/manifest.jsonl").read_text())
    assert row["prompt"] == f"Put the {episode.nouns['item']} on the {episode.nouns['plate']}."
    assert (row["factor"], row["prompts"]["detailed"][0]) == ("all", episode.prompt)

    path = folder.with_name("tabletop") / "suite.yaml"
    path.write_text(path.read_text().replace("lamp: 0.2", "lamp: 0.9"))
    assert "was rendered before" in cli("inputs", "--suite", folder, "--task", "put_on_plate", "--out", "again").err


def test_the_stage_has_the_room_and_the_light(together, tmp_path):
    from pxr import Usd, UsdGeom, UsdLux

    light = together.episode("pick", 0).look.light
    stage = Usd.Stage.Open(str(wmbench.export_usd(together.folder, "pick", 0, out=tmp_path / "stage.usdc")))
    lamp = UsdLux.DistantLight(stage.GetPrimAtPath("/World/lights/lamp"))
    assert tuple(lamp.GetColorAttr().Get()) == pytest.approx(light.lamp_gain)
    assert np.array(lamp.GetLocalTransformation())[2, :3] == pytest.approx(light.lamp, abs=1e-3)
    meshes = [
        UsdGeom.Mesh(prim) for prim in stage.GetPrimAtPath("/World/studio").GetChildren() if prim.IsA(UsdGeom.Mesh)
    ]
    colours = np.vstack([mesh.GetDisplayColorAttr().Get() for mesh in meshes]) ** (1 / 2.2)
    assert np.abs(colours - together.episode("pick", 0).look.room.wall).max(axis=1).min() < 0.01
