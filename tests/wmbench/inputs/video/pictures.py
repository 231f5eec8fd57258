"""Made-up rooms."""

import cv2
import numpy as np


def clutter(seed, size=(1280, 720)):
    coarse = np.random.default_rng(seed).integers(0, 255, (45, 80, 3), np.uint8)
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)
