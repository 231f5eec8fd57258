"""HaMeR's network, loaded by the user's own installation of it."""

from __future__ import annotations

import importlib
import sys
from contextlib import redirect_stdout
from functools import cached_property
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import torch

from wmbench.core.geometry import Array
from wmbench.utils.device import choose_device
from wmbench.utils.errors import WmbenchError
from wmbench.utils.files import sha256

SOURCE = "github.com/geopavlakos/hamer"
CHECKPOINT = "hamer_ckpts/checkpoints/hamer.ckpt"
_DEMO_DATA = f"Run fetch_demo_data.sh of {SOURCE}, and give its _DATA folder as --hand-models."
NEEDED = {
    CHECKPOINT: _DEMO_DATA,
    "hamer_ckpts/model_config.yaml": _DEMO_DATA,
    "data/mano_mean_params.npz": _DEMO_DATA,
    "data/mano/MANO_RIGHT.pkl": "Register at mano.is.tue.mpg.de, download the model, and put that file there.",
}
_OR_FILES = "or run HaMeR elsewhere and use --hand-tracker keypoints"
_PICKLES = "It is a pickle, which can run any code. If you trust it, set TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD=1"


def find_data(folder: Path | None) -> Path:
    """Find HaMeR's `_DATA` folder, given that or the clone which holds it."""
    if folder is None:
        raise WmbenchError(f"--hand-tracker hamer needs HaMeR's checkpoint and MANO. {_DEMO_DATA}")
    folder = folder / "_DATA" if (folder / "_DATA").is_dir() else folder
    for name, way_out in NEEDED.items():
        if not (folder / name).is_file():
            raise WmbenchError(f"There is no {folder / name}. {way_out}")
    return folder.resolve()


class HamerNetwork:
    def __init__(self, data: Path) -> None:
        self._checkpoint = data / CHECKPOINT
        self._model, config = _load(data)
        self._device = choose_device()
        self._mean, self._std = 255 * np.array(config.MODEL.IMAGE_MEAN), 255 * np.array(config.MODEL.IMAGE_STD)
        width, height = config.MODEL.get("BBOX_SHAPE") or (1, 1)
        self.side: int = config.MODEL.IMAGE_SIZE  # px
        self.aspect: float = width / height  # of the middle strip that it looks at
        self.focal: float = config.EXTRA.FOCAL_LENGTH / self.side  # in sides of the picture

    @cached_property
    def sha256(self) -> str:
        return sha256(self._checkpoint)

    def __call__(self, pictures: Array) -> tuple[Array, Array]:
        """Predict keypoints (B, 21, 3) in m and weak-perspective cameras (B, 3) from RGB (B, side, side, 3)."""
        normalised = np.ascontiguousarray(((pictures - self._mean) / self._std).transpose(0, 3, 1, 2), np.float32)
        # Moved only now, so that a process which merely describes it keeps no weights on the GPU.
        model = self._model.to(self._device).eval()
        with torch.no_grad():
            output = model({"img": torch.from_numpy(normalised).to(self._device)})
        points, cameras = (output[name].cpu().double().numpy() for name in ("pred_keypoints_3d", "pred_cam"))
        return points, cameras


def _load(data: Path) -> tuple[Any, Any]:
    # HaMeR and its dependencies print as they load, which would spoil --json.
    with redirect_stdout(sys.stderr):
        try:
            configs, models = (importlib.import_module(f"hamer.{name}") for name in ("configs", "models"))
        except Exception as error:
            cause = f"HaMeR cannot be imported ({_one_line(error)})"
            raise WmbenchError(f"{cause}. Install it as docs/extractors.md says, {_OR_FILES}.") from error
        try:
            with patch.object(configs, "CACHE_DIR_HAMER", str(data)):  # or it looks for MANO under ./_DATA
                return models.load_hamer(str(data / CHECKPOINT))
        except Exception as error:
            cause = f"HaMeR cannot load {data / CHECKPOINT} ({_one_line(error)})"
            way_out = _PICKLES if type(error).__name__ == "UnpicklingError" else "Check that its own demo.py runs here"
            raise WmbenchError(f"{cause}. {way_out}, {_OR_FILES}.") from error


def _one_line(error: Exception) -> str:
    return f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}"
