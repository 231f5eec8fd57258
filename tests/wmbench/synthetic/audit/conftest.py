import pytest
import yaml

from wmbench.inputs.suite.load import load_suite
from wmbench.synthetic.audit.trials import EpisodeAudit

CAMERA = {"size": [64, 36], "focal": [39, 39], "centre": [32, 18], "position": [0.92, 0.85, 0.66]}
CUP = {"shape": "vessel", "height": 0.08, "radii": [0.018, 0.018], "wall": 0.011, "floor": 0.037}
SUITE = {
    "format": 1,
    "table": {"height": 0.2, "x": [0.2, 1.1], "y": [-0.5, 0.6]},
    "cameras": {"side": CAMERA | {"quat": [-0.18781, 0.24282, 0.75281, -0.58228]}},
    "models": {
        "cube": {"mass": 0.03, "parts": [{"shape": "box", "size": [0.03, 0.03, 0.03]}]},
        "slab": {"mass": 0.3, "parts": [{"shape": "box", "size": [0.15, 0.15, 0.03]}]},
        "tile": {"mass": 0.1, "parts": [{"shape": "box", "size": [0.07, 0.07, 0.03]}]},
        "post": {"mass": 1, "fixed": True, "parts": [{"shape": "box", "size": [0.05, 0.05, 0.3]}]},
        "tray": {"mass": 0.3, "parts": [{"shape": "crate", "size": [0.12, 0.12, 0.03], "wall": 0.004}]},
        "cup": {"mass": 0.1, "parts": [CUP]},
        # Where two bands of so thick a wall meet, they leave a slit that is wider than a drop.
        "cracked_cup": {"mass": 0.1, "parts": [CUP | {"radii": [0.018] * 3}]},
        "water": {"mass": 0.0015, "liquid": {"particles": 20}},
    },
}
TASK = {
    "format": 1,
    "camera": "side",
    "steps": [{"contact": {"touching": ["gripper", "item"]}}],
    "goal": {"all": [{"lifted": "item", "by": 0.05}, {"grasped": "item"}]},
    "episodes": [{"number": 0, "first_frame": "0.png", "prompt": "Go.", "joints": [0, -0.1, 0, -2.2, 0, 2.1, 0.785]}],
}


@pytest.fixture
def make_suite(tmp_path):
    """Writes a suite. A task is given by how it differs from lifting a cube, with no expert."""

    def make(name="mine", /, **tasks):
        (folder := tmp_path / name).mkdir(exist_ok=True)
        (folder / "suite.yaml").write_text(yaml.safe_dump(SUITE | {"name": name, "tasks": list(tasks)}))
        for task, content in tasks.items():
            objects = {"item": {"model": "cube", "at": [0.52, 0]}} | content.get("objects", {})
            (folder / f"{task}.yaml").write_text(yaml.safe_dump(TASK | content | {"name": task, "objects": objects}))
        return folder

    return make


@pytest.fixture
def make_bench(make_suite):
    return lambda **task: EpisodeAudit(load_suite(make_suite(task=task)).episodes[0])
