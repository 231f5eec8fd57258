"""How takes are filmed."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from wmbench.utils.errors import WmbenchError

if TYPE_CHECKING:
    from wmbench.core.camera import Camera

WIDTHS = (64, 3840)  # px
RATES = (1, 50)  # frames a second; a rollout holds no more
SPEEDS = (0.25, 8.0)  # times as fast as the simulation
COMMENT = "A scripted take, rendered by wmbench. Not a model's output, and not a recording."


@dataclass(frozen=True)
class FilmSettings:
    width: int
    fps: int
    speed: float = 1.0

    def __post_init__(self) -> None:
        for name, (low, high) in {"width": WIDTHS, "fps": RATES, "speed": SPEEDS}.items():
            if not low <= getattr(self, name) <= high:
                raise WmbenchError(f"The {name} must be from {low:g} to {high:g}, not {getattr(self, name):g}.")
        if self.width % 2:
            raise WmbenchError(f"The width must be even, as H.264 needs it, not {self.width}.")

    def size(self, camera: Camera) -> tuple[int, int]:
        """Return the width and height, in the camera's proportions."""
        return self.width, 2 * max(1, round(self.width * camera.height / camera.width / 2))


# Video models, too, show a task faster than an arm does it.
CALIBRATION_FILM = FilmSettings(width=640, fps=12, speed=2.0)
DEMOS_FILM = FilmSettings(width=640, fps=10)
