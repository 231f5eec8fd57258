"""The audit's check of a camera against its first frames."""

from dataclasses import replace

import yaml

import wmbench
from wmbench.core.geometry import transform
from wmbench.inputs.video.decode import read_image
from wmbench.synthetic.audit.first_frames import check_cameras, compare_episode


def test_the_demo_agrees_with_its_frames(demo_suite):
    episode = demo_suite.select(["put_on_plate"])[0]
    found = compare_episode(episode, read_image(demo_suite.folder / episode.first_frame))
    assert len(found) == 3
    assert all(one.confirmed and not one.resized for one in found.values())
    assert not list(check_cameras(demo_suite, [episode]))


def test_an_arm_shows_a_wrong_camera_whose_objects_were_moved_with_it(demo_suite):
    episode, shift = demo_suite.select(["pick"])[0], transform((0.2, 0, 0))
    bodies = {
        name: replace(one, world_from_body=shift @ one.world_from_body) for name, one in episode.scene.bodies.items()
    }
    camera = replace(episode.camera, world_from_camera=shift @ episode.camera.world_from_camera)
    wrong = replace(episode, camera=camera, scene=replace(episode.scene, bodies=bodies))
    found = compare_episode(wrong, read_image(demo_suite.folder / episode.first_frame))
    assert {name: one.confirmed for name, one in found.items()} == {"'item'": True, "the arm": False}


def test_a_camera_that_is_20_cm_off_is_a_finding_even_after_a_clean_audit(own_suite, tmp_path):
    file = own_suite / "suite.yaml"
    content = yaml.safe_load(file.read_text()) | {"actor": "hand"}

    def audit():
        file.write_text(yaml.safe_dump(content))
        options = {"hunts": 0, "replays": 0, "cache": tmp_path / "cache", "out": tmp_path / "audit"}
        return wmbench.audit(own_suite, tasks=["pick"], episode=0, **options)

    assert audit().clean
    for camera in content["cameras"].values():
        camera["position"][2] += 0.2
    (finding,) = audit().findings
    assert finding.check == "camera"
    assert "The first frame contradicts the camera: 'item'" in finding.message
    assert (tmp_path / "audit" / finding.actions).is_file()
