"""Keypoints from a file beside each video, so that any tracker can run in an environment of its own.

The form is described in docs/extractors.md. A mistake in a file would look like a failure of the video model, so
everything that can be checked is.
"""

from __future__ import annotations

import io
import zipfile
import zlib
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from retarget.keypoints import COUNT, WRIST, bone_lengths
from retarget.trackers.lifting import box_centre, camera_from_crop, centred, lift, own_frame
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array
from wmbench.inputs.video.clip import Clip
from wmbench.inputs.video.first_shot import Shot
from wmbench.utils.errors import RejectedError
from wmbench.utils.files import replacing

SUFFIX = ".hands.npz"
FORMAT_VERSION = 1
REQUIRED = ("format_version", "size", "pixels", "points")
AXES = ("camera", "crop")
LARGEST_CONTENT = 500_000_000  # bytes, unpacked; ten minutes of two hands at 60 frames a second are 60 MB
USUAL_BONES = 0.75  # m, the 20 bones of an adult's hand together
PLAUSIBLE_BONES = (0.25, 2.0)  # m; beyond any hand, yet short of a mistake of units
SMALLEST_HAND = 4.0  # px across; coordinates between -1 and 1 stay below it
LARGEST_MISFIT = 0.5  # of the hand's radius, between its shape and its pixels; a mirrored shape is about 1
MOST_MISFITS = 0.25  # the share of hands that may fit worse, since every tracker has bad frames


class KeypointFiles:
    def track(self, clip: Clip, hands: int) -> Array:
        if clip.companion is None:
            raise RejectedError(f"This clip comes from no file, so no {SUFFIX} lies beside it.")
        frames = len((clip.shot.video if clip.shot else clip).time)
        return clip.companion(SUFFIX, partial(parse_keypoints, frames=frames, camera=clip.camera, shot=clip.shot))

    def describe(self) -> dict[str, Any]:
        return {"name": "keypoints", "format_version": FORMAT_VERSION}


def write_keypoints(path: Path, keypoints: Array, camera: Camera) -> None:
    """Save what a tracker found (T, N, 21, 3). Crop axes depend little on whether `camera` is the true one."""
    shape = keypoints - keypoints[..., WRIST, None, :]
    metres = USUAL_BONES / bone_lengths(shape).sum(axis=-1)[..., None, None]
    pixels = own_frame(camera).project(keypoints * metres)
    points = shape * metres @ camera_from_crop(pixels, camera)
    size = (camera.width, camera.height)
    with replacing(path) as temporary:
        np.savez(temporary, format_version=FORMAT_VERSION, size=size, pixels=pixels, points=points, axes="crop")


def parse_keypoints(content: bytes, frames: int, camera: Camera, shot: Shot | None = None) -> Array:
    """Parse keypoints (T, N, 21, 3) in the camera's frame, for the `shot` of a video of so many `frames`.

    A `ValueError` says what is wrong, after the file's name.
    """
    arrays = _arrays(content)
    size, wanted = _numbers(arrays, "size").ravel().tolist(), [camera.width, camera.height]
    if size != wanted:
        stated = "x".join(f"{side:g}" for side in size[:3])
        raise ValueError(f"has `size` {stated}, but the video's width and height are {wanted[0]}x{wanted[1]}.")
    axes = arrays.get("axes", np.array(AXES[0]))
    if axes.shape or axes.dtype.kind != "U" or axes.item() not in AXES:
        raise ValueError(f"has `axes` that are neither {' nor '.join(map(repr, AXES))}.")
    pixels, points = _hands(arrays, "pixels", frames, 2), _hands(arrays, "points", frames, 3)
    seen = _seen(pixels, points)
    if shot:
        pixels, points, seen = shot.stabilise(pixels[shot.kept]), points[shot.kept], seen[shot.kept]
    if not seen.any():
        return np.full((len(seen), max(1, seen.shape[1]), COUNT, 3), np.nan)
    _check_units(pixels[seen], points[seen], camera)
    shape = points @ camera_from_crop(pixels, camera).swapaxes(-1, -2) if axes.item() == "crop" else points
    keypoints = lift(pixels, shape, camera)
    _check_fit(keypoints[seen], shape[seen])
    return keypoints


def _arrays(content: bytes) -> dict[str, Array]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = {m.filename.removesuffix(".npy"): m for m in archive.infolist()}
            wanted = {name: members[name] for name in (*REQUIRED, "axes") if name in members}
            if sum(member.file_size for member in wanted.values()) > LARGEST_CONTENT:
                raise ValueError(f"unpacks to more than the limit of {LARGEST_CONTENT / 1e6:.0f} MB.")
            arrays = {name: _array(name, archive.read(member)) for name, member in wanted.items()}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise ValueError("is not an npz file, or is damaged. Write it with numpy.savez.") from error
    # A later format may have other arrays, so its number is looked at first.
    version = _numbers(arrays, "format_version").ravel().tolist() if "format_version" in arrays else [FORMAT_VERSION]
    if version != [FORMAT_VERSION]:
        raise ValueError(f"has a `format_version` other than {FORMAT_VERSION}. Correct it, or upgrade wmbench.")
    if absent := [f"`{name}`" for name in REQUIRED if name not in arrays]:
        raise ValueError(f"lacks {', '.join(absent)}. A keypoint file has the arrays {', '.join(REQUIRED)}.")
    return arrays


def _array(name: str, content: bytes) -> Array:
    try:
        return np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    except (ValueError, MemoryError, OverflowError):
        raise ValueError(f"has `{name}` that is damaged or pickled. Save a plain array, without None.") from None


def _numbers(arrays: dict[str, Array], name: str) -> Array:
    if arrays[name].dtype.kind not in "fiu":
        raise ValueError(f"has `{name}` of type {arrays[name].dtype}, not numbers.")
    return arrays[name].astype(float)


def _hands(arrays: dict[str, Array], name: str, frames: int, width: int) -> Array:
    values = _numbers(arrays, name)
    if values.ndim not in (3, 4) or values.shape[-2:] != (COUNT, width):
        raise ValueError(f"has `{name}` of shape {values.shape}, not (frames, hands, {COUNT}, {width}).")
    if len(values) != frames:
        raise ValueError(f"has `{name}` for {len(values)} frames, but the video has {frames}. Give one row a frame.")
    return values if values.ndim == 4 else values[:, None]


def _seen(pixels: Array, points: Array) -> Array:
    """Mark the hands (T, N) that are there, and raise for one that is only partly so."""
    if pixels.shape[1] != points.shape[1]:
        raise ValueError(f"has `pixels` for {pixels.shape[1]} hands, but `points` for {points.shape[1]}.")
    both = np.concatenate([pixels, points], axis=-1)
    seen = np.isfinite(both).all(axis=(2, 3))
    flat = (np.ptp(np.nan_to_num(pixels), axis=2) == 0).all(axis=-1)
    faults = {"is only partly finite": ~seen & ~np.isnan(both).all(axis=(2, 3)), "has no extent": seen & flat}
    for cause, wrong in faults.items():
        if wrong.any():
            frame, hand = np.argwhere(wrong)[0]
            raise ValueError(f"has a hand that {cause} (frame {frame}, hand {hand}). Make an unseen hand all NaN.")
    return seen


def _check_units(pixels: Array, points: Array, camera: Camera) -> None:
    if (across := np.median(np.ptp(pixels, axis=1).max(axis=1))) < SMALLEST_HAND:
        raise ValueError(f"has hands {across:.2g} px across, so `pixels` look normalised. Give pixels of the video.")
    if camera.contains(box_centre(pixels)).mean() < 0.5:
        raise ValueError("has most of its hands outside the picture. Give `pixels` as x, y in the whole video frame.")
    if not PLAUSIBLE_BONES[0] < (bones := np.median(bone_lengths(points).sum(axis=-1))) < PLAUSIBLE_BONES[1]:
        raise ValueError(f"has hands whose bones add up to {bones:.3g}, not about {USUAL_BONES}. Give `points` in m.")


def _check_fit(keypoints: Array, shape: Array) -> None:
    miss, radius = (np.linalg.norm(centred(points)[..., :2], axis=(1, 2)) for points in (keypoints - shape, shape))
    if (share := 1 - np.mean(miss < LARGEST_MISFIT * radius)) > MOST_MISFITS:
        raise ValueError(
            f"has `points` that do not match its `pixels` for {share:.0%} of the hands. "
            "Both have x to the right and y down, also for left hands."
        )
