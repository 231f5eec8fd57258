import cv2
import numpy as np
import pytest

from retarget.trackers.close_up import CloseUp
from wmbench.core.camera import Camera

SIDE = 200


@pytest.mark.parametrize("seed", range(6))
def test_a_point_found_in_a_close_up_lies_on_its_line_of_sight(seed):
    random = np.random.default_rng(seed)
    camera = Camera(640, 480, 400, random.uniform(300, 500), 330, 230, np.eye(4))
    points = random.uniform(-0.4, 0.4, 3) * [1, 0.6, 0] + random.normal([0, 0, 1], 0.05, (8, 3))
    view = CloseUp.around(points, points[:2], 2.0, 0.1).varied(random.uniform(-1, 1), 1.0, bool(seed % 2))
    rows, columns = np.mgrid[:480, :640]
    x, y = camera.project(points[3])
    frame = np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / 8).astype(np.float32)
    spot = cv2.moments(view.picture(frame, camera, SIDE))
    found = (np.array([[spot["m10"], spot["m01"], 0]]) / spot["m00"] + 0.5) / SIDE
    assert camera.project(view.points(found)[0]) == pytest.approx([x, y], abs=0.1)
