"""The text of diagnosis.md."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from planted.generate import CONTROL, MODES, Label
from planted.puppet import PIXEL_NOISE, POINT_NOISE
from wmbench.scoring.results.row import Row

PASSED, REJECTED = "passed", "rejected"
ACCUSATIONS = ("distorted", "moved_untouched")
DEVELOPMENT_SEED = 0

INTRODUCTION = """\
# Failure diagnosis

Each of these {clips} clips is scripted and rendered, with one planted fault or none. None comes from a video model.
They are scored from their files by `wmbench.score`.
{use}

```
python results/diagnosis.py --seed {seed} --work WORK --data DATA
```

- A label is what was planted. The true script is executed first, and is drawn again unless it fails in the planted
  way. That check runs no extractor and no diagnosis. The generator is in [`planted/`](planted).
- Robot clips show the arm as the inverse dynamics model's training renders do, so they say nothing of the gap to
  real video.
- **Hand clips bypass the neural hand detector.** A hand of capsules is drawn, and its true keypoints are read from a
  file, with {pixels:g} px and {millimetres:g} mm of independent noise.
  A real tracker's errors last longer, above all where fingers are hidden.
- `two_hands` and `out_of_reach` are planted on the hand track only: the robot track reads one arm, and a filmed arm is
  within its own reach. A warp alone need not fail a task, so the fingers of a `distorted` clip also miss.
"""


@dataclass(frozen=True)
class Outcome:
    label: Label
    row: Row

    @property
    def named(self) -> str:
        """The failure's mode, or else what became of the clip."""
        if self.row.status != "scored":
            return self.row.status
        return self.row.failure.mode if self.row.failure else PASSED

    @property
    def right(self) -> bool:
        return self.named == (PASSED if self.label.mode == CONTROL else self.label.mode)


def page(seed: int, outcomes: Sequence[Outcome], real: Sequence[Row] | None) -> str:
    use = f"The diagnosis was developed on the clips of seed {DEVELOPMENT_SEED}"
    use += ", which these are." if seed == DEVELOPMENT_SEED else f"; these are of seed {seed}, from the same generator."
    noise = {"pixels": PIXEL_NOISE, "millimetres": 1000 * POINT_NOISE}
    sections = (_accuracy(outcomes), _confusion(outcomes), _wrong(outcomes), _real(real))
    return "\n".join([INTRODUCTION.format(clips=len(outcomes), seed=seed, use=use, **noise), *sections])


def accusations(row: Row) -> list[str]:
    said = (*getattr(row, "flags", ()), row.failure and row.failure.mode)
    return [mode for mode in ACCUSATIONS if mode in said]


def _accuracy(outcomes: Sequence[Outcome]) -> str:
    tracks = dict.fromkeys(outcome.label.track for outcome in outcomes)
    groups = {track: [o for o in outcomes if o.label.track == track] for track in tracks} | {"both": outcomes}
    rows = []
    for track, group in groups.items():
        faulty, controls = ([o for o in group if (o.label.mode == CONTROL) == clean] for clean in (False, True))
        failed = [o for o in faulty if o.row.status == "scored" and not o.row.success]
        right, passed = sum(o.right for o in faulty), sum(o.named == PASSED for o in faulty)
        unscored = len(faulty) - len(failed) - passed
        clean = f"{sum(o.right for o in controls)}/{len(controls)}", sum(bool(accusations(o.row)) for o in controls)
        rows.append([track, _share(right, len(faulty)), passed, unscored, _share(right, len(failed)), *clean])
    head = ["Track", "Right mode", "Passed despite the fault", "Not scored", "Right, of those that failed"]
    return "## Accuracy\n\n" + _table([*head, "Fault-free clips that pass", "Fault-free clips flagged"], rows)


def _confusion(outcomes: Sequence[Outcome]) -> str:
    counts = Counter((outcome.label.mode, outcome.named) for outcome in outcomes)
    others = sorted({named for _, named in counts} - {*MODES, PASSED, REJECTED})
    columns = {mode: number for number, mode in enumerate(MODES, 1)} | {n: n for n in (*others, PASSED, REJECTED)}
    rows = []
    for mode in (*MODES, CONTROL):
        cells = {named: counts[mode, named] or "" for named in columns}
        if cells[expected := mode if mode in MODES else PASSED]:
            cells[expected] = f"**{cells[expected]}**"
        rows.append([f"{columns.get(mode, '')} `{mode}`".strip(), *cells.values()])
    text = "Rows are what was planted. Columns are what wmbench named, by the rows' numbers."
    return f"## Confusion\n\n{text}\n\n" + _table(["Planted", *columns.values()], rows)


def _wrong(outcomes: Sequence[Outcome]) -> str:
    rows = [
        [
            f"{o.label.track} `{o.label.task}` {o.label.episode}",
            f"`{o.label.mode}`: {o.label.shows}",
            o.named,
            _said(o.row),
        ]
        for o in outcomes
        if not o.right
    ]
    return "## The wrong ones\n\n" + (_table(["Clip", "Planted", "Named", "Its sentence"], rows) if rows else "None.\n")


def _real(rows: Sequence[Row] | None) -> str:
    if rows is None:
        return "## Real successes\n\nNot measured: no `--data` was given.\n"
    flagged = sum(bool(accusations(row)) for row in rows)
    text = (
        f"{flagged} of {len(rows)} are flagged as `distorted` or `moved_untouched`. The clips are RoboWM-Bench's "
        "(Feng Jiang and co-authors, arXiv:2604.19092), and are not held out. The default tracker reads the hands."
    )
    cells = [
        [
            f"{r.suite} `{r.task}` {r.episode}",
            r.failure.mode if r.failure else PASSED,
            ", ".join(accusations(r)),
            _said(r),
        ]
        for r in rows
    ]
    return f"## Real successes\n\n{text}\n\n" + _table(["Clip", "Outcome", "Flagged as", "Its sentence"], cells)


def _said(row: Row) -> str:
    return row.failure.message.replace("|", "\\|") if row.failure else ""


def _share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.1%})" if whole else "0/0"


def _table(head: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    lines = [f"| {' | '.join(map(str, cells))} |" for cells in (head, *rows)]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]]) + "\n"
