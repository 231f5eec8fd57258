"""Looking for an arm in whole pictures, when the camera or the arm's pose is unknown."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from idm import crops, fit, gravity
from idm.crops import SIZE_MULTIPLE
from idm.detect import detect, read_fingers
from idm.inference.model import Model
from idm.keypoints import Keypoints
from wmbench.core.camera import Camera
from wmbench.core.geometry import Array, apply, invert
from wmbench.core.robot.model import RobotModel
from wmbench.core.robot.robot import Robot
from wmbench.inputs.video.clip import Clip
from wmbench.utils.errors import CannotFollowError

LONGER_SIDES = (256, 384, 576)  # px; the arm network tolerates about half a step either way
GUESSES, WIDEST_GUESS = 24, 1.0  # rad from home, as a sigma
INLIER = 0.03  # m
LOOSEST_JOINT = 0.3  # rad; the error bar of the motion that a picture tells least about
STILL_SIDES = (192, 272, 384, 544, 768)  # px; an arm may fill a photo, or be a small part of it
HAND_TURNS = 37  # tried over half a turn, after which most hands look the same
ZOOMS = (0.9, 1.0, 1.12)  # of the views of one picture, whose detections err apart

# Keypoints in one picture: their links (K,), their places in those (K, 3), and pixels (K, 2) with sigmas (K,).
Sighting = tuple[Array, Array, Array, Array]


def search(networks: Model, clip: Clip, frames: Array) -> Array:
    """Find the keypoints that have fixed names (sizes, T, K, 2) in `frames`, at several sizes; NaN where unseen."""
    camera, found = clip.camera, []
    size = np.array([camera.width, camera.height])
    for side in LONGER_SIDES:
        view = camera.resized(*(np.ceil(side * size / size.max() / SIZE_MULTIPLE).astype(int) * SIZE_MULTIPLE).tolist())
        seen = detect(networks.arm, clip.pick(frames), camera, [view] * len(frames), camera)
        found.append(np.where(np.isfinite(seen.sigma)[..., None], seen.pixels, np.nan))
    return np.array(found)[:, :, : len(networks.definition.links)]


def find_start(networks: Model, clip: Clip, robot: RobotModel) -> Array:
    """Find the joints (dof,) in frame 0, for a known camera in the base frame, by fits from many guesses."""
    keypoints, camera, scale = networks.keypoints(robot), clip.camera, networks.architecture.pixels_per_metre
    view = crops.arm_view(camera, scale, keypoints.spans)
    seen = detect(networks.arm, clip.pick([0]), camera, [view], view)
    measured, found = fit.Measurements(keypoints, view, [seen]), np.isfinite(seen.sigma[0])
    spreads = np.linspace(0, WIDEST_GUESS, GUESSES)[:, None] * np.random.default_rng(0).normal(
        size=(GUESSES, robot.dof)
    )
    guesses = np.clip(robot.home + spreads, robot.lower, robot.upper)
    fits = np.array([fit.fit_in_sequence(measured, guess, [0] * 4)[-1] for guess in guesses])
    misses = np.linalg.norm(measured.expected(fits) - seen.pixels, axis=-1)[:, found] / (INLIER * scale)
    # Most hands look the same after half a turn, so of fits that are equally good, the one nearest to home is taken.
    best = fits[np.argmax(np.maximum(1 - misses**2, 0).sum(axis=1) - np.abs(fits - robot.home).max(axis=1))]
    information = measured.normal_equations(best[None])[0][0]
    if np.linalg.eigvalsh(information)[0] < LOOSEST_JOINT**-2:
        raise CannotFollowError(f"The first frame shows too little of the {robot.name} to tell its pose. Give --start.")
    return best


def search_picture(networks: Model, picture: Array, camera: Camera, robot: RobotModel) -> list[Sighting]:
    """Find the keypoints that have fixed names, once for each size of the picture. The camera's pose is not used."""
    links, size, found = np.array(networks.definition.links), np.array([camera.width, camera.height]), []
    layout = networks.keypoints(robot).lay_out(robot.home, 0.0, camera)
    offsets = apply(invert(layout.link_poses[links]), layout.points[: len(links)])
    for side in STILL_SIDES:
        scale = side / size.max()
        padded = (np.ceil(scale * size / SIZE_MULTIPLE).astype(int) * SIZE_MULTIPLE).tolist()
        seen = detect(networks.arm, [picture], camera, [camera.mapped(scale, (scale - 1) / 2, padded)], camera)
        named = np.flatnonzero(np.isfinite(seen.sigma[0, : len(links)]))
        found.append((links[named], offsets[named], seen.pixels[0, named], seen.sigma[0, named]))
    return found


def sight_arm(networks: Model, picture: Array, camera: Camera, arm: Robot) -> tuple[Sighting, Robot]:
    """Find the keypoints of an arm that is roughly known. Return them, and the arm with its hand's turn and opening."""
    keypoints, sizes = networks.keypoints(arm.model), networks.architecture
    layout, views = keypoints.lay_out(arm.joints, arm.opening, camera), []
    centre, down = keypoints.hand_centre(layout.link_poses), gravity.down(camera, layout.link_poses[-1])
    for zoom in ZOOMS:
        scale = zoom * sizes.pixels_per_metre
        whole = crops.arm_view(camera, scale, keypoints.spans)
        views.append((networks.arm, crops.window(whole, whole.project(layout.points), keypoints.spans.hand * scale)))
        views.append(
            (networks.hand, crops.hand_view(camera, centre, sizes.hand_pixels, keypoints.spans.hand / zoom, down))
        )
    found = [detect(net, [picture], camera, [view], camera) for net, view in views]
    weights = np.concatenate([seen.sigma for seen in found]) ** -2.0  # (views, K)
    total = np.maximum(weights.sum(axis=0), 1e-12)
    pixels = np.einsum("vk,vka->ka", weights / total, [seen.pixels[0] for seen in found])
    seen = weights.any(axis=0) & ~keypoints.fingers

    joints = _turn_hand(keypoints, camera, arm, pixels, seen)
    layout, tool = keypoints.lay_out(joints, arm.opening, camera), arm.model.tool_pose(joints[None])
    usable = seen & (layout.clarity > fit.USABLE_CLARITY)
    links = keypoints.links[usable]
    offsets = apply(invert(layout.link_poses[links]), layout.points[usable])
    openings = read_fingers(networks.fingers, keypoints, [picture], camera, tool, sizes.finger_pixels)[0]
    read = replace(arm, joints=joints, opening=float(openings @ keypoints.openings))
    return (links, offsets, pixels[usable], np.sqrt(len(ZOOMS) / total[usable])), read


def _turn_hand(keypoints: Keypoints, camera: Camera, arm: Robot, pixels: Array, seen: Array) -> Array:
    """Find the joints whose last fits the hand's `pixels` (K, 2) best, within a quarter turn of its home."""
    tried, last = np.tile(arm.joints, (HAND_TURNS, 1)), arm.model.motors[-1]
    tried[:, -1] = np.clip(last.home + np.linspace(-np.pi / 2, np.pi / 2, HAND_TURNS), last.lower, last.upper)
    layout = keypoints.lay_out(tried, arm.opening, camera)
    usable = seen & (keypoints.links == arm.model.hand) & (layout.clarity > fit.USABLE_CLARITY)
    if not usable.any(axis=1).all():
        return arm.joints
    misses = np.where(usable[..., None], camera.project(layout.points) - pixels, np.nan)
    return tried[np.nanmean(np.linalg.norm(misses - np.nanmean(misses, axis=1)[:, None], axis=-1), axis=1).argmin()]
