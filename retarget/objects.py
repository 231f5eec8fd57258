"""What the video shows of the scene's nameless objects. It tells when contacts are, and how far away."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from retarget.config import STATES
from retarget.hand import INDEX_TIP, THUMB_TIP, Hand, unit
from retarget.heights import HeightMap
from retarget.skin import Skin
from wmbench.core.geometry import Array, apply, invert
from wmbench.core.scene.cloth import Cloth
from wmbench.core.scene.scene import Body
from wmbench.core.scene.surfaces import Surfaces, solids_of
from wmbench.explain.apparent.followed import BY_EXTRACTOR, Followed
from wmbench.explain.apparent.reduced_clip import MOST_FRAMES, reduce_clip
from wmbench.explain.apparent.silhouettes import dilate, silhouette, start_centre, start_pieces
from wmbench.inputs.video.clip import Clip
from wmbench.inputs.video.subsampling import fill_in, snap_to_read
from wmbench.utils.profiling import stage

SAMPLES = 1500  # points that stand for an object in the picture
ZOOMS = (1.0, 1.5)  # the reduced clip suits objects a metre away, and grows with the metres to those that are further


@dataclass(frozen=True, eq=False)
class Item:
    """One object of the scene, and its motion in the video as far as that is known."""

    number: int
    thing: Body | Cloth
    heights: HeightMap  # as it starts
    moves: bool | None = None  # None if the video does not tell
    sight: Array | None = None  # (T, 3) unit vectors from the camera to a loose one's centre
    seen: Array | None = None  # (T,)
    joint: Array | None = None  # (T,) m on its slide, or rad on its hinge; only its extremes are to be trusted

    @cached_property
    def samples(self) -> Array:
        """Sample points (N, 3) all through the object, as it starts."""
        return self.heights.samples(SAMPLES, np.array([1, 0, 1, 1 / 6, 1 / 3, 1 / 2, 2 / 3, 5 / 6]))

    @property
    def jointed(self) -> bool:
        return isinstance(self.thing, Body) and self.thing.model.joint is not None

    @property
    def fixed(self) -> bool:
        return isinstance(self.thing, Body) and self.thing.model.fixed

    @property
    def centre(self) -> Array:
        return start_centre(self.thing) if isinstance(self.thing, Body) else self.thing.world_from_body[:3, 3]

    def along_joint(self, values: Array) -> Array:
        """Build the transforms (N, 4, 4) that take it from its start to `values` (N,) of its joint."""
        assert isinstance(self.thing, Body)
        return np.array([self.thing.pose(value) for value in values]) @ invert(self.thing.pose())


def sight_gap(points: Array, eye: Array, sights: Array) -> Array:
    """Measure how far (...) lines of `sights` (..., 3) pass from the nearest of `points` (N, 3), across the picture."""
    distance = np.linalg.norm(points - eye, axis=1)
    cosine = (unit(sights) @ unit(points - eye).T).max(axis=-1)
    return np.sqrt(np.maximum(2 - 2 * cosine, 0)) * np.median(distance)


def items_of(surfaces: Surfaces) -> list[Item]:
    """List the objects, with nothing known of their motion."""
    return [Item(number, thing, HeightMap.of(solids_of(thing))) for number, thing in enumerate(surfaces.objects)]


@stage("objects")
def track_items(clip: Clip, frames: Array, items: list[Item], hands: list[Hand]) -> tuple[list[Item], list[Hand]]:
    """Follow the objects that a hand comes near through the clip's `frames` (T,), and find each hand's skin."""
    read = np.unique(np.linspace(0, len(frames) - 1, MOST_FRAMES).round().astype(int))
    nearest = min((np.linalg.norm(item.centre - clip.camera.position) for item in items), default=0.0)
    reduced, time = reduce_clip(clip, frames[read], zoom=float(np.clip(nearest, *ZOOMS))), clip.time[frames]
    shown = np.searchsorted(read, snap_to_read(read, time))
    tips = np.concatenate([hand.rays[hand.seen][:, [THUMB_TIP, INDEX_TIP]] for hand in hands])
    pinches = np.stack([hand.eye + hand.pinch[read] for hand in hands], axis=1)
    followed = BY_EXTRACTOR[clip] = Followed(reduced, pinches)
    watched = []
    for item in items:
        if item.fixed or sight_gap(item.samples, clip.camera.position, tips).min() > STATES.near:
            watched.append(replace(item, moves=False))
        else:
            others = [piece for other in items if other is not item for piece in start_pieces(other.thing)]
            watched.append(_track(followed, item, others, read, time))
    moving = silhouette(reduced.camera, [piece for item in watched if item.moves for piece in start_pieces(item.thing)])
    skins = (Skin.of(reduced, hand.eye + hand.rays[read], shown, dilate(moving, -1)) for hand in hands)
    return watched, [replace(hand, skin=skin) for hand, skin in zip(hands, skins, strict=True)]


def _track(followed: Followed, item: Item, others: list[Array], read: Array, time: Array) -> Item:
    thing, camera = item.thing, followed.reduced.camera
    if isinstance(thing, Cloth):
        cloth = followed.cloth(thing)
        return replace(item, moves=bool(np.ptp(cloth.centres, axis=0).max() > STATES.moved)) if cloth else item
    if item.jointed:
        joint = followed.joint(thing, others)
        if joint is None:
            return item
        ends = apply(item.along_joint(np.array([joint.min(), joint.max()]))[:, None], item.samples)
        moves = bool(np.linalg.norm(ends[1] - ends[0], axis=1).max() > STATES.moved)
        return replace(item, moves=moves, joint=fill_in(read, time, joint))
    found = followed.rigid(thing, others)
    if found is None or not found.seen.any():
        return item
    rays = fill_in(np.flatnonzero(found.seen), np.arange(len(read)), camera.rays(found.pixels)[found.seen])
    sight = unit(fill_in(read, time, rays))
    seen = found.seen[np.searchsorted(read, snap_to_read(read, time))]
    shift = np.linalg.norm(sight - sight[0], axis=1).max() * np.linalg.norm(item.centre - camera.position)
    if shift < STATES.moved and not found.seen[-1]:  # it may have gone, hidden in the hand
        return item
    return replace(item, moves=bool(shift > STATES.moved), sight=sight, seen=seen)
