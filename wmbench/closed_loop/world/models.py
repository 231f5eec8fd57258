"""World models behind one interface: a user's, and the two stand-ins, which are no models at all."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

import numpy as np

from wmbench.closed_loop.cameras import CAMERAS, MAIN, Cameras, picture_names
from wmbench.closed_loop.live_episode import LiveEpisode, State
from wmbench.core.geometry import Array
from wmbench.inputs.suite.assets import Assets
from wmbench.inputs.suite.suite import Episode
from wmbench.inputs.video.decode import read_image
from wmbench.synthetic.experts.execution import solve
from wmbench.synthetic.probes.commands import Commands
from wmbench.synthetic.probes.run_model import read_frames
from wmbench.utils.errors import WmbenchError
from wmbench.utils.user_code import describe_exception, hash_model

Pictures = dict[str, Array]  # by camera
LINGER = 1.0  # s for which the scripted success stands before the episode ends


class WorldError(WmbenchError):
    """A world model raised, or gave no usable frames. That says nothing of the policy."""


class World(Protocol):
    cameras: Sequence[str]  # those that it can show
    revision: str | None  # the hash of its code; None for a stand-in

    def begin(self, episode: Episode, views: Cameras, cameras: Sequence[str], rate: float, steps: int) -> Pictures:
        """Start an episode of so many `steps`, in which these `cameras` are wanted, and return its first frames."""

    def advance(self, pictures: Pictures, commands: Commands) -> dict[str, list[Array]]:
        """Return each camera's frames at even times, from its picture to the last command."""


class UsersWorld:
    """A callable `model(frame, actions)`, as in the probes. It may have a `reset()`, which begins an episode.

    One whose `cameras` are `("main", "wrist")` takes a dictionary of pictures, and returns one of frames.
    """

    def __init__(self, model: Callable[..., Any], assets: Assets) -> None:
        self._model, self._assets = model, assets
        self.cameras: Sequence[str] = picture_names(getattr(model, "cameras", [MAIN]), arms=1)
        if MAIN not in self.cameras:
            raise WmbenchError(f"A world model's `cameras` must include {MAIN}, in which its video is judged.")
        self._reset()  # or its hash would depend on its last episode
        self.revision: str | None = hash_model(model)

    def begin(self, episode: Episode, views: Cameras, cameras: Sequence[str], rate: float, steps: int) -> Pictures:
        self._stem, others = episode.stem, [name for name in self.cameras if name != MAIN]
        self._reset()
        rendered = views.pictures(others, LiveEpisode(episode).state) if others else {}
        return {MAIN: read_image(self._assets.first_frame(episode)), **rendered}

    def advance(self, pictures: Pictures, commands: Commands) -> dict[str, list[Array]]:
        given = {name: picture.copy() for name, picture in pictures.items()}
        try:
            answer = self._model(given, commands) if len(given) > 1 else {MAIN: self._model(given[MAIN], commands)}
            if not (isinstance(answer, Mapping) and answer.keys() >= given.keys()):
                raise WmbenchError(f"The world model must return a dictionary of frames for {' and '.join(given)}.")
            return {name: read_frames(answer[name], first, commands, self._stem) for name, first in pictures.items()}
        except Exception as error:
            raise _blame(error) from error

    def _reset(self) -> None:
        try:
            getattr(self._model, "reset", lambda: None)()
        except Exception as error:
            raise _blame(error) from error


class Simulator:
    """A stand-in that is always right: a second twin, rendered."""

    cameras: Sequence[str] = CAMERAS
    revision: str | None = None

    def begin(self, episode: Episode, views: Cameras, cameras: Sequence[str], rate: float, steps: int) -> Pictures:
        self._live, self._views = LiveEpisode(episode, rate), views
        return views.pictures([MAIN, *cameras], self._live.state)

    def advance(self, pictures: Pictures, commands: Commands) -> dict[str, list[Array]]:
        states = map(self._step, commands.joints[1:], commands.gripper[1:])
        drawn = [self._views.pictures(pictures, state) for state in states]
        return {name: [first, *(one[name] for one in drawn)] for name, first in pictures.items()}

    def _step(self, joints: Array, opening: Array) -> State:
        self._live.step(joints, opening)
        return self._live.state


class AlwaysSucceeds(Simulator):
    """A stand-in that ignores the actions, and shows the task's expert. It hurries if the episode is short."""

    def begin(self, episode: Episode, views: Cameras, cameras: Sequence[str], rate: float, steps: int) -> Pictures:
        self._rollout = rollout = solve(episode).rollout
        pace = max(1.0, (rollout.actions_end + LINGER) * rate / steps)
        self._times = iter(np.arange(1, steps + 1) / rate * pace)
        return super().begin(episode, views, cameras, rate, steps)

    def _step(self, joints: Array, opening: Array) -> State:
        sample = np.searchsorted(self._rollout.time[:-1], next(self._times, np.inf))
        return State(*self._rollout.state(int(sample)))


def _blame(error: Exception) -> WorldError:
    is_ours = isinstance(error, WmbenchError)
    return WorldError(str(error) if is_ours else f"The world model raised {describe_exception(error)}.")
