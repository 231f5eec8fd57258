"""One episode of a planner: each round turns the twin's picture into a video, and that into a motion."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from wmbench.closed_loop.budget import LONGEST
from wmbench.closed_loop.cameras import MAIN, Cameras
from wmbench.closed_loop.live_episode import LiveEpisode
from wmbench.core.actions import Actions
from wmbench.core.geometry import Array
from wmbench.core.retiming import schedule
from wmbench.core.scene.scene import Scene
from wmbench.core.scene.surfaces import Surfaces
from wmbench.generation.protocol import RefusedError
from wmbench.inputs.plugins import Extractor
from wmbench.inputs.suite.suite import Episode
from wmbench.inputs.video.clip import read_clip
from wmbench.scoring.pipeline.extraction import check_followable
from wmbench.scoring.results.call_log import Call, make_thumbnail
from wmbench.utils.errors import NothingToFollowError, RejectedError, WmbenchError

PAUSE = 0.4  # s that the arm rests after a motion, beyond the goal's hold time, before the next picture is taken

MakeVideo = Callable[[int, Array], Path]  # from a round's number and its picture


@dataclass(eq=False)
class Rounds:
    """The state of an episode between its rounds. The model is never told whether the goal holds."""

    episode: Episode
    first_frame: Array
    photo: Path | None  # from `find_photo`; the later pictures keep its room
    extractor: Extractor
    execute: float | None  # s of each video that are executed; None is all

    def __post_init__(self) -> None:
        self.live, self.calls = LiveEpisode(self.episode), list[Call]()
        self.faults = list[WmbenchError]()  # why videos gave no motion
        camera = self.episode.camera
        self._cameras = Cameras(self.episode, (camera.width, camera.height), self.photo, fine=True)

    def play(self, make_video: MakeVideo, rounds: int) -> None:
        """Go on until the task is done or the `rounds` are spent. A video that is of no use costs its round."""
        while len(self.calls) < rounds and not self.live.is_done() and self.live.time < LONGEST:
            number, time, steps = len(self.calls) + 1, self.live.time, self.live.steps
            picture = self._cameras.draw(MAIN, self.live.state) if steps else self.first_frame
            try:
                reply, refused = self._perform(self._read(make_video(number, picture), picture)), False
            except (RefusedError, RejectedError, NothingToFollowError) as error:
                self.faults.append(error)
                reply, refused = str(error), True
            call = Call(tool="generate", arguments={"round": number}, reply=reply, time=round(time, 3), refused=refused)
            call.steps, call.picture = self.live.steps - steps, make_thumbnail(picture)
            self.calls.append(call)

    def _read(self, video: Path, picture: Array) -> Actions:
        clip, scene = read_clip(video, self.episode.camera, picture), self._scene_now()
        check_followable(clip)
        return self.extractor.extract(clip, scene.robots, Surfaces.of(scene))

    def _perform(self, actions: Actions) -> str:
        """Execute actions from where the arms stand, as slowly as scoring would, and say what was done."""
        live, scene = self.live, self.episode.scene
        pairs = zip(scene.robots, *live.targets, strict=True)
        plan = schedule(actions, [replace(robot, joints=joints, opening=opening) for robot, joints, opening in pairs])
        length = float(actions.time[-1] - actions.time[0])
        taken = min(self.execute or length, length)
        end = float(np.interp(actions.time[0] + taken, plan.video_time[1:], plan.time[1:]))
        times = np.arange(1, math.ceil((end + self.episode.task.goal.total_hold + PAUSE) * live.rate) + 1) / live.rate
        for targets in plan.targets(np.minimum(times, end)):
            live.step(targets[:, :-1], targets[:, -1])
            if live.is_done() or live.time >= LONGEST:
                break
        part = "" if taken == length else f", of which the first {taken:.1f} s were taken"
        return " ".join([f"The video shows {length:.1f} s of motion{part}.", *actions.warnings])

    def _scene_now(self) -> Scene:
        """Return the scene with its arms and loose objects where they are now."""
        scene, state = self.episode.scene, self.live.state
        arms = zip(scene.robots, state.joints, state.openings, strict=True)
        robots = tuple(replace(robot, joints=joints, opening=float(opening)) for robot, joints, opening in arms)
        loose = {name: body for name, body in scene.bodies.items() if body.model.loose}
        moved = {name: replace(body, world_from_body=state.world_from_body[name]) for name, body in loose.items()}
        return replace(scene, robots=robots, bodies={**scene.bodies, **moved})
