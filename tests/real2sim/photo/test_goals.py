from dataclasses import replace

import numpy as np
import pytest
import yaml
from pydantic import ValidationError

from real2sim.photo.goal_templates import support_of
from real2sim.photo.goals import Goal, build_task, try_expert
from wmbench.core.geometry import transform
from wmbench.core.judge.rules import parse_rule
from wmbench.core.judge.verdict import Task
from wmbench.core.scene.scene import Body, Model
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.schema import TaskFile
from wmbench.inputs.suite.skills import check_expert
from wmbench.synthetic.experts.execution import solve
from wmbench.utils.errors import WmbenchError

CUBE = {"parts": [{"shape": "box", "size": [0.04, 0.04, 0.04]}]}
CAN = {"parts": [{"shape": "cylinder", "radius": 0.02, "height": 0.09}]}
BOARD = {"parts": [{"shape": "box", "size": [0.24, 0.24, 0.012]}]}
DISH = {"parts": [{"shape": "vessel", "height": 0.03, "radii": [0.05, 0.06], "wall": 0.003, "floor": 0.003}]}
CABINET = {"fixed": True, "parts": [{"shape": "crate", "size": [0.15, 0.15, 0.1], "wall": 0.008, "open": "-x"}]}
DOOR = {
    "hinge": {"range": [-1.5, 0], "friction": 0.05},
    "parts": [{"shape": "box", "at": [0, -0.08, 0.005], "size": [0.014, 0.16, 0.06]}],
}


@pytest.fixture(scope="module")
def episodes():
    return {episode.task.name: episode for episode in load_suite("sim-robot").episodes if episode.number == 0}


@pytest.fixture(scope="module")
def stage(episodes):
    """Set objects, each given as (model, x, y, metres above the table), on the built-in table."""

    def set_up(**objects):
        base = episodes["pick"]
        bodies = {
            name: Body(Model(mass=0.08, **model), transform([x, y, base.scene.table.height + raised]))
            for name, (model, x, y, raised) in objects.items()
        }
        return replace(base, scene=replace(base.scene, bodies=bodies))

    return set_up


def with_goal(episode, expert=None, **goal):
    """Give an episode a template's task, by way of a task file, and optionally another expert."""
    task = build_task(Goal(**goal), episode.scene, episode.camera) | ({"expert": expert} if expert else {})
    file = TaskFile(format=1, camera="front", episodes=[{"number": 0}], **yaml.safe_load(yaml.safe_dump(task)))
    steps = {name: rule for step in file.steps for name, rule in step.items()}
    check_expert(file.expert, episode.scene)
    for rule in (*steps.values(), file.goal):
        rule.check(episode.scene)
    return replace(episode, task=Task(file.name, steps, file.goal), expert=file.expert)


@pytest.mark.parametrize(
    ("built_in", "goal"),
    [
        ("pick_cube", {"template": "lift", "object": "item"}),
        ("put_on_plate", {"template": "put_on", "object": "item", "target": "plate"}),
        ("put_in_box", {"template": "put_in", "object": "item", "target": "box"}),
        ("discard_trash", {"template": "put_in", "object": "item", "target": "bin"}),
        ("stack_cups", {"template": "put_in", "object": "item", "target": "target"}),
        ("push", {"template": "push", "object": "item", "direction": "right"}),
        ("pull", {"template": "push", "object": "item", "direction": "left"}),
        ("close_drawer", {"template": "close", "object": "drawer"}),
    ],
)
def test_a_template_asks_exactly_what_the_built_in_task_asks(episodes, built_in, goal):
    theirs, ours = episodes[built_in].task, with_goal(episodes[built_in], **goal).task
    assert (set(ours.goal.all), ours.goal.hold) == (set(theirs.goal.all), theirs.goal.hold)
    assert list(ours.steps.values()) == list(theirs.steps.values())


def test_a_drawer_opens_as_far_as_the_built_in_one_along_its_own_rail(episodes):
    episode = episodes["open_drawer"]
    moved, handled = with_goal(episode, template="open", object="drawer").task.goal.all
    assert (moved.by, handled) == (episode.task.goal.all[0].by, episode.task.goal.all[1])
    assert moved.along == pytest.approx(-episode.scene.bodies["drawer"].world_from_body[:3, 0], abs=1e-4)


def passes_and_cheat_fails(episode, cheat, **goal):
    assert try_expert(with_goal(episode, **goal)) is None
    cheating = with_goal(episode, cheat, **goal)
    anything = replace(cheating.task, goal=parse_rule({"ever": {"touching": ["gripper", goal["object"]]}, "hold": 0.5}))
    done = solve(replace(cheating, task=anything))  # the cheat's first plan, rather than all six
    assert done.verdict.success
    assert not cheating.task.goal.held(done.rollout)[-1]


def test_lifting_passes_and_putting_back_fails(stage):
    scene = stage(cube=(CUBE, 0.5, 0, 0.012), board=(BOARD, 0.5, 0, 0))
    cheat = [{"grasp": "cube"}, {"lift": "cube"}, {"put_back": "cube"}]
    passes_and_cheat_fails(scene, cheat, template="lift", object="cube")


def test_stacking_on_a_board_passes_and_leaving_it_on_the_board_fails(stage):
    scene = stage(cube=(CUBE, 0.4, -0.05, 0), base=(CUBE, 0.69, 0.07, 0.012), board=(BOARD, 0.62, 0, 0))
    cheat = [{"grasp": "cube"}, {"put": "cube", "to": "board"}]
    passes_and_cheat_fails(scene, cheat, template="put_on", object="cube", target="base")


def test_a_can_that_sticks_out_of_a_dish_is_in_it_but_not_while_it_is_held(stage):
    scene = stage(can=(CAN, 0.45, 0, 0), dish=(DISH, 0.65, 0, 0))
    cheat = [{"grasp": "can"}, {"hold": "can", "over": "dish"}]
    passes_and_cheat_fails(scene, cheat, template="put_in", object="can", target="dish")


def test_what_lies_across_a_rim_is_not_in(stage):
    rod = {"parts": [{"shape": "box", "size": [0.17, 0.03, 0.03]}]}
    scene = stage(rod=(rod, 0.45, -0.1, 0), dish=(DISH, 0.65, 0.05, 0))
    done = solve(with_goal(scene, template="put_on", object="rod", target="dish"))
    assert done.verdict.success
    assert not with_goal(scene, template="put_in", object="rod", target="dish").task.goal.held(done.rollout)[-1]


def test_pushing_towards_a_pixel_passes_and_carrying_there_fails(stage):
    scene = stage(
        cube=(CUBE, 0.5, -0.05, 0), mat=({"parts": [{"shape": "box", "size": [0.02, 0.02, 0.001]}]}, 0.62, 0.07, 0)
    )
    goal = {"template": "push", "object": "cube", "towards": tuple(scene.camera.project([0.62, 0.07, 0.2]))}
    task = build_task(Goal(**goal), scene.scene, scene.camera)
    assert task["goal"]["all"][0]["along"] == pytest.approx([0.7071, 0.7071, 0], abs=1e-3)
    assert "to the right and away from the camera" in task["prompt"]
    passes_and_cheat_fails(scene, [{"grasp": "cube"}, {"put": "cube", "to": "mat"}], **goal)


def test_opening_passes_and_opening_a_little_fails(episodes, stage):
    drawer = episodes["open_drawer"]
    little = [{"drag": "drawer", "to": drawer.scene.bodies["drawer"].joint - 0.05}]
    passes_and_cheat_fails(drawer, little, template="open", object="drawer")
    door = stage(door=(DOOR, 0.6, 0.08, 0))
    passes_and_cheat_fails(door, [{"drag": "door", "to": -0.3}], template="open", object="door")


def test_what_lies_in_a_cabinet_is_not_on_it(stage):
    scene = stage(cube=(CUBE, 0.45, 0, 0), cabinet=(CABINET, 0.7, 0, 0))
    rules = with_goal(scene, template="put_on", object="cube", target="cabinet").task.goal.all
    assert parse_rule({"above": ["cube", "cabinet"]}) in rules
    assert parse_rule({"touching": ["cabinet", "table"]}) not in rules  # what is fixed touches no table


def test_without_a_goal_the_smallest_thing_is_lifted_or_a_door_is_opened(stage):
    scene = stage(board=(BOARD, 0.5, 0, 0), cube=(CUBE, 0.3, 0, 0), door=(DOOR, 0.8, 0, 0))
    assert build_task(None, scene.scene, scene.camera)["description"] == "Pick up the cube and hold it."
    assert build_task(None, stage(door=(DOOR, 0.8, 0, 0)).scene, scene.camera)["name"] == "open"


def test_supports_are_found_through_a_stack(stage):
    scene = stage(cube=(CUBE, 0.5, 0, 0.015), dish=(DISH, 0.5, 0, 0.012), board=(BOARD, 0.5, 0, 0)).scene
    assert [support_of(scene, name) for name in scene.bodies] == ["dish", "board", "table"]


def test_directions_follow_the_picture_from_any_side(stage):
    scene = stage(cube=(CUBE, 0.5, 0, 0))
    for angle in np.random.default_rng(0).uniform(0, 2 * np.pi, 8):
        camera = scene.camera.aimed([0.5 + np.cos(angle), np.sin(angle), 0.9], [0.5, 0, 0.2], (640, 480), 500)
        for direction, expected in {"right": (1, 0), "left": (-1, 0), "away": (0, -1), "near": (0, 1)}.items():
            task = build_task(Goal(template="push", object="cube", direction=direction), scene.scene, camera)
            shift = camera.project(np.add([0.5, 0, 0.2], np.multiply(task["goal"]["all"][0]["along"], 0.1))) - (
                319.5,
                239.5,
            )
            assert shift / np.linalg.norm(shift) == pytest.approx(expected, abs=0.01)


def test_a_task_that_no_gripper_can_do_gets_a_warning(stage):
    scene = stage(block=({"parts": [{"shape": "box", "size": [0.12, 0.12, 0.12]}]}, 0.5, 0, 0))
    assert "a good video may fail too" in try_expert(with_goal(scene, template="lift", object="block"))


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ({"template": "lift", "object": "cub"}, "Did you mean 'cube'"),
        ({"template": "lift", "object": "cabinet"}, "is fixed"),
        ({"template": "open", "object": "cube"}, "no slide or hinge"),
        ({"template": "close", "object": "door"}, "as good as shut"),
        ({"template": "put_in", "object": "dish", "target": "cabinet"}, "not hollow"),
        ({"template": "put_on", "object": "cube", "target": "dish"}, "already stands on"),
        ({"template": "push", "object": "dish", "towards": (640, -4000)}, "above the horizon"),
        ({"template": "lift", "object": "cube", "prompt": "Lift the {thing}."}, "Remove its braces"),
    ],
)
def test_a_goal_that_does_not_suit_the_scene_is_refused(stage, goal, words):
    scene = stage(
        cube=(CUBE, 0.5, 0, 0.003), dish=(DISH, 0.5, 0, 0), cabinet=(CABINET, 0.8, 0, 0), door=(DOOR, 0.3, 0, 0)
    )
    with pytest.raises(WmbenchError, match=words):
        build_task(Goal(**goal), scene.scene, scene.camera)


@pytest.mark.parametrize(
    "goal",
    [
        {"template": "put_on"},
        {"template": "put_on", "target": "cube"},
        {"template": "lift", "target": "dish"},
        {"template": "push"},
        {"template": "push", "direction": "left", "towards": (1, 2)},
        {"template": "lift", "name": "Suite"},
    ],
)
def test_a_goal_has_the_keys_of_its_template(goal):
    with pytest.raises(ValidationError):
        Goal(object="cube", **goal)
