from dataclasses import replace

import numpy as np
import pytest

from wmbench.core.geometry import transform
from wmbench.core.scene.cloth import Cloth, ClothModel
from wmbench.render.renderer import Renderer


@pytest.mark.gl
def test_an_object_is_drawn_where_an_off_centre_stretched_camera_projects_it(demo_suite):
    episode = demo_suite.episode("pick", 0)
    camera, centre = episode.camera.mapped((1.6, 1.2), (-210, -40), (600, 400)), np.array([0.6, 0.2, 0.3])
    arm_state = episode.scene.robots[0].joints[None], np.array([0.08])
    with Renderer(episode.scene, 600, 400) as renderer:
        without, _ = renderer.draw(camera, *arm_state, {})
        with_cube, mask = renderer.draw(camera, *arm_state, {"item": transform(centre - (0, 0, 0.015))})
    rows, columns = np.nonzero(np.any(with_cube != without, axis=-1))
    assert [columns.mean(), rows.mean()] == pytest.approx(camera.project(centre), abs=0.4)
    assert mask[rows, columns].all()
    assert not mask[0, 0]


@pytest.mark.gl
def test_a_cloth_is_drawn_where_its_points_are(demo_suite):
    episode, centre = demo_suite.episode("pick", 0), np.array([0.6, 0.2, 0.3])
    cloth = Cloth(ClothModel(cloth={"size": [0.06, 0.05]}, mass=0.01), transform([0.4, 0, 0.2]))
    camera, arm_state = episode.camera, (episode.scene.robots[0].joints[None], np.array([0.08]))
    with Renderer(replace(episode.scene, cloths={"rag": cloth}), camera.width, camera.height) as renderer:
        without, _ = renderer.draw(camera, *arm_state, {})
        with_rag, _ = renderer.draw(camera, *arm_state, {}, {"rag": cloth.points() - (0.4, 0, 0.202) + centre})
    rows, columns = np.nonzero(np.any(with_rag != without, axis=-1))
    assert [columns.mean(), rows.mean()] == pytest.approx(camera.project(centre), abs=2)
