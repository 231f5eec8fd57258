import json

import pytest

pytestmark = pytest.mark.real_data


def test_inputs_corrects_a_prompt_that_calls_a_cup_a_cube_and_says_so(cli, data, robot_suite, tmp_path):
    tasks = ("--task", "pick", "--task", "discard_trash", "--task", "put_on_plate")
    outcome = cli("inputs", "--suite", "robowm-robot", "--assets", data / "robowm", *tasks, "--out", "in")
    assert outcome.out.count("Corrected the prompt") == 3
    rows = [json.loads(line) for line in (tmp_path / "in/manifest.jsonl").read_text().splitlines()]
    for row in rows:
        item = robot_suite.episode(row["task"], row["episode"]).scene.bodies["item"]
        assert ("cube" in row["prompt"]) == (item.kind == "cube"), row
    assert sum("white cube" in row.get("published_prompt", "") for row in rows) == 3
