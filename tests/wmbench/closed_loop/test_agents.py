import json
import re
from dataclasses import replace

import anyio
import numpy as np
import pytest
from mcp import Client

import wmbench
from wmbench.closed_loop.agents import motions
from wmbench.closed_loop.agents.agent_run import AgentConfig, AgentRun
from wmbench.closed_loop.agents.attempt import Attempt
from wmbench.closed_loop.agents.tools import Move
from wmbench.closed_loop.cameras import Cameras
from wmbench.core.geometry import transform
from wmbench.inputs.suite.subsets import Subset
from wmbench.scoring.results.source_video import stored_episode

from . import scripted


@pytest.mark.gl
def test_a_client_of_the_sdk_solves_a_task_and_its_mistakes_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr("mcp.client.stdio.PROCESS_TERMINATION_TIMEOUT", 60)  # s; the machine may be busy

    async def play():
        options = ("--subset", "pick_cube:0-4", "--budget", "90", "--width", "320")
        async with Client(scripted.server(tmp_path / "run", *options)) as client:
            assert [tool.name for tool in (await client.list_tools()).tools] == [
                "look",
                "move",
                "grip",
                "wait",
                "finish",
            ]
            await scripted.pick_cube(client)
            await scripted.pick_cube(client, lift=False)
            await client.call_tool("wait", {"seconds": 60})
            assert (await client.call_tool("grip", {"opening": "close"})).is_error
            await client.call_tool("finish")
            await client.call_tool("move", {"z": -0.05, "relative": True})

    anyio.run(play)
    run = wmbench.load_run(tmp_path / "run")
    solved, early, spent, left, untried = run.rows
    assert solved.success and untried.status == "missing"
    assert (early.failure.mode, spent.failure.mode) == ("declared_done_early", "budget_before_contact")
    assert spent.notes["steps"] == 90 and "left without calling finish" in left.failure.message
    logs = [stored_episode(run, row).calls for row in (solved, early)]
    assert [call.tool for call in logs[0]] == ["look", "move", "move", "grip", "move", "finish"]
    assert len({re.sub(r"\d", "", log[-1].reply) for log in logs}) == 1  # a success is answered as a failure is
    wmbench.write_report(run.folder)
    shown = "".join(path.read_text() for path in run.folder.glob("report_files/*.js"))
    assert logs[0][0].picture in shown and "budget is spent" in shown


@pytest.mark.gl
def test_no_reply_depends_on_where_the_objects_are(demo_suite):
    episode = demo_suite.episode("put_on_plate", 0)
    bodies = {
        name: replace(body, world_from_body=transform((0.013, -0.021, 0)) @ body.world_from_body)
        for name, body in episode.scene.bodies.items()
    }
    calls = [("look", {}), ("move", {"z": 0.02, "relative": True}), ("move", {"x": 1.9}), ("look", {"camera": "item"})]
    calls += [("grip", {"opening": 0.07}), ("wait", {"seconds": 0.1}), ("hint", {}), ("finish", {})]
    told = []
    for one in (episode, replace(episode, scene=replace(episode.scene, bodies=bodies))):
        attempt = Attempt(Cameras(one, 64), "Do it.", 100, coach=False)
        told.append([attempt.call(*call) for call in calls])
    assert [reply.text for reply in told[0]] == [reply.text for reply in told[1]]
    assert not np.array_equal(told[0][0].picture, told[1][0].picture)


@pytest.mark.parametrize(
    ("name", "arguments", "words"),
    [
        ("move", {"dx": 0.1}, "takes x, y, z"),
        ("move", {"x": 50}, "less than or equal to 5"),
        ("move", {"x": float("nan")}, "finite"),
        ("move", {"x": 1.5}, "cannot reach"),
        ("grip", {"opening": 40}, "opening"),
        ("wait", {"seconds": "x" * 5000}, "at most 2000"),
        ("hint", {}, "no tool 'hint'"),
    ],
)
def test_a_wrong_call_is_refused_logged_and_free(demo_suite, name, arguments, words):
    attempt = Attempt(Cameras(demo_suite.episode("pick", 0), 64), "", 100, coach=False)
    reply = attempt.call(name, arguments)
    assert reply.refused and words in reply.text
    assert attempt.steps_left == 100 and attempt.calls[0].refused and json.loads(attempt.calls[0].to_line())


def test_a_move_ends_at_the_pose_that_is_reported_back(sim_suite):
    scene, random = sim_suite.episode("lift_box", 0).scene, np.random.default_rng(0)
    now = np.array([robot.joints for robot in scene.robots]), np.full(2, 0.08)
    for arm, side in enumerate(("left", "right") * 2):
        place = scene.tool_poses(now[0])[arm % 2, :3, 3] + random.uniform(-0.08, 0.08, 3)
        angles = random.uniform(-30, 30, 3)
        move = Move(**dict(zip(("x", "y", "z", "roll", "pitch", "yaw"), (*place, *angles), strict=True)), arm=side)
        joints = motions.plan_move(scene, now, move)[0][-1]
        pose = scene.tool_poses(joints)[arm % 2]
        assert pose[:3, 3] == pytest.approx(place, abs=1e-3)
        assert motions.angles_of(scene.robots[arm % 2], pose) == pytest.approx(angles, abs=0.2)
        assert joints[1 - arm % 2] == pytest.approx(now[0][1 - arm % 2], abs=1e-3)


def test_the_coach_alone_leads_to_success_without_a_number(sim_suite):
    attempt = Attempt(Cameras(sim_suite.episode("pick_cube", 1), 64), "", 400, coach=True)
    ways = {"to the right": ("x", 1), "to the left": ("x", -1), "away from": ("y", 1), "towards": ("y", -1)}
    ways |= {"up": ("z", 1), "down": ("z", -1), "higher": ("z", 1)}
    while "Leave" not in (hint := attempt.call("hint", {}).text) and attempt.steps_left:
        assert not re.search(r"\d", hint)
        found = re.findall(rf"(a little |far )?\b({'|'.join(ways)})\b", hint)
        move = {ways[way][0]: ways[way][1] * {"a little ": 0.02, "": 0.05, "far ": 0.12}[size] for size, way in found}
        attempt.call(*(("move", move | {"relative": True}) if move else ("grip", {"opening": "close"})))
    assert attempt.live.verdict().success


@pytest.mark.gl
def test_a_killed_episode_is_not_attempted_again_and_a_coached_run_says_so(cli, demo_suite, tmp_path):
    call = (Subset.of(demo_suite), ["pick"], tmp_path / "run", "mine", AgentConfig(coach=True))
    with AgentRun(*call) as killed:
        killed.call("wait", {"seconds": 0.2})
    with AgentRun(*call) as again:
        assert again.call("look", {}).refused
        (row,) = again.finish().rows
    assert (row.model, row.notes["steps"], row.failure.mode) == ("mine (coached)", 4, "no_motion")
    assert "Coached:" in cli("leaderboard", "run").out
    with pytest.raises(wmbench.WmbenchError, match="another"):
        AgentRun(*call[:-1], AgentConfig())
