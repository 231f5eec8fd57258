"""What a repeat does again, and what it must not."""

import os
import shutil
from pathlib import Path

import cv2
import pytest

import wmbench
from wmbench.inputs.video.decode import read_image
from wmbench.inputs.video.encode import encode_png
from wmbench.scoring.batch import run_all
from wmbench.scoring.results.instrument import check_alike
from wmbench.utils.digests import files_below


def test_a_repeat_does_nothing_and_counts_what_is_stored_at_once(rig, monkeypatch):
    rig.film(0), rig.film(1, frames=2), Path("videos/pick/episode_000000_seed2.mp4").write_text("broken")
    first, told = rig.score(), []
    assert ([row.status for row in first.rows], rig.calls()) == (["scored", "scored", "rejected"], (2, 2))
    written = Path("run/results.jsonl").stat().st_ino
    monkeypatch.setattr("wmbench.utils.digests._content", None)  # no file is hashed again
    (again,) = run_all([rig.prepare()], progress=lambda *counts: told.append(counts), on_done=told.append)
    assert (again, told, rig.calls()) == (first, [(3, 3)], (0, 0))
    assert Path("run/results.jsonl").stat().st_ino == written


def test_changed_videos_give_the_rows_of_a_fresh_run(rig):
    replaced, renamed, deleted, kept = (rig.film(sample, frames=3 + sample) for sample in range(4))
    broken = kept.with_stem("episode_000000_seed4")
    broken.write_text("broken")
    rig.score()
    before = replaced.stat()
    os.utime(rig.film(0, frames=2), ns=(before.st_atime_ns, before.st_mtime_ns))
    renamed.rename(renamed.with_stem("episode_000000_seed7"))
    deleted.unlink()
    kept.rename("videos/pick/episode_0_seed3.mp4"), broken.rename("videos/pick/episode_0_seed4.mp4")
    assert rig.calls() == (4, 4)
    again = rig.score(prune=True)
    assert (rig.calls(), [row.success for row in again.rows]) == ((2, 2), [False, True, False, True])
    assert again.rows == rig.score(out="fresh").rows
    assert sorted(path.name[-1] for path in Path("run/episodes/pick").iterdir()) == ["0", "3", "4", "7"]


def test_only_what_a_change_affects_is_done_again(rig):
    def after(*edit, **more):
        if edit:
            rig.edit(*edit)
        run = rig.score(**more)
        return (*rig.calls(), run.rows[0].success)

    rig.film(0, frames=2)
    assert after() == (1, 1, False)
    assert after("pick.yaml", "holds it", "keeps it") == (0, 0, False)
    assert after("pick.yaml", "[{lifted: item, by: 0.05}, {grasped: item}]", "[{released: item}]") == (0, 1, True)
    assert after("suite.yaml", "mass: 0.025", "mass: 0.03") == (0, 1, True)
    assert after(fragility=1) == (0, 2, True)
    assert after("pick.yaml", "[0, -0.27", "[0, -0.28") == (1, 1, True)
    assert after("suite.yaml", "[390, 390]", "[391, 390]") == (1, 1, True)
    other = rig.suite / "frames/discard_trash.png"
    other.write_bytes(encode_png(cv2.blur(read_image(other), (2, 2))))
    assert after() == (1, 1, True)
    assert after("suite.yaml", "extractor: scripted", "extractor: anchored", out="anchored") == (1, 1, True)
    assert after("suite.yaml", "height: 0.2,", "height: 0.21,", out="anchored") == (1, 1, True)
    (rig.package / "thresholds.json").write_text("{}")
    assert after(out="anchored") == (1, 1, True)


def test_runs_share_actions_but_not_between_weights_or_rates(rig):
    rig.film(0, frames=2)
    Path("weights").write_text("first")
    usual = {"cache": "cache", "weights": "weights"}
    first = rig.score(**usual)
    assert rig.calls() == (1, 1)
    with pytest.raises(wmbench.WmbenchError, match="another engine"):
        rig.score(**usual, engine="other")
    assert (rig.score(**usual, engine="other", out="other").rows, rig.calls()) == (first.rows, (0, 1))
    Path("weights").write_text("second")
    for more in ({}, {"fps": 5, "out": "slow"}, {"cache": False, "out": "alone"}, {"cache": "weights", "out": "bad"}):
        assert (rig.score(**usual | more).rows, rig.calls()) == (first.rows, (1, 1))
    shutil.rmtree("cache")
    moved = wmbench.load_run(Path("other").rename("moved"))
    assert len(wmbench.Actions.load(moved.folder / moved.rows[0].actions).time) == 1


def test_frames_in_a_folder_and_files_beside_it_are_part_of_the_video(rig):
    def outcome():
        row = rig.score(fps=10, hand_tracker="beside").rows[0]
        return row.status, row.success, rig.calls()[0]

    frames = Path("videos/pick/episode_000000")
    frames.mkdir(parents=True)
    for number in range(2):
        (frames / f"{number}.png").write_bytes(encode_png(rig.picture))
    assert [outcome(), outcome()] == [("rejected", False, 1), ("rejected", False, 0)]
    for count, success in ((2, False), (3, True)):
        frames.with_suffix(".txt").write_text(str(count))
        assert [outcome(), outcome()] == [("scored", success, 1), ("scored", success, 0)]
    (frames / "1.png").write_text("broken")
    assert outcome() == ("rejected", False, 0)


def test_passing_trouble_does_not_stick(rig, monkeypatch):
    from wmbench.inputs.video import decode

    video, identify = rig.film(0, frames=2), decode._identify

    def refused(path):
        raise OSError(5, "Input/output error")

    def rewritten(path):
        content = video.read_bytes()
        video.write_bytes(b"")
        try:
            return identify(path)
        finally:
            video.write_bytes(content)

    for out, trouble in (("a", refused), ("b", rewritten)):
        prepared = rig.prepare(out=out)
        with monkeypatch.context() as patch:
            patch.setattr(decode, "_identify", trouble)
            assert run_all([prepared])[0].rows[0].status == "rejected"
        assert rig.score(out=out).rows[0].status == "scored"


@pytest.mark.parametrize("name", ["actions.npz", "record.json"])
def test_a_damaged_episode_is_made_again(rig, name):
    rig.film(0, frames=2)
    first, path = rig.score(), Path("run/episodes/pick/episode_000000_seed0") / name
    whole = path.read_bytes()
    path.write_bytes(whole[:-9])
    assert (rig.score().rows, rig.calls(), path.read_bytes()) == (first.rows, (2, 2), whole)


def test_without_out_an_unfinished_run_goes_on_and_a_finished_one_is_kept(rig):
    def interrupt(done, _):
        if done:
            raise KeyboardInterrupt

    rig.film(0, frames=2), rig.film(1, frames=4)
    with pytest.raises(KeyboardInterrupt):
        run_all([rig.prepare(out=None)], progress=interrupt)
    (folder,) = Path("runs").iterdir()
    with pytest.raises(wmbench.WmbenchError, match="not finished"):
        wmbench.load_run(folder)
    first = rig.score(out=None)
    assert (first.folder, rig.calls()) == (folder, (2, 2))
    second = rig.score(out=None, cache="cache")
    assert (second.rows, rig.calls(), wmbench.load_run(folder)) == (first.rows, (0, 0), first)
    shutil.rmtree(folder)
    assert (second.folder / second.rows[1].actions).is_file()


def test_weights_behind_a_link_count_and_tell_runs_apart(rig):
    rig.film(0, frames=2)
    for folder in ("weights", "store"):
        Path(folder).mkdir()
    for name, target in {"weights/linked": "../store", "store/back": "../weights", "store/self": "."}.items():
        Path(name).symlink_to(target)
    Path("weights/config").touch(), Path("store/net").write_text("first")
    assert files_below(Path("weights")) == [Path("weights/config"), Path("weights/linked/net")]
    first = rig.score(weights="weights", cache="cache")
    Path("store/net").write_text("second")
    second = rig.score(weights="weights", cache="cache", out="second")
    assert rig.calls() == (2, 2)
    with pytest.raises(wmbench.WmbenchError, match="their --weights"):
        check_alike([first, second])
    shutil.copytree("weights", "copy", ignore=shutil.ignore_patterns("back", "self"))
    check_alike([second, rig.score(weights="copy", out="third")])


def test_an_engines_verdicts_are_reused_only_while_it_describes_itself_alike(rig, monkeypatch):
    rig.film(0, frames=2)
    usual = {"out": None, "cache": "cache"}
    first, _ = rig.score(**usual), rig.calls()
    monkeypatch.setenv("SOLVER", "another")
    second = rig.score(**usual)
    assert rig.calls() == (0, 1)
    with pytest.raises(wmbench.WmbenchError, match="engine's own solver"):
        check_alike([first, second])
    for out in (None, None, "run", "run"):
        assert (rig.score(engine="silent", cache="cache", out=out).rows, rig.calls()) == (first.rows, (0, 1))


def test_an_engine_is_asked_anew_when_logs_are_executed_again(rig, monkeypatch, write_log):
    write_log(Path("logs/pick/episode_000000.json"), "pick")
    for solver, executed in (("one", 1), ("one", 0), ("another", 1)):
        monkeypatch.setenv("SOLVER", solver)
        wmbench.execute("logs", rig.suite, tasks=["pick"], engine="counted", out="run")
        assert rig.calls() == (0, executed)


def test_an_unfinished_run_of_an_engine_that_says_nothing_goes_on(rig):
    def interrupt(done, _):
        if done:
            raise KeyboardInterrupt

    rig.film(0, frames=2), rig.film(1, frames=2)
    with pytest.raises(KeyboardInterrupt):
        run_all([rig.prepare(engine="silent")], progress=interrupt)
    rig.score(engine="silent")
    assert rig.calls() == (2, 2)
