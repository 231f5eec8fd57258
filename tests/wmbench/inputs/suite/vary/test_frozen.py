"""The varied suites, and the scenes that they ship."""

import math
import shutil

import pytest

import wmbench
from wmbench.inputs.suite.assets import find_assets
from wmbench.inputs.suite.freeze import find_unfrozen, freeze
from wmbench.inputs.suite.subsets import lite_episodes
from wmbench.utils.digests import digest


def scenes(suite):
    return [digest(one.scene, one.camera, one.look, one.prompt, one.first_frame) for one in suite.episodes]


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_every_task_of_the_varied_suites_is_frozen():
    assert not find_unfrozen("varied-robot"), "Run: python -m wmbench.inputs.suite.freeze"


@pytest.mark.parametrize("name", ["varied-robot", "varied-human"])
def test_a_varied_suite_ships_the_first_frame_of_every_scene_and_no_other(name):
    suite = wmbench.load_suite(name)
    assert {*map(find_assets(suite).first_frame, suite.episodes)} == {*suite.folder.glob("frames/*/*")}


def test_a_drawer_is_drawn_where_the_arm_reaches_its_open_front(tmp_path):
    folder = shutil.copytree(wmbench.load_suite("varied-robot").folder, tmp_path / "s", ignore=lambda *_: ["frames"])
    (folder / "drawn/put_in_drawer.json").unlink()
    for episode in wmbench.load_suite(folder).select(["put_in_drawer"]):
        drawer = episode.scene.bodies["drawer"]
        assert math.hypot(*(drawer.pose() @ (drawer.model.bounds()[0, 0], 0, 0, 1))[:2]) < 0.8


def test_both_varied_suites_have_the_same_scenes_and_a_lite_subset_of_every_task():
    robot, human = map(wmbench.load_suite, ("varied-robot", "varied-human"))
    placed = [[(one.stem, one.entry.objects, one.entry.view) for one in suite.episodes] for suite in (robot, human)]
    assert placed[0] == placed[1] and human.scenes_sha256 == robot.sha256
    lite = lite_episodes(robot)
    assert {one.task.name for one in lite} == {*robot.tasks} and len(lite) <= 60
    first, second = (one for one in lite if one.task.name == "pick_cube")
    assert first.first_frame == second.first_frame and first.prompt != second.prompt


def test_frozen_scenes_are_the_drawn_ones_until_what_places_them_changes(edit_tabletop):
    folder = edit_tabletop({"one_at_a_time: true": "one_at_a_time: false"})
    drawn = wmbench.load_suite(folder)
    pick, _ = freeze(folder)
    assert scenes(wmbench.load_suite(folder)) == scenes(drawn)

    x = drawn.episode("pick", 0).entry.objects["item"].at[0]
    edit(pick, f"[{x},", "[0.4321,")
    edit(folder / "suite.yaml", "room: true", "room: false")
    assert wmbench.load_suite(folder).episode("pick", 0).entry.objects["item"].at[0] == 0.4321
    for old, new in (("count: [2, 3]", "count: 2"), ("[0.04, 0.04, 0.04]", "[0.04, 0.04, 0.05]")):
        copy = shutil.copytree(folder, folder.with_name(digest(new)))
        edit(copy / "suite.yaml", old, new)
        assert copy / "drawn/pick.json" in find_unfrozen(copy)

    edit(pick, '"objects"', '"things"')
    with pytest.raises(wmbench.WmbenchError, match=r"pick\.json is damaged"):
        wmbench.load_suite(folder)
