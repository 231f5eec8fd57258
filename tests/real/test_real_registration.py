import shutil

import cv2
import numpy as np
import pytest

import wmbench
from wmbench.inputs.suite.assets import find_assets
from wmbench.inputs.suite.first_frames import list_starts
from wmbench.inputs.video.decode import open_video, read_frames, read_image
from wmbench.inputs.video.first_shot import find_first_shot
from wmbench.inputs.video.framing import identify_frame
from wmbench.inputs.video.register import register

pytestmark = pytest.mark.real_data
SCENE = "generated/{}_spatial_relationship001.mp4"


@pytest.mark.parametrize(
    ("model", "corner", "extent"),
    [("wan2_6", (14.1, 0), (1251.8, 720)), ("cosmos2_5", (0, 8), (1280, 704)), ("cogvideox", (0, 0), (1280, 720))],
)
def test_generated_clips_give_their_known_crops(data, model, corner, extent):
    reference, frame = (next(read_frames(data / SCENE.format(name))) for name in ("sora", model))
    found = register(reference, frame)
    edges = (np.array([[0, 0], frame.shape[1::-1]]) - 0.5 - found.shift) / found.scale + 0.5
    assert np.linalg.norm(edges - [corner, np.add(corner, extent)], axis=1).max() < 3


def test_only_soras_clip_has_a_cut(data):
    cuts = {path.name: find_first_shot(open_video(path)).cut for path in (data / "generated").glob("*.mp4")}
    assert {name[:4]: round(cut, 3) for name, cut in cuts.items() if cut} == {"sora": 0.633}


@pytest.mark.parametrize("name", ["lvp_brush", "lvp_pour", "lvp_move_mouse_hunyuan"])
def test_a_generated_camera_that_moves_is_followed_to_the_end(data, name):
    shot = find_first_shot(open_video(data / f"hand_events/generated/{name}.mp4"))
    assert (shot.cut, len(shot.kept)) == (None, len(shot.video.time))
    assert shot.drift > 0.05


def test_a_large_hand_and_its_shadow_do_not_drag_a_fixed_camera(data):
    shot = find_first_shot(open_video(data / "validation/hand/dream2flow_bread/videos/d2f_bread/episode_000000.mp4"))
    assert (shot.cut, shot.drift < 0.01) == (None, True)


@pytest.mark.parametrize(("suite", "task"), [("robowm-robot", "pick"), ("robowm-human", "pick_cube")])
def test_generated_clips_of_other_scenes_are_rejected(data, hand_models, tmp_path, suite, task):
    for number, path in enumerate(sorted((data / "generated").glob("*.mp4"))):
        shutil.copy(path, tmp_path / f"{task}_{number}.mp4")
    options = {"hand_models": hand_models} if suite == "robowm-human" else {}
    rows = wmbench.score(tmp_path, suite, assets=data / "robowm", out=tmp_path / "run", jobs=2, **options).rows
    assert [(row.status, row.failure.mode) for row in rows if row.source] == [("rejected", "wrong_scene")] * 7


@pytest.mark.parametrize(
    ("video", "suite", "task", "number", "named"),
    [
        ("real_hand/Task10_Franka_Tableware_Towel/10_human_rgb.mp4", "robowm-human", "fold_towel", 0, 10),
        ("real_hand/Task01_Franka_Tableware_Cube/0_human_rgb.mp4", "robowm-human", "pick_cube", 1, 0),
        ("real_robot/discard_trash/episode_000001.mp4", "robowm-robot", "discard_trash", 0, 1),
    ],
)
def test_a_misfiled_clip_is_told_its_episode(data, hand_models, tmp_path, video, suite, task, number, named):
    options = {"hand_models": hand_models} if suite == "robowm-human" else {}
    run = wmbench.score(
        data / video, suite, tasks=[task], episode=number, assets=data / "robowm", out=tmp_path, **options
    )
    (row,) = run.rows
    assert row.status == "rejected"
    assert f"starts on the first frame of {task} episode {named}, not {number}." in row.failure.message


@pytest.mark.parametrize("task", ["pick_cube", "push_button", "put_on_plate"])
def test_lost_colours_and_a_covered_object_are_no_other_scene(data, task):
    starts = list_starts(find_assets(wmbench.load_suite("robowm-human"), data / "robowm"))
    own = next(start for start in starts.values() if start.name == f"{task} episode 0")
    picture = read_image(own.path)
    grey = np.repeat(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)[..., None], 3, axis=2)
    text = cv2.putText(picture.copy(), "MODEL", (200, 450), cv2.FONT_HERSHEY_SIMPLEX, 9, (255, 255, 255), 30)
    for frame in (grey, picture[..., ::-1].copy(), cv2.addWeighted(picture, 0.5, text, 0.5, 0)):
        camera = identify_frame(own.path, frame, own, list(starts.values())).camera
        assert camera.matrix == pytest.approx(own.camera.matrix, abs=1)
