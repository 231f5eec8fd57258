import json

import numpy as np
import pytest

from wmbench import WmbenchError, load_suite


def test_the_real_suite_is_whole(robot_suite):
    counts = {name: len(robot_suite.select([name])) for name in robot_suite.tasks}
    assert (len(counts), sum(counts.values()), counts["push_button"], counts["close_drawer"]) == (8, 68, 5, 3)
    assert list(robot_suite.tasks["put_in_drawer"].steps) == ["contact", "lift", "above", "in", "closed"]
    assert all(task.reference and task.goal.hold > 0 for task in robot_suite.tasks.values())


@pytest.mark.real_data
def test_the_task_files_hold_the_measured_poses(robot_suite, data):
    for name, task in json.loads((data / "facts/robot_suite.json").read_text())["tasks"].items():
        for fact in task["episodes"]:
            episode = robot_suite.episode(name, fact["index"])
            places = [body.world_from_body[:2, 3].tolist() for body in episode.scene.bodies.values()]
            measured = [item for item in fact["objects"] if item["name"] != "banana"]  # those are held to the picture
            assert all((item["xy_measured"] or item["xy_published"]) in places for item in measured)
            assert episode.scene.robots[0].joints == pytest.approx(fact["start_joints"][:7], abs=1e-4)
            assert (data / "robowm" / episode.first_frame).is_file()


def test_the_hash_follows_the_rules_but_not_the_line_endings(own_suite, demo_suite):
    path = own_suite / "pick.yaml"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_suite(own_suite).sha256 == load_suite(own_suite / "suite.yaml").sha256 == demo_suite.sha256
    path.write_bytes(path.read_bytes().replace(b"0.05", b"0.04"))
    assert load_suite(own_suite).sha256 != demo_suite.sha256


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("pick", "grasped: item", "grasped: itme", "episode 0: 'itme' is not one of its objects"),
        ("pick", "grasped: item", "holding: item", "exactly one of these keys: touching"),
        ("pick", "hold: 0.5", "hodl: 0.5", "goal.hodl: unknown key"),
        ("pick", "by: 0.05}\n", "by: 0.05, by: 0.01}\n", "line 6, .*'by' is given twice"),
        ("pick", "grasped: item", "inside: [item, item]", "nothing can be inside"),
        ("pick", "grasped: item", "joint: item, within: [0, 1]", "not on a slide"),
        ("pick", "model: cube", "model: dice", "no model 'dice'"),
        ("pick", "item: {model", "table: {model", "cannot be called 'table'"),
        ("pick", "camera: side", "camera: top", "no camera 'top'"),
        ("pick", "-2.17", "-124", "radians"),
        ("pick", "- lift:", "- contact:", "a name of its own"),
        ("pick", "name: pick", "name: lift", "must be that of the file"),
        ("pick", "format: 1", "format: 2", "Upgrade"),
        ("pick", "goal: {all: [", "goal: &g {all: [*g, ", "refers to itself"),
        ("put_on_plate", "0.5236", "30", "radians"),
        ("pick", "steps:", "steps: [", "not valid YAML"),
        ("suite", "mass: 0.025", "mass: 0", "cube.mass: .*greater than 0"),
        ("suite", "mass: 0.025", "mass: .nan", "cube.mass"),
        ("suite", "wall: 0.002", "wall: 2", "wall must be thinner"),
        ("suite", "[pick,", "[../pick,", "tasks.0"),
    ],
)
def test_a_mistake_is_named_with_its_file(own_suite, file, old, new, message):
    path = own_suite / f"{file}.yaml"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(WmbenchError, match=rf"{file}\.yaml.*{message}"):
        load_suite(own_suite)


def test_a_copy_is_not_shadowed_by_the_built_in_suite(own_suite, monkeypatch):
    monkeypatch.chdir(own_suite.rename(own_suite.with_name("demo")).parent)
    with pytest.raises(WmbenchError, match=r"Write \./demo"):
        load_suite("demo")
    assert load_suite("./demo").folder.name == "demo"


def test_a_damaged_task_file_loads_or_is_refused_in_one_line(own_suite):
    rng, text, refused = np.random.default_rng(0), (own_suite / "pick.yaml").read_text(), 0
    for _ in range(80):
        cut = rng.integers(len(text))
        (own_suite / "pick.yaml").write_text(text[:cut] + rng.choice(list("[{}]:-,'&*! \n0x")) + text[cut + 2 :])
        try:
            load_suite(own_suite)
        except WmbenchError as error:
            assert "pick.yaml" in str(error)
            refused += 1
    assert refused > 40
