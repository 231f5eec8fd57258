import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

import wmbench
from wmbench.analysis.ranking.world_ranking import rank_in_worlds
from wmbench.inputs.video.decode import open_video
from wmbench.synthetic.demo.clips import Cheat, clip_of
from wmbench.synthetic.demo.script import scripted_actions

RATE, CHUNK = 5, 4


class Replay:
    """A policy that takes the demo's motion, or one that closes beside the cube."""

    control, rate, cameras, width = "joint_position", RATE, (), 320

    def __init__(self, suite, cheat=None):
        actions = scripted_actions(suite.episode("pick", 0).scene, cheat)
        rows = np.searchsorted(actions.time[:-1], np.arange(1, RATE * actions.time[-1] + 2 * CHUNK) / RATE)
        self.rows, self.seen = np.column_stack([actions.joints[rows, 0], actions.gripper[rows]]), []
        self.steps = len(rows) // CHUNK * CHUNK - 1

    def __call__(self, observation):
        self.seen.append(observation)
        return self.rows[observation["step"] :][:CHUNK]


class Optimist:
    """A world model that plays the demo's successful clip, whatever it is told."""

    def __init__(self):
        self.frames, self.given = list(open_video(clip_of("pick", 0).path).frames()), []

    def reset(self):
        self.shown = 0

    def __call__(self, frame, actions):
        self.given.append((frame, actions))
        self.shown += CHUNK
        return [
            self.frames[min(index, len(self.frames) - 1)] for index in range(self.shown - CHUNK + 1, self.shown + 1)
        ]


@pytest.fixture(scope="module")
def imagined(demo_suite, tmp_path_factory):
    policy, world = Replay(demo_suite, Cheat(offset=(-0.04, 0.0, 0.0))), Optimist()
    call = {
        "tasks": ["pick"],
        "cameras": [],
        "max_steps": policy.steps,
        "out": tmp_path_factory.mktemp("world") / "run",
    }
    return wmbench.run_in_world(policy, world, demo_suite, **call), policy, world


def test_an_imagined_success_stands_beside_the_failure_of_its_actions(imagined):
    run, policy, world = imagined
    (row,) = run.rows
    assert (row.model, row.apparent_success, row.success) == ("Replay in Optimist", True, False)
    assert row.notes["imagined_progress"] == 5 and row.notes["executed_progress"] == row.notes["direct_progress"] < 3
    assert f"parts from the twin at {row.notes['parted_at']:.1f} s" in row.appearance
    (_, first), (frame, second), *_, (_, last) = world.given
    assert np.array_equal(frame, world.frames[CHUNK]) and np.array_equal(first.joints[-1], second.joints[0])
    assert policy.seen[1]["agent_pos"][:-1] == pytest.approx(first.joints[-1], abs=1e-6)
    assert len(last.time) == CHUNK + 1 and np.array_equal(last.joints[-1], last.joints[-2])
    assert not wmbench.verify(run.folder)[0].problems


@pytest.mark.gl
def test_the_simulator_stands_in_without_parting_and_says_what_it_is(demo_suite, tmp_path):
    policy = Replay(demo_suite)
    call = {"tasks": ["pick"], "cameras": ["main"], "max_steps": policy.steps, "out": tmp_path / "run"}
    (row,) = wmbench.run_in_world(policy, "simulator", demo_suite, **call).rows
    assert row.model == "Replay in simulator (stand-in)" and row.success and "parted_at" not in row.notes
    assert row.notes["imagined_progress"] == row.notes["direct_progress"] == 5
    direct = next(one for one in policy.seen[::-1] if one["step"] == CHUNK)
    assert np.array_equal(policy.seen[1]["pixels"]["main"], direct["pixels"]["main"])


def test_a_broken_world_model_is_not_held_against_the_policy(demo_suite, tmp_path):
    policy, call = Replay(demo_suite), {"cameras": [], "max_steps": 4, "out": tmp_path / "run"}

    def gives_nan(frame, actions):
        return np.full((5, 8, 8, 3), np.nan)

    run = wmbench.run_in_world(policy, gives_nan, demo_suite, tasks=["pick"], **call)
    assert (run.rows[0].status, run.rows[0].failure.mode) == ("error", "world_failed")
    assert "no episode has a result" in wmbench.rank_policies(run.folder)["worlds"][0]["conclusion"]
    call["out"] = tmp_path / "other"
    with pytest.raises(wmbench.WmbenchError, match=r"3 episodes in a row.*ZeroDivisionError"):
        wmbench.run_in_world(policy, lambda *_: 1 / 0, demo_suite, **call)
    with pytest.raises(wmbench.WmbenchError, match="module:function, simulator"):
        wmbench.run_in_world(policy, "simulater", demo_suite, **call)


def with_outcomes(run, name, imagined, direct, episodes=10):
    """Copy a run, with so many of its episodes done in the video and in the twin."""
    rows = [
        replace(
            run.rows[0],
            episode=number,
            model=name,
            notes={
                "imagined_progress": 5 if number < imagined else 1,
                **dict.fromkeys(("executed_progress", "direct_progress"), 5 if number < direct else 1),
            },
        )
        for number in range(episodes)
    ]
    return replace(run, info=run.info | {"settings": run.info["settings"] | {"model": name}}, rows=tuple(rows))


@pytest.mark.parametrize(
    ("shown", "spearman", "mmrv", "words"),
    [
        ((10, 7, 4, 0), 1, 0, "as the twin does"),
        ((7, 10, 4, 0), 0.8, 0.1, "otherwise than the twin does"),
        ((10, 10, 10, 10), None, None, "cannot rank these policies: it shows a success in every episode"),
        ((10, 10, 10, 9), None, None, "cannot rank these policies: the progress that it shows differs no more"),
    ],
)
def test_the_rankings_are_compared_unless_the_world_model_has_none(imagined, shown, spearman, mmrv, words):
    runs = [with_outcomes(imagined[0], str(real), seen, real) for seen, real in zip(shown, (8, 6, 3, 1), strict=True)]
    (world,) = rank_in_worlds(runs)
    assert words in world["conclusion"] and [one["policy"] for one in world["policies"]] == ["8", "6", "3", "1"]
    assert (world["agreement"][0]["spearman"], world["agreement"][0]["mmrv"]) == pytest.approx((spearman, mmrv))


def test_the_report_and_the_command_say_that_an_optimist_cannot_rank(cli, imagined, tmp_path):
    for name in ("a", "b", "<c>"):
        info = shutil.copytree(imagined[0].folder, tmp_path / name) / "run.json"
        info.write_text(info.read_text().replace('"Replay in', f'"{name} in'))
    page = wmbench.write_report(["a", "b", "<c>"], out="report.html")
    assert "Optimist cannot rank these policies" in page.read_text() and "<c>" not in page.read_text()
    assert len(list(tmp_path.glob("report_files/*.mp4"))) == 1
    assert not json.loads(cli("policy", "rank", "a", "b", "<c>", "--json", "--out", "t.csv").out)["worlds"][0]["ranks"]
