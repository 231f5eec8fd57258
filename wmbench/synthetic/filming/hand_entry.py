"""Videos of a take with hands that are not in the first frame: they enter the picture, and some leave it again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from wmbench.core.geometry import Array, transform
from wmbench.render.mesh import Mesh
from wmbench.synthetic.experts.takes import Take
from wmbench.synthetic.filming.film import HAND, LINGER, make_studio
from wmbench.synthetic.filming.hand_poses import dress_hand, exit_distance
from wmbench.synthetic.filming.hand_variation import HandStyle

LEAD_IN, LEAVING = 0.8, 1.6  # s of simulation that a hand gets before its arm starts, and that it takes to leave


def film_entering(
    take: Take, hands: Sequence[HandStyle], size: Sequence[int] | None = None, fps: float = 12, speed: float = 1.0
) -> Iterator[Array]:
    """Draw RGB frames as `film` does, with one of `hands` for each arm."""
    studio = make_studio(take.episode, HAND, size, fine=False)
    for sample, meshes in pose_hands(take, hands, speed / fps):
        _, _, poses, points = take.state(sample)
        yield studio.draw(poses, points, hands=[dress_hand(mesh, take.episode) for mesh in meshes])


def pose_hands(take: Take, hands: Sequence[HandStyle], step: float) -> Iterator[tuple[int, list[Mesh]]]:
    """Yield a sample of the actor's rollout and the hands there, every `step` seconds of simulation.

    A hand goes straight to where its gripper hovers over its work, so that it never shows where the arm started.
    From there until it has let go and risen, it is where the gripper is.
    """
    actor, last = take.actor, len(take.time) - 1
    spans = [
        (min(actor.ends(arm, "approach"), default=last), actor.ends(arm, "leave")[-1] if hand.leaves else last)
        for arm, hand in enumerate(hands)
    ]
    gone = [take.time[done] + LEAVING for hand, (_, done) in zip(hands, spans, strict=True) if hand.leaves]
    end = max([min(actor.rollout.actions_end + LINGER, take.time[-1]), *gone])
    times = np.arange(-LEAD_IN, end + step, step)
    samples = np.interp(times, take.time, np.arange(last + 1)).round().astype(int)
    paths = [_path(take, arm, hand, spans[arm], times, samples) for arm, hand in enumerate(hands)]
    for index, (sample, *meshes) in enumerate(zip(samples.tolist(), *paths, strict=True)):
        yield sample, meshes if index else []  # even from outside the picture, a hand would cast a shadow


def _path(take: Take, arm: int, hand: HandStyle, span: tuple[int, int], times: Array, samples: Array) -> Iterator[Mesh]:
    """Yield a hand's mesh at each time. It follows its gripper between the two samples of `span`."""
    tools, openings, pointing = (values[:, arm] for values in take.tools(np.clip(samples, *span)))
    arrived, done = take.time[list(span)]
    first, last = (hand.mesh(tools[index], openings[index], pointing[index], -index) for index in (0, -1))
    back = exit_distance(first, hand.way_out, take.episode.camera) * np.interp(times, (-LEAD_IN, arrived), (1, 0)) ** 2
    if hand.leaves:
        back += (
            exit_distance(last, hand.way_out, take.episode.camera) * np.interp(times - done, (0, LEAVING), (0, 1)) ** 2
        )
    tools = transform(np.outer(back, hand.way_out)) @ tools
    return map(hand.mesh, tools, openings, pointing, np.linspace(0, 1, len(times)))
