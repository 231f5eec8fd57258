"""The script that renders the built-in suites' missing first frames as overlays, in place.

Run `python -m wmbench.synthetic.filming.builtin_frames`.
"""

from __future__ import annotations

import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

from wmbench.core.geometry import Array
from wmbench.inputs.suite.load import load_suite
from wmbench.inputs.video import shared_backdrop
from wmbench.synthetic.filming.film import first_frame
from wmbench.synthetic.filming.first_frames import QUALITY, frame_path
from wmbench.utils.files import write_bytes

SUITES = ("sim-robot", "sim-human")
BACKDROP_QUALITY = 96  # of WebP
BLOCK = 16  # px, the side of the squares that WebP encodes
UNSEEN = 1  # grey levels by which a picture may differ from its backdrop, where that stands for it


def write_backdrop(beside: Path, picture: Array) -> str:
    """Write the backdrop of the overlay at `beside`, and return its name."""
    content = _webp(picture, quality=BACKDROP_QUALITY)
    write_bytes(shared_backdrop.backdrop_path(beside, shared_backdrop.name_of(content)), content)
    return shared_backdrop.name_of(content)


def write_overlay(path: Path, picture: Array, backdrop: Array, name: str) -> None:
    """Write the blocks of `picture`, whose sides are multiples of `BLOCK`, that differ from the backdrop `name`."""
    rows, columns = np.floor_divide(picture.shape[:2], BLOCK)
    changed = cv2.absdiff(picture, backdrop).reshape(rows, BLOCK, columns, -1).max(axis=(1, 3)) > UNSEEN
    # A margin of the picture is kept under the clear part, or the codec would blur the blank into the edge.
    shown, kept = (
        blocks.repeat(BLOCK, axis=0).repeat(BLOCK, axis=1)[..., None]
        for blocks in (changed.astype(np.uint8), cv2.dilate(changed.astype(np.uint8), np.ones((3, 3), np.uint8)))
    )
    left, top, width, height = cv2.boundingRect(kept)
    layer = np.concatenate([picture * kept, 255 * shown], axis=2)[top : top + height, left : left + width]
    write_bytes(path, _webp(layer, quality=QUALITY, exact=True, xmp=shared_backdrop.label(name, left, top)))


def _webp(picture: Array, **options: Any) -> bytes:
    Image.fromarray(picture).save(content := io.BytesIO(), "WEBP", **options)
    return content.getvalue()


def main() -> None:
    for suite in map(load_suite, SUITES):
        backdrops: dict[int, tuple[Array, str]] = {}  # the bare table, by the number of arms or hands over it
        for episode in suite.episodes:
            if (path := frame_path(suite, episode)).exists():
                continue
            if (arms := len(episode.scene.robots)) not in backdrops:
                empty = replace(episode.scene, bodies={}, cloths={}, liquids={})
                bare = first_frame(replace(episode, scene=empty), suite.actor)
                backdrops[arms] = bare, write_backdrop(path, bare)
            write_overlay(path, first_frame(episode, suite.actor), *backdrops[arms])


if __name__ == "__main__":
    main()
