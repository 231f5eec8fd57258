import subprocess

import pytest

from wmbench.inputs.suite.fetch import HAND_FOLDER


@pytest.fixture
def origin(tmp_path):
    """A repository's URL, and its first commit of two."""
    folder = tmp_path / "origin"

    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
        return subprocess.check_output(["git", "-C", folder, *identity, *arguments], text=True).strip()

    commits = []
    for content in ("pinned", "later"):
        for name in ("wm_inputs/pick/a.txt", "GT/pick/b.json", f"{HAND_FOLDER}/c.txt", "big/scene.usd"):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(f"{content} {name[-5:]}")
        git("init", "-q")
        git("config", "uploadpack.allowFilter", "true")
        git("add", ".")
        git("commit", "-qm", content)
        commits.append(git("rev-parse", "--short", "HEAD"))
    return folder.as_uri(), commits[0]


def test_fetch_makes_a_sparse_clone_at_the_commit_and_can_be_repeated(cli, origin, tmp_path, monkeypatch):
    monkeypatch.setenv("WMBENCH_ASSETS", str(tmp_path / "clone"))
    assert cli("fetch", "--url", origin[0], "--commit", origin[1]).status == 0
    assert (tmp_path / "clone/wm_inputs/pick/a.txt").read_text() == "pinned a.txt"
    assert (tmp_path / "clone/GT/pick/b.json").exists()
    assert (tmp_path / "clone" / HAND_FOLDER / "c.txt").read_text() == "pinned c.txt"
    assert not (tmp_path / "clone/big").exists()
    assert "Already" in cli("fetch", "--url", origin[0], "--commit", origin[1]).out


@pytest.mark.parametrize(("path", "commit"), [("", "0123abc"), ("-gone", "HEAD")])
def test_a_failed_fetch_leaves_nothing(cli, origin, tmp_path, path, commit):
    outcome = cli("fetch", "--url", origin[0] + path, "--commit", commit, "--out", "new/clone")
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert list((tmp_path / "new").iterdir()) == []


def test_fetch_does_not_touch_a_folder_in_use(cli, origin, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/notes.txt").write_text("keep")
    assert cli("fetch", "--url", origin[0], "--commit", origin[1], "--out", "mine").status == 2
    assert [path.name for path in (tmp_path / "mine").iterdir()] == ["notes.txt"]


def test_a_clone_that_the_user_made_sparse_is_left_alone(cli, origin, tmp_path):
    subprocess.run(["git", "clone", "-q", origin[0], "mine"], check=True)
    subprocess.run(["git", "-C", "mine", "sparse-checkout", "set", "--cone", "wm_inputs", "GT"], check=True)
    outcome = cli("fetch", "--url", origin[0], "--commit", "HEAD", "--out", "mine")
    assert outcome.status == 0
    assert f"lacks {HAND_FOLDER}" in outcome.err
    assert not (tmp_path / "mine/third_party").exists()
