import gc
import json
import os
import shutil
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
import yaml

from retarget.trackers import model_files
from wmbench.cli.main import main
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.locate import suite_file
from wmbench.render.gl import open_context
from wmbench.scoring.pipeline import kept_extractors
from wmbench.sim.physx.backends import PHYSX
from wmbench.synthetic.demo.script import scripted_actions
from wmbench.utils.errors import WmbenchError

# Found on import, since the `cli` fixture hides the user's own cache and settings.
HAND_MODELS = model_files.named_folder() or model_files.cache_folder()


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks torch and all else that the tests import


def pytest_runtest_setup(item):
    if item.get_closest_marker("real_data") and not os.environ.get("WMBENCH_TEST_DATA"):
        pytest.skip("WMBENCH_TEST_DATA does not name the folder of real clips and logs")
    if item.get_closest_marker("blender") and not os.environ.get("WMBENCH_BLENDER_PYTHON"):
        pytest.skip("Blender is not installed; docs/tracing.md says how")
    if item.get_closest_marker("physx") and not PHYSX.installed():
        pytest.skip("ovphysx is not installed; `make test PHYSX=1` installs it")
    if item.get_closest_marker("gl"):
        try:
            open_context(16, 16).free()
        except WmbenchError as error:
            pytest.skip(str(error))


@pytest.fixture(scope="session", autouse=True)
def no_shared_cache(tmp_path_factory):
    """No test takes actions from another, or leaves any in the user's cache, or quotes the user's calibrations.

    None downloads a robot's model.
    """
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MENAGERIE_ROOT", str(Path(os.environ.get("WMBENCH_TEST_DATA", "none"), "menagerie").resolve()))
        patch.setenv("WMBENCH_CACHE", "off")
        patch.setenv("WMBENCH_CALIBRATIONS", str(tmp_path_factory.mktemp("calibrations")))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(autouse=True)
def no_kept_extractors():
    """No test gets an extractor that another has loaded, and perhaps patched."""
    kept_extractors.load_once.cache_clear()


@pytest.fixture(scope="session")
def data():
    return Path(os.environ["WMBENCH_TEST_DATA"]).resolve()


@pytest.fixture(scope="session")
def hand_models():
    """The folder of MediaPipe's real models, fetched once into the user's cache. Give it to `cli` as --hand-models."""
    try:
        model_files.fetch_models(HAND_MODELS)
    except (WmbenchError, OSError) as error:
        pytest.skip(str(error))
    return HAND_MODELS.resolve()


@pytest.fixture(scope="session")
def demo_suite():
    return load_suite("demo")


@pytest.fixture(scope="session")
def robot_suite():
    return load_suite("robowm-robot")


@pytest.fixture(scope="session")
def varied_episode(tmp_path_factory):
    """Gives the first layout of a task of varied-robot, without distractors and in the plain room."""

    @cache
    def load(task):
        source, folder = suite_file("varied-robot").parent, tmp_path_factory.mktemp(task)
        header, content = (yaml.safe_load((source / f"{name}.yaml").read_text()) for name in ("suite", task))
        content["vary"] = {"episodes": 1, "objects": content["vary"]["objects"]}
        (folder / "suite.yaml").write_text(yaml.safe_dump(header | {"tasks": [task], "vary": {}}, sort_keys=False))
        (folder / f"{task}.yaml").write_text(yaml.safe_dump(content, sort_keys=False))
        return load_suite(folder).episodes[0]

    return load


@pytest.fixture
def own_suite(demo_suite, tmp_path):
    """A copy of the demo suite that a test may edit."""
    return shutil.copytree(demo_suite.folder, tmp_path / "own suite")


@pytest.fixture(scope="session")
def write_log(demo_suite):
    """Writes the joint log of the scripted motion for a task of the demo suite."""

    def write(path, task, cheat=None):
        actions = scripted_actions(demo_suite.episode(task, 0).scene, cheat)
        rows = [
            [*joints[0], gap[0] / 2, gap[0] / 2] for joints, gap in zip(actions.joints, actions.gripper, strict=True)
        ]
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        return path

    return write


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs the command line in an empty folder, with no assets or models in the environment or the cache."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WMBENCH_ASSETS", raising=False)
    monkeypatch.delenv(model_files.VARIABLE, raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("COLUMNS", "160")

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def edit_tabletop(tmp_path_factory):
    """Copies the example of docs/variation.md with one layout a task, and replaces texts in its files."""

    def edit(changes=()):
        folder = tmp_path_factory.mktemp("examples")
        examples = Path(__file__).parents[1] / "docs/examples"
        shutil.copytree(examples, folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("frames"))
        files = {path: path.read_text() for path in folder.glob("tabletop/*.yaml")}
        for old, new in {"layouts: 4": "layouts: 1", **dict(changes)}.items():
            assert any(old in text for text in files.values()), old
            files = {path: text.replace(old, new) for path, text in files.items()}
        for path, text in files.items():
            path.write_text(text)
        return folder / "tabletop"

    return edit
