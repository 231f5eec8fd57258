from dataclasses import replace

import numpy as np

from wmbench.core.geometry import rotation_about_z, transform
from wmbench.core.scene.cloth import Cloth, ClothModel, number_points
from wmbench.render.mesh import area_normals
from wmbench.render.studio.soft_meshes import mesh_shirt
from wmbench.synthetic.experts.execution import solve


def test_a_shirt_of_any_size_is_one_sheet_without_slivers():
    rng = np.random.default_rng(0)
    for size in rng.uniform(0.15, 0.7, (20, 2)).tolist():
        model = ClothModel.model_validate({"cloth": {"shape": "shirt", "size": size}, "mass": 0.1})
        shirt = Cloth(model, transform(rng.normal(size=3), rotation_about_z(rng.normal())))
        numbers, faces = number_points(shirt.points()).ravel(), shirt.triangles()
        areas = area_normals(shirt.points().reshape(-1, 3)[faces])[:, 2] / 2
        assert areas.min() > 5e-5 and {*numbers[faces].ravel()} == {*numbers}
        assert 0.5 < areas.sum() / np.prod(size) < 0.8
        assert np.allclose(np.linalg.norm(mesh_shirt(shirt, shirt.points()).normals, axis=1), 1)


def test_the_expert_folds_a_shirt_and_a_heap_is_not_folded(varied_episode):
    shown = solve(episode := varied_episode("fold_shirt"))
    assert shown.verdict.success
    points, folded = shown.rollout.points["shirt"], episode.task.steps["fold"]
    middle = points.mean(axis=(1, 2), keepdims=True)
    heap = replace(shown.rollout, points={"shirt": middle + (points - middle) * (0.5, 0.5, 1)})
    assert not folded.now(shown.rollout)[0] and not folded.now(heap).any()
