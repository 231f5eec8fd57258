import numpy as np
import pytest

from wmbench.render.splats.gaussians import Splats


@pytest.fixture
def cloud():
    """Gaussians around the origin, of all shapes, whose colours change with the direction."""
    rng, count = np.random.default_rng(0), 300
    quats = rng.normal(size=(count, 4))
    quats /= np.linalg.norm(quats, axis=1, keepdims=True)
    shapes = rng.normal(0, 0.3, (count, 3)), np.exp(rng.uniform(-4.5, -2, (count, 3))), quats
    return Splats(*shapes, rng.uniform(0.05, 0.95, count), rng.normal(0, 0.3, (count, 16, 3)))
