"""One episode as an agent meets it. All that the agent is told is put together here."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

import numpy as np

from wmbench.closed_loop.agents import motions
from wmbench.closed_loop.agents.coach import give_hint
from wmbench.closed_loop.agents.tools import Finish, Grip, Hint, Look, Move, Tool, Wait, parse_call
from wmbench.closed_loop.cameras import Cameras
from wmbench.closed_loop.live_episode import LiveEpisode
from wmbench.core.geometry import Array
from wmbench.core.judge.contact import SIDES
from wmbench.core.judge.verdict import Failure
from wmbench.explain.diagnosis.endings import explain_claim, explain_spent_budget
from wmbench.scoring.results.call_log import Call, make_thumbnail
from wmbench.synthetic.experts.execution import RATE
from wmbench.utils.errors import WmbenchError
from wmbench.utils.table import counted

MOST_CALLS = 1000  # in an episode, since some are free
LONGEST_CALL = 2000  # characters of a name and its arguments as JSON


@dataclass(frozen=True, eq=False)
class Reply:
    text: str
    picture: Array | None = None
    refused: bool = False


class Attempt:
    """The episode of some `cameras` with a `budget` of control steps, and the log of the `calls` made in it.

    It never ends for a success, since that would tell the verdict.
    """

    def __init__(self, cameras: Cameras, prompt: str, budget: int, coach: bool) -> None:
        self.live, self.calls = LiveEpisode(cameras.episode, RATE), list[Call]()
        self.finished: Finish | None = None
        self._prompt, self._budget, self._coach, self._cameras = prompt, budget, coach, cameras
        self._broken = False  # whether the simulation has diverged

    @property
    def steps_left(self) -> int:
        return 0 if self._broken else self._budget - self.live.steps

    def call(self, name: str, arguments: dict[str, Any]) -> Reply:
        """Answer a call and log it. A wrong one is refused, and costs no steps."""
        time, steps = self.live.time, self.live.steps
        try:
            if len(json.dumps([name, arguments])) > LONGEST_CALL:
                name, arguments = name[:40], {}
                raise WmbenchError(f"A call may have at most {LONGEST_CALL} characters.")
            tool = parse_call(name, arguments, self._coach)
            if len(self.calls) >= MOST_CALLS and not isinstance(tool, Finish):
                raise WmbenchError(f"A task may take at most {MOST_CALLS} calls. Call `finish`.")
            reply = self._answer(tool)
        except WmbenchError as error:
            reply = Reply(str(error), refused=True)
        if len(self.calls) <= MOST_CALLS or self.finished:
            logged = Call(tool=name, arguments=arguments, reply=reply.text, time=round(time, 3), refused=reply.refused)
            logged.steps = self.live.steps - steps
            logged.picture = None if reply.picture is None else make_thumbnail(reply.picture)
            self.calls.append(logged)
        return reply

    def repeat(self, calls: list[Call]) -> None:
        """Bring a new attempt to where an earlier one's `calls` have left it."""
        for call in calls:
            if call.steps or call.tool == "finish":
                self.call(call.tool, call.arguments)
        self.calls = calls

    def explain(self, failure: Failure) -> Failure:
        """Add to the diagnosis of a failed execution how the episode came to end."""
        rollout = self.live.finish()
        if not self.steps_left:
            return explain_spent_budget(failure, rollout, self.live.episode.task, counted(self._budget, "step"))
        if self.finished and self.finished.done:
            return explain_claim(failure, rollout, self.steps_left)
        ending = "gave up" if self.finished else "left without calling finish"
        message = f"{failure.message} The agent {ending}, with {counted(self.steps_left, 'step')} left."
        return Failure(failure.mode, failure.step, failure.time, message)

    def _answer(self, tool: Tool) -> Reply:
        scene, now = self.live.episode.scene, self.live.targets
        match tool:
            case Look():
                return self._look(tool.camera)
            case Hint():
                return Reply("The simulation has broken down." if self._broken else give_hint(self.live))
            case Finish():
                self.finished = tool
                return Reply("This task is over.")
            case _ if not self.steps_left:
                raise WmbenchError("This task's budget is spent. Call `finish`.")
            case Move():
                return self._execute(motions.plan_move(scene, now, tool))
            case Grip():
                return self._execute(motions.plan_grip(scene, now, tool))
            case Wait():
                return self._execute(motions.plan_wait(now, tool.seconds))

    def _execute(self, targets: motions.Targets) -> Reply:
        try:
            for joints, openings in list(zip(*targets, strict=True))[: self.steps_left]:
                self.live.step(joints, openings)
        except RuntimeError:  # scoring meets it again, and gives the episode an error
            self._broken = True
            return Reply("The simulation has broken down. Call `finish`.", refused=True)
        spent = {} if self.steps_left else {"notice": "The budget is spent, so the robot has stopped. Call `finish`."}
        return Reply(json.dumps(self._own_state() | spent))

    def _look(self, name: str) -> Reply:
        camera = self._cameras.camera(name, self.live.state.joints)
        calibration = {key: round(getattr(camera, key), 2) for key in ("width", "height", "fx", "fy", "cx", "cy")}
        calibration |= {"position": _rounded(camera.position, 4), "rotation": _rounded(camera.rotation, 5)}
        seen = {"task": self._prompt, "camera": calibration, "table_z": self.live.episode.scene.table.height}
        return Reply(json.dumps(seen | self._own_state()), self._cameras.draw(name, self.live.state))

    def _own_state(self) -> dict[str, Any]:
        """Tell what the robot's own sensors measure."""
        scene, (joints, openings, *_) = self.live.episode.scene, self.live.state
        arms = [
            dict(zip("xyz", _rounded(pose[:3, 3], 4), strict=True))
            | dict(zip(("roll", "pitch", "yaw"), _rounded(motions.angles_of(robot, pose), 1), strict=True))
            | {"opening": _rounded(opening, 4)}
            for robot, pose, opening in zip(scene.robots, scene.tool_poses(joints), openings, strict=True)
        ]
        named = {"gripper": arms[0]} if len(arms) == 1 else dict(zip(SIDES, arms, strict=True))
        return named | {"steps_left": self.steps_left}


def _rounded(values: Array, digits: int) -> Any:
    return (np.round(values, digits) + 0.0).tolist()  # the sum turns -0.0 into 0.0
