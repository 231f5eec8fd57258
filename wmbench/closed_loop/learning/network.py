"""The network: keypoints from a picture, and from those and the joints a chunk of actions."""

from __future__ import annotations

import torch
from torch import Tensor, nn

KEYPOINTS, HIDDEN = 16, 256
CONTRAST = 32.0  # grey levels that count as one
STRIDE = 4  # px between the places of a keypoint's map
MAP_GAIN, KEYPOINT_GAIN = 4.0, 8.0  # maps start nearly flat, and keypoints vary little beside standardised joints


class Keypoints(nn.Module):
    """A few convolutions and a spatial softmax (Levine and co-authors, arXiv:1504.00702).

    They see a picture's difference from the `background`, in which a fixed camera shows only what varies.
    """

    background: Tensor  # (height, width, 3)

    def __init__(self, height: int, width: int) -> None:
        super().__init__()
        self.register_buffer("background", torch.zeros(height, width, 3))
        self.layers = nn.Sequential(
            nn.Conv2d(3, 16, 4, stride=2, padding=1),
            nn.ReLU(inplace=True),
            nn.Conv2d(16, 24, 4, stride=2, padding=1),
            nn.ReLU(inplace=True),
            nn.Conv2d(24, 24, 3, padding=1),
            nn.ReLU(inplace=True),
            nn.Conv2d(24, KEYPOINTS, 1),
        )
        # Each keypoint prefers a part of the picture, by which it tells like objects apart.
        self.centres = nn.Parameter(torch.rand(KEYPOINTS, 2) * 1.2 - 0.6)
        self.log_sharpness = nn.Parameter(torch.full((KEYPOINTS, 2), 2.0))

    def forward(self, pictures: Tensor, top: int = 0, left: int = 0) -> Tensor:
        """Find keypoints (B, 2 * KEYPOINTS), from -1 to 1, in RGB bytes (B, height, width, 3).

        Training cuts a few rows off the `top` and columns off the `left`, so that it learns to see between the places.
        """
        height, width = self.background.shape[:2]
        difference = (pictures[:, top:, left:] - self.background[top:, left:]) / CONTRAST
        maps = self.layers(difference.permute(0, 3, 1, 2))
        rows, columns = ((torch.arange(count, device=maps.device) + 0.5) * STRIDE for count in maps.shape[2:])
        places = torch.cartesian_prod((rows + top) / height, (columns + left) / width) * 2 - 1
        prior = ((places - self.centres[:, None]) ** 2 * self.log_sharpness.exp()[:, None]).sum(-1)
        return ((maps.flatten(2) * MAP_GAIN - prior).softmax(-1) @ places).flatten(1)


class Head(nn.Module):
    """A perceptron that gives the next `steps` actions. States and actions are standardised."""

    def __init__(self, values: int, steps: int) -> None:
        super().__init__()
        inputs = 2 * KEYPOINTS + values
        self.layers = nn.Sequential(
            nn.Linear(inputs, HIDDEN),
            nn.GELU(),
            nn.Linear(HIDDEN, HIDDEN),
            nn.GELU(),
            nn.Linear(HIDDEN, steps * values),
        )

    def forward(self, keypoints: Tensor, states: Tensor) -> Tensor:
        """Predict actions (B, steps, values) from keypoints (B, 2 * KEYPOINTS) and states (B, values)."""
        return self.layers(torch.cat([keypoints * KEYPOINT_GAIN, states], dim=1)).unflatten(1, (-1, states.shape[1]))


class Network(nn.Module):
    mean: Tensor  # (values,) of the demonstrations' actions
    spread: Tensor  # likewise

    def __init__(self, height: int, width: int, values: int, steps: int) -> None:
        super().__init__()
        self.keypoints, self.head = Keypoints(height, width), Head(values, steps)
        self.register_buffer("mean", torch.zeros(values))
        self.register_buffer("spread", torch.ones(values))

    def standardise(self, values: Tensor) -> Tensor:
        return (values - self.mean) / self.spread

    def forward(self, pictures: Tensor, states: Tensor) -> Tensor:
        """Predict actions (B, steps, values) in rad and m, from RGB bytes (B, height, width, 3) and states."""
        return self.head(self.keypoints(pictures), self.standardise(states)) * self.spread + self.mean
