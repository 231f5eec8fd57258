"""Running a .tflite image model."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from wmbench.core.geometry import Array


@contextmanager
def _muted() -> Iterator[None]:
    """Silence standard error, on which LiteRT announces itself from C++, with no switch for it."""
    saved = os.dup(2)
    try:
        with Path(os.devnull).open("w") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)


class ImageModel:
    """A model with one square RGB input. It runs on one thread, so that results never depend on the machine's load."""

    def __init__(self, path: Path) -> None:
        with _muted():
            self._interpreter = Interpreter(model_content=path.read_bytes(), num_threads=1)
            self._interpreter.allocate_tensors()
        (details,) = self._interpreter.get_input_details()
        self._input = details["index"]
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]
        self.side = int(details["shape"][1])

    def __call__(self, picture: Array) -> list[Array]:
        """Run the model on a picture (side, side, 3) of bytes."""
        self._interpreter.set_tensor(self._input, np.divide(picture[None], 255, dtype=np.float32))
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0].astype(float) for index in self._outputs]
