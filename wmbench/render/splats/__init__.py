"""Gaussian splats: their files, and drawing them on the CPU. `real2sim` makes them."""

from __future__ import annotations

from wmbench.utils.errors import NotInstalledError, install_hint, is_installed


def can_draw() -> bool:
    return is_installed("numba")


def check_can_draw() -> None:
    if not can_draw():
        raise NotInstalledError(f"Drawing splats needs numba. {install_hint('real2sim')}")
