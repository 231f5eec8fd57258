"""Print the tables of accuracy.md on generated video: spoiled copies, the times of contacts, and the error of a path.

python -m results.generated_hands DATA
"""

import sys
from pathlib import Path

import numpy as np

from results.hands import print_table
from tests.real import generated_hands as clips


def main(data: Path) -> None:
    cases, verdicts = clips.cases_of(data), {}
    print("| Clip | Contacts read, s | Labelled grasp, release | Right |\n|---|---|---|---|")
    for name, label in clips.labels_of(data)["generated"].items():
        if label["kind"] != "grasp":
            continue
        take = clips.open_take(data, name) if name in cases else None
        times = clips.contact_times(*((take.reading(), take.clip.time) if take else clips.without_twin(data, label)))
        shown = ", ".join(f"{start:.2f} to {f'{end:.2f}' if end else 'the end'}" for start, end in times)
        print(f"| {name} | {shown} | {clips.windows(label)} | {clips.timed_rightly(times, label)} |", flush=True)
        if take and cases[name]["expected"] == "pass":
            verdicts[name] = {"as it is": take.succeeds()} | take.spoiled()
    print_table(verdicts)
    print("RMS error across and along the line of sight, m:", np.sqrt(np.nanmean(clips.path_errors(data) ** 2, axis=0)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
