from dataclasses import replace

import numpy as np
import pytest

from wmbench.core.geometry import transform
from wmbench.synthetic.audit import initial_state
from wmbench.synthetic.audit.checks import check_episode
from wmbench.synthetic.audit.energy import check_energy
from wmbench.synthetic.audit.penetration import check_tunnelling


def at(model, x, y=0.0, **rest):
    return {"model": model, "at": [x, y], **rest}


def moving(rollout, **paths):
    """The rollout, with objects at other positions (T, 3)."""
    return replace(rollout, world_from_body=rollout.world_from_body | {n: transform(p) for n, p in paths.items()})


def test_a_leaking_cup_is_found_beside_a_tight_one(make_bench):
    cups = {"tight": at("cup", 0.7, 0.2), "cracked": at("cracked_cup", 0.7, -0.2)}
    bench = make_bench(objects=cups | {f"in_{cup}": {"model": "water", "in": cup} for cup in cups})
    (flaw,) = initial_state.check_leaks(bench.idle.rollout)
    assert flaw.check == "leak"
    assert "leaves 'cracked'" in flaw.message


@pytest.mark.parametrize(
    ("objects", "words"),
    [
        ({"other": at("cube", 0.54)}, "'item' is 10.0 mm inside 'other'"),
        ({"item": at("cube", 0.52, raised=-0.004)}, "'item' is 4.0 mm inside 'table'"),
        ({"post": at("post", 0.52, 0.08)}, "the arm is"),
        ({"post": at("post", 0.8), "other": at("post", 0.84)}, "'other' is 10.0 mm inside 'post'"),
    ],
)
def test_what_starts_inside_something_is_found(make_bench, objects, words):
    (flaw,) = initial_state.check_overlaps(make_bench(objects=objects).scene)
    assert words in flaw.message


def test_a_falling_object_does_not_rest_but_gains_no_energy(make_bench):
    bench = make_bench(objects={"item": at("cube", 0.7, raised=0.2)})
    assert [(flaw.check, flaw.message) for flaw, _ in check_episode(bench)] == [
        ("rest", "With no action 'item' moves by 200 mm.")
    ]


def test_a_goal_that_comes_true_by_itself_and_a_free_step_are_found(make_bench):
    bench = make_bench(objects={"item": at("cube", 0.7, raised=0.1)}, goal={"touching": ["item", "table"]})
    assert "true with no action" in next(initial_state.check_free_goal(bench.idle.rollout, bench.task)).message
    task = replace(make_bench().task, steps={"down": bench.task.goal})
    assert "step 'down'" in next(initial_state.check_free_goal(bench.idle.rollout, task)).message


def test_an_object_that_is_shot_out_of_the_table_gains_energy(make_bench):
    (flaw,) = check_energy(make_bench(objects={"item": at("cube", 0.7, raised=-0.012)}).idle.rollout)
    assert "'item' gains" in flaw.message


@pytest.mark.parametrize("hollow", ["tray", "cup"])
def test_going_through_a_wall_is_told_from_going_over_it(make_bench, hollow):
    idle = make_bench(objects={"hollow": at(hollow, 0.7)}).idle.rollout
    count, height = len(idle.time), {"tray": 0.202, "cup": 0.24}[hollow]
    through = np.linspace([0.52, 0, height], [0.7, 0, height], count)
    over = through + np.minimum(np.sin(np.linspace(0, np.pi, count)) * 2, 0.1)[:, None] * (0, 0, 1)
    assert [flaw.message for flaw in check_tunnelling(moving(idle, item=through))] == [
        "'item' passes into or through 'hollow'."
    ]
    assert list(check_tunnelling(moving(idle, item=over))) == []
