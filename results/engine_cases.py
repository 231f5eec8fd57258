"""The motions on which engines.py compares the engines. Each is made once, so that both execute the same actions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import wmbench
from tests.real import hand_clips as hands
from tests.real.negative_controls import controls
from wmbench.core.actions import Actions
from wmbench.inputs import logs
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.suite import Episode
from wmbench.scoring.discovery.discover import discover
from wmbench.synthetic.experts.execution import solve
from wmbench.synthetic.experts.takes import FAILURES, make_take

EXPERT_EPISODES = range(10)  # of each built-in task
SPOILED_EPISODES = (2, 3)


@dataclass(frozen=True, eq=False)
class Case:
    group: str
    name: str
    episode: Episode
    actions: Actions


def makers(data: Path) -> Iterator[tuple[str, Callable[[], list[Case]]]]:
    """Cloth is left out, since PhysX refuses it."""
    yield "logs", partial(real_logs, data)
    yield from ((f"clips-{suite}", partial(real_clips, data, suite)) for suite in ("robowm-robot", "robowm-human"))
    yield from ((f"hand-{task}", partial(hand_controls, data, task)) for task in hands.EVENTS if task != "fold_towel")
    for suite in ("sim-robot", "sim-human"):
        for episode in sorted(load_suite(suite).episodes, key=lambda episode: episode.number):
            if episode.number in EXPERT_EPISODES and not episode.scene.cloths:
                yield f"{suite}-{episode.number}-{episode.task.name}", partial(experts, suite, episode)


def real_logs(data: Path) -> list[Case]:
    slots = discover(data / "robowm/GT", load_suite("robowm-robot"), (), logs.SUFFIXES).slots
    real = {slot.episode: logs.read_log(slot.path) for slot in slots if slot.path}
    cases = [_case("Real logs", episode, log.actions()) for episode, log in real.items()]
    return cases + [_case("Log controls", episode, log.actions(), how) for how, episode, log in controls(real)]


def real_clips(data: Path, suite: str) -> list[Case]:
    """The hand clips' folder also has a generated one, which is scored as its model's."""
    folder, models = ("real_robot", [None]) if suite == "robowm-robot" else ("real_hand", [None, "wan_26"])
    cases, episode_of = {}, load_suite(suite).episode
    for model in models:
        with TemporaryDirectory() as out:
            tasks = list(load_suite(suite).tasks)
            run = wmbench.score(data / folder, suite, assets=data / "robowm", out=out, model=model, tasks=tasks)
            for row in run.rows:
                if row.actions and not (episode := episode_of(row.task, row.episode)).scene.cloths:
                    cases[row.source] = _case("Real clips", episode, Actions.load(run.folder / row.actions), suite)
    return list(cases.values())


def hand_controls(data: Path, task: str) -> list[Case]:
    take = hands.open_take(data / "real_hand", data / "robowm", task)
    return [
        _case("Hand controls", replace(take.episode, scene=scene), actions, how)
        for how, (scene, actions) in (take.controls() | take.moved(hands.IN_DEPTH)).items()
    ]


def experts(suite: str, episode: Episode) -> list[Case]:
    solved = solve(episode)
    cases = [_case(f"Experts, {suite}", episode, solved.actions)]
    for kind in FAILURES if episode.number in SPOILED_EPISODES else ():
        if take := make_take(episode, kind, np.random.default_rng(episode.number), solved):
            cases.append(_case("Spoiled experts", episode, take.actor.actions, f"{suite}, {kind}"))
    return cases


def _case(group: str, episode: Episode, actions: Actions, how: str = "") -> Case:
    return Case(group, episode.stem + (f", {how}" if how else ""), episode, actions)
