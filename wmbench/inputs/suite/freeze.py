"""The script that freezes the drawn scenes of `varied-robot`, which `varied-human` shares.

Run `python -m wmbench.inputs.suite.freeze`. It leaves a task alone while its ranges and objects' sizes stay.
"""

from __future__ import annotations

from pathlib import Path

from wmbench.inputs.robots.load import load_robot
from wmbench.inputs.suite.load import make_stage
from wmbench.inputs.suite.locate import read_header, suite_file
from wmbench.inputs.suite.schema import FORMAT_VERSION, TaskFile
from wmbench.inputs.suite.vary.episodes import draw_scenes
from wmbench.inputs.suite.vary.frozen import frozen_path, read_frozen, write_frozen
from wmbench.inputs.suite.vary.stage import Stage
from wmbench.utils.yaml_file import find_yaml, read_yaml

SUITE = "varied-robot"


def find_unfrozen(suite: str | Path) -> dict[Path, Stage]:
    """Find the tasks whose frozen scenes are missing or out of date, by the files that should hold them."""
    header, source = read_header(suite_file(suite))
    robot = load_robot(header.robot, source.parent)
    files = (read_yaml(find_yaml(source.parent, name), TaskFile, FORMAT_VERSION) for name in header.tasks)
    stages = {frozen_path(source.parent, one): one for one in (make_stage(header, file, robot) for file in files)}
    return {path: stage for path, stage in stages.items() if not read_frozen(path, stage)}


def freeze(suite: str | Path) -> list[Path]:
    """Draw and write the scenes of the tasks that `find_unfrozen` finds, and return their files."""
    stages = find_unfrozen(suite)
    for path, stage in stages.items():
        write_frozen(path, stage, draw_scenes(stage))
    return list(stages)


if __name__ == "__main__":
    print(*freeze(SUITE), sep="\n")
