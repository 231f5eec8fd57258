"""SAM 2, which answers clicks and a box with three masks. Its encoding and its answers are cached."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import cv2
import numpy as np

from real2sim.photo.picture import Photo
from wmbench.core.geometry import Array
from wmbench.core.npz import packed, unpacked
from wmbench.utils.cache import shared_cache
from wmbench.utils.digests import digest
from wmbench.utils.errors import WmbenchError, require
from wmbench.utils.files import write_bytes

REPOSITORY = "facebook/sam2.1-hiera-tiny"
PACKAGES, EXTRA = ("torch", "transformers"), "photo"
FORMAT_VERSION = 1
SIDE = 1024  # px, to which the network stretches a picture
MEAN, DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # of ImageNet's colours
LEVELS = ("fine", "middle", "coarse")  # of the encoding


@dataclass(frozen=True)
class Prompt:
    """What points at one thing, in the photo's pixels."""

    clicks: tuple[tuple[float, float], ...] = ()
    excluded: tuple[tuple[float, float], ...] = ()
    box: tuple[float, float, float, float] | None = None


def predict(photo: Photo, prompt: Prompt) -> tuple[Array, Array]:
    """Return coarse maps (M, h, w) over the whole photo, positive within each mask, and each one's quality (M,)."""
    answer = _remember(photo, prompt, lambda: _decode(photo, prompt))
    return answer["logits"].astype(np.float32), answer["quality"]


def encode(photo: Photo) -> Mapping[str, Array]:
    """Run the slow half of the network, unless this photo has been through it."""
    return _remember(photo, "encoding", lambda: _encode(photo))


def _remember(photo: Photo, what: Prompt | str, make: Callable[[], dict[str, Array]]) -> dict[str, Array]:
    if (REPOSITORY, what) not in photo.cache:
        folder, found = shared_cache(True), None
        path = folder and folder / "photos" / f"{digest(REPOSITORY, photo.picture, what)[:32]}.npz"
        with suppress(OSError, ValueError, KeyError):
            found = unpacked(path.read_bytes(), FORMAT_VERSION) if path else None
        if found is None:
            found = make()
            with suppress(OSError, WmbenchError):  # a cache that cannot be written only costs time
                if path:
                    write_bytes(path, packed(FORMAT_VERSION, found))
        photo.cache[REPOSITORY, what] = found
    return photo.cache[REPOSITORY, what]


@cache
def load_network() -> Any:
    """Load the network, which is downloaded once into Hugging Face's cache."""
    require(PACKAGES, "Finding objects in a photo", EXTRA)
    from transformers import Sam2Model
    from transformers.utils import logging

    logging.set_verbosity_error()  # the checkpoint also has the layers for videos, which are not loaded
    logging.disable_progress_bar()
    try:
        return Sam2Model.from_pretrained(REPOSITORY).eval()
    except OSError as error:
        way_out = f"Check the network, or run `hf download {REPOSITORY}` elsewhere and copy its cache here"
        raise WmbenchError(f"{REPOSITORY} could not be downloaded from Hugging Face. {way_out}.") from error


def _encode(photo: Photo) -> dict[str, Array]:
    network = load_network()
    import torch

    method = cv2.INTER_AREA if min(photo.size) > SIDE else cv2.INTER_LINEAR
    square = (cv2.resize(photo.picture, (SIDE, SIDE), interpolation=method) / 255 - MEAN) / DEVIATION
    levels = network.get_image_embeddings(torch.tensor(square, dtype=torch.float32).permute(2, 0, 1)[None])
    return {name: level.half().numpy() for name, level in zip(LEVELS, levels, strict=True)}


def _decode(photo: Photo, prompt: Prompt) -> dict[str, Array]:
    network, encoding = load_network(), encode(photo)
    import torch

    def scaled(pixels: Any) -> Any:
        return torch.tensor((np.reshape(pixels, (-1, 2)) + 0.5) * SIDE / photo.size - 0.5, dtype=torch.float32)

    given: dict[str, Any] = {"image_embeddings": [torch.from_numpy(encoding[name]).float() for name in LEVELS]}
    if pixels := (*prompt.clicks, *prompt.excluded):
        labels = torch.tensor([[[1] * len(prompt.clicks) + [0] * len(prompt.excluded)]])
        given |= {"input_points": scaled(pixels)[None, None], "input_labels": labels}
    if prompt.box:
        given["input_boxes"] = scaled(prompt.box).reshape(1, 1, 4)
    with torch.no_grad():
        answer = network(**given, multimask_output=True)
    return {"logits": answer.pred_masks[0, 0].half().numpy(), "quality": answer.iou_scores[0, 0].numpy()}
