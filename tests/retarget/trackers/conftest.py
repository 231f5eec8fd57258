import numpy as np
import pytest

from wmbench.core.geometry import rotation_from_vector


@pytest.fixture(scope="session")
def posed_hand():
    """Gives the keypoints (21, 3) of a spread and slightly curled hand, tilted, with its middle at a position."""
    reach = np.array([0.06, 0.095, 0.125, 0.155])
    fingers = [
        np.column_stack([reach * np.sin(angle), -reach * np.cos(angle), 1.5 * reach**2])
        for angle in (-1.0, -0.45, 0.0, 0.4, 0.8)
    ]
    shape = np.concatenate([np.zeros((1, 3)), *fingers])
    shape = (shape - shape.mean(axis=0)) @ rotation_from_vector([0.3, -0.2, 0.5]).T
    return lambda position, right=True: shape * [1 if right else -1, 1, 1] + position
