"""Compare the verdicts of twins made from frame 0 with those of the validation twins.

Usage: python -m results.photo_verdicts DATA OUT [TASK...]

The marks are in results/photo_hints. The validation twins' verdicts are those of the shipped calibrations.
"""

import csv
import json
import re
import sys
from pathlib import Path

import numpy as np
import yaml

import wmbench
from real2sim.photo.command import make_suite
from real2sim.photo.twin import Twin
from wmbench.scoring import ceilings
from wmbench.utils.errors import WmbenchError

HINTS = Path(__file__).with_name("photo_hints")


def read_shipped() -> dict[str, bool]:
    records = [json.loads(path.read_text()) for path in Path(ceilings.__file__).parent.glob("shipped/*/*.json")]
    return {video["task"]: video["success"] for record in records for video in record["videos"]}


def copy_goal(reference: Path, task: str, twin: Twin, file: Path) -> None:
    """Give a robot's twin the validation twin's goal, with the names of its own objects. Both are in the base frame."""
    theirs = wmbench.load_suite(reference).select([task])[0].scene.bodies
    source = yaml.safe_load((reference / f"{task}.yaml").read_text())

    def rename(found: re.Match[str]) -> str:
        place = theirs[found[0]].pose()[:3, 3]
        return min(twin.objects, key=lambda name: np.linalg.norm(twin.scene.bodies[name].pose()[:3, 3] - place))

    rules = re.sub(rf"\b({'|'.join(theirs)})\b", rename, json.dumps({key: source[key] for key in ("steps", "goal")}))
    file.write_text(yaml.safe_dump(yaml.safe_load(file.read_text()) | json.loads(rules)))


def score_twin(reference: Path, task: str, out: Path) -> tuple[bool | None, str]:
    video = next((reference / "videos" / task).iterdir())
    try:
        twin = make_suite(video, out / "suite", HINTS / f"{task}.yaml")
    except WmbenchError as error:
        return None, str(error)
    (name,) = wmbench.load_suite(out / "suite").tasks
    if twin.camera_source == "robot":
        copy_goal(reference, task, twin, out / "suite" / f"{name}.yaml")
    (row,) = wmbench.score(video, out / "suite", tasks=[name], episode=0, out=out / "run").rows
    sigma = max(one.position_sigma for one in twin.objects.values())
    said = [f"{twin.camera_source}, {1000 * sigma:.0f} mm.", *twin.warnings, row.failure.message if row.failure else ""]
    return row.success if row.status == "scored" else None, " ".join(said)


def main(data: Path, out: Path, tasks: list[str]) -> None:
    shipped, same = read_shipped(), []
    for labels in sorted(data.glob("validation/*/expected.csv")):
        for clip in csv.DictReader(labels.read_text().splitlines()):
            if clip["expected"] != "unclear" and (not tasks or clip["task"] in tasks):
                task = clip["task"]
                success, remarks = score_twin(labels.with_name(clip["suite"]), task, out / task)
                same.append(success == shipped[task])
                print(
                    f"{task}: labelled {clip['expected']}, twin {shipped[task]}, photo {success}; {remarks}", flush=True
                )
    print(f"{sum(same)} of {len(same)} verdicts are the same.")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
