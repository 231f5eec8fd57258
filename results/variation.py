"""Measure the varied suites. Usage: python -m results.variation blind|others|captions|sheet FOLDER [TASK ...]

FOLDER keeps the runs and datasets, so that a second call repeats little. `--episodes N` makes a smaller sample.
"""

import argparse
import random
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image, ImageDraw

import wmbench
from wmbench.inputs.suite.instructions import named_objects
from wmbench.scoring.ceilings import floors
from wmbench.synthetic.datasets.export import write_demos
from wmbench.synthetic.filming.settings import FilmSettings

EXAMPLE = Path(__file__).parents[1] / "docs/examples/tabletop"
SUITE = "varied-robot"
RIGID = ("pick", "pick_cube", "put_on_plate", "discard_trash", "put_in_box", "stack_cups", "push_button", "push")
RIGID += ("pull", "open_drawer", "close_drawer", "put_in_drawer")
TILE = (400, 225)  # px


def edit_suite(source: Path, folder: Path, changes: dict[str, str]) -> Path:
    """Copy a suite, with some words of its files replaced."""
    shutil.copytree(source, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("frames", "drawn"))
    for path in folder.glob("*.yaml"):
        text = path.read_text()
        for old, new in changes.items():
            text = text.replace(old, new)
        path.write_text(text)
    return folder


def blind(folder: Path, tasks: list[str]) -> None:
    """Run the blind baseline on every episode of `tasks`, or of all, and ship it as the floor."""
    suite = wmbench.load_suite(SUITE)
    run = wmbench.baseline("blind", suite, tasks=tasks, out=folder / "blind")
    floors.write_floor(floors.path_of(suite.scenes_sha256), run)
    print_counts("blind", run.summary)


def others(folder: Path, tasks: list[str], episodes: int) -> None:
    """Run the baselines that need no expert on each task's first `episodes`."""
    suite = wmbench.load_suite(SUITE)
    subset = [(one.task.name, one.number) for one in suite.select(tasks) if one.number < episodes]
    for kind in ("still", "random"):
        print_counts(kind, wmbench.baseline(kind, suite, subset=subset, out=folder / f"{kind}-{episodes}").summary)


def print_counts(kind: str, summary: dict[str, Any]) -> None:
    counts = {name: f"{task['successes']}/{task['rows']}" for name, task in summary["tasks"].items()}
    print(kind, counts, summary["instructions"], flush=True)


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


def captions(folder: Path, tasks: list[str], episodes: int) -> None:
    """Check an export as it is, and with every caption swapped. Three in ten demonstrations fail.

    The check reads no picture, so all are filmed small and in one room.
    """
    clean, planted = folder / f"demos-{episodes}", folder / f"swapped-{episodes}"
    if not (clean / "meta/info.json").exists():
        one_room = {f"{factor}: true": f"{factor}: false" for factor in ("room", "light", "camera")}
        suite = edit_suite(wmbench.load_suite(SUITE).folder, folder / "one-room", one_room)
        write_demos(suite, clean, episodes=episodes, failures=0.3, tasks=tasks or RIGID, film=FilmSettings(64, 10))
    plant_swaps(clean, planted, seed=0)
    for dataset in (clean, planted):
        found = wmbench.check_captions(dataset)
        reasons = Counter(one["reason"].partition(":")[0] for one in found["episodes"])
        print(dataset.name, found["counts"], dict(reasons), flush=True)


def sheet(folder: Path) -> None:
    """Draw one layout under each factor, and others with all factors at once."""
    together = edit_suite(EXAMPLE, folder / "sheet/tabletop", {"one_at_a_time: true": "one_at_a_time: false"})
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
    parser = argparse.ArgumentParser()
    parser.add_argument("what", choices=("blind", "others", "captions", "sheet"))
    parser.add_argument("folder", type=Path)
    parser.add_argument("tasks", nargs="*")
    parser.add_argument("--episodes", type=int, default=8)
    given = parser.parse_args()
    if given.what == "sheet":
        sheet(given.folder)
    elif given.what == "blind":
        blind(given.folder, given.tasks)
    else:
        {"others": others, "captions": captions}[given.what](given.folder, given.tasks, given.episodes)
