"""The mask of each marked object, chosen among SAM's answers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from real2sim.photo import sam
from real2sim.photo.hints import ObjectHint, PhotoHints, Pixel
from real2sim.photo.names import forms_of
from real2sim.photo.outline import NEXT_TO, hull_of
from real2sim.photo.picture import Photo
from wmbench.core.geometry import Array
from wmbench.utils.errors import WmbenchError

HANDLE = "'s handle"  # after the name of its drawer or door; no object's name has these characters
LARGEST = 0.6  # of the photo; more is the table or the room
FEWEST_PIXELS = 40  # in the working picture
NEARLY_AS_GOOD = 0.2  # of quality, within which a whole thing is preferred to one of its faces
FACE, FLOOR = 1.2, (2.0, 12.0)  # times the area of a face, and of a vessel's floor, that the whole thing has
LARGEST_VESSEL = 0.25  # of the photo
STABLE = 0.9
CONVEX = 0.98  # of its hull, that a vessel's mask fills
BOX_MARGIN = 0.1  # of a box's side, by which its object may stand out of it


@dataclass(frozen=True, eq=False)
class Candidate:
    mask: Array  # over the working picture
    area: int
    quality: float  # SAM's own guess of its overlap with the truth
    stability: float  # the share of it that does not depend on the threshold


def prepare(photo: Photo) -> None:
    """Do the slow part of segmenting now, so that the first click is answered at once."""
    sam.load_network()
    sam.encode(photo)


def segment_marks(photo: Photo, hints: PhotoHints) -> dict[str, Candidate]:
    """Return a mask over the working picture for each object, and for each handle."""
    for name, hint in hints.objects.items():
        _check_on_photo(photo, name, hint)
    masks = {}
    for name, hint in hints.objects.items():
        others = [one for key, one in hints.objects.items() if key != name and one.of != name and one.on != name]
        foreign = [pixel for one in others for pixel in _marked_pixels(one)]
        hollow = all(form.hollow for form in forms_of(name, hints))
        masks[name] = _choose_mask(photo, name, sam.Prompt(hint.click, hint.exclude, hint.box), foreign, hollow)
        if hint.handle:
            foreign = [pixel for one in hints.objects.values() for pixel in _marked_pixels(one)]
            masks[name + HANDLE] = _choose_mask(photo, name + HANDLE, sam.Prompt((hint.handle,)), foreign)
    return masks


def outline_marks(photo: Photo, hints: PhotoHints) -> dict[str, list[Array]]:
    """Trace each marked object and its handle, as closed lines (N, 2) through the photo's pixels."""
    traced: dict[str, list[Array]] = {name: [] for name in hints.objects}
    for name, found in segment_marks(photo, hints).items():
        contours = cv2.findContours(found.mask.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        traced[name.removesuffix(HANDLE)] += [photo.from_working(contour[:, 0]) for contour in contours]
    return traced


def list_masks(photo: Photo, prompt: sam.Prompt) -> list[Candidate]:
    """Return SAM's masks over the working picture, without the pieces that nothing marks."""
    if ("masks", prompt) not in photo.cache:
        maps, qualities = sam.predict(photo, prompt)
        masks = [_keep_marked(photo, cv2.resize(one, photo.working.shape[1::-1]) > 0, prompt) for one in maps]
        stabilities = (maps > 1).sum(axis=(1, 2)) / np.maximum((maps > -1).sum(axis=(1, 2)), 1)
        areas = [int(np.count_nonzero(mask)) for mask in masks]
        photo.cache["masks", prompt] = list(map(Candidate, masks, areas, qualities, stabilities))
    return photo.cache["masks", prompt]


def _marked_pixels(hint: ObjectHint) -> Sequence[Pixel]:
    return hint.click or [tuple(np.reshape(hint.box or (), (2, 2)).mean(axis=0))]


def _check_on_photo(photo: Photo, name: str, hint: ObjectHint) -> None:
    for x, y in [*_marked_pixels(hint), *hint.exclude, *filter(None, [hint.handle])]:
        if not (-0.5 <= x <= photo.size[0] and -0.5 <= y <= photo.size[1]):
            size = f"{photo.size[0]}x{photo.size[1]}"
            raise WmbenchError(f"'{name}' is marked at ({x:g}, {y:g}), outside the {size} photo. Write x, then y.")
        if 0 < x < 1 and 0 < y < 1:
            raise WmbenchError(f"'{name}' is marked at ({x:g}, {y:g}). Write pixels, not shares of the photo's sides.")


def _look_up(photo: Photo, image: Array, pixels: Sequence[Pixel]) -> Array:
    at = np.rint(photo.to_working(np.reshape(pixels, (-1, 2)))).astype(int).clip(0, np.array(image.shape[::-1]) - 1)
    return image[at[:, 1], at[:, 0]]


def _keep_marked(photo: Photo, mask: Array, prompt: sam.Prompt) -> Array:
    """Keep the pieces that are clicked, and those that are not much smaller than the largest of them."""
    if prompt.box:
        corners = photo.to_working(np.reshape(prompt.box, (2, 2)))
        (left, top), (right, bottom) = (corners + BOX_MARGIN * np.ptp(corners, axis=0) * [[-1], [1]]).clip(0)
        within = np.zeros_like(mask)
        within[int(top) : int(bottom) + 1, int(left) : int(right) + 1] = True
        mask = mask & within
    _, pieces, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    areas = np.append(0, stats[1:, cv2.CC_STAT_AREA])
    kept = areas > areas.max() / 4
    kept[_look_up(photo, pieces, prompt.clicks)] = True
    kept[0] = False
    return kept[pieces]


def _is_rim(whole: Candidate, floor: Candidate) -> bool:
    """Tell whether one mask goes round another, as a plate does round its floor, or a bin round a sliver.

    Where the near wall hides some of the floor, the two touch. The whole must then be convex, as two things seldom are.
    """
    rim = hull_of(whole.mask)
    margin = min(cv2.pointPolygonTest(rim, at, True) for at in hull_of(floor.mask).astype(float).tolist())
    around = margin > (-NEXT_TO if whole.area > CONVEX * cv2.contourArea(rim) else NEXT_TO)
    return FACE * floor.area < whole.area < LARGEST_VESSEL * whole.mask.size and around


def _choose_mask(
    photo: Photo, name: str, prompt: sam.Prompt, foreign: Sequence[Pixel], hollow: bool = False
) -> Candidate:
    """Choose the best mask that agrees with the marks, and takes in no `foreign` one unless that lies on the thing."""
    found = [one for one in list_masks(photo, prompt) if FEWEST_PIXELS <= one.area <= LARGEST * one.mask.size]
    if not found:
        raise WmbenchError(f"No object is seen where '{name}' is marked. Click on its middle, or draw a box round it.")

    def choose(foreign: Sequence[Pixel]) -> Candidate:
        wrong = [
            2 * ((~_look_up(photo, one.mask, prompt.clicks)).sum() + _look_up(photo, one.mask, prompt.excluded).sum())
            + _look_up(photo, one.mask, foreign).sum()
            for one in found
        ]
        agreeing = [one for one, count in zip(found, wrong, strict=True) if count == min(wrong)]
        best = max(agreeing, key=lambda one: one.quality * one.stability)
        stable = [one for one in agreeing if one.stability >= STABLE]
        good = [one for one in stable if one.quality >= best.quality - NEARLY_AS_GOOD]
        if name.endswith(HANDLE):  # a larger mask has filled the gap behind it
            return min([best, *good], key=lambda one: one.area)
        # A click on a cube may give one face, and one into a bowl gives its floor, with all confidence.
        wholes = [one for one in good if one.area > FACE * best.area]
        wholes += [one for one in stable if hollow and FLOOR[0] < one.area / best.area < FLOOR[1]]
        wholes += [one for one in stable if hollow and _is_rim(one, best)]
        return max([best, *wholes], key=lambda one: one.area)

    hull = hull_of(choose(foreign).mask)
    return choose([at for at in foreign if cv2.pointPolygonTest(hull, photo.to_working(at).tolist(), False) < 0])
