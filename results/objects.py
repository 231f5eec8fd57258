"""Print the table of placements.md on objects from files.

python -m results.objects ASSETS WORK [TASK ...]    # ASSETS is LIBERO's folder of that name
"""

import sys
from pathlib import Path

import yaml

from wmbench.core.judge.verdict import judge
from wmbench.inputs import plugins
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.locate import SUITE_FILE, built_in_suites
from wmbench.synthetic.experts.execution import solve

MODELS = """
mug:
  mass: 0.25
  parts:
    - shape: mesh
      file: ASSETS/turbosquid_objects/red_coffee_mug/red_coffee_mug.obj
      height: 0.1
      regions: {handle: [[0.025, -0.02, 0], [0.1, 0.02, 0.2]]}
ball: {mass: 0.02, colour: [0.2, 0.8, 0.2], parts: [{shape: sphere, radius: 0.015}]}
cabinet: {mass: 5, parts: [{shape: mesh, file: ASSETS/articulated_objects/wooden_cabinet.xml}]}
microwave: {mass: 5, parts: [{shape: mesh, file: ASSETS/articulated_objects/microwave.xml}]}
flap:
  mass: 0.2
  hinge: {axis: [0, -1, 0], pivot: [0.05, 0, 0.02], range: [0, 1.5]}
  parts: [{shape: box, size: [0.01, 0.2, 0.15], at: [0.05, 0, 0.02]}]
"""
TASKS = """
carry:
  objects: {mug: {model: mug, at: [0.5, 0]}, ball: {model: ball, at: [0.485, 0], raised: 0.02}}
  goal: [{lifted: mug, by: 0.05}, {grasped: mug}, {upright: mug, within: 0.3}, {inside: [ball, mug]}]
  expert: [{grasp: mug, part: handle}, {lift: mug}]
fill:
  objects: {mug: {model: mug, at: [0.5, 0]}, ball: {model: ball, at: [0.45, -0.15]}}
  goal: [{inside: [ball, mug]}, {resting_on: [ball, mug]}, {released: ball}, {upright: mug, within: 0.1}]
  expert: [{grasp: ball}, {put: ball, to: mug}]
pull:
  objects: {desk: {model: cabinet, at: [0.7, 0], yaw: -1.57}}
  goal: [{joint: desk_top_level, within: [-0.16, -0.08]}, {joint: desk_middle_level, within: [-0.01, 0.01]}]
  expert: [{drag: desk_top_level, to: -0.11}]
shut:
  objects: {oven: {model: microwave, at: [0.7, 0], yaw: -1.57, joint: -0.6}}
  goal: [{joint: oven_microjoint, within: [-0.1, 0]}]
  expert: [{push: oven_microjoint, to: -0.02}]
tilt:
  objects: {flap: {model: flap, at: [0.5, 0]}}
  goal: [{joint: flap, within: [0.4, 0.8]}]
  expert: [{drag: flap, to: 0.6}]
"""


def write_suite(assets: Path, folder: Path) -> None:
    """Put the objects on the table of sim-robot."""
    given, tasks = yaml.safe_load((built_in_suites()["sim-robot"] / SUITE_FILE).read_text()), yaml.safe_load(TASKS)
    header = {key: given[key] for key in ("format", "table", "arms", "cameras")}
    header |= {"name": "files", "tasks": list(tasks), "models": yaml.safe_load(MODELS.replace("ASSETS", str(assets)))}
    folder.mkdir(parents=True, exist_ok=True)
    (folder / SUITE_FILE).write_text(yaml.safe_dump(header))
    for name, task in tasks.items():
        task |= {"format": 1, "name": name, "camera": next(iter(given["cameras"])), "arms": list(given["arms"])[:1]}
        task |= {"episodes": [{"number": 0}], "steps": [{"first": task["goal"][0]}]}
        (folder / f"{name}.yaml").write_text(yaml.safe_dump(task | {"goal": {"all": task["goal"], "hold": 0.5}}))


if __name__ == "__main__":
    assets, work, *chosen = sys.argv[1:]
    write_suite(Path(assets).resolve(), Path(work))
    for episode in load_suite(work).episodes:
        if episode.task.name in (chosen or [episode.task.name]):
            done = solve(episode)
            again = plugins.load("engine", "physx")().execute(episode.scene, done.actions, episode.task.settle)
            print(
                f"| {episode.task.name} | {done.verdict.success} | {judge(again, episode.task).success} |", flush=True
            )
