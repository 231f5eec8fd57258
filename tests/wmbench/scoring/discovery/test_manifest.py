import csv
import io
import json
import random
import unicodedata

import pytest

from wmbench import WmbenchError
from wmbench.scoring.config import ScoreConfig
from wmbench.scoring.plan import make_plan
from wmbench.utils import csv_reader

HEADER = "video,task,episode\n"


@pytest.fixture
def read(tmp_path, robot_suite):
    for name in ("a.mp4", "b.mp4", "c.npy", unicodedata.normalize("NFD", "vidéos/é, 3.mp4")):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()

    def listing(text, name="list.csv", encoding="utf-8", logs=False, tasks=(), episode=None, model=None):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return make_plan(
            tmp_path / name, robot_suite, ScoreConfig(logs=logs, model=model, tasks=tasks, episode=episode)
        ).listing()

    return listing


def matched(listing):
    keys = ("task", "episode", "sample", "fps")
    return {unicodedata.normalize("NFC", one["source"]): tuple(map(one.get, keys)) for one in listing["matched"]}


def test_a_manifest_means_the_same_however_it_was_saved(read):
    truth = {
        "a.mp4": ("pick", 7, 0, None),
        "c.npy": ("push_button", 0, 2, 12.5),
        "vidéos/é, 3.mp4": ("put_on_plate", 3, 1, None),
    }
    random_ = random.Random(0)
    for _ in range(60):
        case, number = random_.choice([str, str.upper, str.title]), random_.choice([int, float, "{:03d}".format])
        columns = [random_.choice(["video", "path", "file"]), "task", "episode", random_.choice(["sample", "seed"])]
        header, slash = [case(column) for column in (*columns, "fps", "notes")], random_.choice("/\\")
        rows = [
            [path.replace("/", slash), case(task.replace("_", " ")), number(episode), number(sample), fps, "x; y"]
            for path, (task, episode, sample, fps) in random_.sample(list(truth.items()), 3)
        ]
        order, end = random_.sample(range(6), 6), random_.choice(["\n", "\r\n"])
        if random_.random() < 0.3:
            name, text = "list.jsonl", "".join(json.dumps({header[n]: row[n] for n in order}) + end * 2 for row in rows)
        else:
            name, buffer, delimiter = "list.csv", io.StringIO(), random_.choice(",;\t")
            above = random_.choice([[], [["Videos of run 3"], []], [["Results", *[""] * 5]]])
            table = [["" if row[n] is None else f"{row[n]} " for n in order] for row in (header, *rows)]
            csv.writer(buffer, delimiter=delimiter, lineterminator=end).writerows([*above, *table, [""] * 6])
            text = buffer.getvalue().replace(".0 ", ",0 ") if delimiter == ";" else buffer.getvalue()
        assert matched(read(text, name, random_.choice(["utf-8", "utf-8-sig", "utf-16"]))) == truth, text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no header"),
        ("a.mp4,pick,3\n", "has no header"),
        (HEADER, "lists no files"),
        ("video,path,task,episode\n", "line 1: both `video` and `path`"),
        ("video,episode\na.mp4,3\n", "line 2: it names no task"),
        (HEADER + "\na.mp4,pik,3\n", "line 3: There is no robowm-robot task 'pik'. Did you mean 'pick'"),
        (HEADER + "a.mp4,pick,10\n", "line 2: pick has no episode 10"),
        (HEADER + "a.mp4,pick,3.5\n", "line 2: the episode is '3.5'"),
        (HEADER + "a.mp4,pick,1.000\n", "line 2: the episode is '1.000'"),
        (HEADER + "a.mp4,pick,-1\n", "line 2: the episode is '-1'"),
        (HEADER + "a.mp4,pick\n", "line 2: the episode is ''"),
        (HEADER + "a.mp4,pick,3,5\n", "line 2: it has more cells"),
        (HEADER + "a.mp4,pick,3\nb.mp4,pick,3\n", "line 3: pick episode 3, sample 0 is on line 2 too"),
        (HEADER + "a.mp4,pick,3\n./a.mp4,pick,4\n", "line 3: ./a.mp4 is another episode's file on line 2"),
        (HEADER + "https://videos.invalid/a.mp4,pick,3\n", "line 2: https://videos.invalid/a.mp4 is a URL"),
        (HEADER + "C:\\videos\\a.mp4,pick,3\n", "line 2: C:\\videos\\a.mp4 is a path on a Windows machine"),
        ("video,task,episode,fps\nc.npy,pick,3,0\n", "line 2: The fps must lie between"),
        ("video,task,episode,fps\nc.npy,pick,3,1.000\n", "line 2: the fps is '1.000'"),
        ("video,task,episode,model\na.mp4,pick,3,wan\nb.mp4,pick,4,Wan\n", "line 3: the model is 'Wan' here"),
        ("video,task,episode,suite\na.mp4,push_button,3,robowm-human\n", "line 2: it is for the suite robowm-human"),
        ('{"video": "a.mp4", "task": "pick", "episode": 3', "line 1: it is not complete JSON"),
        ('{"video": "a.mp4", "task": "pick", "episode": true}', "line 1: `episode` is neither"),
        ('{"video": "a.mp4", "task": "pick", "episode": 3, "episode": 4}', "line 1: both"),
        ('{"video": "a.mp4", "task": "pick", "episode": 3, "format_version": 2}', "line 1: it was written by a newer"),
        ('{"video": ' + "[" * 100_000, "line 1: it is not complete JSON"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_mistake_is_named_with_its_line(read, tmp_path, text, message):
    name = "list.jsonl" if text.startswith("{") else "list.csv"
    with pytest.raises(WmbenchError) as error:
        read(text, name)
    assert str(error.value).startswith(str(tmp_path / name))
    assert message in str(error.value)


def test_a_listed_file_that_is_absent_is_missing_and_its_sample_is_owed(read):
    rows = "a.mp4,0,1\ngone.mp4,0,2\n,1,1\n"
    listing = read(f"video,episode,seed\n{rows}", tasks=["close_drawer"])
    assert (list(matched(listing)), len(listing["missing"])) == (["a.mp4"], 3)
    assert listing["missing"][0]["source"] == "gone.mp4"
    assert "gone.mp4. Its paths are relative" in read(HEADER + "gone.mp4,pick,3")["refusal"]


def test_a_model_column_works_as_models_in_names_do(read):
    text = "video,task,episode,model\na.mp4,pick,3,veo\nb.mp4,pick,3,wan\n"
    assert "Give --model: veo, wan" in read(text)["refusal"]
    listing = read(text, model="wan")
    assert (list(matched(listing)), listing["left_out"]) == (["b.mp4"], ["a.mp4"])


def test_a_manifest_of_logs_is_told_from_a_log(read):
    one = {"logs": True, "tasks": ["pick"], "episode": 3}
    assert list(matched(read(HEADER + "c.npy,pick,3\na.mp4,pick,4\n", **one))) == ["c.npy"]
    assert list(matched(read("[0, 0, 0, -2, 0, 2, 0, 0.04, 0.04]\n", "log.jsonl", **one))) == ["log.jsonl"]


def test_a_huge_manifest_is_refused(read, monkeypatch):
    monkeypatch.setattr(csv_reader, "LARGEST_TABLE", 100)
    with pytest.raises(WmbenchError, match="limit"):
        read(HEADER + "a.mp4,pick,3\n" * 10)


@pytest.mark.parametrize("indent", [None, 2])
def test_one_json_list_is_a_manifest_too(read, indent):
    rows = [{"video": "a.mp4", "task": "pick", "episode": 3}, {"video": "b.mp4", "task": "push", "episode": 1}]
    text = json.dumps(rows, indent=indent)
    assert matched(read(text, "list.json")) == {"a.mp4": ("pick", 3, 0, None), "b.mp4": ("push", 1, 0, None)}
    with pytest.raises(WmbenchError, match=f"line {7 if indent else 1}: .*no episode 99"):
        read(text.replace(": 1", ": 99"), "list.json")
    with pytest.raises(WmbenchError, match="not complete JSON"):
        read(text[:-1], "list.json")
