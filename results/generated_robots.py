"""Print the table of accuracy.md: labelled generated videos, and their successes spoiled in four ways.

python -m results.generated_robots LABELLED WORK
"""

import sys
from pathlib import Path

from tests.real.generated_robots import measure

if __name__ == "__main__":
    print("| Videos | Cases | Pass |\n|---|---|---|")
    for group, found in measure(Path(sys.argv[1]), Path(sys.argv[2]), ("pass", "fail", "unclear")).items():
        print(f"| {group} | {len(found)} | {', '.join(case for case in found if found[case]) or 0} |")
