"""`policy run --world`: each episode is played inside a world model, executed in the twin, and played in the twin."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

from wmbench.closed_loop.cameras import MAIN, check_can_draw
from wmbench.closed_loop.policies.names import name_policy
from wmbench.closed_loop.run import run_policy
from wmbench.closed_loop.world.models import AlwaysSucceeds, Simulator, UsersWorld, World
from wmbench.closed_loop.world.player import WorldPlayer
from wmbench.inputs.suite.assets import find_assets
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.suite.suite import Suite
from wmbench.scoring.discovery.episode_list import find_subset
from wmbench.scoring.results.run_folder import Run
from wmbench.scoring.results.world_runs import ALWAYS_SUCCEEDS, SIMULATOR, STAND_INS, name_run
from wmbench.utils.errors import WmbenchError
from wmbench.utils.user_code import import_callable


def run_in_world(
    policy: str | Path | Callable[..., Any],
    world: str | Callable[..., Any],
    suite: Suite | Path | str,
    *,
    model: str | None = None,
    tasks: Sequence[str] = (),
    cameras: Sequence[str] | None = None,
    weights: Path | str | None = None,
    warn: Callable[[str], None] | None = None,
    **options: Any,
) -> Run:
    """Run a policy inside an action-conditioned world model and in the twin, and return the run that is written.

    Args:
        world: `function(frame, actions)`, which returns frames as for `run_probes`, or its `module:function`. Or one
            of the stand-ins `simulator` and `always-succeeds`.
        weights: The extractor's, with which the arm is read in the imagined videos.
        warn: Called with a sentence on tasks that are left out. By default it is printed.
        policy, suite, model, tasks, cameras, options: As in `run_policy`.
    """
    loaded = suite if isinstance(suite, Suite) else load_suite(suite)
    if loaded.actor != "robot":
        raise WmbenchError(f"The first frames of {loaded.name} show hands, and no robot. Choose another suite.")
    episodes = find_subset(loaded, options.get("subset")).select(tasks)
    name = world if isinstance(world, str) else getattr(world, "__name__", type(world).__name__)
    stand_in = isinstance(world, str) and world in STAND_INS
    unfit = {one.task.name: "it has two arms" for one in episodes if len(one.scene.robots) > 1}
    unfit |= {one.task.name: "it has no first frame" for one in episodes if not (stand_in or one.first_frame)}
    kept = [task for task in dict.fromkeys(one.task.name for one in episodes) if task not in unfit]
    for task, cause in unfit.items():
        if tasks or not kept:
            raise WmbenchError(f"{task} cannot be run in a world model, since {cause}. Choose another --task.")
        (warn or partial(print, file=sys.stderr))(f"Left out: {task}, since {cause}.")
    with redirect_stdout(sys.stderr):  # a model's prints must not break the JSON
        opened = _open_world(world, loaded, options.get("assets"))
        recorded = {"name": Path(name).name, "revision": opened.revision, "stand_in": stand_in}
        return run_policy(
            policy,
            loaded,
            model=name_run(model or name_policy(str(policy) if isinstance(policy, Path) else policy), recorded),
            tasks=kept,
            cameras=cameras if cameras is not None or len(opened.cameras) > 1 else [MAIN],
            player=WorldPlayer(opened, recorded, loaded, weights, cameras_given=cameras is not None),
            settings={"world": recorded},
            keep_finished=stand_in,  # a model's weights cannot be seen, and may have changed
            **options,
        )


def _open_world(world: str | Callable[..., Any], suite: Suite, assets: Path | str | None) -> World:
    if world in (SIMULATOR, ALWAYS_SUCCEEDS):
        check_can_draw(suite)
        return Simulator() if world == SIMULATOR else AlwaysSucceeds()
    if isinstance(world, str) and not all(world.rpartition(":")):
        raise WmbenchError(f"The world model is {world!r}. Give module:function, {SIMULATOR} or {ALWAYS_SUCCEEDS}.")
    model = import_callable(world, "a frame and actions") if isinstance(world, str) else world
    return UsersWorld(model() if isinstance(model, type) else model, find_assets(suite, assets))
