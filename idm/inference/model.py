"""A trained model, ready to read videos."""

from __future__ import annotations

from pathlib import Path

from idm.inference.heads import FingerModel, KeypointModel
from idm.keypoints import Keypoints
from idm.weights import Weights, not_weights, read_weights
from wmbench.core.robot.model import RobotModel
from wmbench.utils.device import choose_device


class Model:
    """The three networks, quantised for the wanted `device`, or for the best one."""

    def __init__(self, weights: Weights, device: str | None = None) -> None:
        self.architecture, self.history, self.device = weights.architecture, weights.history, choose_device(device)
        self.definition, self.surface = weights.definition, weights.surface
        self.arm = KeypointModel(weights.of("arm"), self.device)
        self.hand = KeypointModel(weights.of("hand"), self.device)
        self.fingers = FingerModel(weights.of("fingers"), self.device)

    def keypoints(self, robot: RobotModel) -> Keypoints:
        """Attach the networks' keypoints to `robot`. Raise `WmbenchError` if they are another's."""
        return Keypoints(self.definition, robot)


def load_model(path: Path, device: str | None = None) -> Model:
    weights = read_weights(path)
    try:
        return Model(weights, device)
    except (KeyError, TypeError, ValueError) as error:
        raise not_weights(path) from error
