from dataclasses import replace

import numpy as np
import pytest

from wmbench.core.actions import Actions
from wmbench.core.geometry import transform
from wmbench.explain.apparent.apparent_success import apparent_success
from wmbench.explain.apparent.best_path import LONGEST_STEP, best_path
from wmbench.explain.apparent.rigid import remove_detours
from wmbench.explain.apparent.track_objects import track_objects
from wmbench.explain.apparent.tracks import SLIDE, measure_key
from wmbench.inputs.video.clip import Clip

from .painted import OPEN, SHUT, UP, centre, eased, episode, paint, suite

CUBE = centre("pick_cube", "item")
LEFT = np.array([0, 0.1, 0])


def test_a_carried_object_is_followed_in_the_picture_and_in_space():
    path = [CUBE, CUBE, CUBE + UP, CUBE + UP + (0.08, 0.1, 0)]
    painted = paint("pick_cube", [CUBE + UP, *path[1:]], [OPEN, SHUT, SHUT, SHUT], item=path)
    tracks = painted.tracks()
    assert tracks.centres["item"][0] == pytest.approx(CUBE)
    assert np.abs(tracks.centres["item"] - eased(path)).max() < 0.02
    assert np.abs(tracks.pixels["item"] - painted.clip.camera.project(eased(path))).max() < 4


def test_an_object_that_rises_far_from_the_hand_is_seen_to_rise():
    tools = [CUBE + 3 * LEFT, CUBE + 2 * LEFT, CUBE + 2 * LEFT]
    tracks = paint("pick_cube", tools, [OPEN] * 3, item=[CUBE, CUBE, CUBE + UP]).tracks()
    assert tracks.centres["item"][-1] == pytest.approx(CUBE + UP, abs=0.02)


def test_an_object_that_is_left_in_front_of_a_plate_lies_on_it_however_near_the_hand_was_read():
    start, camera = centre("put_on_plate", "item"), episode("put_on_plate").camera
    end = np.append(centre("put_on_plate", "plate")[:2], start[2] + 0.005)
    path = [start, start, start + UP, end + UP, end, end, end, end]
    tools = np.array([start + UP, *path[1:5], end + 2 * UP, end + 3 * UP, end + 3 * UP])
    tools[3:] += 0.25 * (camera.position - tools[3:])
    tracks = paint("put_on_plate", tools, [OPEN, SHUT, SHUT, SHUT, SHUT, OPEN, OPEN, OPEN], item=path).tracks()
    assert tracks.centres["item"][-1] == pytest.approx(end, abs=0.03)


def test_an_object_that_the_fingers_close_on_and_leave_behind_stays():
    tracks = paint("pick_cube", [CUBE + UP, CUBE, CUBE, CUBE + UP], [OPEN, OPEN, SHUT, SHUT]).tracks()
    assert np.all(tracks.centres["item"] == CUBE)


def test_a_hidden_object_has_no_pixels_and_does_not_move():
    painted = paint("pick_cube", [CUBE + UP, CUBE + UP - LEFT, CUBE + UP - 2 * LEFT], [OPEN] * 3)
    frames = list(painted.clip.frames())
    for frame in frames[2:5]:
        frame[40:140, 100:240] = (90, 40, 120)
    tracks = painted.tracks()
    assert np.isnan(tracks.pixels["item"][:, 0]).tolist() == [False, False, True, True, True, False, False]
    assert np.all(tracks.centres["item"] == CUBE)


def test_a_change_of_exposure_moves_nothing():
    painted = paint("put_on_plate", [CUBE + UP] * 3, [OPEN] * 3)
    for index, frame in enumerate(painted.clip.frames()):
        frame[:] = frame * (1 - index * np.array([0.05, 0.04, 0.03]))
    tracks = painted.tracks()
    assert sorted(tracks.centres) == ["item", "plate"]
    assert all(np.all(pixels == pixels[0]) for pixels in tracks.pixels.values())


def test_a_drawer_is_followed_along_its_slide():
    drawer, start = centre("open_drawer", "drawer"), episode("open_drawer").scene.bodies["drawer"].joint
    path = [drawer, drawer, drawer + LEFT, drawer + LEFT]
    tracks = paint("open_drawer", np.add(path, (0, 0.2, 0.06)), [SHUT] * 4, drawer=path).tracks()
    assert list(tracks.centres) == ["drawer"]
    assert tracks.measures[measure_key("drawer", SLIDE)][[0, 3, -1]] == pytest.approx(
        [start, start, start - 0.1], abs=0.02
    )


def test_the_path_takes_no_leap_to_a_better_match():
    scores = np.zeros((6, 9, 80), np.float32)
    scores[:, 4, 2], scores[1:, 4, 75] = 0.2, 0.75
    assert np.all(best_path(scores, np.array([2, 4]), np.full((6, 1, 2), -99), LONGEST_STEP / 10, 0.01) == (2, 4))


def test_a_trip_counts_only_if_it_uncovers_the_start():
    shifts = np.array([[0, 0], [0, -9], [3, -9], [0, 1]])
    assert remove_detours(shifts, np.zeros(4)).tolist() == [[0, 0], [0, 0], [0, 0], [0, 1]]
    assert remove_detours(shifts, np.array([0, 0, 0.5, 0])).tolist() == shifts.tolist()


@pytest.mark.parametrize("task", ["put_in_drawer", "fold_towel", "cook"])
@pytest.mark.parametrize("oddity", ["one frame", "black", "noise", "tiny", "looking away"])
def test_odd_clips_give_tracks_without_gaps_and_no_success(task, oddity):
    scene, camera = episode(task).scene, episode(task).camera.resized(*((3, 2) if oddity == "tiny" else (160, 90)))
    if oddity == "looking away":
        camera = replace(camera, world_from_camera=transform((0.4, -0.4, 0.5)))
    count, top = 1 if oddity == "one frame" else 3, 1 if oddity == "black" else 256
    frames = np.random.default_rng(0).integers(0, top, (count, camera.height, camera.width, 3), np.uint8)
    actions = Actions.still(scene.robots, count / 8)
    tracks = track_objects(Clip(np.arange(count) / 8, camera, lambda: iter(frames)), scene, actions)
    assert all(path.shape == (count, 3) and np.isfinite(path).all() for path in tracks.centres.values())
    assert apparent_success(tracks, actions, camera, scene, episode(task).task).success is not True


def test_a_frozen_clip_of_any_task_is_an_apparent_failure():
    for name in ("robowm-robot", "robowm-human"):
        for task in suite(name).tasks:
            first = suite(name).select([task])[0]
            camera, actions = first.camera.resized(480, 270), Actions.still(first.scene.robots, 1.0)
            frames = np.full((2, 270, 480, 3), 99, np.uint8)
            tracks = track_objects(Clip(np.arange(2.0), camera, frames.__iter__), first.scene, actions)
            assert apparent_success(tracks, actions, camera, first.scene, first.task).success is False, task
