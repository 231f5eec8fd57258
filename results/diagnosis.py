"""Write diagnosis.md: the modes that wmbench names for scripted clips with planted faults, and for real successes.

python results/diagnosis.py --seed 1 --work WORK --data DATA, where DATA holds robowm/, real_robot/ and real_hand/
"""

import argparse
import os
from pathlib import Path

from planted.generate import generate
from planted.stage import STAGES
from planted.tables import Outcome, page

import wmbench
from wmbench.scoring.results.row import Row

REAL = {"robowm-robot": "real_robot", "robowm-human": "real_hand"}
GENERATED = "wan"  # in the name of the one clip among them that a model made, which is no success


def score_planted(seed: int, work: Path, tracks: list[str], jobs: int) -> list[Outcome]:
    labels, outcomes = generate(seed, work), []
    for stage in (stage for stage in STAGES if stage.track in tracks):
        folder, tracker = work / stage.track, "keypoints" if stage.hand else None
        run = wmbench.score(folder / "videos", folder / "suite", out=folder / "run", hand_tracker=tracker, jobs=jobs)
        rows = {row.episode: row for row in run.rows}
        outcomes += [Outcome(label, rows[label.episode]) for label in labels if label.track == stage.track]
    return outcomes


def score_real(data: Path, work: Path, jobs: int) -> list[Row]:
    runs = (
        wmbench.score(data / folder, suite, assets=data / "robowm", out=work / folder, jobs=jobs)
        for suite, folder in REAL.items()
    )
    return [row for run in runs for row in run.rows if row.source and GENERATED not in Path(row.source).name]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    tracks = [stage.track for stage in STAGES]
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--work", type=Path, required=True, help="keeps the clips and the runs, for the next call")
    parser.add_argument("--data", type=Path, default=os.environ.get("WMBENCH_TEST_DATA"), help="the real clips")
    parser.add_argument("--out", type=Path, default=Path(__file__).with_suffix(".md"))
    parser.add_argument("--track", choices=tracks, help="score only this one")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--no-score", action="store_true", help="only make the clips")
    call = parser.parse_args()
    if call.no_score:
        generate(call.seed, call.work)
        return
    outcomes = score_planted(call.seed, call.work, [call.track] if call.track else tracks, call.jobs)
    call.out.write_text(page(call.seed, outcomes, score_real(call.data, call.work, call.jobs) if call.data else None))
    print(f"Wrote {call.out}")


if __name__ == "__main__":
    main()
