"""A caption is judged by what the demonstration's motion does."""

import json
import shutil

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import wmbench
from wmbench.synthetic.captions.meanings import CaptionReader
from wmbench.synthetic.datasets.export import write_demos
from wmbench.synthetic.filming.settings import FilmSettings

PLAIN = {f"  {name}: true\n": "" for name in ("one_at_a_time", "room", "light", "start", "camera")}


@pytest.fixture(scope="module")
def suite(edit_tabletop):
    return wmbench.load_suite(edit_tabletop(PLAIN))


def test_a_caption_is_read_in_any_of_the_wordings_whatever_its_case(suite):
    reader, episode = CaptionReader(suite), suite.episode("pick", 0)
    item, other = episode.nouns["item"], episode.nouns["other"]
    goals = {
        f"  LIFT the {item}": [episode.task.goal],
        f"The hand picks up the {other} and holds it ten centimetres above the table.": [episode.task.other],
        f"Put the {item} on the pink plate.": [],
    }
    assert {text: [task.goal for task in reader.read(text, episode).tasks] for text in goals} == goals
    assert not any(reader.read(text, episode).known for text in ("", f"Grab the {item}.", "Lift the .* cube"))


@pytest.mark.gl
def test_swapped_captions_are_found_in_a_success_and_in_a_failure(cli, suite, tmp_path):
    write_demos(suite.folder, tmp_path / "demos", episodes=2, failures=0.3, tasks=["pick"], film=FilmSettings(64, 5))
    clean = cli("captions", "demos", "--json", "--jobs", 1)
    assert (clean.status, [one["verdict"] for one in json.loads(clean.out)["episodes"]]) == (0, ["right", "attempted"])

    path = tmp_path / "demos/meta/tasks.parquet"
    texts = pq.read_table(path)["task"].to_pylist()
    pq.write_table(pa.table({"task_index": [1, 0], "task": texts}), path)
    swapped = cli("captions", "demos", "--jobs", 1)
    assert (swapped.status, "2 wrong" in swapped.out, "does this instead" in swapped.out) == (1, True, True), swapped

    shutil.rmtree(tmp_path / "demos/wmbench")
    assert "which has its scenes" in cli("captions", "demos").err
