"""Fetching with the real pip, set up to look only in a local folder that holds a small wheel."""

import hashlib
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from retarget.trackers import model_files
from retarget.trackers.choose import open_tracker
from wmbench import WmbenchError
from wmbench.inputs import plugins
from wmbench.utils.errors import NotFetchedError

CONTENTS = (b"palm", b"landmarks")


@pytest.fixture
def wheel(cli, tmp_path, monkeypatch):
    """Writes the wheel that pip will find."""
    hashes = [hashlib.sha256(content).hexdigest() for content in CONTENTS]
    files = [file._replace(sha256=digest) for file, digest in zip(model_files.FILES, hashes, strict=True)]
    monkeypatch.setattr(model_files, "FILES", files)
    (tmp_path / "wheels").mkdir()
    for name, value in {"CONFIG_FILE": os.devnull, "NO_INDEX": "1", "FIND_LINKS": str(tmp_path / "wheels")}.items():
        monkeypatch.setenv(f"PIP_{name}", value)

    def write(contents=CONTENTS):
        path = tmp_path / "wheels/mediapipe-0.10.21-cp312-cp312-manylinux_2_28_x86_64.whl"
        with zipfile.ZipFile(path, "w") as archive:
            metadata = "Metadata-Version: 2.1\nName: mediapipe\nVersion: 0.10.21\nRequires-Dist: numpy<2\n"
            archive.writestr("mediapipe-0.10.21.dist-info/METADATA", metadata)
            archive.writestr("mediapipe-0.10.21.dist-info/WHEEL", "Wheel-Version: 1.0\n")
            for file, content in zip(files, contents, strict=True):
                archive.writestr(file.member, content)
        return path

    return write


def fill(folder):
    folder.mkdir(parents=True)
    for file, content in zip(model_files.FILES, CONTENTS, strict=True):
        (folder / file.name).write_bytes(content)
    return tuple(folder / file.name for file in model_files.FILES)


def test_a_damaged_cache_is_mended_by_several_at_once_and_then_needs_no_pip(cli, wheel):
    path = wheel()
    palm, landmarks = fill(model_files.cache_folder())
    palm.write_bytes(b"pa")
    landmarks.unlink()
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(model_files.find_models, [None, None])) == [(palm, landmarks)] * 2
    assert (palm.read_bytes(), landmarks.read_bytes(), len(list(palm.parent.iterdir()))) == (*CONTENTS, 2)
    path.unlink()
    assert "Already" in cli("hands", "fetch").out


@pytest.mark.parametrize(
    ("contents", "message"), [(None, "pip cannot download"), ((b"palm", b"other"), "has the wrong sha256")]
)
def test_a_failed_fetch_says_why_and_leaves_nothing(cli, wheel, tmp_path, contents, message):
    if contents:
        wheel(contents)
    outcome = cli("hands", "fetch", "--out", "models")
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert message in outcome.err
    assert not (tmp_path / "models").exists()


def test_nothing_is_fetched_offline_or_without_pip(cli, wheel, monkeypatch):
    wheel()
    with plugins.offline(), pytest.raises(NotFetchedError):
        model_files.find_models()
    monkeypatch.setattr(model_files, "PathFinder", SimpleNamespace(find_spec=lambda name: None))
    monkeypatch.setenv("PATH", "")
    assert "needs pip" in cli("hands", "fetch").err


def test_a_named_folder_is_checked_and_never_changed(cli, wheel, tmp_path, monkeypatch):
    wheel()
    palm, landmarks = fill(tmp_path / "mine")
    monkeypatch.setenv(model_files.VARIABLE, str(tmp_path / "mine"))
    assert model_files.find_models() == model_files.find_models_near(tmp_path) == (palm, landmarks)
    with pytest.raises(NotFetchedError, match="no folder"):
        model_files.find_models(tmp_path / "typo")
    landmarks.unlink()
    with pytest.raises(NotFetchedError, match=f"lacks {landmarks.name}"):
        model_files.find_models()
    palm.write_bytes(b"mine")
    with pytest.raises(WmbenchError, match=f"{palm.name} is damaged"):
        model_files.find_models()
    assert (cli("hands", "fetch").status, palm.read_bytes()) == (2, b"mine")
    assert not model_files.cache_folder().exists()


def test_an_unknown_tracker_lists_the_choices():
    with pytest.raises(WmbenchError, match="hamer, keypoints, mediapipe"):
        open_tracker("wilor")
