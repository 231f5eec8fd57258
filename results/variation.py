"""Measure the example suite of docs/variation.md. Usage: python -m results.variation baselines|captions|sheet FOLDER

FOLDER keeps the runs and datasets, so that a second call repeats little.
"""

import random
import shutil
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image, ImageDraw

import wmbench
from wmbench.inputs.suite.instructions import named_objects
from wmbench.synthetic.datasets.export import write_demos
from wmbench.synthetic.filming.settings import FilmSettings

EXAMPLE = Path(__file__).parents[1] / "docs/examples/tabletop"
LAYOUTS = 24
RIGID = ("pick", "pick_cube", "put_on_plate", "discard_trash", "put_in_box", "stack_cups", "push_button", "push")
RIGID += ("pull", "open_drawer", "close_drawer", "put_in_drawer")
TILE = (400, 225)  # px


def edit_example(folder: Path, changes: dict[str, str]) -> Path:
    """Copy the example, with some words of its files replaced."""
    shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("frames"))
    for path in folder.glob("*.yaml"):
        text = path.read_text()
        for old, new in changes.items():
            text = text.replace(old, new)
        path.write_text(text)
    return folder


def baselines(folder: Path) -> None:
    """Run the blind baseline on the example, and the others too on more layouts with all factors at once."""
    changes = {"one_at_a_time: true": "one_at_a_time: false", "layouts: 4": f"episodes: {LAYOUTS}"}
    together = edit_example(folder / "together", changes)
    for kind, suite in [("blind", EXAMPLE), *((kind, together) for kind in ("blind", "still", "random", "expert"))]:
        summary = wmbench.baseline(kind, suite, out=folder / f"{suite.name}-{kind}").summary
        counts = {name: f"{task['successes']}/{task['rows']}" for name, task in summary["tasks"].items()}
        print(suite.name, kind, counts, summary["instructions"], flush=True)


def plant_swaps(dataset: Path, out: Path, seed: int) -> None:
    """Copy a dataset, and give each episode the caption of one that asks for something else, often of its task."""
    shutil.copytree(dataset, out, dirs_exist_ok=True)
    suite, (listing,) = wmbench.load_suite(out / "wmbench/suite"), out.glob("meta/episodes/*/*.parquet")
    table, draw = pq.read_table(listing), random.Random(seed)
    rows = table.to_pylist()
    episodes = [suite.episode(row["wmbench/task"], row["wmbench/episode"]) for row in rows]
    asks = [(one.task.name, [one.nouns[name] for name in named_objects(one.task.goal)]) for one in episodes]
    texts = []
    for index, own in enumerate(asks):
        others = [at for at, ask in enumerate(asks) if ask != own and rows[at]["tasks"] != rows[index]["tasks"]]
        alike = [at for at in others if asks[at][0] == own[0] and index % 2 == 0]
        texts.append(rows[draw.choice(alike or others)]["tasks"])
    pq.write_table(table.set_column(table.column_names.index("tasks"), "tasks", pa.array(texts)), listing)
    numbers = {row["task"]: row["task_index"] for row in pq.read_table(out / "meta/tasks.parquet").to_pylist()}
    for path in out.glob("data/*/*.parquet"):
        data = pq.read_table(path)
        column = pa.array([numbers[texts[index][0]] for index in data["episode_index"].to_pylist()])
        pq.write_table(data.set_column(data.column_names.index("task_index"), "task_index", column), path)


def captions(folder: Path) -> None:
    """Check two exports as they are, and with every caption swapped. Three in ten demonstrations fail."""
    fixed_view = {f"  {factor}: true\n": "" for factor in ("one_at_a_time", "room", "light", "camera")}
    exports = {
        "sim-robot": ("sim-robot", RIGID, 3),
        "tabletop": (edit_example(folder / "one-room", fixed_view), (), 16),
    }
    for name, (suite, tasks, episodes) in exports.items():
        clean, planted = folder / f"{name}-demos", folder / f"{name}-swapped"
        if not (clean / "meta/info.json").exists():
            write_demos(suite, clean, episodes=episodes, failures=0.3, tasks=tasks, film=FilmSettings(64, 10))
        plant_swaps(clean, planted, seed=0)
        for dataset in (clean, planted):
            found = wmbench.check_captions(dataset)
            reasons = Counter(one["reason"].partition(":")[0] for one in found["episodes"])
            print(dataset.name, found["counts"], dict(reasons), flush=True)


def sheet(folder: Path) -> None:
    """Draw one layout under each factor, and others with all factors at once."""
    together = edit_example(folder / "sheet/tabletop", {"one_at_a_time: true": "one_at_a_time: false"})
    hands = shutil.copytree(f"{EXAMPLE}-human", folder / "sheet/human", dirs_exist_ok=True)
    episodes = wmbench.load_suite(EXAMPLE).select(["put_on_plate"])[:6]
    episodes += [*wmbench.load_suite(together).episodes[2:8:2], *wmbench.load_suite(hands).episodes[8:11]]
    tiles = []
    for episode in episodes:
        small = replace(episode, camera=episode.camera.resized(*(2 * side for side in TILE)))
        tile = Image.fromarray(wmbench.first_frame(small, episode.actor)).reduce(2)
        ImageDraw.Draw(tile).text((6, 4), episode.factor, font_size=15, stroke_width=2, stroke_fill="black")
        tiles.append(np.asarray(tile))
    rows = [np.hstack(tiles[first : first + 3]) for first in range(0, len(tiles), 3)]
    Image.fromarray(np.vstack(rows)).save(folder / "variation.jpg", quality=85)


if __name__ == "__main__":
    {"baselines": baselines, "captions": captions, "sheet": sheet}[sys.argv[1]](Path(sys.argv[2]))
