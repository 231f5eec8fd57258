import json

import pytest

STATUSES = {"1": "scored", "0": "scored", "f": "scored", "m": "missing", "p": "missing", "r": "rejected", "e": "error"}


@pytest.fixture
def make_run(tmp_path):
    """Writes a run folder as release 0.1.0 does. Each task is a word for each episode, with a letter for each sample.

    1 succeeds, 0 only touches, f is a fragile success; m, r and e are missing, rejected and error. A dot has no row.
    An m is a file that a manifest lists, and a p is a missing row that only pads an episode.
    """

    def make(model, tasks, folder=None, suite="arms", extractor="idm", said=None, **info):
        folder = tmp_path / (folder or f"{suite}-{len(list(tmp_path.iterdir()))}")
        rows = [
            {
                **{"model": model, "suite": suite, "task": task, "episode": episode, "sample": sample},
                "status": STATUSES[letter],
                "steps": {"contact": 1.0 if letter in "10f" else None, "lift": 2.0 if letter in "1f" else None},
                "success": letter in "1f",
                "progress": {"1": 1.0, "f": 1.0, "0": 0.5}.get(letter, 0.0),
                "reference_success": letter in "10f",
                "source": None if letter == "p" else f"{task}_{episode}_seed{sample}.mp4",
                "example": task == "example",
                **({"fragile": True} if letter == "f" else {}),
            }
            for task, words in tasks.items()
            for episode, word in enumerate(words.split())
            for sample, letter in enumerate(word)
            if letter != "."
        ]
        described = {"name": extractor, "weights_sha256": "a" * 64, "device": "cpu", "ceiling": "5/6 real ones pass."}
        described |= {"ceiling_counts": {"successes": 5, "trials": 6}}
        content = {
            "format_version": 1,
            "settings": {
                "model": model,
                "suite": suite,
                "input": "/videos",
                "engine": "mujoco",
                "extractor": extractor,
            },
            "suite_sha256": suite,
            "extractor": extractor and described | (said or {}),
            "omitted_tasks": [],
            "versions": {"mujoco": "4.2.0"},
        }
        content["settings"] |= info.pop("settings", {})
        folder.mkdir(parents=True)
        (folder / "run.json").write_text(json.dumps(content | info))
        (folder / "results.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return folder

    return make
