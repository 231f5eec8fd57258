"""Following a scene's objects through a video, from their known start."""

from __future__ import annotations

import numpy as np

from wmbench.core.actions import Actions
from wmbench.core.geometry import Array, apply
from wmbench.core.scene.scene import Scene
from wmbench.explain.apparent.articulated import follow_slide
from wmbench.explain.apparent.backprojection import backproject
from wmbench.explain.apparent.cloth import follow_cloth
from wmbench.explain.apparent.hand_hints import Hands
from wmbench.explain.apparent.reduced_clip import chosen_frames, read_footage
from wmbench.explain.apparent.rigid import follow_rigid
from wmbench.explain.apparent.silhouettes import silhouette, start_centre, start_pieces
from wmbench.explain.apparent.supports import Supports
from wmbench.explain.apparent.tracks import COVER, HOLDER, KNOWN, SLIDE, TURN, Tracks, key
from wmbench.inputs.video.clip import Clip


def follow_objects(clip: Clip, scene: Scene, actions: Actions, actor: str = "robot") -> Tracks:
    """`actions` are those that were read from `clip`. It is told nothing of the task."""
    chosen = chosen_frames(clip.time)
    hands = Hands.of(actions, scene, clip.time[chosen])
    robot = actions.trace.subject == "arm" if actions.trace else actor == "robot"
    footage = read_footage(clip, chosen, hands if robot else None)
    solids = {name: start_pieces(body) for name, body in scene.bodies.items()}
    pixels: dict[str, Array] = {}
    centres: dict[str, Array] = {}
    measures: dict[str, Array] = {}

    def record(name: str, path: Array, seen: Array, own: dict[str, Array], at: Array | None = None) -> None:
        centres[name] = path
        pixels[name] = np.where(seen[:, None], clip.camera.project(path if at is None else at), np.nan)
        measures.update({key(name, measure): values for measure, values in own.items()})

    for name in _containers_first(scene):
        body, others = scene.bodies[name], [piece for other in scene.bodies if other != name for piece in solids[other]]
        if body.model.joint:
            if (slide := follow_slide(footage, body, solids[name], others)) is not None:
                path = apply(np.array([body.pose(value) for value in slide]), body.model.bounds().mean(axis=0))
                record(name, path, np.ones(len(path), bool), {SLIDE: slide})
            continue
        cover = silhouette(footage.camera, others)
        if sightings := follow_rigid(footage, solids[name], start_centre(body), cover, hands.tools):
            supports = Supports.of(scene, centres, name, len(chosen))
            carried = backproject(sightings, footage.camera, body, hands, supports)
            own = {HOLDER: carried.holder, TURN: carried.turn, KNOWN: carried.known}
            on_sight = footage.camera.position + footage.camera.rays(sightings.pixels)
            record(name, carried.centres, carried.seen, own, on_sight)
    for name, cloth in scene.cloths.items():
        if spread := follow_cloth(footage, cloth):
            record(name, spread.centres, spread.seen, {COVER: spread.cover, KNOWN: spread.seen})
    return Tracks(footage.time, pixels, centres, measures)


def _containers_first(scene: Scene) -> list[str]:
    """The objects that can move, the largest first, so that what is put into one can go along with it."""
    volumes = {name: np.ptp(b.model.bounds(), axis=0).prod() for name, b in scene.bodies.items() if not b.model.fixed}
    return sorted(volumes, key=lambda name: -volumes[name])
