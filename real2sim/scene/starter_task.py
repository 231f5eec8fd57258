"""The first task of a captured scene, which its owner then edits."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from wmbench.core.scene.scene import Body
from wmbench.inputs.suite.load import load_suite
from wmbench.synthetic.experts.execution import NoExpertError, solve
from wmbench.utils.files import write_text

NAME = "my_task"
MOST_TRIED = 4  # objects
_HEAD = """\
# objects.png shows the names. Put your own `prompt`, `steps`, `goal` and `expert` in place of this example,
# and run `wmbench audit`. docs/reference/formats.md lists the conditions.
format: 1
name: {name}
camera: front
arms: [arm]
objects:
{objects}episodes: [{{number: 0}}]

"""
_LIFT = """\
prompt: The {{actor}} picks up the {name} and holds it above the table. The camera does not move.
steps:
  - contact: {{touching: [gripper, {name}]}}
  - grasp: {{grasped: {name}}}
  - lift: {{lifted: {name}, by: 0.05}}
goal: {{all: [{{lifted: {name}, by: 0.05}}, {{grasped: {name}}}], hold: 0.5}}
"""
_PUSH = """\
prompt: The {{actor}} pushes the {name} ten centimetres {words}. The camera does not move.
steps:
  - contact: {{touching: [gripper, {name}]}}
  - move: &moved {{moved: {name}, along: [{x}, {y}, 0], by: 0.05}}
goal:
  all:
    - *moved
    - {{upright: {name}, within: 0.3}}
    - touching: [{name}, table]
    - not: {{ever: {{lifted: {name}, by: 0.03, hold: 0.3}}}}
    - handled: {name}
  hold: 0.5
"""
_WAYS = {"away from its base": (1, 0), "to its left": (0, 1), "to its right": (0, -1)}


def write_task(folder: Path, bodies: Mapping[str, Body]) -> Path:
    """Write the first example that the expert solves, or else one with no expert, beside the suite file."""
    path = folder / f"{NAME}.yaml"
    head = _HEAD.format(name=NAME, objects="".join(_format_object(name, body) for name, body in bodies.items()))
    examples = list(_list_examples(sorted(bodies, key=lambda name: np.ptp(bodies[name].model.bounds(), axis=0).prod())))
    for rules, expert in examples:
        write_text(path, f"{head}{rules}expert: {expert}\n")
        try:
            verdict = solve(load_suite(folder).episodes[0]).verdict
        except NoExpertError:
            continue
        if verdict.success and verdict.progress == 1:
            return path
    write_text(path, head + examples[0][0])
    return path


def _format_object(name: str, body: Body) -> str:
    (cosine, _, _, x), (sine, _, _, y) = body.world_from_body[:2]
    return f"  {name}: {{model: {name}, at: [{x:.4f}, {y:.4f}], yaw: {np.arctan2(sine, cosine):.3f}}}\n"


def _list_examples(names: list[str]) -> Iterator[tuple[str, Any]]:
    for name in names[:MOST_TRIED]:
        if not name.startswith("thing"):
            yield _LIFT.format(name=name), f"[{{grasp: {name}}}, {{lift: {name}}}]"
    for name in names[:MOST_TRIED]:
        for words, (x, y) in _WAYS.items():
            yield _PUSH.format(name=name, words=words, x=x, y=y), f"[{{push: {name}, by: [{0.1 * x:g}, {0.1 * y:g}]}}]"
