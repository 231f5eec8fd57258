"""Print the table of placements.md on objects from files.

python -m results.objects ASSETS WORK [TASK ...]    # ASSETS is robosuite/models/assets, of the robosuite package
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
bread: {mass: 0.05, parts: [{shape: mesh, file: ASSETS/objects/bread.xml}]}
nut: {mass: 0.1, parts: [{shape: mesh, file: ASSETS/objects/round-nut.xml}]}
milk: {mass: 0.2, parts: [{shape: mesh, file: ASSETS/objects/meshes/milk.obj}]}
can: {mass: 0.1, parts: [{shape: mesh, file: ASSETS/objects/meshes/can.stl}]}
door: {mass: 5, parts: [{shape: mesh, file: ASSETS/objects/door.xml}]}
flap:
  mass: 0.2
  hinge: {axis: [0, -1, 0], pivot: [0.05, 0, 0.02], range: [0, 1.5]}
  parts: [{shape: box, size: [0.01, 0.2, 0.15], at: [0.05, 0, 0.02]}]
"""
TASKS = """
bread: &lift
  objects: {item: {model: bread, at: [0.5, 0]}}
  goal: [{lifted: item, by: 0.05}, {grasped: item}]
  expert: [{grasp: item}, {lift: item}]
nut: {<<: *lift, objects: {item: {model: nut, at: [0.5, 0]}}}
milk: {<<: *lift, objects: {item: {model: milk, at: [0.5, 0]}}}
can: {<<: *lift, objects: {item: {model: can, at: [0.5, 0]}}}
shut:
  objects: {door: {model: door, at: [0.8, 0], yaw: -1.57, joint: 0.35}}
  goal: [{joint: door_hinge, within: [0, 0.1]}]
  expert: [{push: door_hinge, to: 0.02}]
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
