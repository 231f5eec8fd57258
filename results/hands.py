"""Print the verdicts of accuracy.md on the real hand clips: as they are, squeezed, and spoiled.

python -m results.hands CLIPS CLONE
"""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from tests.real.hand_clips import EVENTS, IN_DEPTH, open_take


def measure(clips: Path, clone: Path, task: str) -> dict[str, bool]:
    take = open_take(clips, clone, task)
    return {"as it is": take.succeeds(), "squeezed into 5 s": take.succeeds_squeezed()} | take.spoiled(IN_DEPTH)


def print_table(rows: dict[str, dict[str, bool]]) -> None:
    words, columns = {True: "passes", False: "fails", None: ""}, list(max(rows.values(), key=len))
    print(f"| Clip | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for name, row in rows.items():
        print(f"| {name} | {' | '.join(words[row.get(column)] for column in columns)} |")


def main(clips: Path, clone: Path) -> None:
    with ProcessPoolExecutor() as pool:
        results = list(pool.map(measure, [clips] * len(EVENTS), [clone] * len(EVENTS), EVENTS))
    print_table(dict(zip(EVENTS, results, strict=True)))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
